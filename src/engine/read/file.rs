//! Reads one file from chunks of any size: tells its container from its first bytes, and feeds that.

use super::aider::Aider;
use super::archive::{self, ARCHIVE_LIMIT, Allowance, Packing};
use super::detect::{self, Container};
use super::jsonl::JsonLines;
use super::lines::endless;
use super::{Fate, LINE_LIMIT, Reading};

/// How many leading bytes are enough to tell a file's container.
const HEAD: usize = 64;

pub struct FileReader {
    path: String,
    bytes: u64,
    /// The archive that the file came out of.
    inside: Option<Packing>,
    state: State,
}

enum State {
    Sniffing(Vec<u8>),
    Lines(Box<JsonLines>),
    Markdown(Box<Aider>),
    /// One JSON value or an archive, neither of which can be read before its end.
    Gathering(Option<Packing>, Vec<u8>),
    Unread(Fate),
}

impl FileReader {
    /// `path` has `/` between folders. It names the file in reports, and links workers to their sessions.
    pub fn new(path: &str) -> Self {
        Self { path: path.to_owned(), bytes: 0, inside: None, state: State::Sniffing(Vec::new()) }
    }

    pub(super) fn inside(archive: Packing, path: &str) -> Self {
        Self { inside: Some(archive), ..Self::new(path) }
    }

    pub fn feed(&mut self, chunk: &[u8]) {
        self.bytes += chunk.len() as u64;
        let mut rest = chunk;
        if let State::Sniffing(head) = &mut self.state {
            let wanted;
            (wanted, rest) = chunk.split_at(chunk.len().min(HEAD - head.len()));
            head.extend_from_slice(wanted);
            if head.len() == HEAD {
                self.open();
            }
        }
        self.pass_on(rest);
    }

    /// Whether the file is past a limit, so that feeding it more is of no use.
    pub fn has_refused(&self) -> bool {
        matches!(self.state, State::Unread(Fate::Failed(_)))
    }

    /// One reading for each file: an archive holds several.
    pub fn finish(self) -> Vec<Reading> {
        let mut allowance = Allowance::for_archive(self.bytes);
        self.finish_within(&mut allowance)
    }

    pub(super) fn finish_within(mut self, allowance: &mut Allowance) -> Vec<Reading> {
        self.open();
        let bytes = if self.has_refused() { 0 } else { self.bytes };
        let mut reading = match self.state {
            State::Lines(lines) => lines.finish(),
            State::Markdown(history) => history.finish(),
            State::Gathering(Some(packing), bytes) => {
                return archive::unpack(packing, &self.path, &bytes, allowance);
            }
            State::Gathering(None, bytes) => {
                let mut document = JsonLines::new(&self.path);
                document.feed_document(&bytes);
                document.finish()
            }
            State::Unread(fate) => Reading::unread(&self.path, fate),
            State::Sniffing(_) => unreachable!("`open` has ended the sniffing"),
        };
        reading.source.bytes = bytes;
        vec![reading]
    }

    fn open(&mut self) {
        let State::Sniffing(head) = &mut self.state else { return };
        let head = std::mem::take(head);
        self.state = match detect::container(&head, &self.path) {
            Container::Lines => State::Lines(Box::new(JsonLines::new(&self.path))),
            Container::Markdown => State::Markdown(Box::new(Aider::new(&self.path))),
            Container::Document => State::Gathering(None, Vec::new()),
            Container::Packed(packing) if self.inside.is_some_and(|outer| outer <= packing) => {
                State::Unread(Fate::Failed("is an archive inside an archive: unpack it first".into()))
            }
            Container::Packed(packing) => State::Gathering(Some(packing), Vec::new()),
            Container::Foreign(fate) => State::Unread(fate),
        };
        self.pass_on(&head);
    }

    fn pass_on(&mut self, chunk: &[u8]) {
        match &mut self.state {
            State::Lines(lines) => {
                lines.feed(chunk);
                if lines.is_hopeless() {
                    self.state = State::Unread(Fate::Failed(endless()));
                }
            }
            State::Markdown(history) => history.feed(chunk),
            State::Gathering(packing, bytes) => {
                let (what, limit) = if packing.is_some() {
                    ("an archive", ARCHIVE_LIMIT)
                } else {
                    ("one JSON value", LINE_LIMIT)
                };
                if bytes.len() + chunk.len() <= limit {
                    return bytes.extend_from_slice(chunk);
                }
                let cause = format!("is larger than the limit of {} MiB for {what}", limit >> 20);
                self.state = State::Unread(Fate::Failed(cause));
            }
            State::Sniffing(_) | State::Unread(_) => {}
        }
    }
}
