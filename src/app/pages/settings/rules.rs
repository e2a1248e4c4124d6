//! The phrase rules: the person's own, and the ones that ship.

use debrief::classify::{DetectorSettings, PhraseRule, Reaction, Theme};
use debrief::view::evaluate::TryRules;
use debrief::view::settings::ChangeSettings;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::detector::edited;
use super::{Current, apply};
use crate::components::{ConfirmButton, Control, Field, Pager, SearchBox, Section, use_offset};
use crate::pages::evaluate::RuleEffect;
use crate::{format, settings};

const PAGE: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Whose {
    Own,
    BuiltIn,
}

/// One of the two lists.
#[derive(Clone, Copy)]
struct List {
    current: Current,
    whose: Whose,
    /// The edit whose effect on the labels is shown.
    tried: RwSignal<Option<TryRules>>,
}

impl List {
    fn rules(self) -> Vec<PhraseRule> {
        self.current.get().map(|view| self.rules_of(&view.detector)).unwrap_or_default()
    }

    fn rules_of(self, detector: &DetectorSettings) -> Vec<PhraseRule> {
        let shipped = || self.current.get_untracked().map(|view| view.default_rules.clone());
        match self.whose {
            Whose::Own => detector.own_rules.clone(),
            Whose::BuiltIn => detector.built_in_rules.clone().or_else(shipped).unwrap_or_default(),
        }
    }

    fn edited(self, edit: &dyn Fn(&mut Vec<PhraseRule>)) -> ChangeSettings {
        edited(self.current, |detector| {
            let (before, mut rules) = (detector.clone(), self.rules_of(detector));
            edit(&mut rules);
            match self.whose {
                Whose::Own => detector.own_rules = rules,
                Whose::BuiltIn => detector.built_in_rules = Some(rules),
            }
            self.tried.set(Some(TryRules { before, after: detector.clone() }));
        })
    }
}

pub fn rules(current: Current) -> AnyView {
    let tried = RwSignal::new(None);
    let [own, built_in] = [Whose::Own, Whose::BuiltIn].map(|whose| List { current, whose, tried });
    let search = RwSignal::new(String::new());
    let is_edited = move || current.get().is_some_and(|current| current.detector.built_in_rules.is_some());
    let restore =
        move || apply(edited(current, |detector| detector.built_in_rules = None), RwSignal::new(None));
    let tools = view! {
        <div hidden=move || !is_edited()>
            <ConfirmButton label="Restore" on_confirm=restore>"Your edits to the built-in rules are undone."</ConfirmButton>
        </div>
        <SearchBox label="Search the rules" text=search />
    };
    view! {
        <Section
            title="Your phrase rules"
            note="A pattern is a regular expression, matched against your own words in any case. These outrank the model."
        >
            {list(own, RwSignal::default())}
            {new_rule(own)}
        </Section>
        <Section
            title="Built-in phrase rules"
            note="They judge when phrase rules are chosen above. Those for “too long” apply under the model too."
            actions=tools.into_any()
        >
            {list(built_in, search)}
        </Section>
        <RuleEffect edit=tried />
    }
    .into_any()
}

fn list(list: List, search: RwSignal<String>) -> AnyView {
    let rules = Memo::new(move |_| list.rules());
    let matching = Memo::new(move |_| {
        let wanted = search.read().to_lowercase();
        let matches = |rule: &PhraseRule| {
            format!("{} {} {}", rule.pattern, rule.example, meaning(rule)).to_lowercase().contains(&wanted)
        };
        rules
            .read()
            .iter()
            .enumerate()
            .filter(|(_, rule)| matches(rule))
            .map(|(index, _)| index)
            .collect::<Vec<_>>()
    });
    let offset = use_offset(move || search.get());
    // The length is in the key, so that a removal leaves no message beside the wrong rule.
    let shown = move || {
        let length = rules.read().len();
        matching.get().into_iter().skip(offset.get()).take(PAGE).map(move |index| (index, length))
    };
    view! {
        <div class="rule-list">
            <For each=shown key=|&key| key children=move |(index, _)| rule(list, rules, index) />
            <Pager offset total=Signal::derive(move || matching.read().len()) size=PAGE />
        </div>
    }
    .into_any()
}

