//! From what was typed in a few sessions to rules, signatures and the block.

use proptest::prelude::*;

use super::block::{Advice, has_line, with_line, without_line};
use super::{Keys, Rule, RuleKind, Signature};
use crate::analyse::{Dates, Filter};
use crate::export::Export;
use crate::testing::{START, Script, all_dates, load, millis, play, sessions_apart};
use crate::workspace::Workspace;

const PNPM: [&str; 3] = [
    "ok, can you please use pnpm, not npm",
    "Add a cart badge. Use pnpm instead of npm!",
    "I told you to use pnpm here",
];

/// One session for each message, in the projects `shop` and `garden` by turns.
fn said(messages: &[&str]) -> Workspace {
    let file = |(n, message): (usize, &&str)| {
        let folder = ["/home/ana/shop", "/home/ana/garden"][n % 2];
        let mut session = Script::new(&format!("s{n}"), folder, millis(START) + 60_000 * n as i64);
        ("s.jsonl", session.play(&format!("you {message}\nread a.rs\nsay Done.")).jsonl().to_owned())
    };
    load(&messages.iter().enumerate().map(file).collect::<Vec<_>>())
}

fn rules(workspace: &Workspace) -> Vec<Rule> {
    Advice::of(workspace, &all_dates(), "").rules.into_iter().map(|rule| rule.advice).collect()
}

fn check(messages: &[&str], expected: &[(&str, usize)]) {
    let rules = rules(&said(messages));
    assert_eq!(rules.iter().map(|rule| (rule.text.as_str(), rule.messages)).collect::<Vec<_>>(), expected);
}

#[test]
fn paraphrases_make_one_rule_in_the_clearest_wording() {
    let [rule] = &rules(&said(&PNPM))[..] else { panic!("one rule") };
    assert_eq!((rule.text.as_str(), rule.kind), ("Use pnpm instead of npm.", RuleKind::Standing));
    assert_eq!((rule.messages, rule.sessions), (3, 3));
    assert_eq!(rule.projects, [("shop".to_owned(), 2), ("garden".to_owned(), 1)]);
    check(
        &[
            "always run the tests before committing",
            "run the tests before you commit",
            "did you run the tests?",
        ],
        &[("Always run the tests before committing.", 3)],
    );
}

#[test]
fn a_secret_is_masked_though_its_name_is_in_another_clause() {
    let messages = ["staging password", "the token", "my secret"]
        .map(|name| format!("{name}: tulipgarden9 always for the admin login"));
    check(&messages.each_ref().map(String::as_str), &[("[masked] always for the admin login.", 3)]);
}

#[test]
fn a_ban_is_never_written_without_its_not() {
    for ban in [
        "Do not, under any circumstances, force push to main",
        "Never, ever force push to main",
        "Never rewrite history, force push to main or skip hooks",
        "Never: force push to main",
        "Never rewrite history, force push to main, or skip hooks",
    ] {
        check(&[ban; 3], &[(&format!("{ban}."), 3)]);
    }
    for heading in ["Do NOT:", "**Things to avoid if possible:**", "## Don'ts", "What not to do:"] {
        let list =
            format!("{heading}\\n- force push to main\\n- edit generated files\\nAlways squash fixups");
        check(&[list.as_str(); 3], &[("Always squash fixups.", 3)]);
    }
    let after_lists = [
        "Never:\\nforce push to main\\nedit generated files\\n\\n",
        "**Don't:**\\n- force push\\n**Do:**\\n-",
    ];
    let openings = ["no,", "stop,", "if not,", "don't do that,", "don't forget:", "do this instead:\\n-"];
    for opening in openings.into_iter().chain(after_lists) {
        check(&[format!("{opening} squash the fixups").as_str(); 3], &[("Squash the fixups.", 3)]);
    }
}

#[test]
fn a_rule_needs_three_messages_in_two_sessions() {
    check(&PNPM[..2], &[]);
    assert!(rules(&play(&"you never edit the lock file\nsay Done.\n".repeat(4))).is_empty());
}

#[test]
fn chores_questions_topics_and_pastes_are_no_rules() {
    check(&["commit and push"; 4], &[]);
    check(&["how does the basket cache work?"; 4], &[]);
    check(&["fix the problem"; 4], &[]);
    check(&["list the files"; 4], &[]);
    check(&["run ls"; 4], &[]);
    check(
        &[
            "paint the search box green, wide",
            "shrink the search box on tall phones",
            "index search box queries nightly",
        ],
        &[],
    );
    check(&["```\\nalways close the socket\\n```"; 4], &[]);
}

#[test]
fn a_fault_that_is_reported_again_and_again_is_no_standing_rule() {
    let kind = |text: &str| {
        let script = format!("you go on\nsay Done.\nyou no, {text}\nsay Sorry.");
        let [rule] = &rules(&load(&sessions_apart(3, &script)))[..] else { panic!("one rule") };
        assert_eq!(rule.corrections, 3);
        rule.kind
    };
    assert_eq!(kind("nightly deploy failed"), RuleKind::Routine);
    assert_eq!(kind("squash the fixups"), RuleKind::Standing);
}

#[test]
fn the_steps_of_one_routine_are_one_line_and_separate_rules_are_not() {
    check(
        &["Open the ticket. Copy its checklist, and assign it to me"; 3],
        &[("Open the ticket. Copy its checklist, and assign it to me.", 3)],
    );
    assert_eq!(rules(&said(&["Never edit migrations. Always squash fixups."; 3])).len(), 2);
}

