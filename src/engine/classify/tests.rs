//! The detector, its adaptation, the gate and the trainer, through their public interface.

use super::Reaction::{Correction, More, Neutral};
use super::*;

fn said(text: &str) -> Exchange<'_> {
    Exchange { text, ..Exchange::default() }
}

fn with(settings: DetectorSettings) -> Detector {
    Detector::new(&settings).unwrap()
}

fn each_classifier() -> [Detector; 2] {
    [Classifier::Model, Classifier::Heuristic]
        .map(|classifier| with(DetectorSettings { classifier, ..Default::default() }))
}

#[test]
fn each_built_in_rule_decides_its_own_example() {
    let detector = Detector::default();
    for (index, rule) in PhraseRule::built_in().iter().enumerate() {
        assert_eq!(rule.check(), Ok(()));
        assert_eq!(
            detector.rule_hit(&said(&rule.example)).map(|hit| hit.index),
            Some(index),
            "{}",
            rule.example
        );
    }
}

#[test]
fn length_comes_from_the_rules_under_every_classifier() {
    let rules = PhraseRule::built_in().into_iter().filter(|rule| rule.theme == Some(Theme::Length));
    let (languages, examples): (std::collections::BTreeSet<_>, Vec<_>) =
        rules.map(|rule| (rule.language, rule.example)).unzip();
    assert_eq!(languages.len(), 10);
    for detector in each_classifier() {
        for example in &examples {
            assert_eq!(detector.judge(&said(example)).theme, Some(Theme::Length), "{example}");
        }
    }
}

#[test]
fn a_long_file_or_title_is_no_complaint_about_the_reply() {
    let remarks = [
        "this file is too long, split it",
        "The title is too long.",
        "make the commit message shorter",
        "the build takes too long",
        "the API response is too long for the buffer",
        "the logs are too verbose",
        "el título es demasiado largo",
        "o arquivo está longo demais",
        "le titre est trop long",
        "die Datei ist zu lang",
        "il titolo è troppo lungo",
        "заголовок слишком длинный",
        "这个文件太长了",
        "タイトルが長すぎます",
        "제목이 너무 길어요",
    ];
    for detector in each_classifier() {
        for remark in remarks {
            assert_ne!(detector.judge(&said(remark)).theme, Some(Theme::Length), "{remark}");
        }
    }
}

#[test]
fn a_polite_no_is_not_a_correction() {
    let offer = "The cache is in. Shall I also remove the old flag?";
    for detector in each_classifier() {
        for (text, prev) in [("No problem, go on", ""), ("No problem, go on", offer), ("no, leave it", offer)]
        {
            assert_eq!(detector.judge(&Exchange { prev, ..said(text) }).reaction, Neutral, "{text}");
        }
        assert_eq!(
            detector.judge(&Exchange { prev: "Done.", ..said("no, the other table") }).reaction,
            Correction
        );
        assert_eq!(detector.judge(&said("No problem, but it's still broken")).reaction, Correction);
    }
}

#[test]
fn a_full_width_question_mark_makes_a_question() {
    for detector in each_classifier() {
        assert_eq!(detector.judge(&said("这个参数是做什么的？")).reaction, More);
        assert_eq!(detector.judge(&said("y el color?")).reaction, More);
    }
}

#[test]
fn rules_ignore_what_was_pasted() {
    let reaction = |text| Detector::default().by_phrase_rules(&said(text)).reaction;
    assert_eq!(
        reaction("file this <pasted_content id=\"a\">it's still broken</pasted_content id=\"a\"> please"),
        Neutral
    );
    assert_eq!(reaction("add this note\n```text\nit's still broken\n```"), Neutral);
    assert_eq!(reaction("here is the log\nERROR the build is broken"), Neutral);
    assert_eq!(reaction("```\nmake\n```\nIt’s STILL broken"), Correction);
}

