//! Label: one turn at a time, by keyboard. Its address is `label/QUEUE`.

mod card;
mod cause_form;
mod causes;
mod choices;
mod deck;
mod files;
mod gate;
mod guide;
mod relabel;
mod test;

use std::sync::Arc;

use debrief::evaluate::LabelSet;
use debrief::evaluate::queue::Queue;
use debrief::view::labels::{GetProgress, Progress};
use leptos::prelude::*;

use crate::client::use_answer;
use crate::components::{PageHeader, Tabs};
use crate::format::{count, counted};
use crate::route::{self, Route};
pub use choices::reaction_chip;
pub use files::LabelFiles;
pub use relabel::Relabel;

/// What the queues share.
#[derive(Clone, Copy)]
struct Desk {
    progress: ReadSignal<Option<Arc<Progress>>>,
    /// Where a new label goes, unless its turn was drawn for a test.
    set: RwSignal<LabelSet>,
}

struct Tab {
    /// The name in the URL.
    key: &'static str,
    title: &'static str,
    view: fn(Desk) -> AnyView,
}

const TABS: &[Tab] = &[
    Tab { key: "uncertain", title: "Most uncertain", view: |desk| card::cards(Queue::Uncertain, desk) },
    Tab { key: "disagree", title: "Classifiers disagree", view: |desk| card::cards(Queue::Disagree, desk) },
    Tab { key: "test", title: "Test sample", view: test::test_sample },
    Tab { key: "settle", title: "Settle with a teammate", view: |desk| card::cards(Queue::Settle, desk) },
    Tab { key: "causes", title: "Causes and rework", view: |_| causes::causes() },
    Tab { key: "gate", title: "Second opinion", view: |_| gate::prompts() },
];

#[component]
pub fn LabelPage() -> impl IntoView {
    let desk = Desk { progress: use_answer(|| GetProgress), set: RwSignal::new(LabelSet::Dev) };
    let selected = Memo::new(|_| TABS.iter().position(|tab| tab.key == route::detail()).unwrap_or(0));
    let lede = move || desk.progress.get().map(|progress| lede(&progress));
    view! {
        <div class="labelling">
            <PageHeader title="Label" actions=LabelFiles().into_any() lede=lede.into_any()>
                {move || desk.progress.get().map(|progress| answer(&progress))}
            </PageHeader>
            <Tabs
                label="Queue"
                tabs=TABS.iter().map(|tab| tab.title.to_owned()).collect()
                selected
                on_select=|index: usize| route::replace_detail(TABS[index].key)
            />
            <For each=move || [selected.get()] key=|&index| index children=move |index| (TABS[index].view)(desk) />
            {files::storage(desk)}
        </div>
    }
}

fn answer(progress: &Progress) -> String {
    match progress.dev + progress.holdout + progress.test {
        0 => "Label some turns, to learn how far to trust the detector.".to_owned(),
        labels => format!("You have labelled {}.", counted(labels, "turn")),
    }
}

fn lede(progress: &Progress) -> AnyView {
    let Progress { dev, holdout, test, .. } = *progress;
    if dev + holdout + test == 0 {
        return "Your label replaces the detector’s verdict in every figure, at once.".into_any();
    }
    view! {
        {format!("{} dev, {} holdout and {} test. ", count(dev), count(holdout), count(test))}
        <a href=|| Route::Evaluate.href("")>"See how the detector scores on them"</a>"."
    }
    .into_any()
}
