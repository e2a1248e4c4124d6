//! One row for each turn, as JSON or CSV.

use std::borrow::Cow;

use serde::Serialize;

use crate::analyse::Scope;
use crate::classify::{Reaction, Theme};
use crate::corpus::{Mark, Turn};
use crate::day::utc_seconds;
use crate::id::Id;
use crate::mask;
use crate::stats::round_to;

const EXCERPT_CHARS: usize = 80;

#[derive(Default, Serialize)]
pub struct Row<'a> {
    ts: Option<String>,
    sid: Cow<'a, str>,
    user_words: u32,
    reply_words: u32,
    code_words: u32,
    tool_calls: Option<u32>,
    subagents: Option<u32>,
    min: Option<f64>,
    next: Option<Mark>,
    user_text: Cow<'a, str>,
    reply_text: Cow<'a, str>,
    id: Id,
    agent: &'static str,
    project: Cow<'a, str>,
    model: Option<Cow<'a, str>>,
    reaction: Option<Reaction>,
    theme: Option<Theme>,
    pushback: Option<bool>,
    final_reply: bool,
    steers: usize,
}

pub fn rows<'a>(scope: &Scope<'a>, turns: &[&'a Turn]) -> impl Iterator<Item = Row<'a>> {
    let corpus = scope.corpus;
    turns.iter().map(|turn| {
        let session = corpus.session_of(turn);
        Row {
            ts: turn.at.map(utc_seconds),
            sid: session.sid().into(),
            user_words: turn.user_words,
            reply_words: turn.reply_words,
            code_words: turn.code_words,
            tool_calls: session.agent.records().tool_calls.then_some(turn.tool_calls),
            subagents: session.agent.records().workers.then_some(turn.subagents),
            min: turn.minutes.map(|minutes| round_to(minutes, 1)),
            next: Some(turn.next()).filter(|&mark| mark != Mark::Open),
            user_text: mask::excerpt(&corpus.prompt_as_shown(turn), EXCERPT_CHARS).into(),
            reply_text: mask::excerpt(&corpus.reply(turn), EXCERPT_CHARS).into(),
            id: turn.id,
            agent: session.agent.key(),
            project: session.project.as_str().into(),
            model: turn.model.as_deref().map(Cow::from),
            reaction: turn.reaction.map(|verdict| verdict.reaction),
            theme: turn.theme(),
            pushback: turn.pushback(),
            final_reply: turn.has_reply(),
            steers: turn.steer_verdicts().count(),
        }
    })
}

pub fn csv<'a>(rows: impl Iterator<Item = Row<'a>>) -> String {
    // Excel reads UTF-8 only after a byte-order mark.
    let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    let mut rows = rows.peekable();
    let is_empty = rows.peek().is_none();
    // The header is written with the first row, so an empty table needs a stand-in.
    for mut row in rows.chain(is_empty.then(Row::default)) {
        let texts = [&mut row.user_text, &mut row.reply_text, &mut row.project, &mut row.sid];
        texts.into_iter().chain(&mut row.model).map(Cow::to_mut).for_each(disarm);
        writer.serialize(row).expect("a row is flat, and memory does not fail");
    }
    let table = String::from_utf8_lossy(&writer.into_inner().expect("memory does not fail")).into_owned();
    if is_empty { table.split_inclusive('\n').take(1).collect() } else { table }
}

/// Keeps a spreadsheet from running a cell as a formula. In many countries it splits cells at semicolons.
fn disarm(cell: &mut String) {
    const SIGNS: [char; 4] = ['=', '+', '-', '@'];
    let one_line = cell.replace(char::is_control, " ");
    *cell = SIGNS.iter().fold(one_line, |cell, sign| cell.replace(&format!(";{sign}"), &format!(";'{sign}")));
    if cell.trim_start().starts_with(SIGNS) {
        cell.insert(0, '\'');
    }
}

#[cfg(test)]
mod tests {
    use crate::export::Export;
    use crate::testing::{all_dates, empty, play};

    #[test]
    fn a_prompt_stays_text_in_a_spreadsheet() {
        let table = Export::TurnsCsv.write(&play("you =SUM(1,\"2\")\nsay @done"), &all_dates());
        let row = csv::Reader::from_reader(table.as_bytes()).records().next().unwrap().unwrap();
        assert_eq!((&row[9], &row[10]), ("'=SUM(1,\"2\")", "'@done"));
    }

    #[test]
    fn no_separator_uncovers_a_formula() {
        let table =
            Export::TurnsCsv.write(&play("model a\t=2\nyou try;=1+1; - or not\nsay Done."), &all_dates());
        assert!(table.contains(",try;'=1+1; - or not,") && table.contains(",a =2,"), "{table}");
    }

    #[test]
    fn a_table_of_no_turns_keeps_its_header() {
        let table = Export::TurnsCsv.write(&empty(), &all_dates());
        assert!(table.starts_with("\u{feff}ts,sid,") && table.lines().count() == 1, "{table}");
    }
}
