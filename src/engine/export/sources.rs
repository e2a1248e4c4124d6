//! `sources.json`: the fate of every file, and what was counted in them.

use serde_json::{Value, json};

use crate::analyse::census::Census;
use crate::analyse::discovery::Discovery;
use crate::read::{Fate, Source};
use crate::workspace::Workspace;

pub fn account(workspace: &Workspace) -> Value {
    let mut sources: Vec<_> = workspace.sources().collect();
    sources.sort_by_key(|source| &source.path);
    let files: Vec<_> = sources.into_iter().map(file).collect();
    let Discovery { read, no_reader, chat_shaped } = Discovery::of(workspace.sources());
    let by_name = |counts: Vec<(String, usize)>| counts.into_iter().collect::<Value>();
    let found = json!({ "read": by_name(read), "no_reader": by_name(no_reader), "chat_shaped": by_name(chat_shaped) });
    json!({ "found": found, "counted": Census::of(workspace.corpus()), "files": files })
}

fn file(source: &Source) -> Value {
    let (status, agent) = match &source.fate {
        Fate::Read(agent) if source.damaged_lines > 0 => ("damaged", Some(agent.key())),
        Fate::Read(agent) => ("read", Some(agent.key())),
        Fate::Skipped(_) => ("skipped", None),
        Fate::Failed(_) => ("failed", None),
        Fate::NoReader(_) => ("no_reader", None),
        Fate::ChatShaped => ("chat_shaped", None),
    };
    json!({
        "path": source.path,
        "status": status,
        "agent": agent,
        "reason": source.fate.cause(),
        "bytes": source.bytes,
        "records": source.records,
        "damaged_lines": source.damaged_lines,
        "problems": source.problems,
        "unknown": source.unknown,
    })
}
