//! What the person typed, what was set aside, and how they brief an agent.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Paged, Query, Slice};
use crate::analyse::Filter;
use crate::analyse::words::portrait::Portrait;
use crate::analyse::words::proof::Proof;
use crate::analyse::words::{Entry, Habit, Heart, Kind};
use crate::event::{Agent, Millis, NoiseReason};
use crate::id::Id;
use crate::search::Search;
use crate::text;
use crate::workspace::Workspace;

const EXCERPT_CHARS: usize = 400;
/// How much is shown ahead of a match that lies deep in a text.
const LEAD_CHARS: usize = 60;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetWords(pub Filter);

impl Query for GetWords {
    type Answer = (Proof, Portrait);

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let (words, scope) = (workspace.words(), workspace.scope(&self.0));
        (Proof::of(words, &scope), Portrait::of(words, &scope))
    }
}

/// Newest first.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListTexts {
    pub filter: Filter,
    pub texts: Texts,
    pub search: String,
    pub slice: Slice,
}

/// Which texts lie behind a figure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Texts {
    Hearts,
    Kind(Kind),
    Templates,
    Chores,
    /// The prompts that are not templates.
    Prose {
        with_chores: bool,
    },
    Briefs(Briefs),
    /// Those of the briefs whose turn was corrected or stopped.
    Corrected(Briefs),
    /// The messages that say the rule with this id.
    Saying(Id),
    Heads(Option<NoiseReason>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Briefs {
    /// Both ends are included.
    Words(u32, u32),
    With(Habit),
    Without(Habit),
}

/// A text's place among the hearts or the heads, until the workspace changes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TextId {
    Heart(usize),
    Head(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextRow {
    pub id: TextId,
    pub agent: Agent,
    pub project: String,
    pub at: Option<Millis>,
    /// The session's key, and the id and the number of the turn.
    pub turn: Option<(Id, Id, u32)>,
    pub call: Call,
    pub excerpt: String,
    pub is_whole: bool,
}

/// What was decided about a text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Call {
    Kept { kind: Kind, template: bool, chore: bool, corrects: bool },
    Removed(NoiseReason),
}

impl Query for ListTexts {
    type Answer = Paged<TextRow>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let (words, scope) = (workspace.words(), workspace.scope(&self.filter));
        let saying =
            if let Texts::Saying(id) = self.texts { workspace.sayings().hearts(id) } else { Vec::new() };
        let is_among = |briefs, index: usize, heart: &Heart| {
            heart.is_brief()
                && match briefs {
                    Briefs::Words(low, high) => (low..=high).contains(&heart.words),
                    Briefs::With(habit) => words.habits()[index].has(habit),
                    Briefs::Without(habit) => !words.habits()[index].has(habit),
                }
        };
        let is_wanted = |&(index, heart): &(usize, &Heart)| match self.texts {
            Texts::Hearts | Texts::Heads(_) => true,
            Texts::Kind(kind) => heart.kind == kind,
            Texts::Templates => heart.template,
            Texts::Chores => heart.chore,
            Texts::Prose { with_chores } => heart.is_prose() && (with_chores || !heart.chore),
            Texts::Briefs(briefs) => is_among(briefs, index, heart),
            Texts::Corrected(briefs) => {
                is_among(briefs, index, heart) && heart.pushback(scope.corpus) == Some(true)
            }
            Texts::Saying(_) => saying.binary_search(&index).is_ok(),
        };
        let mut listed: Vec<(TextId, &Entry, Call)> = match self.texts {
            Texts::Heads(reason) => (words.heads_in(&scope).into_iter())
                .filter(|(_, _, noise)| reason.is_none_or(|reason| reason == noise.reason))
                .map(|(index, head, noise)| (TextId::Head(index), head, Call::Removed(noise.reason)))
                .collect(),
            _ => (words.hearts_in(&scope).into_iter().filter(is_wanted))
                .map(|(index, heart @ &Heart { kind, template, chore, corrects, .. })| {
                    (TextId::Heart(index), &heart.entry, Call::Kept { kind, template, chore, corrects })
                })
                .collect(),
        };
        let search = Search::new(&self.search);
        listed.retain(|&(id, ..)| search.matches(&id.text(workspace)));
        listed.reverse();
        self.slice.of(&listed, |&(id, entry, call)| {
            let (origin, whole) = (words.origin(entry), id.text(workspace));
            let turn = entry.turn.map(|turn| &scope.corpus.turns[turn]);
            let excerpt = excerpt_around(&whole, search.find(&whole).unwrap_or(0));
            TextRow {
                id,
                agent: origin.agent,
                project: origin.project.clone(),
                at: origin.agent.true_time(entry.event.at()),
                turn: turn.map(|turn| (scope.corpus.session_of(turn).key, turn.id, turn.number)),
                call,
                is_whole: excerpt == whole,
                excerpt,
            }
        })
    }
}

/// A few lines from the start of the text, or from just ahead of byte `at` if they would not reach it.
fn excerpt_around(whole: &str, at: usize) -> String {
    const LINES: usize = 6;
    let opening = |text: &'_ str| {
        text::head(text, EXCERPT_CHARS).split_inclusive('\n').take(LINES).map(str::len).sum::<usize>()
    };
    let lead = text::tail(&whole[..at], LEAD_CHARS).rsplit('\n').next().unwrap_or_default();
    let start = if at < opening(whole) { 0 } else { at - lead.len() };
    let end = start + opening(&whole[start..]);
    match (start, end == whole.len()) {
        (0, true) => whole.to_owned(),
        (0, false) => format!("{}…", whole[..end].trim_end()),
        (_, to_end) => format!("…{}{}", whole[start..end].trim_end(), if to_end { "" } else { "…" }),
    }
}

impl TextId {
    fn text(self, workspace: &Workspace) -> Cow<'_, str> {
        let words = workspace.words();
        let text = match self {
            Self::Heart(index) => words.hearts.get(index).map(Heart::text),
            Self::Head(index) => {
                words.heads.get(index).and_then(|head| Some((*head.event.noise()?.text).into()))
            }
        };
        text.unwrap_or_default()
    }
}

/// A text in full.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetText(pub TextId);

impl Query for GetText {
    type Answer = String;

    fn answer(self, workspace: &mut Workspace) -> String {
        self.0.text(workspace).into_owned()
    }
}
