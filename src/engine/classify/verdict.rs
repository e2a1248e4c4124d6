//! What a classifier is given, and what it decides.

use serde::{Deserialize, Serialize};

/// A message of the person's, with the words around it. Any of the context may be empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exchange<'a> {
    pub text: &'a str,
    /// The agent's prose before the message. Only its end matters.
    pub prev: &'a str,
    /// The person's previous prompt.
    pub prev_user: &'a str,
    /// The agent's prose after the message. Only its start matters.
    pub next: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reaction {
    Correction,
    More,
    Neutral,
}

impl Reaction {
    pub const ALL: [Self; 3] = [Self::Correction, Self::More, Self::Neutral];

    /// The name in files.
    pub fn key(self) -> &'static str {
        ["correction", "more", "neutral"][self as usize]
    }
}

/// What a correction is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Visible,
    Length,
    Misread,
    Ignored,
    Overreach,
    Incomplete,
    Doubt,
    Tweak,
    Other,
}

impl Theme {
    pub const ALL: [Self; 9] = [
        Self::Visible,
        Self::Length,
        Self::Misread,
        Self::Ignored,
        Self::Overreach,
        Self::Incomplete,
        Self::Doubt,
        Self::Tweak,
        Self::Other,
    ];
}

/// Who decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Judge {
    Label,
    OwnRule,
    PhraseRules,
    Model,
    AdaptedModel,
    LocalModel,
    /// The message has no words to judge, such as a bare slash command.
    NoWords,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub reaction: Reaction,
    /// Present exactly when the reaction is a correction.
    pub theme: Option<Theme>,
    /// The reaction as judged without the agent's following words, which change when its model or rules do.
    /// Neither a label nor adapting moves it, so it is the one that stays comparable over time.
    pub blind: Reaction,
    /// Present exactly when `blind` is a correction.
    pub blind_theme: Option<Theme>,
    /// The chance of each of [`Reaction::ALL`], where a model decided.
    pub chances: Option<[f32; 3]>,
    pub judge: Judge,
}

impl Verdict {
    /// The blind verdict stays, since a second judge who sees only one side of a comparison would tilt it.
    pub fn overruled(self, reaction: Reaction, theme: Option<Theme>, judge: Judge) -> Self {
        Self { blind: self.blind, blind_theme: self.blind_theme, ..Self::certain(reaction, theme, judge) }
    }

    /// A verdict that rests on no probabilities and no following words.
    pub fn certain(reaction: Reaction, theme: Option<Theme>, judge: Judge) -> Self {
        let theme = (reaction == Reaction::Correction).then(|| theme.unwrap_or(Theme::Other));
        Self { reaction, theme, blind: reaction, blind_theme: theme, chances: None, judge }
    }
}
