//! A rollout's first record: which thread it is, and who was driving.

use crate::event::{Millis, NoiseReason, Role};
use crate::read::format::timestamp;
use crate::read::json::Json;
use crate::read::triage::file_stem;
use crate::text;

#[derive(Default)]
pub struct Header {
    pub id: String,
    /// The thread itself, or the one at the root of a worker's family.
    pub session: String,
    pub role: Role,
    /// What the prompts are, where no person sends them.
    pub driver: Option<NoiseReason>,
    pub cwd: Option<String>,
    pub started: Option<Millis>,
    /// The threads that this one was forked from.
    pub ancestors: Vec<String>,
    /// A worker's lines below this ordinal are its parent's.
    pub first_ordinal: u64,
}

impl Header {
    pub fn read(meta: Json) -> Self {
        let id = meta.get("id").text().into_owned();
        let source = meta.get("source");
        let spawn = source.get("subagent").get("thread_spawn");
        let (role, driver) = if spawn.exists() {
            (Role::Worker { id: id.clone(), relayed: false }, Some(NoiseReason::Brief))
        } else if source.get("subagent").or(source.get("internal")).exists() {
            (Role::Housekeeping { id: id.clone() }, Some(NoiseReason::Brief))
        } else if source.is("exec") || !source.exists() && meta.get("originator").is("codex_exec") {
            (Role::Main, Some(NoiseReason::Scripted))
        } else {
            (Role::Main, source.is("mcp").then_some(NoiseReason::AgentMessage))
        };
        let relatives = [meta.get("session_id"), meta.get("parent_thread_id"), spawn.get("parent_thread_id")];
        let root = relatives.iter().filter_map(|other| other.string()).find(|other| *other != id);
        Self {
            session: root.filter(|_| role != Role::Main).unwrap_or_else(|| id.clone()),
            id,
            role,
            driver,
            cwd: meta.get("cwd").string(),
            started: timestamp(meta.get("timestamp")),
            ancestors: meta.get("forked_from_id").string().into_iter().collect(),
            first_ordinal: meta.get("subagent_history_start_ordinal").u64().unwrap_or(0),
        }
    }

    /// For a file that has lost its first line. Its name ends in the thread's id.
    pub fn from_name(path: &str) -> Self {
        let id = text::tail(file_stem(path), 36).to_owned();
        Self { session: id.clone(), id, ..Self::default() }
    }
}
