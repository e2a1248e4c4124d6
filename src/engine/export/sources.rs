//! `sources.json`: the fate of every file, and what was counted in them.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::analyse::census::Census;
use crate::analyse::discovery::Discovery;
use crate::read::{Fate, Problem, Source};
use crate::workspace::Workspace;

#[derive(Serialize)]
pub struct Account<'a> {
    found: Value,
    counted: Census,
    files: Vec<File<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    status: &'static str,
    agent: Option<&'static str>,
    reason: Option<String>,
    bytes: u64,
    records: u64,
    damaged_lines: u64,
    problems: &'a [Problem],
    unknown: &'a BTreeMap<String, u64>,
}

pub fn account(workspace: &Workspace) -> Account<'_> {
    let mut sources: Vec<_> = workspace.sources().collect();
    sources.sort_by_key(|source| &source.path);
    let Discovery { read, no_reader, chat_shaped } = Discovery::of(workspace.sources());
    let by_name = |counts: Vec<(String, usize)>| counts.into_iter().collect::<Value>();
    let found = json!({ "read": by_name(read), "no_reader": by_name(no_reader), "chat_shaped": by_name(chat_shaped) });
    Account { found, counted: Census::of(workspace.corpus()), files: sources.into_iter().map(file).collect() }
}

fn file(source: &Source) -> File<'_> {
    let (status, agent) = match &source.fate {
        Fate::Read(agent) if source.damaged_lines > 0 => ("damaged", Some(agent.key())),
        Fate::Read(agent) => ("read", Some(agent.key())),
        Fate::Skipped(_) => ("skipped", None),
        Fate::Failed(_) => ("failed", None),
        Fate::NoReader(_) => ("no_reader", None),
        Fate::ChatShaped => ("chat_shaped", None),
    };
    let Source { ref path, bytes, records, damaged_lines, ref problems, ref unknown, .. } = *source;
    File {
        path,
        status,
        agent,
        reason: source.fate.cause(),
        bytes,
        records,
        damaged_lines,
        problems,
        unknown,
    }
}
