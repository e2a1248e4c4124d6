//! Puts reactions to a local model, and keeps its answers for the visit.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Address, Request, chat, d1, gate};
use crate::analyse::Filter;
use crate::classify::{Judge, Reaction, Verdict};
use crate::corpus::OwnedExchange;
use crate::evaluate::{LabelSet, cases};
use crate::id::Id;
use crate::second_opinion::{self, Score};
use crate::settings::Settings;
use crate::text;
use crate::workspace::Workspace;

const QUESTION: &str = "How does the person react to the agent's previous answer?";
const OPTIONS: [(&str, &str); 3] = [
    (
        "correction",
        "says that what the agent did or said is wrong, missing, not working, unwanted or too long",
    ),
    ("more", "asks for detail, an explanation or an example about that answer, without complaining"),
    ("neutral", "accepts it, answers the agent's question, or moves on to something new"),
];
const MESSAGE_CHARS: usize = 700;
const PREV_CHARS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Server {
    D1,
    Chat,
    /// The chat model, asked whether a prompt deserves a panel.
    Gate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    pub reaction: Reaction,
    /// A chat model states none.
    pub confidence: Option<f32>,
}

/// What to ask about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    /// The turns that the server has a say on, newest first.
    Turns(Filter),
    Labels(LabelSet),
}

/// By the id of a turn or a labelled row.
#[derive(Default)]
pub struct Answers {
    reactions: FxHashMap<(Server, Id), Answer>,
    gate: FxHashMap<Id, Score>,
}

impl Answers {
    pub fn get(&self, server: Server, id: Id) -> Option<Answer> {
        self.reactions.get(&(server, id)).copied()
    }

    pub fn gate(&self, turn: Id) -> Option<Score> {
        self.gate.get(&turn).copied()
    }

    /// The error is a sentence.
    pub fn record(&mut self, server: Server, id: Id, reply: &str) -> Result<(), String> {
        let recorded = match server {
            Server::Gate => gate::read(reply).map(|verdict| _ = self.gate.insert(id, Some(verdict).into())),
            _ => server.read(reply).map(|answer| _ = self.reactions.insert((server, id), answer)),
        };
        recorded.map_err(|cause| format!("The {} {cause}.", server.name()))
    }

    /// d1 may only turn neutral into more, and only when it is confident.
    pub fn combine(&self, id: Id, detected: Verdict, settings: &Settings) -> Verdict {
        let is_sure = |confidence| confidence >= settings.d1_more_confidence as f32;
        match self.get(Server::D1, id).filter(|_| is_open_to_d1(detected)) {
            Some(Answer { reaction: Reaction::More, confidence: Some(confidence) })
                if is_sure(confidence) =>
            {
                detected.overruled(Reaction::More, None, Judge::LocalModel)
            }
            _ => detected,
        }
    }

    /// Forgets the answers of a server that was turned off or replaced.
    pub fn follow(&mut self, old: &Settings, new: &Settings) {
        let same_d1 = new.d1_enabled && new.d1_address == old.d1_address;
        let same_chat =
            new.chat_enabled && new.chat_address == old.chat_address && new.chat_model == old.chat_model;
        self.gate.retain(|_, _| same_chat);
        self.reactions.retain(|(server, _), _| if *server == Server::D1 { same_d1 } else { same_chat });
    }
}

/// The person's own rules outrank d1.
fn is_open_to_d1(verdict: Verdict) -> bool {
    verdict.reaction == Reaction::Neutral && !matches!(verdict.judge, Judge::OwnRule | Judge::NoWords)
}

/// The newest prompts that it has not scored, and that do not skip the gate.
fn plan_gate(workspace: &Workspace, filter: &Filter) -> Result<Vec<(Id, Request)>, String> {
    let scope = workspace.scope(filter);
    let unasked = scope.turns.iter().rev().filter(|turn| workspace.local_answers().gate(turn.id).is_none());
    let inputs = unasked.filter_map(|turn| Some((turn.id, second_opinion::input(scope.corpus, turn)?)));
    (inputs.filter(|(_, input)| !input.skips()).take(scope.settings.local_max_calls))
        .map(|(id, input)| Ok((id, gate::request(&input, scope.settings)?)))
        .collect()
}

