//! Taking a prompt to a panel: the gate's word on a draft, the brief, and the calls to local models.

use serde::{Deserialize, Serialize};

use super::Query;
use crate::classify::GateInput;
use crate::id::Id;
use crate::local_model::{Address, Request, chat, gate};
use crate::second_opinion::Score;
use crate::second_opinion::brief::{self, Attachment, PanelAnswer};
use crate::settings::Settings;
use crate::workspace::Workspace;

const ANSWER_TOKENS: u32 = 2_000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ScoreDraft {
    pub text: String,
    /// The local gate's reply to [`DraftScore::Ask`].
    pub reply: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DraftScore {
    /// With the threshold.
    Scored(Score, f64),
    Ask(Request),
    Failed(String),
}

impl Query for ScoreDraft {
    type Answer = DraftScore;

    fn answer(self, workspace: &mut Workspace) -> DraftScore {
        let (input, settings) = (GateInput::new("", "", &self.text), workspace.settings());
        let scored = |verdict| DraftScore::Scored(Score::from(verdict), settings.gate_threshold);
        let outcome = match self.reply {
            Some(reply) => {
                gate::read(&reply).map(Some).map(scored).map_err(|cause| format!("The chat model {cause}."))
            }
            None if settings.is_gate_local() && !input.skips() => {
                gate::request(&input, settings).map(DraftScore::Ask)
            }
            None => Ok(scored(input.judge())),
        };
        outcome.unwrap_or_else(DraftScore::Failed)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GetBrief {
    OfTurn(Id),
    OfDraft(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    pub text: String,
    pub attachments: Vec<Attachment>,
    /// The local models that can be asked.
    pub models: Vec<String>,
}

impl Query for GetBrief {
    type Answer = Brief;

    fn answer(self, workspace: &mut Workspace) -> Brief {
        let corpus = workspace.corpus();
        let (text, attachments) = match self {
            Self::OfDraft(question) => (brief::of_draft(&question), Vec::new()),
            Self::OfTurn(id) => (corpus.turn(id))
                .map(|turn| (brief::of_turn(corpus, turn), brief::attachments(workspace, turn)))
                .unwrap_or_default(),
        };
        let settings = workspace.settings();
        Brief {
            text,
            attachments,
            models: settings.panel_models.iter().filter(|_| settings.chat_enabled).cloned().collect(),
        }
    }
}

/// A section to add to a brief.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Enclose {
    pub title: String,
    pub content: String,
}

impl Query for Enclose {
    type Answer = String;

    fn answer(self, _: &mut Workspace) -> String {
        brief::enclose(&self.title, &self.content)
    }
}

/// `model` is a line of the settings: a name, and then an address if it has a server of its own.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanAnswer {
    pub model: String,
    pub brief: String,
}

impl Query for PlanAnswer {
    type Answer = Result<Request, String>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let usual = workspace.settings();
        let (name, address) = self.model.split_once(' ').unwrap_or((&self.model, &usual.chat_address));
        Address::parse(address)
            .ok_or_else(|| format!("The address of {name} must be {}.", Address::WANTED))?;
        let settings =
            Settings { chat_model: name.to_owned(), chat_address: address.to_owned(), ..usual.clone() };
        let system = "You are an experienced software engineer.";
        chat::Prompt { system, user: &self.brief, max_tokens: ANSWER_TOKENS, ..chat::Prompt::default() }
            .request(&settings)
    }
}

/// The words in a chat server's reply.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ReadAnswer(pub String);

impl Query for ReadAnswer {
    type Answer = Result<String, String>;

    fn answer(self, _: &mut Workspace) -> Self::Answer {
        chat::read(&self.0).map(|reply| reply.text).map_err(|cause| format!("The server {cause}."))
    }
}

/// See [`brief::read_answers`].
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ReadAnswers(pub String);

impl Query for ReadAnswers {
    type Answer = Result<Vec<(Id, PanelAnswer)>, String>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        brief::read_answers(&self.0, workspace.corpus())
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ExportBriefs(pub Vec<Id>);

impl Query for ExportBriefs {
    type Answer = String;

    fn answer(self, workspace: &mut Workspace) -> String {
        let corpus = workspace.corpus();
        brief::write_all(corpus, self.0.iter().filter_map(|&id| corpus.turn(id)))
    }
}