#[test]
fn logged_prompts_count_with_each_sitting_as_a_session() {
    let log = |minutes: [i64; 3]| {
        let entry = |minute| {
            let (display, at) =
                ("[Pasted text #1 +9 lines] never edit migrations", millis(START) + minute * 60_000);
            format!(
                "{}\n",
                serde_json::json!({"display": display, "project": "/home/ana/shop", "timestamp": at})
            )
        };
        rules(&load(&[("history.jsonl", minutes.map(entry).concat())]))
    };
    assert_eq!(log([0, 5, 10]), []);
    let [rule] = &log([0, 5, 600])[..] else { panic!("one rule") };
    assert_eq!((rule.text.as_str(), rule.messages, rule.sessions), ("Never edit migrations.", 3, 2));
}

#[test]
fn a_ban_is_not_its_opposite() {
    check(&["add docstrings", "don't add docstrings", "never add docstrings"], &[]);
    check(
        &["stop adding docstrings", "do not add docstrings", "never add docstrings"],
        &[("Never add docstrings.", 3)],
    );
    check(
        &["don't forget to update the changelog", "update the changelog", "update @CHANGELOG.md"],
        &[("Don't forget to update the changelog.", 3)],
    );
}

#[test]
fn chinese_and_japanese_are_grouped() {
    check(
        &["请用中文回答", "修复登录页面，记得用中文回答", "我说过用中文回答！", "添加导出按钮"],
        &[("记得用中文回答。", 3)],
    );
    check(
        &[
            "コメントを書かないで",
            "余計なコメントは書かないでください",
            "コメントは書かないで。",
            "コメントを書いて",
        ],
        &[("コメントは書かないで。", 3)],
    );
}

#[test]
fn a_signature_holds_no_text_and_knows_later_messages() {
    let stored = serde_json::to_string(&rules(&said(&PNPM))[0].signature).unwrap();
    // Signatures are stored, so the hash of "use" and "pnpm" must stay as it is.
    assert_eq!(stored, r#"["8ab6f54b0e8770ce"]"#);
    let signature: Signature = serde_json::from_str(&stored).unwrap();
    assert!(signature.matches("Looks fine. But again: USE PNPM."));
    assert!(!signature.matches("don't use pnpm") && !signature.matches("pnpm is slow"));
    assert!(signature.overlaps(&rules(&said(&["we use pnpm, always use pnpm"; 3]))[0].signature));
}

#[test]
fn a_filter_counts_only_its_own_messages() {
    let workspace = said(&[PNPM[0], "say hello", PNPM[1], PNPM[1], PNPM[2]]);
    let of = |project: &str| {
        Advice::of(&workspace, &Filter { project: Some(project.into()), ..Dates::All.into() }, "")
    };
    assert_eq!((of("shop").rules[0].advice.messages, of("garden").total_rules), (3, 0));
}

#[test]
fn the_block_parts_rules_from_routines_and_leaves_out_what_is_written() {
    let workspace = said(&[&PNPM[..], &["regenerate the @sitemap.xml"; 3]].concat());
    assert_eq!(
        Export::Rules.write(&workspace, &all_dates()),
        "## How to work with me\n\n- Use pnpm instead of npm.\n\n\
         ## Steps that I often ask for: offer them when they apply\n\n- Regenerate the sitemap.xml.\n"
    );
    let current =
        "\u{feff}# Shop\r\n\r\n- Always use `pnpm` for installing packages in this big workspace.\r\n";
    let advice = Advice::of(&workspace, &all_dates(), current);
    let written: Vec<_> = advice.rules.iter().filter_map(|rule| Some(rule.written.as_ref()?.0)).collect();
    assert_eq!(written, [3]);
    assert!(!advice.block.contains("pnpm") && advice.block.contains("sitemap"));
}

#[test]
fn nudges_join_the_block_unless_the_file_has_them() {
    let workspace = play(&"you add a badge\nsay Shall I?\n".repeat(4));
    let advice = Advice::of(&workspace, &all_dates(), "");
    assert!(has_line(&advice.block, &advice.nudges[0].advice.text));
    assert_eq!(Advice::of(&workspace, &all_dates(), &advice.block).block, "");
}

#[test]
fn ticking_a_line_keeps_the_persons_edits() {
    let edited = "Mine.\n\n## How to work with me\n\n- One, reworded.\n\n## Other\n";
    let ticked = with_line(edited, RuleKind::Standing, "Two.");
    assert_eq!(ticked, edited.replace("reworded.\n", "reworded.\n- Two.\n"));
    assert_eq!(without_line(&ticked, "Two."), edited);
}

#[test]
fn a_rule_never_carries_a_secret() {
    let message = format!("always sign with sk-{}", "a1".repeat(12));
    check(&[message.as_str(); 3], &[("Always sign with [masked].", 3)]);
}

proptest! {
    #[test]
    fn any_text_has_keys(text in "(\\PC|[ .,/`'\n]|不要|ないで|and|not ){0,60}") {
        prop_assert!(!Signature::default().is_in(&Keys::of(&text)));
    }
}

#[test]
fn a_rule_holds_no_live_html_or_link() {
    assert_eq!(
        super::block::as_sentence(r"Avoid \<img src=x> and [a](b)"),
        r"Avoid \<img src=x> and [a]\(b)."
    );
}
