//! The files that Debrief writes, for the page's downloads and the command line alike.
//!
//! Text in them has its secrets masked.

mod audit;
mod report;
mod sources;
mod turns;
mod words;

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
        let scope = workspace.scope(filter);
        match self {
            Self::Report => json(&report::Report::of(&scope, workspace.now.as_millisecond())),
            Self::Readout => json(&report::readout(&scope)),
            Self::TurnsJsonl => json_lines(turns::rows(&scope, &scope.turns)),
            Self::TurnsCsv => turns::csv(turns::rows(&scope, &scope.turns)),
            Self::Sources => json(&sources::account(workspace)),
            Self::Audit => json(&audit::file(workspace.audit(), &scope)),
            Self::Heads => words::heads(workspace.words(), &scope),
            Self::Hearts => words::hearts(workspace.words(), &scope),
            Self::Cut => words::cut(workspace.words(), &scope),
            Self::Proof => words::proof(workspace.words(), &scope),
            Self::Rules => Advice::of(workspace, filter, "").block,
        }
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("exports have only string keys") + "\n"
}

pub(crate) fn json_lines(rows: impl IntoIterator<Item = impl Serialize>) -> String {
    rows.into_iter()
        .map(|row| serde_json::to_string(&row).expect("exports have only string keys") + "\n")
        .collect()
}
