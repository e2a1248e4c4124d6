//! Aider's `.aider.chat.history.md`, which holds every session of one project.
//!
//! Lines that open with `#### ` are the person's, and those with `> ` the program's. Both end in two spaces, which
//! tells them from a reply's own headings and quotes. A run with `--message` is a script's.

use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::format::slash_command;
use super::jsonl::without_padding;
use super::lines::{Line, LineSplitter, too_long};
use super::track::{Track, Writer};
use super::triage::folder;
use super::{Agent, Fate, Reading};
use crate::event::{EventKind, Form, Millis, NoiseReason, Place, Role, Tokens};
use crate::id::Id;

pub const OPENING: &str = "# aider chat started at ";
const LINE_BREAK: &str = "  ";
const MODEL_LABELS: [&str; 3] = ["Model: ", "Models: ", "Main model: "];
const PROGRAMS: [&str; 3] = ["aider", "aider.exe", "__main__.py"];

pub struct Aider {
    splitter: LineSplitter,
    history: History,
}

struct History {
    reading: Reading,
    session: Session,
}

#[derive(Default)]
struct Session {
    /// Made from the time of its start, and then also its first prompt.
    id: Id,
    at: Option<Millis>,
    track: Track,
    model: String,
    is_scripted: bool,
    /// A prompt has been sent, and its answer is not complete.
    is_busy: bool,
    block: Block,
    text: String,
    place: Place,
}

/// What the latest line was part of.
#[derive(Clone, Copy, Default, PartialEq)]
enum Block {
    #[default]
    Gap,
    Prompt,
    Notice,
    /// A notice that goes on in the next line.
    OpenNotice,
    Thinking,
    Reply,
}

impl Aider {
    pub fn new(path: &str) -> Self {
        let reading = Reading::unread(path, Fate::Read(Agent::Aider));
        Self { splitter: LineSplitter::default(), history: History { reading, session: Session::default() } }
    }

    pub fn feed(&mut self, chunk: &[u8]) {
        self.splitter.feed(chunk, |line| self.history.line(line));
    }

    pub fn finish(mut self) -> Reading {
        self.splitter.finish(|line| self.history.line(line));
        self.history.begin(Session::default());
        self.history.reading
    }
}

impl History {
    fn line(&mut self, Line { number, place, bytes }: Line) {
        let Some(bytes) = bytes else {
            return self.reading.source.note_damage(number, too_long());
        };
        let line = String::from_utf8_lossy(if number == 1 { without_padding(bytes) } else { bytes });
        let line = line.trim_end_matches('\r');
        // Elsewhere a lone carriage return is a progress bar's, and ends no line.
        let parts = if line.starts_with(OPENING) { usize::MAX } else { 1 };
        for line in line.splitn(parts, '\r') {
            match line.strip_prefix(OPENING).map(str::trim) {
                Some(time) => {
                    self.begin(Session { id: Id::of(time), at: day_of(time), ..Session::default() })
                }
                None => self.session.line(line, place),
            }
        }
    }

    fn begin(&mut self, next: Session) {
        let mut ended = std::mem::replace(&mut self.session, next);
        ended.enter(Block::Gap, Place::default());
        ended.track.cwd = folder(&self.reading.source.path, 1).map(str::to_owned);
        self.reading.source.records += ended.track.events.len() as u64;
        self.reading.threads.extend(ended.track.into_thread(Agent::Aider, &ended.id.to_string(), Role::Main));
    }
}

/// The start is a local time with no zone. Noon in UTC is that day nearly everywhere, and the time of day,
/// shrunk to milliseconds, keeps the day's sessions in order.
fn day_of(time: &str) -> Option<Millis> {
    let local: DateTime = time.parse().ok()?;
    let noon = Offset::UTC.to_timestamp(local.date().at(12, 0, 0, 0)).ok()?;
    Some(noon.as_millisecond() + local.duration_since(local.start_of_day()).as_secs())
}