fn rule(list: List, rules: Memo<Vec<PhraseRule>>, index: usize) -> AnyView {
    let shown = move |read: fn(&PhraseRule) -> String| {
        Memo::new(move |_| rules.read().get(index).map(read).unwrap_or_default())
    };
    let error = RwSignal::new(None);
    let change = move |change: &dyn Fn(&mut Vec<PhraseRule>)| {
        // After a removal that is not on show yet, the index would be another rule's.
        let shown = rules.read_untracked().len().max(index + 1);
        apply(
            list.edited(&|rules| {
                if rules.len() >= shown {
                    change(rules)
                }
            }),
            error,
        );
    };
    let edit = move |edit: &dyn Fn(&mut PhraseRule)| change(&|rules| edit(&mut rules[index]));
    let remove = move |_| change(&|rules| drop(rules.remove(index)));
    let preview = move |event| {
        if let Some(pattern) = typed_pattern(&event) {
            list.edited(&|rules| {
                rules.get_mut(index).into_iter().for_each(|rule| rule.pattern.clone_from(&pattern))
            });
        }
    };
    let example = rules.read_untracked().get(index).map(|rule| rule.example.clone()).unwrap_or_default();
    view! {
        <div class="rule" on:input=preview>
            <Field
                label="Pattern"
                help=if example.is_empty() { example.clone() } else { format!("Such as “{example}”") }
                control=Control::Lines(1)
                value=shown(|rule| rule.pattern.clone())
                on_change=move |pattern: String| edit(&|rule| rule.pattern = pattern.replace('\n', ""))
                error
            />
            <div>
                <Field
                    label="Means"
                    control=meaning_control()
                    value=shown(meaning)
                    on_change=move |name: String| edit(&|rule| (rule.reaction, rule.theme) = meaning_named(&name))
                />
                <Field
                    label="Unless the agent had just asked"
                    control=Control::Checkbox
                    value=shown(|rule| rule.unless_asked.to_string())
                    on_change=move |unless: String| edit(&|rule| rule.unless_asked = unless == "true")
                />
            </div>
            <button class="button quiet" on:click=remove>"Remove"</button>
        </div>
    }
    .into_any()
}

fn new_rule(list: List) -> AnyView {
    let (pattern, means) = (RwSignal::new(String::new()), RwSignal::new(meanings()[0].0.clone()));
    let error = RwSignal::new(None);
    let add = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        if pattern.read().trim().is_empty() {
            return error.set(Some("Enter a word, a phrase or a pattern.".to_owned()));
        }
        let (reaction, theme) = meaning_named(&means.get());
        let change = list.edited(&|rules| rules.push(PhraseRule::new(pattern.get(), reaction, theme)));
        spawn_local(async move {
            let result = settings::change(change).await;
            if result.is_ok() {
                pattern.try_set(String::new());
            }
            error.try_set(result.err());
        });
    };
    let preview = move |event| {
        let (pattern, means) = typed_pattern(&event)
            .map_or((pattern.get(), event_target_value(&event)), |typed| (typed, means.get()));
        let (reaction, theme) = meaning_named(&means);
        list.edited(&|rules| rules.push(PhraseRule::new(pattern.clone(), reaction, theme)));
    };
    view! {
        <form class="rule new-rule" on:submit=add on:input=preview>
            <Field label="New pattern" help=r"Such as: \bnot what i asked\b" value=pattern on_change=move |typed| pattern.set(typed) error />
            <Field label="Means" control=meaning_control() value=means on_change=move |name| means.set(name) />
            <button class="button">"Add rule"</button>
        </form>
    }
    .into_any()
}

/// What the pattern's field holds, if `event` came from it and not from the list beside it.
fn typed_pattern(event: &web_sys::Event) -> Option<String> {
    let is_typed = event_target::<web_sys::Element>(event).matches("textarea, input:not([type=checkbox])");
    (is_typed == Ok(true)).then(|| event_target_value(event))
}

/// Everything that a rule can decide, by name.
fn meanings() -> Vec<(String, Reaction, Option<Theme>)> {
    let themed = Theme::ALL.into_iter().filter(|&theme| theme != Theme::Other);
    let themed = themed
        .map(|theme| (format!("Correction: {}", format::theme(theme)), Reaction::Correction, Some(theme)));
    let plain = [
        ("Correction", Reaction::Correction),
        ("Asking for more", Reaction::More),
        ("Moving on", Reaction::Neutral),
    ];
    plain.map(|(name, reaction)| (name.to_owned(), reaction, None)).into_iter().chain(themed).collect()
}

fn meaning(rule: &PhraseRule) -> String {
    let theme = rule.theme.filter(|&theme| theme != Theme::Other && rule.reaction == Reaction::Correction);
    meanings()
        .into_iter()
        .find(|known| (known.1, known.2) == (rule.reaction, theme))
        .map(|known| known.0)
        .unwrap_or_default()
}

fn meaning_named(name: &str) -> (Reaction, Option<Theme>) {
    meanings()
        .into_iter()
        .find(|known| known.0 == name)
        .map_or((Reaction::Correction, None), |known| (known.1, known.2))
}

fn meaning_control() -> Control {
    Control::Select(meanings().into_iter().map(|(name, ..)| (name.clone(), name)).collect())
}
