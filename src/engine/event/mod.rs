//! What every reader produces: threads of events, in terms that belong to no one agent.

mod text;
mod usage;

use std::num::{NonZeroI64, NonZeroU64};

use serde::{Deserialize, Serialize};

use crate::id::Id;
pub use crate::read::{Agent, Recorded};
pub use text::Text;
pub use usage::{Response, Tokens};

/// Milliseconds since the Unix epoch.
pub type Millis = i64;

/// One conversation as one file tells it, replayed history included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thread<Events = Vec<Event>> {
    pub agent: Agent,
    /// The session's full native id. For a worker, that of the session which launched it.
    pub session: String,
    pub role: Role,
    pub cwd: Option<String>,
    /// The file says that it began as a copy of another session, which therefore owns what they share.
    pub is_fork: bool,
    pub events: Events,
}

impl Thread {
    pub fn new(agent: Agent, session: String, role: Role) -> Self {
        Self { agent, session, role, cwd: None, is_fork: false, events: Vec::new() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// The person's conversation with the agent.
    #[default]
    Main,
    /// A subagent's own lines. `relayed` ones are the excerpts that its parent's file holds.
    Worker { id: String, relayed: bool },
    /// Warm-ups, compaction calls and the like: they spend tokens, but are neither session nor worker.
    Housekeeping { id: String },
    /// What the session spent beyond what its responses show, where a format gives that only as a sum.
    Totals,
    /// One project's prompts, from a log that has no replies. They make no session and no turn.
    History,
}

/// A large corpus holds over a million. The common kinds fit inside, and what is rare and bulky is boxed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    id: Option<NonZeroU64>,
    at: Option<NonZeroI64>,
    pub place: Place,
    pub kind: EventKind,
}

#[cfg(target_arch = "wasm32")]
const _: () = assert!(size_of::<Event>() == 64);

impl Event {
    pub fn new(id: Option<Id>, at: Option<Millis>, place: Place, kind: EventKind) -> Self {
        Self { id: id.and_then(|id| NonZeroU64::new(id.0)), at: at.and_then(NonZeroI64::new), place, kind }
    }

    /// Equal in every copy of the event, in any file. Without one, the event is known by its position.
    ///
    /// A response has that of its call to the model. Those with one id are counted once, with the fullest usage.
    pub fn id(&self) -> Option<Id> {
        self.id.map(|id| Id(id.get()))
    }

    pub fn at(&self) -> Option<Millis> {
        self.at.map(NonZeroI64::get)
    }

    pub fn set_time(&mut self, at: Option<Millis>) {
        self.at = at.and_then(NonZeroI64::new);
    }

    /// The agent said or did something.
    pub fn is_work(&self) -> bool {
        matches!(self.kind, EventKind::Prose(_) | EventKind::Call(_))
    }

    pub fn message(&self) -> Option<&Message> {
        if let EventKind::Human(message) = &self.kind { Some(message) } else { None }
    }

    pub fn prose(&self) -> Option<&str> {
        if let EventKind::Prose(text) = &self.kind { Some(text) } else { None }
    }

    pub fn call(&self) -> Option<&Call> {
        if let EventKind::Call(call) = &self.kind { Some(call) } else { None }
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        if let EventKind::Outcome(outcome) = &self.kind { Some(outcome) } else { None }
    }

    pub fn response(&self) -> Option<&Response> {
        if let EventKind::Response(response) = &self.kind { Some(response) } else { None }
    }

