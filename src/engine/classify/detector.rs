//! The detector: the person's own rules first, then the classifier that they chose.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::rules::{RuleSet, Said};
use super::{Exchange, Judge, PhraseRule, Reaction, Theme, Verdict};

#[derive(Clone)]
pub struct Detector {
    classifier: Classifier,
    own_rules: RuleSet,
    built_in_rules: RuleSet,
    short_question_words: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DetectorSettings {
    pub classifier: Classifier,
    /// The person's edited copy of [`PhraseRule::built_in`]. `None` follows the rules that ship.
    pub built_in_rules: Option<Vec<PhraseRule>>,
    /// Rules that the person added. They outrank every classifier.
    pub own_rules: Vec<PhraseRule>,
    /// Under the phrase rules, a question of at most this many words asks for more.
    pub short_question_words: u32,
}

impl Default for DetectorSettings {
    fn default() -> Self {
        Self {
            classifier: Classifier::Model,
            built_in_rules: None,
            own_rules: Vec::new(),
            short_question_words: 8,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Classifier {
    /// The bundled model.
    #[default]
    Model,
    /// The phrase rules alone.
    Heuristic,
}

impl Detector {
    /// Fails with a message that names the first rule whose pattern is bad.
    pub fn new(settings: &DetectorSettings) -> Result<Self, String> {
        let built_in = settings.built_in_rules.clone().unwrap_or_else(PhraseRule::built_in);
        Ok(Self {
            classifier: settings.classifier,
            own_rules: RuleSet::new(settings.own_rules.clone(), "Your rule")?,
            built_in_rules: RuleSet::new(built_in, "Built-in rule")?,
            short_question_words: settings.short_question_words as usize,
        })
    }

    pub fn judge(&self, exchange: &Exchange) -> Verdict {
        if exchange.text.trim().is_empty() {
            return Verdict::certain(Reaction::Neutral, None, Judge::NoWords);
        }
        let said = Said::new(exchange.text, exchange.prev);
        if let Some((_, rule, _)) = self.own_rules.first_match(&said, |_| true) {
            return Verdict::certain(rule.reaction, rule.theme, Judge::OwnRule);
        }
        self.by_phrase_rules(&said)
    }

    fn by_phrase_rules(&self, said: &Said) -> Verdict {
        let (reaction, theme) = match self.built_in_rules.first_match(said, |_| true) {
            Some((_, rule, _)) => (rule.reaction, rule.theme),
            None if self.is_short_question(&said.words) => (Reaction::More, None::<Theme>),
            None => (Reaction::Neutral, None),
        };
        Verdict::certain(reaction, theme, Judge::PhraseRules)
    }

    fn is_short_question(&self, words: &str) -> bool {
        words.ends_with('?') && words.split_whitespace().count() <= self.short_question_words
    }

    /// A short name that changes whenever the same message could get another verdict.
    pub fn id(&self) -> String {
        let rules: Vec<_> = (self.own_rules.rules().chain(self.built_in_rules.rules()))
            .map(|rule| (&rule.pattern, rule.reaction, rule.theme, rule.unless_asked))
            .collect();
        let bytes =
            postcard::to_stdvec(&(self.classifier, rules, self.short_question_words)).unwrap_or_default();
        format!("rules-{:08x}", xxh3_64(&bytes) as u32)
    }
}

impl Default for Detector {
    fn default() -> Self {
        Self::new(&DetectorSettings::default()).expect("the default settings hold no written pattern")
    }
}
