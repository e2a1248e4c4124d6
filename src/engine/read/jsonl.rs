//! Reads JSON Lines: finds the records, damaged files included, and hands them to the file's format.

use super::format::Format;
use super::json::{Json, JsonError, Tape};
use super::lines::{LINE_LIMIT, Line, LineSplitter, too_long};
use super::{Fate, Reading, detect, discover};
use crate::event::Place;

/// How many lines may pass unrecognised before a file is given up.
const LINES_TO_RECOGNISE: u32 = 200;
/// How many places in a damaged line are tried as the start of a whole record.
const SALVAGE_TRIES: usize = 8;

pub struct JsonLines {
    splitter: LineSplitter,
    records: Records,
}

impl JsonLines {
    pub fn new(path: &str) -> Self {
        let reading = Reading::unread(path, Fate::Skipped(String::new()));
        let sink = Sink { reading, format: None, unrecognised: Vec::new(), unread: None };
        Self { splitter: LineSplitter::default(), records: Records { tape: Tape::default(), sink, lines: 0 } }
    }

    pub fn feed(&mut self, chunk: &[u8]) {
        if !self.records.given_up() {
            self.splitter.feed(chunk, |line| self.records.line(line));
        }
    }

    /// Whether no reader has taken the file, and it seems to have no more line ends.
    pub fn is_hopeless(&self) -> bool {
        self.records.sink.format.is_none() && self.splitter.is_endless()
    }

    /// Takes a file whose records are laid out over many lines. Most such files have one.
    pub fn feed_document(&mut self, bytes: &[u8]) {
        let place = Place { file: 0, offset: 0, len: bytes.len() as u32 };
        let Records { tape, sink, .. } = &mut self.records;
        let mut rest = bytes;
        while let unread @ [_, ..] = without_padding(rest).trim_ascii_start() {
            match tape.skim(unread) {
                Ok((record, after)) => {
                    sink.take(record, within(place, unread, record));
                    rest = &unread[unread.len() - after.len()..];
                }
                Err(error) if rest.len() == bytes.len() => {
                    return sink.unread = Some(Fate::Failed(error.to_string()));
                }
                Err(error) => {
                    let line = memchr::memchr_iter(b'\n', &bytes[..bytes.len() - unread.len()]).count() + 1;
                    return sink.reading.source.note_damage(line as u32, error);
                }
            }
        }
    }

    pub fn finish(mut self) -> Reading {
        self.splitter.finish(|line| self.records.line(line));
        let Sink { mut reading, format, unread, .. } = self.records.sink;
        match format {
            Some(format) => format.finish(&mut reading),
            None => {
                let fate = unread.unwrap_or_else(|| unrecognised_fate(&reading));
                reading = Reading::unread(&reading.source.path, fate);
            }
        }
        reading
    }
}

fn unrecognised_fate(reading: &Reading) -> Fate {
    match reading.source.problems.first() {
        _ if reading.source.records > 0 => {
            Fate::Skipped("holds JSON, but no transcript that Debrief knows".into())
        }
        Some(first) => Fate::Failed(format!("has no whole record: line {} {}", first.line, first.cause)),
        None => Fate::Skipped("is empty".into()),
    }
}

struct Records {
    tape: Tape,
    sink: Sink,
    /// Those that are not blank.
    lines: u32,
}

impl Records {
    fn given_up(&self) -> bool {
        self.sink.format.is_none() && self.lines >= LINES_TO_RECOGNISE
    }

    fn line(&mut self, Line { number, place, bytes }: Line) {
        if self.given_up() || bytes.is_some_and(|bytes| without_padding(bytes).is_empty()) {
            return;
        }
        self.lines = self.lines.saturating_add(1);
        let Some(mut rest) = bytes else {
            return self.sink.reading.source.note_damage(number, too_long());
        };
        // Two records can share a line.
        while let unread @ [_, ..] = without_padding(rest) {
            match self.tape.skim(unread) {
                Ok((record, after)) if record.is_object() => {
                    self.sink.take(record, within(place, unread, record));
                    rest = &unread[unread.len() - after.len()..];
                }
                Ok(_) => return self.sink.reading.source.note_damage(number, "is not a JSON object"),
                Err(error) => {
                    let error = if self.salvage(unread, place) { JsonError::CutOff } else { error };
                    return self.sink.reading.source.note_damage(number, error);
                }
            }
        }
    }

    /// After a crash, the next record is written straight after the cut-off one. Finds it, if it is there.
    fn salvage(&mut self, damaged: &[u8], line: Place) -> bool {
        let starts = detect::RECORD_OPENINGS
            .iter()
            .flat_map(|opening| memchr::memmem::find_iter(&damaged[1..], opening).take(SALVAGE_TRIES));
        for start in starts {
            let candidate = &damaged[1 + start..];
            if let Ok((record, after)) = self.tape.skim(candidate)
                && without_padding(after).is_empty()
                && record.get("timestamp").exists()
            {
                self.sink.take(record, within(line, candidate, record));
                return true;
            }
        }
        false
    }
}

/// Drops leading white space, the NULs that a crash leaves, and the byte-order marks of joined files.
pub fn without_padding(mut bytes: &[u8]) -> &[u8] {
    while let [0 | b' ' | b'\t' | b'\r', rest @ ..] | [0xEF, 0xBB, 0xBF, rest @ ..] = bytes {
        bytes = rest;
    }
    bytes
}

/// The place of `record`, which opens `tail`, which ends `line`.
fn within(line: Place, tail: &[u8], record: Json) -> Place {
    let offset = line.offset + u64::from(line.len) - tail.len() as u64;
    Place { offset, len: record.raw().len() as u32, ..line }
}

struct Sink {
    reading: Reading,
    format: Option<Box<dyn Format>>,
    /// The records ahead of the first one that gives the format away.
    unrecognised: Vec<(Vec<u8>, Place)>,
    /// What the file seems to be, should no reader take it.
    unread: Option<Fate>,
}

impl Sink {
    fn take(&mut self, record: Json, place: Place) {
        self.reading.source.records += 1;
        if self.format.is_none() {
            self.recognise(record, place);
        }
        if let Some(format) = &mut self.format {
            format.record(record, place, &mut self.reading);
        }
    }

    fn recognise(&mut self, record: Json, place: Place) {
        let Some((agent, mut format)) = detect::format_of(record, &self.reading.source.path) else {
            if matches!(self.unread, None | Some(Fate::ChatShaped)) {
                self.unread = discover::by_content(record).or(self.unread.take());
            }
            if place.offset < LINE_LIMIT as u64 && self.unrecognised.len() < LINES_TO_RECOGNISE as usize {
                self.unrecognised.push((record.raw().to_vec(), place));
            }
            return;
        };
        self.reading.source.fate = Fate::Read(agent);
        let mut tape = Tape::default();
        for (bytes, place) in std::mem::take(&mut self.unrecognised) {
            if let Ok((earlier, _)) = tape.skim(&bytes) {
                format.record(earlier, place, &mut self.reading);
            }
        }
        self.format = Some(format);
    }
}