    pub fn noise(&self) -> Option<&Noise> {
        if let EventKind::Noise(noise) = &self.kind { Some(noise) } else { None }
    }
}

/// The record that an event came from, so that what was not kept can be fetched from the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// Which of the workspace's files. Readers leave it at zero.
    pub file: u32,
    pub offset: u64,
    pub len: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum EventKind {
    Human(Box<Message>),
    /// Text in the user's role that the person did not write.
    Noise(Noise),
    /// What the agent said, without its thinking.
    Prose(String),
    Call(Call),
    Outcome(Outcome),
    Response(Response),
    Report(Box<Report>),
    /// The person stopped the agent. A shutdown or a timeout is not this.
    Interrupt,
    /// The agent finished answering the person. Many formats write this only now and then.
    Stop,
    Compaction,
    ApiError,
}

/// Something that the person sent, with envelopes peeled off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub form: Form,
    /// Empty for a bare image, or a command with no arguments.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    Prompt,
    /// A slash command, named with its slash; the text is its arguments. It starts a turn if the agent answers.
    Command(String),
    /// Typed while the agent worked, or as a comment on approving a tool.
    Steer,
    /// The reason given for rejecting a tool call.
    Feedback,
    /// The person's own words in answer to a multiple-choice question.
    Answer,
    /// A shell command that the person ran through the agent's terminal.
    Shell,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Noise {
    pub reason: NoiseReason,
    pub text: Text,
    /// It can set an idle agent to work, so what follows is no longer a reply to the person.
    pub wakes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoiseReason {
    Injected,
    Envelope,
    CommandOutput,
    Notification,
    AgentMessage,
    Brief,
    Summary,
    /// The text is the approved plan. It starts a turn, but has no words of the person's.
    PlanHandoff,
    Scripted,
    Scheduled,
    Notice,
}

impl NoiseReason {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Injected => "Injected instructions, skills and reminders",
            Self::Envelope => "Editor or host context around a message",
            Self::CommandOutput => "Output of a local command",
            Self::Notification => "Notice from a background task",
            Self::AgentMessage => "Message from another agent",
            Self::Brief => "An agent's brief to its worker",
            Self::Summary => "Summary after compaction",
            Self::PlanHandoff => "Approved plan, handed on",
            Self::Scripted => "Prompt sent by a script",
            Self::Scheduled => "Heartbeat or scheduled prompt",
            Self::Notice => "Notice from the agent's own program",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// Pairs the call with its [`Outcome`], within one thread only.
    pub id: Id,
    pub tool: Text,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// `range` is the format's own words for the part that was read, and empty for the whole file.
    Read {
        path: Text,
        range: Text,
    },
    Search {
        query: Text,
    },
    Edit {
        paths: Box<[Text]>,
    },
    Shell {
        command: Text,
    },
    /// `brief` is `None` where the format hides it.
    Worker {
        description: Text,
        brief: Option<Text>,
    },
    /// A plan put to the person for approval.
    Plan {
        text: Text,
    },
    /// A question put to the person.
    Question {
        text: Text,
    },
    Other,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub call: Id,
    pub status: Status,
    /// The size of the tool's output, which is never kept.
    pub bytes: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Status {
    Done,
    /// Holds a short excerpt of the error.
    Failed(Text),
    /// The person refused the call.
    Rejected,
    /// The call started the worker with this id, which reports later.
    Launched(Text),
}

/// A background task's result, in its parent's thread. It counts only if it joins an [`Action::Worker`] call,
/// by `call` or through that call's [`Status::Launched`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub worker: Option<String>,
    pub call: Option<Id>,
    /// `completed`, or the format's word for how else it ended.
    pub status: String,
    pub text: Text,
    /// The worker's context size at its last response.
    pub context: Option<u64>,
    /// The worker sent this text itself, so it stands over whatever a later notice says.
    pub handed_back: bool,
}

impl Report {
    pub const COMPLETED: &str = "completed";
}

/// A name for a session, which may be written in another file than the session's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Title {
    pub of: Titled,
    pub rank: TitleRank,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Titled {
    Session(Agent, String),
    /// The session that owns the event with this id.
    OwnerOf(Id),
}

/// The highest rank wins, and within a rank the last title in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum TitleRank {
    Summary,
    Generated,
    AgentName,
    Custom,
}
