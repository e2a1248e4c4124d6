//! Rules: what should go in `CLAUDE.md` or `AGENTS.md`.

mod block;
mod current;
mod list;

use debrief::analyse::{Dates, Filter};
use debrief::view::rules::{GetRules, Rules};
use leptos::prelude::*;

use super::words::texts::Drawer;
use crate::client::use_answer;
use crate::components::{CopyButton, PageHeader, Section, answered};
use crate::format::{count, counted};
use crate::intake::use_intake;
use crate::route;
use block::Block;
use current::Current;

const HOOK_SETTINGS: &str = r#"{
  "hooks": {
    "UserPromptSubmit": [
      { "hooks": [{ "type": "command", "command": "debrief hook", "timeout": 5 }] }
    ]
  }
}"#;

#[component]
pub fn RulesPage() -> impl IntoView {
    let current = Current::get();
    let rules = use_answer(move || GetRules { filter: route::filter(), current: current.text() });
    let block = Block::new(Signal::derive(move || {
        rules.get().map(|rules| rules.advice.block.clone()).unwrap_or_default()
    }));
    use_intake().offer_drops(move |event| current.take_dropped(&event));
    let drawer = Drawer::new();
    let lede = move || rules.get().map(|rules| lede(&rules));
    view! {
        <div>
            <PageHeader title="Rules" lede=lede.into_any()>{move || rules.get().map(|rules| answer(&rules))}</PageHeader>
            <div class="rules-layout">
                <div>{answered(rules, move |rules| list::lists(rules, block, drawer))}</div>
                <div class="rules-side">{block.view(current.view())}</div>
            </div>
            {hook()}
        </div>
        {drawer.view()}
    }
}

fn answer(Rules { advice, messages, .. }: &Rules) -> String {
    let ignored = advice.rules.iter().filter(|rule| rule.written.is_some()).count();
    match (advice.total_rules, advice.nudges.len()) {
        _ if *messages == 0 => "None of your words are loaded for this filter.".to_owned(),
        (0, 0) => "Nothing here calls for a rule yet.".to_owned(),
        (0, nudges) => {
            format!("You seldom repeat yourself, but the numbers suggest {}.", counted(nudges, "rule"))
        }
        (rules, _) if ignored > 0 => {
            format!(
                "You keep saying {}, and your file already says {} of them.",
                counted(rules, "thing"),
                count(ignored)
            )
        }
        (1, _) => "You keep saying one thing that you could write down once.".to_owned(),
        (rules, _) => format!("You keep saying {} things that you could write down once.", count(rules)),
    }
}

fn lede(rules: &Rules) -> AnyView {
    let searched = format!(
        "Found in {} of yours, chores and answers aside: whatever you said {} times or more, in {} or more. Choose a project or an agent \
         above to write its own file. ",
        counted(rules.messages, "message"),
        rules.least.0,
        counted(rules.least.1, "session")
    );
    let widen = move |_| route::set_filter(Filter { dates: Dates::All, ..untrack(route::filter) });
    let wider = (rules.over_all_dates > rules.advice.total_rules).then(|| {
        let label = format!("See all {} over all dates.", count(rules.over_all_dates));
        view! { <button class="link" on:click=widen>{label}</button> }
    });
    (searched, wider).into_any()
}

fn hook() -> AnyView {
    let copy = view! { <CopyButton text=HOOK_SETTINGS.to_owned() label="Copy the settings" /> }.into_any();
    let note = "A file is read once, at the start. The hook speaks up as you send a prompt, in two lines at most, and only \
        when something has just gone wrong.";
    view! {
        <Section title="Nudge Claude Code while it works" note actions=copy>
            <div class="columns hook">
                <pre>{HOOK_SETTINGS}</pre>
                <ol>
                    <li>"Install the command line: run "<code>"cargo install --locked --path ."</code>" in Debrief's source folder."</li>
                    <li>"Merge these settings into "<code>"~/.claude/settings.json"</code>"."</li>
                    <li>
                        "To use your own target for reply length, export the report from the Overview, and add "
                        <code>"--report /path/to/orch_ux.json"</code>" to the command. "
                        <code>"--config FILE"</code>" takes your exported settings."
                    </li>
                </ol>
            </div>
        </Section>
    }
    .into_any()
}
