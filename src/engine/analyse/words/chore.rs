//! Knows a routine hand-off, which keeps the agent going and specifies nothing: "continue", "push it", "2".

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

const LONGEST_BYTES: usize = 100;

/// Assent, carrying on, and everyday version control. A chore has at least one of these.
const ROUTINE: &str = "y yes yeah yea yep yup ya ok okay k kk sure alright right agreed agree approve approved \
    confirm confirmed correct good great nice cool perfect awesome excellent fine lgtm done thanks thank thx ty \
    hi yo hello hey continue continues cont proceed resume go going carry next retry try do implement apply both \
    finish commit commits committed push pushed pull merge merged rebase stage ship pr exit quit clear \
    si sí sim dale vale listo gracias sigue continua continúa continuar adelante hazlo oui merci ja weiter danke \
    да давай продолжай продолжи ок спасибо 네 응 계속 계속해 진행 진행해 진행해줘 커밋 커밋해줘 푸시";

/// Words that add nothing to a routine one.
const FILLER: &str = "a an the it this that these those them all and then now please pls plz let lets s us i we \
    you can could to on up in with from where left off ahead keep again so just also too for of is looks sounds \
    change changes current recent rest everything code work plan step task one option git main master branch origin remote github \
    create open make new latest into draft your our my por favor y e";

/// The same for Chinese and Japanese, where a phrase comes before any shorter one that it starts with.
const ROUTINE_UNSPACED: &str = "继续 繼續 好的 好 可以 是的 是 对 對 行 嗯 确认 確認 同意 谢谢 謝謝 你好 提交 推送 合并 重试 \
    开始 执行 下一步 没问题 はい 続けて 続き 続行 進めて お願いします お願い おねがいします ありがとう 了解 どうぞ コミット プッシュ マージ";
const FILLER_UNSPACED: &str =
    "请 請 吧 了 啊 一下 并且 并 然后 和 代码 帮我 ください 下さい ございます します して です を と も で";

pub fn is_chore(text: &str) -> bool {
    if text.len() > LONGEST_BYTES {
        return false;
    }
    let text = text.to_lowercase();
    let words = || text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_question = || text.contains(['?', '？']);
    let mut opening = words();
    match [opening.next(), opening.next(), opening.next()] {
        // A lone full stop or a thumbs-up says "go on"; question marks do not.
        [None, ..] => !text.trim().is_empty() && !is_question(),
        [Some("n" | "no" | "nope"), None, _] | [Some("no"), Some("thanks"), None] => true,
        _ => {
            let has_routine = words().try_fold(false, |has_one, word| Some(has_one | is_routine(word)?));
            // In a question, a number picks no option.
            has_routine.is_some_and(|has_one| has_one || words().all(is_choice))
                && !(is_question() && words().any(|word| word != "a" && is_choice(word)))
        }
    }
}

/// `Some(false)` for filler, and `None` for a word that says something.
fn is_routine(word: &str) -> Option<bool> {
    static IS_ROUTINE: LazyLock<FxHashMap<&str, bool>> = LazyLock::new(|| {
        let listed =
            |(list, is_routine): (&'static str, bool)| list.split(' ').map(move |word| (word, is_routine));
        [(FILLER, false), (ROUTINE, true)].into_iter().flat_map(listed).collect()
    });
    let listed = IS_ROUTINE.get(word).copied();
    if listed == Some(true) || word != "a" && is_choice(word) {
        return Some(true);
    }
    if word.is_empty() || listed.is_some() {
        return Some(false);
    }
    if word.is_ascii() {
        return None;
    }
    let after = |list: &str| list.split(' ').find_map(|known| word.strip_prefix(known));
    match after(ROUTINE_UNSPACED) {
        Some(rest) => is_routine(rest).map(|_| true),
        None => is_routine(after(FILLER_UNSPACED)?),
    }
}

/// The number or the letter of an option.
fn is_choice(word: &str) -> bool {
    matches!(word, "a" | "b" | "c" | "d")
        || (1..=3).contains(&word.len()) && word.bytes().all(|b| b.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::is_chore;

    #[test]
    fn hand_offs_are_chores() {
        let chores = [
            "continue",
            "Push it!",
            "2",
            "a",
            "1 and 3",
            "Yes, let's do it",
            "commit and push",
            "merge the latest main into this",
            "no",
            "👍",
        ];
        for text in chores.into_iter().chain(["好的，继续吧", "提交并推送", "続けてください"])
        {
            assert!(is_chore(text), "{text}");
        }
    }

    #[test]
    fn whatever_specifies_something_is_not() {
        for text in [
            "",
            "???",
            "and 7 - 4?",
            "don't push",
            "no, try again",
            "fix it",
            "commit only the parser",
            "不要提交",
            "继续修复登录",
        ] {
            assert!(!is_chore(text), "{text}");
        }
    }
}
