//! The small words of an instruction, and the stems of the rest.
//!
//! Stored signatures are hashes of these stems, so a change here can stop an old one from matching.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::id::Id;

/// What a small word does in a clause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Politeness and throat-clearing, which a rule's wording leaves off.
    Courtesy,
    /// It starts a new clause.
    Joint,
    /// It forbids what follows.
    Ban,
    /// It sets what follows against what came before: "tabs, not spaces".
    Contrast,
    /// It makes the instruction hold at all times.
    Standing,
    /// It makes an instruction of a statement: "we need to".
    Duty,
    /// Ahead of the first term, it opens a question.
    Question,
    /// As [`Role::Question`] at the very start, and later on it makes a statement.
    Copula,
    /// At the very start, it opens a statement or a fragment.
    Subject,
    /// What follows a ban and this is wanted after all: "don't forget to".
    Lapse,
    Filler,
}

const ROLES: &[(Role, &str)] = &[
    (
        Role::Courtesy,
        "ok okay yes yeah yep yup sure great good nice cool perfect thanks thank hey hi oh ah hmm hmmm um well alright \
         please pls plz kindly can could would will you u we lets let just now first next finally actually again maybe \
         go ahead feel free help me to por favor puedes vale bitte",
    ),
    (Role::Joint, "and then also but so because if y luego pero"),
    (Role::Ban, "dont never stop avoid no nunca"),
    (Role::Contrast, "not instead without rather"),
    (Role::Standing, "always remember prefer every whenever siempre"),
    (Role::Duty, "must should need needs want wants"),
    (Role::Question, "what whats why how which where who did does didnt"),
    (Role::Copula, "is are was were isnt arent wasnt doesnt seems seem am"),
    (
        Role::Subject,
        "i im ive id the this that thats it its there theres these those they he she my our your a an when \
         for in on at with from especially",
    ),
    (Role::Lapse, "forget forgot"),
    (
        Role::Filler,
        "of by as into onto about up out over or than be been being have has had having do doing \
         done get got getting them their us some any all each both other another more most much many very really too \
         still already yet here like think know mean said told asked say tell try might may cant wont shouldnt youre \
         youve weve ill only even such same else nothing one ones thing things something anything everything way bit lot few couple \
         before after while until once since via per etc time times de la el los las en un una que con para del al lo se es",
    ),
];

/// Terms so general that two of them together say nothing.
const WEAK: &str = "add fix make create update change check use run look see take give put set show find work start new \
    file code issue problem error bug following current latest last right wrong sense part line now need implement \
    read write move keep remove able good better possible question two three case point fail happen claude codex gemini \
    list ls";

/// Each pair is two ways to write one thing.
const SAME: &[(&str, &str)] = &[
    ("delete", "remove"),
    ("documentation", "doc"),
    ("repository", "repo"),
    ("analyse", "analyze"),
    ("agents", "agent"),
    ("subagents", "agent"),
    ("subagent", "agent"),
    ("ran", "run"),
    ("wrote", "write"),
    ("respond", "reply"),
    ("answer", "reply"),
    ("prs", "pr"),
    ("master", "main"),
];

/// The small words of Chinese and Japanese, each before any shorter one that it starts with.
pub const UNSPACED: &[(Role, &str)] = &[
    (Role::Lapse, "不要忘记 不要忘了 别忘了 忘れずに 忘れないで"),
    (Role::Standing, "记得 記得 必须 必須 总是 始终 每次 一定要 一律 以后 必ず 常に 毎回"),
    (Role::Ban, "不要再 不要 不用 不许 不准 别再 禁止"),
    (Role::Contrast, "而不是"),
    (Role::Joint, "然后 然後 并且 但是 另外"),
    (Role::Question, "为什么 什么 怎么 如何 是否 なぜ"),
    (Role::Courtesy, "好的 麻烦 帮我 请你 请 請 你"),
    (
        Role::Filler,
        "我说过 说过 我们 这个 那个 一下 已经 可以 需要 应该 我 的 了 吧 吗 呢 啊 把 都 就 也 再 又 还 要 下さい",
    ),
];

/// Japanese forbids at the end of a clause.
pub const CLOSING_BANS: [&str; 5] = ["ないで", "ないこと", "ないよう", "やめて", "不要です"];

pub fn role(word: &str) -> Option<Role> {
    static BY_WORD: LazyLock<FxHashMap<&str, Role>> = LazyLock::new(|| {
        ROLES.iter().flat_map(|&(role, words)| words.split(' ').map(move |word| (word, role))).collect()
    });
    BY_WORD.get(word).copied()
}

/// The hash of a lower-case word's stem, and whether it is weak.
pub fn term(word: &str) -> (Id, bool) {
    static WEAK_STEMS: LazyLock<rustc_hash::FxHashSet<&str>> =
        LazyLock::new(|| WEAK.split(' ').map(stem).collect());
    let stem = stem(SAME.iter().find(|(other, _)| *other == word).map_or(word, |(_, usual)| usual));
    (Id::of(stem), WEAK_STEMS.contains(stem))
}

pub fn is_about_a_fault(word: &str) -> bool {
    matches!(word, "fix" | "debug" | "investigate" | "fail" | "fails" | "failed" | "failing" | "broken")
}

fn stem(word: &str) -> &str {
    if !word.is_ascii() {
        // Endings come after a root of about this length.
        let is_korean = word.starts_with(|c| ('가'..='힣').contains(&c));
        return crate::text::head(word, if is_korean { 2 } else { 5 });
    }
    let without = |word, ending| str::strip_suffix(word, ending).filter(|stem: &&str| stem.len() >= 2);
    let word =
        without(word, "ies").or(without(word, "s").filter(|stem| !stem.ends_with('s'))).unwrap_or(word);
    let word =
        ["ing", "ied", "ed", "e", "y"].into_iter().find_map(|ending| without(word, ending)).unwrap_or(word);
    match word.as_bytes() {
        [_, .., a, b] if a == b => &word[..word.len() - 1],
        _ => word,
    }
}
