//! Evaluate: how right each classifier is on the person's labels. Its address is `evaluate/SET`.

mod cases;
mod curve;
mod estimate;
mod local;
mod matrices;
mod rule_effect;
mod scores;
mod sets;
mod teammates;

use debrief::classify::{CrossCheck, MIN_LABELS_TO_ADAPT, MIN_OTHER_LABELS, Reaction};
use debrief::evaluate::LabelSet;
use debrief::evaluate::cases::Contender;
use debrief::evaluate::comparison::Behind;
use debrief::view::evaluate::{Evaluation, GetEvaluation};
use leptos::prelude::*;

use super::label::LabelFiles;
use crate::client::use_answer;
use crate::components::{Empty, Fold, PageHeader, Section, answered};
use crate::format::percent_range as range;
use crate::format::{self, counted};
use crate::route::{self, Route};
use cases::Opener;
pub use estimate::Estimate;
pub use rule_effect::RuleEffect;

#[component]
pub fn EvaluatePage() -> impl IntoView {
    let evaluation = use_answer(|| GetEvaluation(LabelSet::named(&route::detail())));
    let opener = Opener::default();
    let threshold = RwSignal::new(50);
    let lede = move || evaluation.get().map(|evaluation| lede(&evaluation));
    let set = Memo::new(move |_| evaluation.get().filter(|it| is_scored(it)).map(|it| it.set));
    let top = move |evaluation: &Evaluation| {
        view! {
            {if evaluation.sets.is_empty() { nothing() } else { sets::sets(evaluation) }}
            {is_scored(evaluation).then(|| scores::table(evaluation, opener))}
        }
        .into_any()
    };
    let details = move |evaluation: &Evaluation| {
        let scored = || {
            let adapting = adaptation(evaluation.adaptation);
            view! {
                {matrices::matrices(evaluation, opener)}
                <div class="columns">
                    {curve::curve(evaluation, threshold, opener)}
                    <Section title="Adapting to you" note="The model learns from your dev labels, and from no others.">
                        <p class="measure">{adapting}</p>
                    </Section>
                </div>
            }
            .into_any()
        };
        view! {
            {is_scored(evaluation).then(scored)}
            {teammates::teammates(&evaluation.agreements)}
        }
        .into_any()
    };
    view! {
        <PageHeader title="Evaluate" actions=LabelFiles().into_any() lede=lede.into_any()>
            {move || evaluation.get().map(|evaluation| answer(&evaluation, opener))}
        </PageHeader>
        {answered(evaluation, top)}
        {move || set.get().map(local::servers)}
        {move || evaluation.get().map(|evaluation| untrack(|| details(&evaluation)))}
        <Section title="Try a rule" note="As you type, see which of your dev labels a phrase rule fixes and breaks.">
            <Fold summary="Edit the phrase rules".into_any()>{super::settings::phrase_rules()}</Fold>
        </Section>
        {opener.drawer()}
    }
}

fn is_scored(evaluation: &Evaluation) -> bool {
    evaluation.columns.iter().any(|column| column.scores.is_some())
}

fn answer(evaluation: &Evaluation, opener: Opener) -> AnyView {
    let combined = evaluation.columns.iter().find(|column| column.contender == Contender::Combined);
    let Some(scores) = combined.and_then(|column| column.scores.as_ref()) else {
        return "The detector has not been scored on your prompts.".into_any();
    };
    let (set, contender) = (evaluation.set, Contender::Combined);
    let (accuracy, found) = (scores.accuracy, scores.recall[Reaction::Correction as usize]);
    let labels = counted(accuracy.of, &format!("{} label", set.name()));
    let corrections = Behind::Cells { contender, label: Some(Reaction::Correction), verdict: None };
    let finds = format!("{} of your {}", found.hits, counted(found.of, "correction"));
    view! {
        "The detector agrees with "
        {opener.link(set, "The detector’s mistakes", Behind::Mistakes(contender), accuracy.percent())}
        " of "{labels}
        {(found.of > 0).then(|| view! { ", and finds "{opener.link(set, "Your corrections", corrections, finds)} })}"."
    }
    .into_any()
}

fn lede(evaluation: &Evaluation) -> &'static str {
    match evaluation.set {
        _ if evaluation.sets.is_empty() => "Every figure rests on it, so it is worth checking.",
        LabelSet::Test(_) => "Test labels never train anything. Ranges are 95% intervals.",
        _ => {
            "The queues pick hard turns, so these scores run low: a random test sample gives the fair ones. Ranges are 95% intervals."
        }
    }
}

fn nothing() -> AnyView {
    view! {
        <Empty title="No labels yet">
            <p>"Label a random sample of your turns by keyboard, or import a file of labelled rows."</p>
            <a class="button primary" href=|| Route::Label.href("test")>"Start labelling"</a>
        </Empty>
    }
    .into_any()
}

fn adaptation(check: Option<CrossCheck>) -> String {
    let Some(check) = check else {
        return format!(
            "It starts at {MIN_LABELS_TO_ADAPT} dev labels whose words are at hand, {MIN_OTHER_LABELS} of them unlike the rest."
        );
    };
    let outcome = if check.helps() {
        "The adapted model is in use."
    } else {
        "Adapting did not help, so the bundled model stays."
    };
    format!(
        "{outcome} Under cross-validation on {} dev labels it got {} right, and the bundled model {}. Their log \
         losses, where lower is better, were {:.3} and {:.3}.",
        format::count(check.labels as usize),
        check.adapted_right,
        check.bundled_right,
        check.adapted_loss,
        check.bundled_loss,
    )
}

fn name(contender: Contender) -> &'static str {
    match contender {
        Contender::AlwaysNeutral => "Always neutral",
        Contender::PhraseRules => "Phrase rules",
        Contender::BundledModel => "Bundled model",
        Contender::AdaptedModel => "Adapted model",
        Contender::D1 => "Raw d1",
        Contender::Chat => "Chat model",
        Contender::Combined => "Combined",
    }
}

fn reaction_name(reaction: Reaction) -> &'static str {
    crate::charts::Tone::from(debrief::corpus::Mark::from(reaction)).name()
}