#[test]
fn own_rules_outrank_the_classifier() {
    let own_rules = vec![PhraseRule::new(r"^Ship It\b", Correction, Some(Theme::Doubt))];
    let detector = with(DetectorSettings { own_rules, ..Default::default() });
    assert_eq!(
        detector.judge(&said("ship it")),
        Verdict::certain(Correction, Some(Theme::Doubt), Judge::OwnRule)
    );
    assert_eq!(detector.by_bundled_model(&said("ship it")).reaction, Neutral);
    assert_ne!(detector.id(), Detector::default().id());
}

#[test]
fn a_bad_pattern_gets_a_plain_message() {
    let problem = |pattern| PhraseRule::new(pattern, More, None).check().unwrap_err();
    assert_eq!(problem("(oops"), "The pattern is not a valid regular expression: unclosed group.");
    assert_eq!(problem(" "), "The pattern is empty.");
    assert_eq!(problem("oops|"), "The pattern matches even an empty message.");
    assert!(problem(r"\w{900}").contains("too large"));
}

#[test]
fn settings_survive_json_and_postcard() {
    let settings = DetectorSettings { built_in_rules: Some(PhraseRule::built_in()), ..Default::default() };
    assert_eq!(settings, serde_json::from_str(&serde_json::to_string(&settings).unwrap()).unwrap());
    assert_eq!(settings, postcard::from_bytes(&postcard::to_stdvec(&settings).unwrap()).unwrap());
    assert_eq!(DetectorSettings::default(), serde_json::from_str("{}").unwrap());
}

#[test]
fn the_model_finds_a_failure_in_ten_languages() {
    let complaints = [
        "the invoice page still shows an error",
        "la página de facturas sigue dando error",
        "a página de faturas ainda dá erro",
        "la page des factures affiche toujours une erreur",
        "die Rechnungsseite zeigt immer noch einen Fehler",
        "la pagina delle fatture dà ancora errore",
        "страница счетов всё ещё выдаёт ошибку",
        "发票页面还是报错",
        "請求書ページでまだエラーが出ます",
        "청구서 페이지에서 여전히 에러가 나요",
    ];
    for text in complaints {
        let Verdict { reaction, theme, judge, .. } = Detector::default().judge(&said(text));
        assert_eq!((reaction, theme, judge), (Correction, Some(Theme::Visible), Judge::Model), "{text}");
    }
}

#[test]
fn the_blind_verdict_ignores_the_following_words() {
    let judge = |next| Detector::default().judge(&Exchange { next, ..said("the totals go in the footer") });
    let (apology, plain) = (judge("You're right, sorry. My mistake."), judge("Done, added them."));
    assert!(apology.chances.unwrap()[0] > plain.chances.unwrap()[0] + 0.2);
    assert_eq!([apology.blind, plain.blind], [judge("").reaction; 2]);
}

#[test]
fn a_verdict_names_the_words_that_drove_it() {
    let reasons = Detector::default().explain(&said("on the invoice page the export is still broken"));
    assert!(reasons[0].words.contains("still") || reasons[0].words.contains("broken"), "{reasons:?}");
    assert_eq!(Detector::default().explain(&said("Please be brief."))[0].words, "please be brief.");
}

proptest::proptest! {
    #[test]
    fn any_text_gets_chances_that_sum_to_one(text in "(\\PC|```|<pasted_content|\n| ){1,60}", context in "\\PC{0,40}") {
        let exchange = Exchange { text: &text, prev: &context, prev_user: &context, next: &context };
        let detector = Detector::default();
        detector.explain(&exchange);
        let total = detector.judge(&exchange).chances.map_or(1.0, |chances| chances.iter().sum());
        proptest::prop_assert!((total - 1.0f32).abs() < 1e-4);
    }
}

/// Messages of someone whose word for "wrong" is one that the model has never met.
fn private_slang() -> Vec<(String, Reaction)> {
    let parts = ["menu", "footer", "chart", "form", "table", "header", "modal", "search", "login", "cart"];
    let forms = [
        ("zonk {}", Correction),
        ("{} zonk", Correction),
        ("the {} zonk", Correction),
        ("add a {}", Neutral),
        ("{} next", Neutral),
    ];
    parts.iter().flat_map(|part| forms.map(|(form, label)| (form.replace("{}", part), label))).collect()
}

