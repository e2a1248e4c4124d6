//! The calls that the page is to make to a local model, and their replies.

use serde::{Deserialize, Serialize};

use super::Query;
use crate::id::Id;
use crate::local_model::{Request, Server, Subject};
use crate::workspace::Workspace;

/// The servers that are turned on, each with its address.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetServers;

impl Query for GetServers {
    type Answer = Vec<(Server, String)>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let settings = workspace.settings();
        let d1 = settings.d1_enabled.then(|| (Server::D1, settings.d1_address.clone()));
        d1.into_iter()
            .chain(settings.chat_enabled.then(|| (Server::Chat, settings.chat_address.clone())))
            .collect()
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanCalls(pub Server, pub Subject);

impl Query for PlanCalls {
    type Answer = Result<Vec<(Id, Request)>, String>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        self.0.plan(workspace, &self.1)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordReply {
    pub server: Server,
    pub id: Id,
    pub reply: String,
}

impl Query for RecordReply {
    type Answer = Result<(), String>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        workspace.change_local_answers(|answers| answers.record(self.server, self.id, &self.reply))
    }
}
