//! What to tell the agent, with the evidence for each line.

use debrief::analyse::Test;
use debrief::analyse::nudges::{Nudge, NudgeId, Severity};
use debrief::changes::Adopted;
use debrief::view::overview::Overview;
use debrief::view::settings::ChangeSettings;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::components::{Behind, Chip, CopyButton, Fold, Mood, Opens, Section, toast};
use crate::format::counted;
use crate::pages::changes::AdoptButton;
use crate::settings;

const SHOWN: usize = 3;

pub fn nudges(overview: &Overview) -> AnyView {
    let (top, rest) = overview.nudges.split_at(overview.nudges.len().min(SHOWN));
    let top = match top {
        [] => view! { <p class="muted">"Nothing stands out in these turns."</p> }.into_any(),
        top => list(top, false),
    };
    let rest = folded(format!("{} more", rest.len()), rest, false);
    let dismissed = folded(format!("{} dismissed", overview.dismissed.len()), &overview.dismissed, true);
    view! {
        <Section title="What to tell the agent" note="Paste a line into CLAUDE.md or AGENTS.md. The most pressing is first.">
            {top}
            {rest}
            {dismissed}
        </Section>
    }
    .into_any()
}

fn folded(summary: String, nudges: &[Nudge], dismissed: bool) -> Option<AnyView> {
    let nudges = nudges.to_vec();
    (!nudges.is_empty())
        .then(|| view! { <Fold summary=summary.into_any()>{list(&nudges, dismissed)}</Fold> }.into_any())
}

fn list(nudges: &[Nudge], dismissed: bool) -> AnyView {
    view! { <ol class="list nudges">{nudges.iter().cloned().map(|nudge| row(nudge, dismissed)).collect_view()}</ol> }
        .into_any()
}

fn row(nudge: Nudge, dismissed: bool) -> AnyView {
    let Nudge { id, text, evidence, turns, .. } = nudge;
    let (mood, urgency) = match nudge.severity {
        Severity::Warn => (Mood::Warn, "Fix"),
        Severity::Info => (Mood::Plain, "Try"),
    };
    let behind = Behind::new(evidence.clone(), Test::Nudge(id));
    view! {
        <li class="nudge" data-nudge=id.key()>
            <Chip mood>{urgency}</Chip>
            <div>
                <p class="nudge-text">{text.clone()}</p>
                <p class="muted">
                    {evidence}" "
                    {(turns > 0).then(|| view! { <Opens behind>"See "{counted(turns, "turn")}</Opens> })}
                </p>
            </div>
            <div class="row">
                <CopyButton text />
                <AdoptButton rule=Adopted::Nudge(id) />
                <button class="button quiet" on:click=move |_| set_dismissed(id, !dismissed)>
                    {if dismissed { "Restore" } else { "Dismiss" }}
                </button>
            </div>
        </li>
    }
    .into_any()
}

fn set_dismissed(nudge: NudgeId, dismissed: bool) {
    spawn_local(async move {
        settings::change(ChangeSettings::Dismiss { nudge, dismissed }).await.unwrap_or_else(toast)
    });
}
