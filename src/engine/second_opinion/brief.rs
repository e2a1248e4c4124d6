//! A prompt made to stand alone, for models that have not seen the conversation. Its secrets are masked.

use serde::{Deserialize, Serialize};

use crate::corpus::{Corpus, Turn};
use crate::event::{Action, Agent, Event, Place};
use crate::id::Id;
use crate::json_rows::{self, needed};
use crate::markdown::{fenced, literal};
use crate::workspace::Workspace;
use crate::{export, mask, text};

const OPENING: &str = "I would like an independent opinion on the question below. You cannot see my project, so say \
    what you assume. Give your recommendation, your reasons, and what would change your mind.";
const CONTEXT_CHARS: usize = 2_000;
const ENCLOSED_CHARS: usize = 60_000;
const MOST_ATTACHMENTS: usize = 40;

/// Something of this turn or the one before, which the person may send along.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub title: String,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Text(String),
    /// A call's input or result, which only the transcript's file holds.
    InFile {
        agent: Agent,
        call: Id,
        path: String,
        place: Place,
    },
}

/// One model's answer to one turn's brief.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PanelAnswer {
    pub model: String,
    pub text: String,
}

pub fn of_draft(question: &str) -> String {
    format!("{OPENING}\n{}", enclose("The question", question))
}

pub fn of_turn(corpus: &Corpus, turn: &Turn) -> String {
    let earlier = corpus.before(turn);
    let context = |title, turn: Option<&Turn>| {
        let prompt = turn.map(|turn| corpus.prompt(turn)).filter(|prompt| !prompt.is_empty())?;
        Some(section(title, &prompt, CONTEXT_CHARS))
    };
    let parts = [
        context("How the conversation began", earlier.first()),
        context("What I said last", earlier.last().filter(|_| earlier.len() > 1)),
        Some(enclose("The question", &corpus.prompt_as_shown(turn))),
    ];
    format!("{OPENING}\n{}", parts.into_iter().flatten().collect::<String>())
}

/// A section to add to a brief.
pub fn enclose(title: &str, content: &str) -> String {
    section(title, content, ENCLOSED_CHARS)
}

fn section(title: &str, content: &str, chars: usize) -> String {
    let content = mask::secrets(content);
    let kept = text::head(&content, chars);
    let cut = if kept.len() < content.len() { "\n(The rest was cut.)\n" } else { "" };
    format!("\n## {}\n{}{cut}", literal(&mask::secrets(title)), fenced(kept.trim_end()))
}

/// "Review this" is about the turn before as often as about its own, so both are offered.
pub fn attachments(workspace: &Workspace, turn: &Turn) -> Vec<Attachment> {
    let mut all: Vec<_> =
        workspace.corpus().before(turn).last().map_or(Vec::new(), |it| offered(workspace, it));
    all.extend(offered(workspace, turn));
    all
}

fn offered(workspace: &Workspace, turn: &Turn) -> Vec<Attachment> {
    let (corpus, session) = (workspace.corpus(), workspace.corpus().session_of(turn));
    let events = session.events.get(turn.text.events.clone()).unwrap_or_default();
    let in_file = |event: &Event, call| {
        let source = Some(workspace.source_of(event)).filter(|source| !source.is_compressed)?;
        Some(Content::InFile { agent: session.agent, call, path: source.path.clone(), place: event.place })
    };
    let short = |path: &str| {
        path.strip_prefix(&session.cwd).unwrap_or(path).trim_start_matches(['/', '\\']).to_owned()
    };
    let of_call = |event: &Event| {
        let call = event.call()?;
        let result =
            || events.iter().find(|event| event.outcome().is_some_and(|outcome| outcome.call == call.id));
        Some(match &call.action {
            Action::Plan { text } if !text.is_empty() => {
                ("the plan".to_owned(), Content::Text(text.to_string()))
            }
            Action::Edit { paths } => {
                (format!("edit to {}", short(paths.first()?)), in_file(event, call.id)?)
            }
            Action::Read { path, .. } if !path.is_empty() => {
                (format!("{}, as read", short(path)), in_file(result()?, call.id)?)
            }
            _ => return None,
        })
    };
    let reply = turn.has_reply().then(|| ("the reply".to_owned(), Content::Text(corpus.reply(turn).into())));
    let found = reply.into_iter().chain(events.iter().filter_map(of_call)).take(MOST_ATTACHMENTS);
    found
        .map(|(name, content)| Attachment { title: format!("Turn {}, {name}", turn.number), content })
        .collect()
}

/// A line of `id` and `brief` for each turn.
pub fn write_all<'a>(corpus: &Corpus, turns: impl Iterator<Item = &'a Turn>) -> String {
    export::json_lines(turns.map(|turn| serde_json::json!({"id": turn.id, "brief": of_turn(corpus, turn)})))
}

/// Lines of `id`, `model` and `answer`. The error holds words that follow the file's name.
pub fn read_answers(jsonl: &str, corpus: &Corpus) -> Result<Vec<(Id, PanelAnswer)>, String> {
    let key = |(id, answer): &(Id, PanelAnswer)| (*id, answer.model.clone());
    let answers = json_rows::read_distinct(jsonl, "id and the model", key, |fields| {
        let id = needed("id", fields.get("id", "the id of an exported brief")?)?;
        corpus.turn(id).ok_or_else(|| fields.wrong("id", "that of a prompt which is loaded"))?;
        let (model, text) =
            (needed("model", fields.filled("model")?)?, needed("answer", fields.filled("answer")?)?);
        Ok((id, PanelAnswer { model, text }))
    })?;
    if answers.is_empty() { Err(" holds no answers".into()) } else { Ok(answers) }
}
