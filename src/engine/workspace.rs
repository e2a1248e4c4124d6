//! Everything that is loaded, and what has been worked out from it.

mod derived;
mod labelling;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use rustc_hash::FxHashMap;

use crate::analyse::{Filter, Scope};
use crate::changes::Changes;
use crate::classify::Detector;
use crate::corpus::{Corpus, EarlyVerdicts, Session, SharedEvents};
use crate::day::Day;
use crate::event::{Event, Role, Thread, Title};
use crate::history::History;
use crate::read::{Fate, Reading, Source};
use crate::settings::Settings;
use derived::Derived;

pub struct Workspace {
    pub now: Timestamp,
    pub zone: TimeZone,
    /// What is loaded is invented, and must never be stored or mixed with the person's own.
    pub is_sample: bool,
    pub changes: Changes,
    /// The person's own, while choices that they made about the sample are in force.
    pub(crate) settings_outside_sample: Option<Settings>,
    history: History,
    settings: Settings,
    detector: Detector,
    labelling: labelling::Labelling,
    files: Vec<File>,
    by_path: FxHashMap<String, Vec<usize>>,
    derived: Derived,
}

struct File {
    source: Source,
    threads: Vec<Thread<SharedEvents>>,
    titles: Vec<Title>,
    verdicts: Option<EarlyVerdicts>,
}

impl Workspace {
    pub fn new(now: Timestamp, zone: TimeZone) -> Self {
        let settings = Settings::default();
        let detector = Detector::new(&settings.detector).expect("the built-in rules are valid");
        let (changes, history, labelling, files, by_path, derived) = Default::default();
        Self {
            now,
            zone,
            is_sample: false,
            settings_outside_sample: None,
            changes,
            history,
            settings,
            detector,
            labelling,
            files,
            by_path,
            derived,
        }
    }

    /// Adds a file. Of two readings of one file, the longer is kept.
    pub fn add(&mut self, Reading { source, threads, titles }: Reading) {
        let namesakes = self.by_path.entry(source.path.clone()).or_default();
        let session = threads.first().map(|thread| &thread.session);
        let session_of = |index: usize| self.files[index].threads.first().map(|thread| &thread.session);
        // A file can grow into a transcript, or fail to be read again. A larger one with no threads is another file.
        let is_other_state = |&index: &usize| match (session_of(index), session) {
            (None, Some(_)) => self.files[index].source.bytes < source.bytes,
            (Some(_), None) => source.bytes < self.files[index].source.bytes,
            _ => false,
        };
        let same = namesakes.iter().copied().find(|&index| session_of(index) == session);
        let index = match same.or_else(|| namesakes.iter().copied().find(is_other_state)) {
            Some(known) if self.files[known].source.bytes > source.bytes => return,
            Some(known) => known,
            None => {
                namesakes.push(self.files.len());
                self.files.len()
            }
        };
        let threads = threads.into_iter().map(|thread| shared(thread, index as u32)).collect();
        let file = File { source, threads, titles, verdicts: None };
        match self.files.get_mut(index) {
            Some(known) => *known = file,
            None => self.files.push(file),
        }
        self.derived = Derived::default();
    }

    /// Judges the files that are here while more are being read, so that less is left for the end. It changes no answer.
    pub fn judge_early(&mut self) {
        for File { threads, verdicts, .. } in &mut self.files {
            verdicts.get_or_insert_with(|| EarlyVerdicts::of(threads, &self.detector));
        }
    }

    /// Forgets every file.
    pub fn clear(&mut self) {
        self.clear_labelling();
        if let Some(own) = self.settings_outside_sample.take() {
            self.set_settings(own).expect("its phrase rules are those in force");
        }
        (self.files, self.by_path, self.derived, self.is_sample) = Default::default();
    }

    /// Leaves out the files of deleted sessions.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let gone = &self.history.gone().sessions;
        let is_kept = |thread: &Thread<_>| !gone.contains(&Session::key_of(thread.agent, &thread.session));
        let kept = self.files.iter().filter(move |f| f.threads.is_empty() || f.threads.iter().any(is_kept));
        kept.map(|file| &file.source)
    }

    /// The workers' files that were still changing or could not be read: their session's native id, and their path.
    pub fn unsettled_worker_files(&self) -> impl Iterator<Item = (&str, &str)> {
        let is_unsettled = |file: &&File| file.source.changing || matches!(file.source.fate, Fate::Failed(_));
        self.files.iter().filter(is_unsettled).filter_map(|File { source, threads, .. }| {
            let session = match threads.first() {
                Some(thread) if thread.role == Role::Main => return None,
                Some(thread) => &thread.session,
                None => source.parent_by_path()?,
            };
            Some((session, &*source.path))
        })
    }

    /// The file that `event` came from.
    pub fn source_of(&self, event: &Event) -> &Source {
        &self.files[event.place.file as usize].source
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Without what was chosen about the sample.
    pub fn own_settings(&self) -> &Settings {
        self.settings_outside_sample.as_ref().unwrap_or(&self.settings)
    }

    /// Changes nothing if a phrase rule is bad.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), String> {
        if settings.detector != self.settings.detector {
            self.set_detector(
                Detector::new(&settings.detector)?.with_adaptation(self.learnt().adaptation.clone()),
            );
        }
        if settings != self.settings {
            self.derived = Derived::default();
        }
        self.labelling.local_answers.follow(&self.settings, &settings);
        self.settings = settings;
        Ok(())
    }

    pub fn detector(&self) -> &Detector {
        &self.detector
    }

    fn set_detector(&mut self, detector: Detector) {
        self.detector = detector;
        self.files.iter_mut().for_each(|file| file.verdicts = None);
        self.derived = Derived::default();
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// `change` returns whether the corpus must be made again.
    pub fn change_history(&mut self, change: impl FnOnce(&mut History) -> bool) {
        if change(&mut self.history) {
            self.derived = Derived::default();
        }
    }

    pub fn today(&self) -> Day {
        Day::of(self.now.as_millisecond(), &self.zone)
    }

    fn assemble(&self) -> Corpus {
        // Of two files that title one session, the fuller speaks last.
        let mut files: Vec<_> = self.files.iter().collect();
        files.sort_by_key(|file| (file.source.records, &file.source.path));
        let threads = files.iter().flat_map(|file| &file.threads).collect();
        let titles: Vec<_> = files.iter().flat_map(|file| &file.titles).collect();
        let mut corpus = Corpus::assemble(threads, &titles, self.history.gone(), &self.settings, &self.zone);
        corpus.judge(&self.detector, |event| {
            self.files[event.place.file as usize].verdicts.as_ref()?.on(event)
        });
        if !self.is_sample {
            corpus.remember(self.history.sessions(&self.zone), files.iter().flat_map(|file| &file.threads));
        }
        self.overrule(&mut corpus);
        corpus
    }

    /// The turns and workers that `filter` selects.
    pub fn scope<'a>(&'a self, filter: &Filter) -> Scope<'a> {
        Scope::new(self.corpus(), &self.settings, filter, self.today())
    }
}

fn shared(thread: Thread, file: u32) -> Thread<SharedEvents> {
    let Thread { agent, session, role, cwd, is_fork, mut events } = thread;
    events.iter_mut().for_each(|event| event.place.file = file);
    Thread { agent, session, role, cwd, is_fork, events: events.into() }
}
