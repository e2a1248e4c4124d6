//! The habits that a message shows. Phrases find only some of the ways to say a thing, so each is a lower bound.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use serde::{Deserialize, Serialize};

use super::Anatomy;
use crate::read::PASTE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Habit {
    Evidence,
    Files,
    Check,
    Limits,
    Brakes,
    Reason,
    Example,
}

impl Habit {
    pub const ALL: [Self; 7] =
        [Self::Evidence, Self::Files, Self::Check, Self::Limits, Self::Brakes, Self::Reason, Self::Example];

    /// It completes "You…".
    pub fn name(self) -> &'static str {
        match self {
            Self::Evidence => "show evidence",
            Self::Files => "name the files",
            Self::Check => "say how to check",
            Self::Limits => "set limits",
            Self::Brakes => "put on the brakes",
            Self::Reason => "give your reason",
            Self::Example => "give an example",
        }
    }

    /// How to take it up.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Evidence => "Paste the error, the log or a screenshot instead of describing it.",
            Self::Files => "Point at the file or the page to start from.",
            Self::Check => "Name the test, the command or the result that means done.",
            Self::Limits => "Say what must stay as it is.",
            Self::Brakes => "Ask for a plan or a question before any change.",
            Self::Reason => "Say what it is for, so that the agent can judge the details.",
            Self::Example => "Show one case, or name something to imitate.",
        }
    }

    /// Parted by `|`, in lower case and without apostrophes. A space matches any gap between words, `^` the
    /// start of a sentence and `$` its end.
    fn phrases(self) -> &'static str {
        match self {
            Self::Evidence | Self::Files => "",
            Self::Check => {
                " verify | double check| make sure it | make sure that | make sure the test| make sure all test\
                | to confirm | confirm that | check that | test that | and test | then test | test it | run the test\
                | run tests | run all test| tests pass| should pass| must pass| until it pass| should return\
                | should print| should show| should see | expected output| expected result| acceptance criteria\
                | done when | to reproduce | verifica| comprueba| asegúrate|验证|确保|跑一下测试|运行测试|预期\
                |確認して|テストを実行|検証|테스트해|검증"
            }
            Self::Limits => {
                "^ dont |^ do not |^ never |^ only |^ avoid | but dont | and dont | but do not | and do not | please dont\
                | please do not | dont touch| dont change| dont modify| do not touch| do not change| do not modify\
                | must not | without changing| without touching| without breaking| without adding| only change\
                | nothing else| as is $| as it is $| as they are | keep it simple| keep it short| keep the existing\
                | at most | no more than | no need to | out of scope| no toques| no cambies| sin cambiar\
                |不要|别改|只改|只需|禁止|不能改|ないで|禁止|のみ|하지 마|하지마"
            }
            Self::Brakes => {
                "^ stop $|^ wait $|^ no wait |^ stop and | hold on | hold off | hang on | not yet $| step back\
                | before you start| before you do| before you go| before you change| before you implement\
                | before making| before implementing| before changing| before doing| ask me | check with me\
                | wait for my | wait for me | dont implement| do not implement| dont code| dont change anything\
                | do not change anything| dont make any change| do not make any change| no changes yet| no code yet\
                | plan first| propose a | make a plan| just tell me| just explain| just check| one at a time\
                |^ espera | antes de hacer| pregúntame|先别|先不要|等一下|等等|暂停|停止|先给我|待って|止めて|まず計画|잠깐|멈춰"
            }
            Self::Reason => {
                " because | so that | so i can | so we can | so you can | so it can | in order to | the reason is\
                | the goal is| since we | since it | since the | since i | otherwise | porque | para que \
                |因为|为了|以便|否则|なぜなら|ために|ので|때문|위해"
            }
            Self::Example => {
                " for example | for instance | e g | eg | such as | an example| as example| something like | like this \
                | similar to | same way as | same as in | like we did| like we do| por ejemplo|例如|比如|类似|例えば|のように|예를 들"
            }
        }
    }
}

/// A set of habits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Habits(u8);

static PHRASES: LazyLock<(AhoCorasick, Vec<Habit>)> = LazyLock::new(|| {
    let of = |habit: Habit| {
        habit.phrases().split_terminator('|').map(move |phrase| (phrase.replace(['^', '$'], "\n"), habit))
    };
    let (phrases, habits): (Vec<_>, Vec<_>) = Habit::ALL.into_iter().flat_map(of).unzip();
    (AhoCorasick::new(phrases).expect("the phrases are few"), habits)
});

impl Habits {
    pub fn of(text: &str) -> Self {
        let anatomy = Anatomy::of(text);
        let mut habits = Self::default();
        if anatomy.has_paste || text.is_empty() || text.contains("[Image") || text.contains(PASTE) {
            habits.add(Habit::Evidence);
        }
        if anatomy.own.iter().flat_map(|line| line.split_whitespace()).any(is_file) {
            habits.add(Habit::Files);
        }
        let (phrases, meanings) = &*PHRASES;
        for found in phrases.find_overlapping_iter(&plain(&anatomy.own)) {
            habits.add(meanings[found.pattern().as_usize()]);
        }
        habits
    }

    pub fn has(self, habit: Habit) -> bool {
        self.0 & 1 << habit as u8 != 0
    }

    fn add(&mut self, habit: Habit) {
        self.0 |= 1 << habit as u8;
    }
}

/// Lower-case words with one space between them, and a line break between clauses.
fn plain(lines: &[&str]) -> String {
    let mut plain = String::from("\n ");
    for line in lines {
        for character in line.replace("e.g.", "eg").chars().chain(['\n']) {
            match character {
                '\'' | '’' => {}
                _ if character.is_alphanumeric() => plain.extend(character.to_lowercase()),
                _ => {
                    plain.extend((!plain.ends_with(' ')).then_some(' '));
                    if matches!(character, '.' | ',' | '!' | '?' | ';' | '\n') && !plain.ends_with("\n ") {
                        plain.push_str("\n ");
                    }
                }
            }
        }
    }
    plain
}

/// A mention, a path, an address, or a name with a short extension.
fn is_file(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '@' | '/' | '~'));
    let has_extension = word.rsplit_once('.').is_some_and(|(name, extension)| {
        name.len() > 1
            && (2..=4).contains(&extension.len())
            && extension.bytes().all(|b| b.is_ascii_lowercase())
    });
    has_extension || word.len() > 1 && word.starts_with(['@', '~']) || word.matches('/').count() > 1
}
