//! What labelling stores. Each record has a key of its own, so that two tabs never overwrite each other.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::classify::{Judge, Reaction, Theme, Verdict};
use crate::corpus::OwnedExchange;
use crate::event::Millis;
use crate::id::Id;
use crate::text;

/// As much of a message as the bundled model was trained on, and of the words around it.
const MESSAGE_CHARS: usize = 700;
const CONTEXT_CHARS: usize = 400;

/// The person's own judgement of one reaction. It holds no text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    /// The turn that was reacted to, or a hash of the words of an imported row that names none.
    pub id: Id,
    pub reaction: Reaction,
    pub theme: Option<Theme>,
    pub set: LabelSet,
    /// When the turn was first labelled.
    pub at: Millis,
    /// How many turns this one stands for, if it was drawn at random.
    pub weight: Option<f64>,
    /// These three come from an imported row, and go out again with it.
    pub gate: Option<String>,
    pub lang: Option<String>,
    pub labeller: Option<String>,
}

impl Label {
    pub fn new(id: Id, Choice { reaction, theme }: Choice, set: LabelSet, at: Millis) -> Self {
        let theme = theme.filter(|_| reaction == Reaction::Correction);
        Self { id, reaction, theme, set, at, weight: None, gate: None, lang: None, labeller: None }
    }

    pub fn choice(&self) -> Choice {
        Choice { reaction: self.reaction, theme: self.theme }
    }

    /// A correction that was given no theme keeps the one that was detected.
    pub fn overrule(&self, detected: Verdict) -> Verdict {
        detected.overruled(self.reaction, self.theme.or(detected.theme), Judge::Label)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub reaction: Reaction,
    pub theme: Option<Theme>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LabelSet {
    /// The only set that the model learns from.
    Dev,
    Holdout,
    /// The sample that was drawn at this time.
    Test(Millis),
}

impl LabelSet {
    /// Test rows that came from a file, and from no draw.
    pub const IMPORTED_TEST: Self = Self::Test(0);

    pub fn name(self) -> &'static str {
        match self {
            Self::Dev => "dev",
            Self::Holdout => "holdout",
            Self::Test(_) => "test",
        }
    }

    /// The set that prints as `name`.
    pub fn named(name: &str) -> Option<Self> {
        let drawn = name.strip_prefix("test-").and_then(|at| at.parse().ok()).map(Self::Test);
        drawn.or([Self::Dev, Self::Holdout, Self::IMPORTED_TEST].into_iter().find(|set| set.name() == name))
    }

    pub fn drawn_at(self) -> Option<Millis> {
        if let Self::Test(at @ 1..) = self { Some(at) } else { None }
    }
}

impl fmt::Display for LabelSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())?;
        self.drawn_at().map_or(Ok(()), |at| write!(f, "-{at}"))
    }
}

/// A label's words, masked and cut. Stored only with [`Consent`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub id: Id,
    pub text: String,
    pub prev: String,
    pub prev_user: String,
    pub next: String,
}

impl Excerpt {
    /// `words` must be masked.
    pub fn of(id: Id, words: &OwnedExchange) -> Self {
        let head = |words, chars| text::head(words, chars).to_owned();
        Self {
            id,
            text: head(&words.text, MESSAGE_CHARS),
            prev: text::tail(&words.prev, CONTEXT_CHARS).to_owned(),
            prev_user: head(&words.prev_user, CONTEXT_CHARS),
            next: head(&words.next, CONTEXT_CHARS),
        }
    }

    pub fn words(&self) -> OwnedExchange {
        let Self { text, prev, prev_user, next, .. } = self.clone();
        OwnedExchange { text, prev, prev_user, next }
    }
}

/// Someone else's label. It is compared with the person's, and enters no figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opinion {
    pub id: Id,
    pub labeller: String,
    pub reaction: Reaction,
    /// What the person had said before they settled the disagreement. Agreement is measured on that.
    pub settled_from: Option<Reaction>,
}

/// A random draw of turns to test on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub at: Millis,
    pub seed: u32,
    /// Each with its weight. They are shuffled, so those labelled so far are a random sample too.
    pub turns: Vec<(Id, f64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Freeze {
    pub set: LabelSet,
    pub at: Millis,
    pub sha256: String,
}

/// The person has looked at this set's mistakes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    pub set: LabelSet,
    pub at: Millis,
}

/// The person's answer to whether excerpts may be stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Consent {
    pub keep_excerpts: bool,
}