impl Session {
    fn line(&mut self, line: &str, place: Place) {
        let is_marked = line.ends_with(LINE_BREAK);
        // An editor may have trimmed the lines, and then only a reply's are in doubt.
        let is_own = is_marked || !matches!(self.block, Block::Reply | Block::Thinking);
        let typed =
            line.strip_prefix("####").filter(|rest| is_own && (rest.is_empty() || rest.starts_with(' ')));
        let follows_own = self.block != Block::Gap || self.track.events.is_empty();
        if let Some(typed) = typed {
            self.enter(Block::Prompt, place);
            self.add(typed.strip_prefix(' ').unwrap_or(typed).trim_end());
        } else if let Some(notice) = line.strip_prefix('>').filter(|_| is_marked || is_own && follows_own) {
            self.enter(if is_marked { Block::Notice } else { Block::OpenNotice }, place);
            self.notice(notice.trim());
        } else if self.block == Block::OpenNotice {
            self.block = if is_marked { Block::Notice } else { Block::OpenNotice };
        } else if line.starts_with("<thinking-content-") {
            self.enter(Block::Thinking, place);
        } else if self.block == Block::Thinking {
            self.block = if line.starts_with("</thinking-content-") { Block::Gap } else { Block::Thinking };
        } else if self.block == Block::Reply || !line.trim().is_empty() {
            self.enter(Block::Reply, place);
            self.add(line);
        } else {
            self.enter(Block::Gap, place);
        }
    }

    fn add(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    /// Writes the block that ends here.
    fn enter(&mut self, block: Block, place: Place) {
        let ended = std::mem::replace(&mut self.block, block);
        if ended == block {
            return;
        }
        let text = std::mem::take(&mut self.text);
        match ended {
            Block::Prompt => self.prompt(text.trim()),
            Block::Reply => self.writer().prose(&text),
            _ => {}
        }
        self.place = place;
    }

    fn writer(&mut self) -> Writer<'_> {
        self.track.writer(None, self.at, self.place)
    }

    fn prompt(&mut self, text: &str) {
        let latest = self.track.events.last().and_then(|event| event.message());
        // `/ask` and its like log their arguments a second time, as a prompt.
        if text == "<blank>"
            || latest.is_some_and(|said| matches!(said.form, Form::Command(_)) && said.text == text)
        {
            return;
        }
        if self.track.events.is_empty() {
            self.id = self.id.and(text);
        }
        let shell =
            text.strip_prefix("/run ").or(text.strip_prefix('!')).map(|command| (Form::Shell, command));
        let (form, words) = shell.or_else(|| slash_command(text)).unwrap_or((Form::Prompt, text));
        self.is_busy = form == Form::Prompt || !words.is_empty() && form != Form::Shell;
        if self.is_scripted {
            self.writer().noise(NoiseReason::Scripted, text, true);
        } else {
            self.writer().human(form, words);
        }
    }

    fn notice(&mut self, notice: &str) {
        if let Some(model) = MODEL_LABELS.iter().find_map(|label| notice.strip_prefix(label)) {
            model.split(' ').next().unwrap_or_default().clone_into(&mut self.model);
            self.is_busy = false;
        } else if let Some(usage) = notice.strip_prefix("Tokens: ") {
            let (id, model) = (self.id.nth(self.track.events.len() as u64), self.model.clone());
            let (sent, cache_read) = (amount(usage, " sent"), amount(usage, " cache hit"));
            let (input, output) = (sent.saturating_sub(cache_read), amount(usage, " received"));
            self.writer().usage(id, &model, Tokens { input, output, cache_read, cache_creation: 0 });
            self.is_busy = false;
        } else if notice.starts_with("^C") && std::mem::take(&mut self.is_busy) {
            self.writer().push(EventKind::Interrupt);
        } else if notice.starts_with("litellm.") && !self.track.events.is_empty() {
            self.writer().push(EventKind::ApiError);
        } else if self.model.is_empty() && self.track.events.is_empty() {
            // The echo of the command line. An offer to upgrade has `python -m pip`.
            let words =
                notice.split(' ').skip_while(|word| !PROGRAMS.iter().any(|name| word.ends_with(name)));
            self.is_scripted |=
                words.skip(1).any(|word| word.starts_with("--message") || matches!(word, "-m" | "--msg"));
        }
    }
}

/// The count ahead of `label`, which is rounded once it passes a thousand: `2.5k sent`.
fn amount(usage: &str, label: &str) -> u64 {
    let count = usage.split_once(label).and_then(|(before, _)| before.rsplit(' ').next()).unwrap_or_default();
    let (digits, scale) = count.strip_suffix('k').map_or((count, 1.0), |thousands| (thousands, 1000.0));
    digits.replace(',', "").parse::<f64>().map_or(0, |number| (number * scale).round() as u64)
}
