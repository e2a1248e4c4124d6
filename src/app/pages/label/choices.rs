//! The labels that can be given, with their keys.

use debrief::classify::{Reaction, Theme};
use debrief::evaluate::Choice;
use leptos::prelude::*;

use crate::charts::Tone;
use crate::components::MarkChip;
use crate::format;

const fn plain(reaction: Reaction) -> Choice {
    Choice { reaction, theme: None }
}

const fn about(theme: Theme) -> Choice {
    Choice { reaction: Reaction::Correction, theme: Some(theme) }
}

/// Each with its key and its meaning. The reactions come first.
pub const CHOICES: [(&str, Choice, &str); 11] = [
    (
        "1",
        plain(Reaction::Correction),
        "Something the agent just did or said was wrong, missing, broken or unwanted",
    ),
    ("2", plain(Reaction::More), "You wanted detail, a reason or an example, and had no complaint"),
    ("3", plain(Reaction::Neutral), "You accepted it, answered its question, or went on to something new"),
    ("v", about(Theme::Visible), "The result fails, or you cannot see it"),
    ("l", about(Theme::Length), "The reply itself was too long or too dense"),
    ("m", about(Theme::Misread), "It got the wrong idea, or worked on the wrong thing"),
    ("i", about(Theme::Ignored), "You had already told it otherwise"),
    ("o", about(Theme::Overreach), "It touched something that you had not asked for"),
    ("c", about(Theme::Incomplete), "It left part of the job undone"),
    ("d", about(Theme::Doubt), "You challenge what it claimed, or want evidence"),
    ("t", about(Theme::Tweak), "It works, and you want it to look or read differently"),
];

pub fn name(choice: Choice) -> &'static str {
    choice.theme.map_or(tone(choice.reaction).name(), format::theme)
}

fn tone(reaction: Reaction) -> Tone {
    debrief::corpus::Mark::from(reaction).into()
}

pub fn reaction_chip(reaction: Reaction) -> AnyView {
    view! { <MarkChip mark=reaction.into() /> }.into_any()
}

pub fn buttons(given: Signal<Option<Choice>>, choose: Callback<Choice>) -> AnyView {
    let button = move |&(key, choice, meaning): &(&'static str, Choice, &'static str)| {
        let is_given = move || {
            let given = given.get();
            given == Some(choice) || given.is_some_and(|given| choice == plain(given.reaction))
        };
        view! {
            <button
                class="button"
                title=meaning
                aria-keyshortcuts=key
                aria-pressed=move || is_given().to_string()
                on:click=move |_| choose.run(choice)
            >
                <kbd aria-hidden="true">{key}</kbd>
                {choice.theme.is_none().then(|| tone(choice.reaction).swatch())}
                {name(choice)}
            </button>
        }
    };
    let (reactions, themes) = CHOICES.split_at(Reaction::ALL.len());
    view! {
        <div class="label-reactions">{reactions.iter().map(button).collect_view()}</div>
        <div class="row label-themes" role="group" aria-label="A correction, with its theme">
            {themes.iter().map(button).collect_view()}
        </div>
    }
    .into_any()
}
