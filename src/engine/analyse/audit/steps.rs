//! A thread's tool calls, reduced to what they did to files, whichever tool they went through.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rules;
use super::shell::{Commands, file_name, resolve};
use crate::corpus::{Session, Turn};
use crate::event::{Action, Call, Event, EventKind, Form, Outcome, Status};
use crate::id::Id;
use crate::settings::Settings;

pub struct Steps<'a> {
    pub events: &'a [Event],
    /// In the order of the events.
    pub steps: Vec<Step<'a>>,
    /// Whether any command's effect is unknown.
    pub has_opaque: bool,
}

pub struct Step<'a> {
    pub event: usize,
    /// `None` for a compaction, a worker's report, or a command that the person ran.
    pub call: Option<&'a Call>,
    pub outcome: Option<&'a Outcome>,
    pub deeds: Vec<Deed>,
}

#[derive(Debug, PartialEq)]
pub enum Deed {
    Read {
        path: String,
        range: String,
    },
    /// A search, or a read that fetched nothing that can be named.
    Lookup,
    Edit(String),
    /// An edit that failed, after which the agent is right to look at the file again.
    FailedEdit(String),
    /// It may have changed any file, or made the agent forget them all.
    Change,
    /// A test, a build, a lint or a run of edited code.
    Check,
    /// A worker started or reported, and may have edited or checked anything.
    Delegate,
    /// A command that could have done anything. Holds the file names among its words.
    Opaque(Vec<String>),
    Other,
}

impl<'a> Steps<'a> {
    pub(super) fn of(events: &'a [Event], session: &Session, rules: &Rules) -> Self {
        let outcomes = outcomes(events);
        let mut edited: FxHashSet<String> = FxHashSet::default();
        let mut steps = Vec::new();
        for (index, event) in events.iter().enumerate() {
            let call = event.call();
            let outcome = call.and_then(|call| outcomes.get(&call.id).copied());
            let mut deeds = match &event.kind {
                EventKind::Call(call) => {
                    deeds_of(call, outcome, &session.cwd, &rules.commands, rules.settings)
                }
                EventKind::Human(message) if message.form == Form::Shell => {
                    let mut deeds = rules.commands.deeds(&message.text, &session.cwd);
                    deeds.retain(|deed| !matches!(deed, Deed::Read { .. }));
                    deeds
                }
                EventKind::Report(_) => vec![Deed::Delegate],
                EventKind::Compaction => vec![Deed::Change],
                _ => continue,
            };
            let mut runs_edited_code = false;
            for deed in &mut deeds {
                match deed {
                    Deed::Edit(path) if is_code(path, &rules.settings.code_extensions) => {
                        edited.insert(file_name(path).to_owned());
                    }
                    Deed::Opaque(names) if names.iter().any(|name| edited.contains(name)) => {
                        (*deed, runs_edited_code) = (Deed::Check, true);
                    }
                    _ => {}
                }
            }
            deeds.extend(runs_edited_code.then_some(Deed::Change));
            steps.push(Step { event: index, call, outcome, deeds });
        }
        let has_opaque =
            steps.iter().flat_map(|step| &step.deeds).any(|deed| matches!(deed, Deed::Opaque(_)));
        Self { events, steps, has_opaque }
    }
}

/// Pieces of reviewable work: each file changed, and each call that built, ran or delegated. Reading is none.
pub fn action_units(turn: &Turn, session: &Session, settings: &Settings) -> u32 {
    let events = session.events.get(turn.text.events.clone()).unwrap_or_default();
    let (outcomes, commands) = (outcomes(events), Commands::new(settings));
    let (mut files, mut attempts) = (FxHashSet::default(), 0);
    for call in events.iter().filter_map(|event| event.call()) {
        let deeds = deeds_of(call, outcomes.get(&call.id).copied(), &session.cwd, &commands, settings);
        let is_attempt =
            |deed: &Deed| matches!(deed, Deed::Change | Deed::Check | Deed::Delegate | Deed::Opaque(_));
        attempts += u32::from(deeds.iter().any(is_attempt));
        files.extend(
            deeds.into_iter().filter_map(|deed| if let Deed::Edit(path) = deed { Some(path) } else { None }),
        );
    }
    attempts + files.len() as u32
}

fn deeds_of(
    call: &Call,
    outcome: Option<&Outcome>,
    cwd: &str,
    commands: &Commands,
    settings: &Settings,
) -> Vec<Deed> {
    let is_check = || {
        let tool = call.tool.to_ascii_lowercase();
        settings.check_tools.iter().any(|part| tool.contains(&part.to_ascii_lowercase()))
    };
    let deeds = match &call.action {
        _ if outcome.is_some_and(|outcome| outcome.status == Status::Rejected) => vec![Deed::Other],
        Action::Read { path, .. } if path.is_empty() => vec![Deed::Lookup],
        Action::Read { path, range } => {
            vec![Deed::Read { path: resolve(cwd, path), range: range.to_string() }]
        }
        Action::Search { .. } => vec![Deed::Lookup],
        Action::Edit { paths } if paths.is_empty() => vec![Deed::Opaque(Vec::new())],
        Action::Edit { paths } => paths.iter().map(|path| Deed::Edit(resolve(cwd, path))).collect(),
        Action::Shell { command } if command.is_empty() => vec![Deed::Opaque(Vec::new())],
        Action::Shell { command } => commands.deeds(command, cwd),
        Action::Worker { .. } => vec![Deed::Delegate],
        Action::Other if is_check() => vec![Deed::Check],
        Action::Plan { .. } | Action::Question { .. } | Action::Other => vec![Deed::Other],
    };
    let failed = |deed| match deed {
        Deed::Read { .. } => Deed::Lookup,
        Deed::Edit(path) => Deed::FailedEdit(path),
        other => other,
    };
    if outcome.is_none_or(succeeded) { deeds } else { deeds.into_iter().map(failed).collect() }
}

pub fn outcomes(events: &[Event]) -> FxHashMap<Id, &Outcome> {
    events.iter().filter_map(|event| event.outcome()).map(|outcome| (outcome.call, outcome)).collect()
}

pub fn succeeded(outcome: &Outcome) -> bool {
    matches!(outcome.status, Status::Done | Status::Launched(_))
}

pub fn is_code(path: &str, extensions: &[String]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| extensions.iter().any(|code| code.eq_ignore_ascii_case(own)))
}
