//! The same comparison between two models, agents or projects.

use debrief::analyse::Filter;
use debrief::changes::{Comparison, Facet, Measure};
use debrief::view::changes::CompareGroups;
use debrief::view::load::GetChoices;
use leptos::prelude::*;

use super::form::{measure_choices, measure_named};
use super::verdict;
use crate::client::use_answer;
use crate::components::{Section, answered, options};

#[component]
pub fn Groups() -> impl IntoView {
    let facet = RwSignal::new(Facet::Model.plural().to_owned());
    let measure = RwSignal::new(Measure::Pushback.name().to_owned());
    let (names, project): ([RwSignal<String>; 2], RwSignal<String>) = Default::default();
    let chosen_facet =
        move || Facet::ALL.into_iter().find(|known| *facet.read() == known.plural()).unwrap_or(Facet::Model);
    let groups = use_answer(move || CompareGroups {
        filter: Filter {
            project: Some(project.get()).filter(|name| !name.is_empty() && chosen_facet() != Facet::Project),
            ..verdict::everywhere()
        },
        facet: chosen_facet(),
        names: names.map(|name| name.get()),
        measure: measure_named(&measure.read()).unwrap_or(Measure::Pushback),
    });
    let choices = use_answer(|| GetChoices(verdict::everywhere()));

    let same = |name: &str| (name.to_owned(), name.to_owned());
    let side = move |label, index: usize| {
        let offered = Memo::new(move |_| {
            groups.get().iter().flat_map(|groups| &groups.choices).map(|name| same(name)).collect()
        });
        // The engine chooses where the person has not.
        let shown = move || {
            groups
                .get()
                .and_then(|groups| Some(groups.compared.as_ref()?.0[index].clone()))
                .unwrap_or_default()
        };
        select(label, offered.into(), Signal::derive(shown), names[index])
    };
    let projects = Memo::new(move |_| {
        let all = [(String::new(), "all projects".to_owned())].into_iter();
        all.chain(choices.get().iter().flat_map(|choices| &choices.projects).map(|(name, _)| same(name)))
            .collect()
    });
    let result = answered(groups, move |groups| match &groups.compared {
        Some((names, comparison)) => compared(names, comparison),
        None => view! { <p class="muted">"These turns do not hold two "{chosen_facet().plural()}"."</p> }
            .into_any(),
    });
    let note = "Over all dates. This is observational too: you may give each of them different work.";
    view! {
        <Section title="Compare two models, agents or projects" note>
            <div class="stack groups">
                <div class="row">
                    {select("Measure", Signal::stored(measure_choices()), measure.into(), measure)}
                    "between the"
                    {select("What to compare", Signal::stored(Facet::ALL.map(|facet| same(facet.plural())).into()), facet.into(), facet)}
                    <span class="row" hidden=move || groups.get().is_none_or(|groups| groups.compared.is_none())>
                        {side("First", 0)}"and"{side("Second", 1)}
                    </span>
                    <span class="row" hidden=move || chosen_facet() == Facet::Project>
                        "in"{select("Within", projects.into(), project.into(), project)}
                    </span>
                </div>
                {result}
            </div>
        </Section>
    }
}

fn select(
    label: &'static str,
    all: Signal<Vec<(String, String)>>,
    shown: Signal<String>,
    chosen: RwSignal<String>,
) -> AnyView {
    view! { <select aria-label=label on:change=move |event| chosen.set(event_target_value(&event))>{move || options(all.get(), shown)}</select> }
        .into_any()
}

fn compared(names: &[String; 2], comparison: &Comparison) -> AnyView {
    view! {
        <p><b>{verdict::sentence(comparison, &comparison.measure.describe(), Some(names))}</b></p>
        <div class="figures">{verdict::figures(comparison, [&names[0], &names[1]])}</div>
        {verdict::cautions(comparison)}
        <p class="muted small">{verdict::blind_note(comparison)}</p>
    }
    .into_any()
}
