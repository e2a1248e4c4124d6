//! One session, for reading.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Paged, Query, Slice};
use crate::analyse::stuck::{self, StuckRun};
use crate::classify::{Reaction, Theme, Verdict};
use crate::corpus::{Corpus, Mark, Session, Turn};
use crate::event::{Action, Agent, Call, Event, EventKind, Form, Millis, NoiseReason, Place, Status};
use crate::id::Id;
use crate::markdown::{self, Node};
use crate::second_opinion::Standing;
use crate::stats::Rate;
use crate::workspace::Workspace;
use crate::{mask, read, sample, text};

/// The most of one text that is sent for display.
const SHOWN_CHARS: usize = 100_000;
const NAME_CHARS: usize = 100;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetSession {
    pub key: Id,
    /// The page that holds this turn is sent, or else the first.
    pub around: Option<Id>,
    pub page_size: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionView {
    pub sid: String,
    pub name: String,
    pub project: String,
    pub agent: Agent,
    pub pushback: Rate,
    /// Every turn of the session.
    pub ribbon: Vec<(Id, Mark)>,
    pub stuck: Vec<StuckRun>,
    pub turns: Paged<TurnView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TurnView {
    pub id: Id,
    pub number: u32,
    pub at: Option<Millis>,
    pub model: Option<String>,
    pub minutes: Option<f64>,
    pub reply_words: u32,
    pub mark: Mark,
    pub theme: Option<Theme>,
    /// The verdict on the next prompt.
    pub reaction: Option<Verdict>,
    pub has_text: bool,
    pub prompt: String,
    pub steps: Vec<Step>,
    /// The turn that this one's prompt corrects, by number.
    pub corrects: Option<u32>,
    /// The gate promotes its prompt, and the person has not declined.
    pub is_promoted: bool,
}

/// What happened after the prompt, in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    /// The final reply is the part that is measured.
    Prose {
        nodes: Vec<Node>,
        is_final: bool,
    },
    /// A run of tool calls.
    Calls(Vec<CallView>),
    /// A plan or a question that was put to the person.
    Asked {
        excerpt: String,
        nodes: Vec<Node>,
        declined: bool,
    },
    Said {
        form: Form,
        text: String,
        verdict: Option<Verdict>,
    },
    /// A worker that reported. See [`GetWorker`](super::workers::GetWorker).
    Worker {
        key: Id,
        description: String,
        partial: bool,
    },
    /// Machine text that can set the agent to work again.
    Machine {
        reason: NoiseReason,
        excerpt: String,
    },
    Interrupt,
    Compaction,
    ApiError,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallView {
    pub id: Id,
    pub tool: String,
    /// Its path, command or query, on one line.
    pub summary: String,
    /// `None` if no result was recorded.
    pub status: Option<Status>,
    /// The file and place of the call's record, and of its result's. See [`GetToolText`].
    pub input: (String, Place),
    pub output: Option<(String, Place)>,
    /// The file was unpacked to be read, so neither can be fetched.
    pub is_compressed: bool,
}

impl Query for GetSession {
    type Answer = Option<SessionView>;

    fn answer(self, workspace: &mut Workspace) -> Option<SessionView> {
        let corpus = workspace.corpus();
        let session = corpus.session(self.key)?;
        let turns = corpus.turns_of(session);
        let limit = self.page_size.max(1);
        let offset =
            turns.iter().position(|turn| Some(turn.id) == self.around).map_or(0, |at| at / limit * limit);
        let standings = Standing::of_turns(
            &turns[..turns.len().min(offset + limit)],
            workspace,
            workspace.settings().gate_threshold,
        );
        let is_promoted = |turn: &Turn| {
            standings[corpus.place_of(turn) - session.turns.start].is_promoted
                && !workspace.book().encounters_of(turn.id).any(|encounter| encounter.is_declined)
        };
        Some(SessionView {
            sid: session.sid().to_owned(),
            name: full_name(corpus, session),
            project: session.project.clone(),
            agent: session.agent,
            pushback: turns.iter().filter_map(Turn::pushback).collect(),
            ribbon: turns.iter().map(|turn| (turn.id, turn.mark())).collect(),
            stuck: stuck::runs(turns, workspace.settings()),
            turns: Slice { offset, limit }.of(turns, |turn| TurnView {
                id: turn.id,
                number: turn.number,
                at: session.agent.true_time(turn.at),
                model: turn.model.clone(),
                minutes: turn.minutes,
                reply_words: turn.reply_words,
                mark: turn.mark(),
                theme: turn.theme(),
                reaction: turn.reaction,
                has_text: turn.has_text(),
                prompt: shown(&corpus.prompt_as_shown(turn)),
                steps: steps(workspace, session, turn),
                corrects: corrected_by(corpus, turn).map(|earlier| earlier.number),
                is_promoted: is_promoted(turn),
            }),
        })
    }
}

/// A session with no title is named by its opening words, and the page has room for more of them.
pub(super) fn full_name(corpus: &Corpus, session: &Session) -> String {
    let longer = || {
        let start = session.name.strip_suffix('…')?;
        let opening = mask::excerpt(&corpus.prompt_as_shown(corpus.turns_of(session).first()?), NAME_CHARS);
        opening.starts_with(start).then_some(opening)
    };
    longer().unwrap_or_else(|| session.name.clone())
}

fn corrected_by<'a>(corpus: &'a Corpus, turn: &Turn) -> Option<&'a Turn> {
    let earlier = corpus.before(turn).last()?;
    let corrects =
        earlier.reaction?.reaction == Reaction::Correction && corpus.following(earlier)?.id == turn.id;
    corrects.then_some(earlier)
}

