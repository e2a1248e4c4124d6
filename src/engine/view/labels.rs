//! Labelling: the cards, and changes to the labels.

use serde::{Deserialize, Serialize};

use super::Query;
use crate::analyse::Filter;
use crate::classify::{Reaction, Reason, Verdict};
use crate::evaluate::queue::{Queue, is_labellable};
use crate::evaluate::{Choice, Edit, Edited, LabelSet, adaptation, cases, rows};
use crate::id::Id;
use crate::markdown::{self, Node};
use crate::stats::Rate;
use crate::text;
use crate::workspace::Workspace;

/// A card shows this much of the reply's end, and of the message's start.
const CARD_CHARS: usize = 4000;

/// Replaces the person's labels with what is stored, as keys and values.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LoadLabels(pub Vec<(String, String)>);

impl Query for LoadLabels {
    /// A sentence for each entry that could not be read.
    type Answer = Vec<String>;

    fn answer(self, workspace: &mut Workspace) -> Vec<String> {
        workspace.load_labels(&self.0)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct EditLabels(pub Edit);

impl Query for EditLabels {
    type Answer = Result<Edited, String>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        self.0.apply(workspace)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ExportLabels {
    pub with_text: bool,
}

impl Query for ExportLabels {
    type Answer = String;

    fn answer(self, workspace: &mut Workspace) -> String {
        rows::write(workspace, self.with_text)
    }
}

/// Adapts the model to the dev labels. This can judge every turn again, so no single label asks for it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Adapt;

impl Query for Adapt {
    /// Whether anything changed.
    type Answer = bool;

    fn answer(self, workspace: &mut Workspace) -> bool {
        adaptation::refresh(workspace)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetProgress;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub dev: usize,
    pub holdout: usize,
    pub test: usize,
    pub sample: Option<SampleProgress>,
    pub sample_size: usize,
    /// Teammates' labels.
    pub opinions: usize,
    pub keeps_excerpts: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SampleProgress {
    pub set: LabelSet,
    pub seed: u32,
    pub labelled: Rate,
    pub is_seen: bool,
}

impl Query for GetProgress {
    type Answer = Progress;

    fn answer(self, workspace: &mut Workspace) -> Progress {
        let book = workspace.book();
        let (dev, holdout) = (book.in_set(LabelSet::Dev).count(), book.in_set(LabelSet::Holdout).count());
        Progress {
            dev,
            holdout,
            test: book.labels.len() - dev - holdout,
            sample: book.newest_sample().map(|sample| SampleProgress {
                set: LabelSet::Test(sample.at),
                seed: sample.seed,
                labelled: sample.turns.iter().map(|(id, _)| book.labels.contains_key(id)).collect(),
                is_seen: book.seen.contains_key(&LabelSet::Test(sample.at)),
            }),
            sample_size: workspace.settings().test_sample_size,
            opinions: book.opinions.len(),
            keeps_excerpts: book.keeps_excerpts(),
        }
    }
}

/// The next cards of a queue. The page holds some in hand, so that a key press never waits.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DealCards {
    pub queue: Queue,
    pub filter: Filter,
    pub dealt: Vec<Id>,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub id: Id,
    /// The end of the agent's reply.
    pub reply: Vec<Node>,
    pub message: String,
    pub label: Option<Choice>,
    /// Teammates' names and labels, where there is something to settle.
    pub opinions: Vec<(String, Reaction)>,
    /// A test card has none.
    pub hints: Option<Hints>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hints {
    /// The agent's following words.
    pub next: String,
    pub model: Verdict,
    pub rules: Reaction,
    /// The session's key and name, if it is loaded.
    pub session: Option<(Id, String)>,
}

impl Query for DealCards {
    type Answer = Vec<Card>;

    fn answer(self, workspace: &mut Workspace) -> Vec<Card> {
        let (book, corpus, detector) = (workspace.book(), workspace.corpus(), workspace.detector());
        let card = |id| {
            let (words, turn, label) = (cases::words(workspace, id)?, corpus.turn(id), book.labels.get(&id));
            let is_blind =
                self.queue == Queue::Test || label.is_some_and(|it| matches!(it.set, LabelSet::Test(_)));
            // The last thing that the person read may have been a plan or a question, and not the reply.
            let reply = turn.map(|turn| corpus.reply(turn)).filter(|reply| reply.ends_with(&words.prev));
            let opinions = book.opinions_on(id).filter(|_| self.queue == Queue::Settle);
            Some(Card {
                id,
                reply: markdown::read(text::tail(reply.as_deref().unwrap_or(&words.prev), CARD_CHARS)),
                message: text::head(&words.text, CARD_CHARS).to_owned(),
                label: label.map(|label| label.choice()),
                opinions: opinions.map(|opinion| (opinion.labeller.clone(), opinion.reaction)).collect(),
                hints: (!is_blind).then(|| Hints {
                    next: text::excerpt(&words.next, 300),
                    model: detector.by_adapted_model(&words.as_exchange()),
                    rules: detector.by_phrase_rules(&words.as_exchange()).reaction,
                    session: turn.map(|turn| corpus.session_of(turn)).map(|it| (it.key, it.name.clone())),
                }),
            })
        };
        self.queue
            .next(workspace, &self.filter, &self.dealt, self.count)
            .into_iter()
            .filter_map(card)
            .collect()
    }
}

/// Why the reaction to a turn was judged as it was.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ExplainVerdict(pub Id);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub message: String,
    pub detected: Verdict,
    pub reasons: Vec<Reason>,
    pub label: Option<Choice>,
}

impl Query for ExplainVerdict {
    /// `None` if the turn was not answered.
    type Answer = Option<Explanation>;

    fn answer(self, workspace: &mut Workspace) -> Option<Explanation> {
        let turn = workspace.corpus().turn(self.0)?;
        let words = workspace.corpus().exchange(turn).filter(|_| is_labellable(turn)).unwrap_or_default();
        Some(Explanation {
            message: text::head(&words.text, CARD_CHARS).to_owned(),
            detected: turn.detected()?,
            reasons: workspace.detector().explain(&words.as_exchange()),
            label: workspace.book().labels.get(&self.0).map(|label| label.choice()),
        })
    }
}
