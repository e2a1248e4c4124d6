//! Parts a message into what the person typed and what they pasted, by its layout alone.

use crate::classify::prose::{Piece, pieces};

/// A relay's block has at least this many bytes, and is at least half of it.
const BLOCK_BYTES: usize = 300;
/// In a block, lines that read like prose lie between these. At least one line in so many gives it away.
const BLOCK_DENSITY: usize = 6;
/// A pasted answer or specification is this long, with this many headings, table rows and the like.
const DOCUMENT_BYTES: usize = 1200;
const DOCUMENT_MARKS: usize = 4;
/// Lines that are copied from a terminal keep the spaces that filled its width.
const PADDING: &str = "    ";
const LABEL_BYTES: usize = 40;
const RULE: &str = "────";
/// A review bot's finding has one of these under its title.
const SEVERITIES: [&str; 3] = ["Low Severity", "Medium Severity", "High Severity"];
/// What is typed before or after a pasted block is no longer than this.
const REMARK_BYTES: usize = 600;

pub struct Anatomy<'a> {
    pub is_relay: bool,
    /// It holds code, a log line or a document, however short.
    pub has_paste: bool,
    /// The typed lines, as slices of the message. Of a relay, only the remarks before and after the block.
    pub own: Vec<&'a str>,
}

impl<'a> Anatomy<'a> {
    pub fn of(text: &'a str) -> Self {
        let lines: Vec<Line> = pieces(text).map(Line::new).collect();
        if lines.len() > 2 && SEVERITIES.contains(&lines[1].text) {
            return Self { is_relay: true, has_paste: true, own: Vec::new() };
        }
        let is_document = text.len() >= DOCUMENT_BYTES && document_marks(text, &lines) >= DOCUMENT_MARKS;
        let first = lines.iter().position(|line| line.is_pasted);
        let block = first
            .zip(lines.iter().rposition(|line| line.is_pasted))
            .map_or(&[][..], |(first, last)| &lines[first..=last]);
        let bytes = |lines: &[Line]| lines.iter().map(|line| line.text.len()).sum::<usize>();
        let pasted = block.iter().filter(|line| line.is_pasted).count();
        let is_one_block = pasted * BLOCK_DENSITY >= block.len() && (pasted > 2 || pasted == block.len());
        let is_relay =
            is_document || is_one_block && bytes(block) >= BLOCK_BYTES && 2 * bytes(block) >= bytes(&lines);
        let own = if is_relay {
            remarks(text, &lines, is_document)
        } else {
            lines.iter().filter(|line| !line.is_pasted).map(|line| line.text).collect()
        };
        Self { is_relay, has_paste: pasted > 0 || is_document, own }
    }
}

struct Line<'a> {
    text: &'a str,
    is_pasted: bool,
}

impl<'a> Line<'a> {
    fn new(piece: Piece<'a>) -> Self {
        match piece {
            Piece::Pasted(text) => Self { text, is_pasted: true },
            Piece::Prose(text) => Self { text, is_pasted: is_printed(text) },
        }
    }

    /// It is a short label above a list.
    fn heads(&self, next: &Self) -> bool {
        self.text.ends_with(':')
            && self.text.len() <= LABEL_BYTES
            && !self.is_typeset()
            && next.text.starts_with("- ")
    }

    /// Layout that programs produce, and that people seldom type into a prompt.
    fn is_typeset(&self) -> bool {
        let unlisted =
            self.text.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | '-' | ' '));
        self.text.starts_with(['#', '|', '•']) || unlisted.starts_with("**")
    }
}

fn document_marks(text: &str, lines: &[Line]) -> usize {
    let typeset = lines.iter().filter(|line| line.is_typeset());
    let labels = lines.windows(2).filter(|pair| pair[0].heads(&pair[1]));
    let padded = text.lines().filter(|line| line.ends_with(PADDING) && !line.trim().is_empty());
    // A ruled line stands between two records, and so marks both.
    let ruled = lines.iter().filter(|line| line.text.starts_with(RULE));
    typeset.count() + labels.count() + padded.count() + 2 * ruled.count()
}

/// A line of a log, a diff or a terminal that is wordy enough to pass for prose.
fn is_printed(line: &str) -> bool {
    let is_clock =
        |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b':', b'0'..=b'9', b'0'..=b'9', b':', b'0'..=b'9']);
    let opener = line.split(' ').next().unwrap_or_default();
    let is_tag = opener.starts_with('[') && opener.ends_with(']') && opener.len() > 3;
    let is_place = opener.ends_with(':') && opener.matches(':').count() > 1;
    line.starts_with(['⏺', '❯', '➜', '✓', '─', '━', '┌', '├', '└'])
        || ["diff --git", "@@ ", "=== "].iter().any(|mark| line.starts_with(mark))
        || line.as_bytes().windows(6).take(20).any(is_clock)
        || is_tag
        || is_place
        || is_from_a_console(line)
}

/// A browser's console quotes addresses, and closes a line with its place in the source.
fn is_from_a_console(line: &str) -> bool {
    let closer = line.rsplit(' ').next().unwrap_or_default();
    let numbers = closer.trim_end_matches(')').rsplit(':').take(2).filter(|part| part.parse::<u32>().is_ok());
    let before_scheme = |at: usize| line[..at].trim_end_matches(|c: char| c.is_ascii_lowercase());
    closer.starts_with(char::is_alphabetic) && numbers.count() == 2
        || line.match_indices("://").any(|(at, _)| before_scheme(at).ends_with(['“', '‘', '\'']))
}

/// The lines that lead up to a pasted block, and a last line that stands apart from it.
fn remarks<'a>(text: &'a str, lines: &[Line<'a>], is_document: bool) -> Vec<&'a str> {
    let mut remarks = Vec::new();
    let mut room = REMARK_BYTES;
    for line in lines.iter().take_while(|line| !line.is_pasted && !line.is_typeset()) {
        let Some(left) = room.checked_sub(line.text.len()) else { break };
        room = left;
        remarks.push(line.text);
        if is_document || line.text.trim_end_matches('\\').ends_with([':', '：']) {
            break;
        }
    }
    // A CI log opens each step with its command, and a person would leave a colon or a gap.
    remarks.pop_if(|last| {
        let after = text.split_once(*last).map_or("", |(_, after)| after);
        last.starts_with("Run ") && !last.ends_with([':', '.']) && !after.starts_with("\n\n")
    });
    if let [.., Line { is_pasted: true, .. }, Line { is_pasted: false, text: last }] = lines {
        let before = text.trim_end().strip_suffix(last).unwrap_or_default();
        let stands_apart = before.ends_with("\n\n") || before.trim_end().ends_with(['`', '>']);
        remarks.extend((stands_apart && !is_document && last.len() <= REMARK_BYTES).then_some(last));
    }
    remarks
}