impl Server {
    pub fn name(self) -> &'static str {
        if self == Self::D1 { "d1 server" } else { "chat model" }
    }

    /// The calls of one run. Runs on turns start by themselves, so they never go past the newest `local_max_calls`.
    pub fn plan(self, workspace: &Workspace, subject: &Subject) -> Result<Vec<(Id, Request)>, String> {
        let (book, settings) = (workspace.book(), workspace.settings());
        let is_unasked = |id: &Id| workspace.local_answers().get(self, *id).is_none();
        let ids: Vec<Id> = match subject {
            Subject::Turns(filter) if self == Self::Gate => return plan_gate(workspace, filter),
            Subject::Labels(set) => book.in_set(*set).map(|label| label.id).filter(is_unasked).collect(),
            Subject::Turns(filter) => (workspace.scope(filter).turns.iter().rev())
                .filter(|turn| turn.detected().is_some_and(is_open_to_d1))
                .map(|turn| turn.id)
                .collect(),
        };
        let with_words = ids.into_iter().filter_map(|id| Some((id, cases::words(workspace, id)?)));
        (with_words.take(settings.local_max_calls))
            .filter(|(id, _)| is_unasked(id))
            .map(|(id, words)| Ok((id, self.request(&words, settings)?)))
            .collect()
    }

    /// The error is a sentence.
    pub fn request(self, words: &OwnedExchange, settings: &Settings) -> Result<Request, String> {
        let (prev, message) = (text::tail(&words.prev, PREV_CHARS), text::head(&words.text, MESSAGE_CHARS));
        let state = format!("The agent's answer ended:\n{prev}\n\nThe person then wrote:\n{message}");
        if self == Self::D1 {
            let address = Address::parse(&settings.d1_address).filter(|_| settings.d1_enabled);
            let address = address.ok_or("d1 is off. Turn it on in Settings.")?;
            return Ok(d1::request(
                address,
                &state,
                QUESTION,
                &OPTIONS,
                (settings.d1_timeout_seconds * 1000.0) as u32,
            ));
        }
        let options = OPTIONS.map(|(name, meaning)| format!("{name}: the person {meaning}.")).join("\n");
        let system = format!("{QUESTION}\n{options}\nAnswer only with JSON: {{\"label\": \"...\"}}");
        let label = json!({"type": "string", "enum": OPTIONS.map(|(name, _)| name)});
        let schema = json!({"type": "object", "properties": {"label": label}, "required": ["label"], "additionalProperties": false});
        // A model that reasons first needs room to.
        chat::Prompt {
            system: &system,
            user: &state,
            max_tokens: 1000,
            schema: Some(schema),
            top_logprobs: 0,
        }
        .request(settings)
    }

    fn read(self, reply: &str) -> Result<Answer, String> {
        let (said, confidence) = match self {
            Self::D1 => d1::read(reply).map(|answer| (answer.choice, Some(answer.confidence)))?,
            Self::Chat | Self::Gate => (chat::read(reply)?.text, None),
        };
        // Not every server holds its model to the schema, so the last label that it names counts.
        let mut words = said.rsplit(|character: char| !character.is_alphabetic());
        let named =
            words.find_map(|word| Reaction::ALL.into_iter().find(|it| it.key().eq_ignore_ascii_case(word)));
        let unknown = || format!("answered \"{}\", which is none of the options", text::excerpt(&said, 60));
        Ok(Answer { reaction: named.ok_or_else(unknown)?, confidence })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::testing::{all_dates, play};

    const SCRIPT: &str = "you add a cart\nsay Added.\nyou tell me about the totals\nsay They are summed.\n\
        you that's wrong\nsay Fixed.\nyou ship it\nsay Shipped.";

    fn with_d1(change: impl FnOnce(&mut Settings)) -> Workspace {
        let mut workspace = play(SCRIPT);
        let mut settings = Settings { d1_enabled: true, ..workspace.settings().clone() };
        change(&mut settings);
        workspace.set_settings(settings).unwrap();
        workspace
    }

    fn reactions(workspace: &Workspace) -> Vec<Reaction> {
        workspace.corpus().turns.iter().filter_map(|turn| Some(turn.reaction?.reaction)).collect()
    }

    #[test]
    fn d1_is_off_by_default_and_is_asked_about_neutral_turns_newest_first() {
        let subject = Subject::Turns(all_dates());
        assert!(Server::D1.plan(&play(SCRIPT), &subject).is_err());
        assert_eq!(Server::D1.plan(&with_d1(|_| ()), &subject).unwrap().len(), 2);
        let calls = Server::D1.plan(&with_d1(|settings| settings.local_max_calls = 1), &subject).unwrap();
        let [(_, request)] = &calls[..] else { panic!("{calls:?}") };
        assert_eq!((request.address.as_str(), request.timeout_ms), ("http://localhost:6975/ask", 2000));
        let body: Value = serde_json::from_str(&request.body).unwrap();
        assert_eq!(body.as_object().unwrap().keys().collect::<Vec<_>>(), ["state", "q", "type", "opts"]);
        assert!(body["state"].as_str().unwrap().ends_with("ship it") && body["opts"][1][0] == "more");
    }

    #[test]
    fn d1_only_turns_neutral_into_more_and_only_when_confident() {
        use Reaction::{Correction, More, Neutral};
        for (choice, confidence, first) in
            [("more", 0.65, More), ("more", 0.64, Neutral), ("correction", 1.0, Neutral)]
        {
            let mut workspace = with_d1(|_| ());
            let reply = json!({"answer": {"choice": choice, "confidence": confidence}}).to_string();
            for index in [0, 1] {
                let id = workspace.corpus().turns[index].id;
                workspace.change_local_answers(|answers| answers.record(Server::D1, id, &reply)).unwrap();
            }
            assert_eq!(reactions(&workspace), [first, Correction, Neutral]);
            assert_eq!(workspace.corpus().turns[0].reaction.unwrap().blind, Neutral);
            workspace.set_settings(Settings { d1_enabled: false, ..workspace.settings().clone() }).unwrap();
            assert_eq!(reactions(&workspace), [Neutral, Correction, Neutral]);
        }
    }

    #[test]
    fn a_reply_that_is_no_answer_is_an_error() {
        let refusal = |reply| Answers::default().record(Server::D1, Id(1), reply).unwrap_err();
        assert!(refusal("<html>").starts_with("The d1 server did not answer with a choice"));
        assert!(refusal(r#"{"answer": {"choice": "more", "confidence": 65}}"#).contains("not from 0 to 1"));
        assert!(
            refusal(r#"{"answer": {"choice": "maybe", "confidence": 1}}"#).contains("none of the options")
        );
    }
}
