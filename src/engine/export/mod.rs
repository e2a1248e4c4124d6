//! The files that Debrief writes, for the page's downloads and the command line alike.
//!
//! Text in them has its secrets masked.

mod audit;
mod report;
mod sources;
mod turns;
mod words;

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::analyse::Filter;
use crate::analyse::rules::block::Advice;
use crate::workspace::Workspace;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Export {
    Report,
    Readout,
    TurnsJsonl,
    TurnsCsv,
    Sources,
    Audit,
    Heads,
    Hearts,
    Cut,
    Proof,
    Rules,
}

impl Export {
    pub const WORDS: [Self; 4] = [Self::Hearts, Self::Heads, Self::Cut, Self::Proof];

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Report => "orch_ux.json",
            Self::Readout => "readout.json",
            Self::TurnsJsonl => "turns.jsonl",
            Self::TurnsCsv => "turns.csv",
            Self::Sources => "sources.json",
            Self::Audit => "audit.json",
            Self::Heads => "heads.jsonl",
            Self::Hearts => "hearts.jsonl",
            Self::Cut => "cut.md",
            Self::Proof => "proof.md",
            Self::Rules => "rules.md",
        }
    }

    /// Whether it holds words of the person's or the agent's, or file paths. The page says so before saving it.
    pub fn holds_text(self) -> bool {
        self != Self::Readout
    }

    pub fn write(self, workspace: &Workspace, filter: &Filter) -> String {
        in_memory(|out| self.write_to(out, workspace, filter))
    }

    pub fn write_to(self, out: &mut impl Write, workspace: &Workspace, filter: &Filter) -> io::Result<()> {
        let scope = workspace.scope(filter);
        let text = match self {
            Self::Report => json(&report::Report::of(&scope, workspace.now.as_millisecond())),
            Self::Readout => json(&report::readout(&scope)),
            Self::TurnsCsv => turns::csv(turns::rows(&scope, &scope.turns)),
            Self::Cut => words::cut(workspace.words(), &scope),
            Self::Proof => words::proof(workspace.words(), &scope),
            Self::Rules => Advice::of(workspace, filter, "").block,
            // These run to tens of megabytes, and are never held whole.
            Self::TurnsJsonl => return write_lines(out, turns::rows(&scope, &scope.turns)),
            Self::Sources => return write_json(out, &sources::account(workspace)),
            Self::Audit => return write_json(out, &audit::file(workspace.audit(), &scope)),
            Self::Heads => return write_lines(out, words::heads(workspace.words(), &scope)),
            Self::Hearts => return write_lines(out, words::hearts(workspace.words(), &scope)),
        };
        out.write_all(text.as_bytes())
    }
}

pub fn json(value: &impl Serialize) -> String {
    in_memory(|out| write_json(out, value))
}

pub(crate) fn json_lines(rows: impl IntoIterator<Item = impl Serialize>) -> String {
    in_memory(|out| write_lines(out, rows))
}

fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

fn write_lines(out: &mut impl Write, rows: impl IntoIterator<Item = impl Serialize>) -> io::Result<()> {
    rows.into_iter().try_for_each(|row| {
        serde_json::to_writer(&mut *out, &row)?;
        out.write_all(b"\n")
    })
}

fn in_memory(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("exports have only string keys, and memory does not fail");
    String::from_utf8(bytes).expect("exports are text")
}
