//! The rules and the nudges, each with its evidence and a tick that puts it in the block.

use debrief::analyse::Test;
use debrief::analyse::nudges::Nudge;
use debrief::analyse::rules::block::Checked;
use debrief::analyse::rules::{Rule, RuleKind};
use debrief::changes::Adopted;
use debrief::view::rules::Rules;
use debrief::view::words::Texts;
use leptos::prelude::*;

use super::block::Block;
use crate::components::{Behind, Chip, Mood, Note, Opens, Section};
use crate::format::{self, count, counted};
use crate::pages::changes::AdoptButton;
use crate::pages::words::texts::Drawer;

const PROJECTS_NAMED: usize = 3;

pub fn lists(Rules { advice, .. }: &Rules, block: Block, drawer: Drawer) -> AnyView {
    let rules = |test: &dyn Fn(&Checked<Rule>) -> bool| {
        advice
            .rules
            .iter()
            .filter(|found| test(found))
            .map(|found| rule(found, block, drawer))
            .collect::<Vec<_>>()
    };
    let unwritten = |kind| rules(&|found| found.written.is_none() && found.advice.kind == kind);
    let unlisted = advice.total_rules - advice.rules.len();
    let sections = [
        (
            "In your file, and you still say it",
            "The line is not working. Make it specific, move it up, or enforce it with a hook or a linter.",
            rules(&|found| found.written.is_some()),
        ),
        (
            "What you keep telling it",
            "In your own clearest words. The most pressing is first.",
            unwritten(RuleKind::Standing),
        ),
        (
            "What the numbers suggest",
            "The nudges from the Overview.",
            advice.nudges.iter().map(|found| nudge(found, block)).collect(),
        ),
        (
            "What you keep asking for",
            "Tasks that come round again. Each could be a slash command or a skill.",
            unwritten(RuleKind::Routine),
        ),
    ];
    let sections: Vec<_> = (sections.into_iter().filter(|section| !section.2.is_empty()))
        .map(|(title, note, rows)| view! { <Section title note><ol class="list rules">{rows}</ol></Section> })
        .collect();
    let none = sections.is_empty().then(|| {
        view! { <Section title="What you keep telling it"><p class="muted">"Nothing so far. More sessions or a wider filter may show some."</p></Section> }
    });
    let rest = (unlisted > 0).then(|| view! { <p class="muted small">{count(unlisted)}" weaker ones are not listed. A narrower filter shows them."</p> });
    (sections, none, rest).into_any()
}

fn rule(Checked { advice: rule, written }: &Checked<Rule>, block: Block, drawer: Drawer) -> AnyView {
    let named = rule.projects.iter().take(PROJECTS_NAMED).map(|(name, messages)| match rule.projects.len() {
        1 => name.clone(),
        _ => format!("{name} ({})", count(*messages)),
    });
    let others = rule.projects.len().checked_sub(PROJECTS_NAMED + 1).map(|more| format!("{} more", more + 1));
    let evidence = view! {
        <span>{drawer.link(counted(rule.messages, "time"), rule.text.clone(), Texts::Saying(rule.id))}" in "{counted(rule.sessions, "session")}</span>
        {(rule.corrections > 0).then(|| counted(rule.corrections, "correction")).map(|text| view! { <Chip mood=Mood::Bad>{text}</Chip> })}
        <span>{named.chain(others).collect::<Vec<_>>().join(", ")}</span>
        {rule.last.map(|day| view! { <span>"last on "{format::day(day)}</span> })}
    };
    let actions = view! { <AdoptButton rule=Adopted::Instruction(rule.signature.clone()) /> }.into_any();
    row(&rule.text, rule.kind, evidence.into_any(), actions, written, block)
}

fn nudge(Checked { advice: nudge, written }: &Checked<Nudge>, block: Block) -> AnyView {
    let (behind, turns) = (Behind::new(nudge.evidence.clone(), Test::Nudge(nudge.id)), nudge.turns);
    let evidence = view! {
        <span>{nudge.evidence.clone()}" "{(turns > 0).then(|| view! { <Opens behind>"See "{counted(turns, "turn")}</Opens> })}</span>
    };
    let actions = view! { <AdoptButton rule=Adopted::Nudge(nudge.id) /> }.into_any();
    row(&nudge.text, RuleKind::Standing, evidence.into_any(), actions, written, block)
}

fn row(
    text: &str,
    kind: RuleKind,
    evidence: AnyView,
    actions: AnyView,
    written: &Option<(usize, String)>,
    block: Block,
) -> AnyView {
    let line = StoredValue::new(text.to_owned());
    let written = written
        .clone()
        .map(|(number, said)| view! { <Note mood=Mood::Warn>"Line "{number}" already says: "{said}</Note> });
    view! {
        <li>
            <label>
                <input
                    type="checkbox"
                    prop:checked=move || line.with_value(|line| block.has(line))
                    on:change=move |event| block.tick(kind, &line.get_value(), event_target_checked(&event))
                />
                <span dir="auto">{text.to_owned()}</span>
            </label>
            <div class="facts">{evidence}</div>
            <div class="rule-action">{actions}</div>
            {written}
        </li>
    }
    .into_any()
}
