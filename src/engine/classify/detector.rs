//! The detector: the person's own rules first, then the classifier that they chose.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::explain::{self, Reason};
use super::model::{BUNDLED, Features, Scores};
use super::rules::{RuleSet, Said};
use super::{Adaptation, Exchange, Judge, PhraseRule, Reaction, Theme, Verdict};
use crate::text;

#[derive(Clone)]
pub struct Detector {
    classifier: Classifier,
    own_rules: RuleSet,
    built_in_rules: RuleSet,
    short_question_words: usize,
    adaptation: Option<Arc<Adaptation>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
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

/// The rule that decided a message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleHit {
    /// It is one of the person's own rules, not a built-in one.
    pub own: bool,
    /// Its position in its list.
    pub index: usize,
    /// The words that it matched, in lower case.
    pub words: String,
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
            adaptation: None,
        })
    }

    pub fn with_adaptation(self, adaptation: Option<Adaptation>) -> Self {
        Self { adaptation: adaptation.map(Arc::new), ..self }
    }

    pub fn is_adapted(&self) -> bool {
        self.adaptation.is_some()
    }

    /// The verdict that the figures use, unless the person has labelled the message.
    pub fn judge(&self, exchange: &Exchange) -> Verdict {
        self.judge_with(exchange, self.classifier, &self.own_rules, self.adaptation.as_deref())
    }

    /// The built-in phrase rules alone, as edited.
    pub fn by_phrase_rules(&self, exchange: &Exchange) -> Verdict {
        self.judge_with(exchange, Classifier::Heuristic, &RuleSet::NONE, None)
    }

    /// The bundled model and the `length` rules, with no own rule and no adaptation.
    pub fn by_bundled_model(&self, exchange: &Exchange) -> Verdict {
        self.judge_with(exchange, Classifier::Model, &RuleSet::NONE, None)
    }

    /// As [`Self::by_bundled_model`], with the adaptation if there is one.
    pub fn by_adapted_model(&self, exchange: &Exchange) -> Verdict {
        self.judge_with(exchange, Classifier::Model, &RuleSet::NONE, self.adaptation.as_deref())
    }

    fn judge_with(
        &self,
        exchange: &Exchange,
        classifier: Classifier,
        own_rules: &RuleSet,
        adaptation: Option<&Adaptation>,
    ) -> Verdict {
        if exchange.text.trim().is_empty() {
            return Verdict::certain(Reaction::Neutral, None, Judge::NoWords);
        }
        let said = Said::new(exchange.text, exchange.prev);
        if let Some((hit, rule)) = self.deciding_rule(&said, classifier, own_rules) {
            return Verdict::certain(
                rule.reaction,
                rule.theme,
                if hit.own { Judge::OwnRule } else { Judge::PhraseRules },
            );
        }
        if classifier == Classifier::Heuristic {
            let reaction =
                if self.is_short_question(&said.words) { Reaction::More } else { Reaction::Neutral };
            return Verdict::certain(reaction, None, Judge::PhraseRules);
        }
        let features = Features::of(exchange);
        let judge = if adaptation.is_some() { Judge::AdaptedModel } else { Judge::Model };
        BUNDLED.verdict(&features, scores(&features, adaptation), judge)
    }

    fn deciding_rule<'a>(
        &'a self,
        said: &Said,
        classifier: Classifier,
        own_rules: &'a RuleSet,
    ) -> Option<(RuleHit, &'a PhraseRule)> {
        let is_length =
            |rule: &PhraseRule| rule.reaction == Reaction::Correction && rule.theme == Some(Theme::Length);
        let applies = |rule: &PhraseRule| classifier == Classifier::Heuristic || is_length(rule);
        let own = own_rules.first_match(said, |_| true);
        let (index, rule, words) = own.or_else(|| self.built_in_rules.first_match(said, applies))?;
        Some((RuleHit { own: own.is_some(), index, words: words.into() }, rule))
    }

    fn is_short_question(&self, words: &str) -> bool {
        words.ends_with('?') && text::count_words(words) as usize <= self.short_question_words
    }

    /// The first phrase rule that matches, own rules first, whichever classifier is chosen.
    pub fn rule_hit(&self, exchange: &Exchange) -> Option<RuleHit> {
        let said = Said::new(exchange.text, exchange.prev);
        self.deciding_rule(&said, Classifier::Heuristic, &self.own_rules).map(|(hit, _)| hit)
    }

    /// The words behind the verdict of [`Self::judge`], strongest first. It judges once for each word, so call it on demand.
    pub fn explain(&self, exchange: &Exchange) -> Vec<Reason> {
        let said = Said::new(exchange.text, exchange.prev);
        if let Some((hit, _)) = self.deciding_rule(&said, self.classifier, &self.own_rules) {
            return vec![Reason { words: hit.words, from_next: false, weight: 1.0 }];
        }
        let Verdict { reaction, chances: Some(_), .. } = self.judge(exchange) else { return Vec::new() };
        explain::reasons(exchange, |exchange| {
            let scores = scores(&Features::of(exchange), self.adaptation.as_deref()).informed;
            let others = Reaction::ALL.into_iter().filter(|&other| other != reaction);
            scores[reaction as usize] - others.map(|other| scores[other as usize].exp()).sum::<f32>().ln()
        })
    }

    /// A short name that changes with the rules, the weights and the adaptation.
    pub fn id(&self) -> String {
        let rules = [&self.own_rules, &self.built_in_rules].map(|set| {
            Vec::from_iter(
                set.rules().map(|rule| (&rule.pattern, rule.reaction, rule.theme, rule.unless_asked)),
            )
        });
        let (name, basis) = match self.classifier {
            Classifier::Heuristic => ("rules", self.short_question_words as u64),
            Classifier::Model => ("model", BUNDLED.id),
        };
        let bytes = postcard::to_stdvec(&(basis, rules)).unwrap_or_default();
        let unadapted = format!("{name}-{:08x}", xxh3_64(&bytes) as u32);
        match self.adaptation.as_ref().filter(|_| self.classifier == Classifier::Model) {
            Some(adaptation) => format!("adapted-{:08x}/{unadapted}", adaptation.id as u32),
            None => unadapted,
        }
    }

    /// The part of an [`id`](Self::id) that [`Verdict::blind`] depends on.
    pub fn blind_id(id: &str) -> &str {
        id.rsplit('/').next().unwrap_or(id)
    }
}

fn scores(features: &Features, adaptation: Option<&Adaptation>) -> Scores {
    let bundled = BUNDLED.scores(features);
    adaptation
        .map_or(bundled, |adaptation| Scores { blind: bundled.blind, ..adaptation.apply(features, bundled) })
}

impl Default for Detector {
    fn default() -> Self {
        Self::new(&DetectorSettings::default()).expect("the default settings hold no written pattern")
    }
}