fn steps(workspace: &Workspace, session: &Session, turn: &Turn) -> Vec<Step> {
    let events = &session.events[turn.text.events.clone()];
    let results: FxHashMap<Id, &Event> = events.iter().filter_map(|e| Some((e.outcome()?.call, e))).collect();
    let workers: Vec<_> =
        workspace.corpus().workers.iter().filter(|worker| worker.session == turn.session).collect();
    let mut steps = Vec::new();
    for (index, event) in
        turn.text.events.clone().zip(events).filter(|(at, _)| !turn.text.prompts.contains(at))
    {
        let step = match &event.kind {
            EventKind::Prose(text) => Step::Prose {
                nodes: markdown::read(&shown(text)),
                is_final: turn.text.reply.contains(&index),
            },
            EventKind::Call(call) => match workers.iter().find(|worker| worker.launch == index) {
                Some(worker) => Step::Worker {
                    key: worker.key,
                    description: worker.description.to_string(),
                    partial: worker.partial,
                },
                None => call_step(workspace, event, call, results.get(&call.id).copied()),
            },
            EventKind::Human(message) => Step::Said {
                form: message.form.clone(),
                text: shown(&message.text),
                verdict: turn
                    .steers
                    .iter()
                    .find(|steer| steer.event == index)
                    .and_then(|steer| steer.verdict),
            },
            EventKind::Noise(noise) if noise.wakes => {
                Step::Machine { reason: noise.reason, excerpt: text::excerpt(&noise.text, 200) }
            }
            EventKind::Interrupt if turn.interrupted => Step::Interrupt,
            EventKind::Compaction => Step::Compaction,
            EventKind::ApiError => Step::ApiError,
            _ => continue,
        };
        match (steps.last_mut(), step) {
            (Some(Step::Calls(run)), Step::Calls(call)) => run.extend(call),
            (Some(Step::ApiError), Step::ApiError) => {}
            (_, step) => steps.push(step),
        }
    }
    steps
}

fn call_step(workspace: &Workspace, event: &Event, call: &Call, result: Option<&Event>) -> Step {
    let status = result.and_then(Event::outcome).map(|outcome| outcome.status.clone());
    let summary: &str = match &call.action {
        Action::Plan { text } | Action::Question { text } if !text.is_empty() => {
            let (excerpt, nodes) = (text::excerpt(text, 160), markdown::read(&shown(text)));
            return Step::Asked { excerpt, nodes, declined: status == Some(Status::Rejected) };
        }
        Action::Read { path: summary, .. }
        | Action::Search { query: summary }
        | Action::Shell { command: summary }
        | Action::Worker { description: summary, .. } => summary,
        Action::Edit { paths } => &Vec::from_iter(paths.iter().map(|path| &**path)).join(", "),
        Action::Plan { .. } | Action::Question { .. } | Action::Other => "",
    };
    let locate = |event: &Event| (workspace.source_of(event).path.clone(), event.place);
    let summary = text::excerpt(summary, 160);
    let (input, output) = (locate(event), result.map(locate));
    let is_compressed = workspace.source_of(event).is_compressed;
    Step::Calls(vec![CallView {
        id: call.id,
        tool: call.tool.to_string(),
        summary,
        status,
        input,
        output,
        is_compressed,
    }])
}

pub(super) fn shown(text: &str) -> String {
    match text::head(text, SHOWN_CHARS) {
        whole if whole.len() == text.len() => whole.to_owned(),
        start => format!("{start}\n\n… and {} more bytes", text::grouped((text.len() - start.len()) as u64)),
    }
}

/// A call's full input or output, from the bytes that the page read at its place.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetToolText {
    pub agent: Agent,
    pub call: Id,
    pub record: Vec<u8>,
}

impl Query for GetToolText {
    /// `None` if the file no longer holds the call there.
    type Answer = Option<String>;

    fn answer(self, _: &mut Workspace) -> Option<String> {
        read::tool_text(self.agent, &self.record, self.call).map(|text| shown(&text))
    }
}

/// The bytes at this place in one of the sample's files, which the page does not hold.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetSampleRecord(pub String, pub Place);

impl Query for GetSampleRecord {
    type Answer = Vec<u8>;

    fn answer(self, workspace: &mut Workspace) -> Vec<u8> {
        let file =
            sample::files(workspace.now, &workspace.zone).into_iter().find(|(path, _)| *path == self.0);
        let bytes = file.into_iter().flat_map(|(_, bytes)| bytes);
        bytes.skip(self.1.offset as usize).take(self.1.len as usize).collect()
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ReadMarkdown(pub String);

impl Query for ReadMarkdown {
    type Answer = Vec<Node>;

    fn answer(self, _: &mut Workspace) -> Vec<Node> {
        markdown::read(&shown(&self.0))
    }
}
