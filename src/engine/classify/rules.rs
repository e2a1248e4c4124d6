//! Phrase rules: patterns that give a message its reaction. The first rule that matches decides.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use super::prose::{self, Piece};
use super::{Reaction, Theme};
use crate::text;

/// Rules read this many characters of the person's own words. A reaction comes first; the rest is a brief.
const PROSE_LIMIT: usize = 2000;
const COMPILED_SIZE_LIMIT: usize = 2 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PhraseRule {
    /// A regular expression, matched against the person's own words on one line, whatever their case.
    pub pattern: String,
    pub reaction: Reaction,
    /// Used only when the reaction is a correction.
    #[serde(default)]
    pub theme: Option<Theme>,
    /// The rule is passed over when the agent had just asked or offered something.
    #[serde(default)]
    pub unless_asked: bool,
    /// A language code, for display only. May be empty.
    #[serde(default)]
    pub language: String,
    /// A message that the rule is meant for, for display only. May be empty.
    #[serde(default)]
    pub example: String,
}

impl PhraseRule {
    pub fn new(pattern: impl Into<String>, reaction: Reaction, theme: Option<Theme>) -> Self {
        let (language, example) = Default::default();
        Self { pattern: pattern.into(), reaction, theme, unless_asked: false, language, example }
    }

    pub fn built_in() -> Vec<Self> {
        BUILT_IN.iter().map(|built_in| built_in.rule.clone()).collect()
    }

    /// Says in plain words what is wrong with the pattern, if anything.
    pub fn check(&self) -> Result<(), String> {
        self.compile().map(drop)
    }

    fn compile(&self) -> Result<Regex, String> {
        if self.pattern.trim().is_empty() {
            return Err("The pattern is empty.".into());
        }
        let built =
            RegexBuilder::new(&self.pattern).case_insensitive(true).size_limit(COMPILED_SIZE_LIMIT).build();
        match built {
            Ok(regex) if regex.is_match("") => Err("The pattern matches even an empty message.".into()),
            Ok(regex) => Ok(regex),
            Err(regex::Error::Syntax(report)) => {
                let cause = report.rsplit("error: ").next().unwrap_or(&report);
                Err(format!("The pattern is not a valid regular expression: {cause}."))
            }
            Err(_) => {
                Err("The pattern is too large. Use smaller repeat counts, or split it into several rules."
                    .into())
            }
        }
    }
}

#[derive(Deserialize)]
struct BuiltIn {
    #[serde(flatten)]
    rule: PhraseRule,
    /// Every match holds one of these, so most messages never cause the pattern to be compiled.
    #[serde(default)]
    needs: Vec<String>,
    #[serde(skip)]
    regex: OnceLock<Regex>,
}

static BUILT_IN: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../data/phrase-rules.json"))
        .expect("the built-in rules are valid")
});

static ANY_NEED: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::new(BUILT_IN.iter().flat_map(|built_in| &built_in.needs)).expect("the list is small")
});

/// A message as rules see it.
pub(super) struct Said<'a> {
    /// The person's own words, in lower case and on one line.
    pub words: String,
    prev: &'a str,
    has_a_need: bool,
}

impl<'a> Said<'a> {
    pub fn new(text: &str, prev: &'a str) -> Self {
        let mut words = String::new();
        let mut room = PROSE_LIMIT;
        for piece in prose::pieces(text) {
            let Piece::Prose(line) = piece else { continue };
            let line = text::head(line, room);
            if !words.is_empty() {
                words.push(' ');
            }
            words.push_str(line);
            room -= line.chars().count();
            if room == 0 {
                break;
            }
        }
        words = words.to_lowercase();
        if !words.is_ascii() {
            words = words.replace('’', "'").replace('？', "?").replace('！', "!");
        }
        Self { has_a_need: ANY_NEED.is_match(&words), prev, words }
    }
}

/// A list of rules, ready to match.
#[derive(Clone)]
pub(super) struct RuleSet(Vec<(PhraseRule, Matcher)>);

#[derive(Clone)]
enum Matcher {
    BuiltIn(&'static BuiltIn),
    Written(Regex),
}

impl RuleSet {
    pub const NONE: Self = Self(Vec::new());

    /// `name` says which list this is, for the error.
    pub fn new(rules: Vec<PhraseRule>, name: &str) -> Result<Self, String> {
        let prepare = |(index, rule): (usize, PhraseRule)| {
            let matcher = match BUILT_IN.iter().find(|built_in| built_in.rule.pattern == rule.pattern) {
                Some(built_in) => Matcher::BuiltIn(built_in),
                None => Matcher::Written(
                    rule.compile().map_err(|cause| format!("{name} {}: {cause}", index + 1))?,
                ),
            };
            Ok((rule, matcher))
        };
        rules.into_iter().enumerate().map(prepare).collect::<Result<_, _>>().map(Self)
    }

    pub fn rules(&self) -> impl Iterator<Item = &PhraseRule> {
        self.0.iter().map(|(rule, _)| rule)
    }

    /// The first of the wanted rules that matches: its position, itself, and the words that it matched.
    pub fn first_match<'a>(
        &self,
        said: &'a Said,
        wanted: impl Fn(&PhraseRule) -> bool,
    ) -> Option<(usize, &PhraseRule, &'a str)> {
        self.0.iter().enumerate().find_map(|(index, (rule, matcher))| {
            let found = wanted(rule).then(|| matcher.regex_for(said)?.find(&said.words))??;
            let is_answer = rule.unless_asked && prose::closes_with_question(said.prev);
            (!is_answer).then_some((index, rule, found.as_str()))
        })
    }
}

impl Matcher {
    /// The pattern, unless it is known not to match.
    fn regex_for(&self, said: &Said) -> Option<&Regex> {
        match self {
            Self::Written(regex) => Some(regex),
            Self::BuiltIn(BuiltIn { rule, needs, regex }) => {
                let may_match = needs.is_empty()
                    || (said.has_a_need && needs.iter().any(|need| said.words.contains(need)));
                // These are written in lower case, and folding case would multiply the time to compile them.
                may_match.then(|| {
                    regex.get_or_init(|| Regex::new(&rule.pattern).expect("the built-in rules are valid"))
                })
            }
        }
    }
}