#[test]
fn the_model_learns_a_persons_own_words_in_any_order() {
    let labels = private_slang();
    let mut examples: Vec<_> = labels.iter().map(|(text, label)| (said(text), *label)).collect();
    let adapted = adapt(&examples);
    assert!(adapted.check.adapted_right > adapted.check.bundled_right);
    let right =
        adapted.held_out.iter().zip(&labels).filter(|(verdict, (_, label))| verdict.reaction == *label);
    assert_eq!(right.count() as u32, adapted.check.adapted_right);

    let detector = Detector::default().with_adaptation(adapted.adaptation);
    let verdict = detector.judge(&said("zonk sidebar"));
    assert_eq!((verdict.reaction, verdict.judge), (Correction, Judge::AdaptedModel));
    assert_ne!(detector.by_bundled_model(&said("zonk sidebar")).reaction, Correction);

    examples.reverse();
    let reversed = Detector::default().with_adaptation(adapt(&examples).adaptation);
    assert_eq!((reversed.judge(&said("zonk sidebar")), reversed.id()), (verdict, detector.id()));
}

#[test]
fn a_few_labels_adapt_nothing() {
    let labels = private_slang();
    let examples: Vec<_> = labels.iter().map(|(text, label)| (said(text), *label)).collect();
    assert!(adapt(&examples[..MIN_LABELS_TO_ADAPT - 1]).adaptation.is_none());
    assert!(adapt(&[]).adaptation.is_none());
}

fn promoted(latest: &str) -> Option<GateClass> {
    let verdict = GateInput::new("", "", latest).judge()?;
    (verdict.score >= GateVerdict::DEFAULT_THRESHOLD).then_some(verdict.class)
}

#[test]
fn the_gate_promotes_choices_and_reviews_but_not_fixes() {
    let choice = "Should we keep sessions in Redis or move to signed cookies? What are the trade-offs, and which do you recommend?";
    assert_eq!(promoted(choice), Some(GateClass::Choice));
    assert_eq!(
        promoted("Review the whole billing module for security risks and gaps. What am I missing?"),
        Some(GateClass::Coverage)
    );
    assert_eq!(promoted("Why does the date test fail on line 40?"), None);
}

#[test]
fn a_short_message_with_no_marker_skips_the_gate() {
    let skips = |latest| GateInput::new("Should we use tabs or spaces?", "", latest).skips();
    assert!(skips("ok, commit it"));
    assert!(
        !skips("ok, commit it?")
            && !skips("sqlite or postgres")
            && !skips("review it")
            && !skips("レビューして")
    );
    assert_eq!(GateInput::new("", "", "ok, commit it").judge(), None);
}

#[test]
fn the_gate_holds_only_the_ends_of_a_long_message() {
    let long = format!("start {} end", "é".repeat(5000));
    let input = GateInput::new(&long, &long, &long);
    assert!(input.messages().iter().all(|text| text.chars().count() == 703 && text.ends_with(" end")));
}

#[test]
fn training_gives_the_same_weights_and_keeps_no_words() {
    let row = |(index, (text, label)): (usize, (String, Reaction))| {
        serde_json::from_value(serde_json::json!({ "text": text, "label": label, "fold": index / 25 }))
            .unwrap()
    };
    let rows: Vec<train::Row> = private_slang().into_iter().enumerate().map(row).collect();
    let training = train::train(&rows).unwrap();
    assert!(training.report.contains("| Real | 50 | 1.000 |"), "{}", training.report);
    assert!(training.weights == train::train(&rows).unwrap().weights);
    assert!(memchr::memmem::find(&training.weights, b"zonk").is_none());
    assert!(train::train(&rows[..25]).is_err());
}
