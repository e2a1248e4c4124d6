//! Settings: every constant and phrase rule. The fields come from the engine's own descriptions.

mod data;
mod detector;
mod rules;

use std::sync::Arc;

use debrief::settings::{self as engine, Kind};
use debrief::stored::LARGEST_SMALL_IMPORT;
use debrief::view::settings::{ChangeSettings, GetSettings, SettingsView};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::client::use_answer;
use crate::components::{
    ConfirmButton, Contents, Control, ExportButton, Field, ImportButton, Loading, Mood, Note, PageHeader,
    Section, Tabs, toast,
};
use crate::{route, settings};

/// The settings as the engine has them now.
type Current = ReadSignal<Option<Arc<SettingsView>>>;

#[component]
pub fn SettingsPage() -> impl IntoView {
    let current = use_answer(|| GetSettings);
    let is_loaded = Memo::new(move |_| current.read().is_some());
    let refusal = RwSignal::new(None);
    // Counts resets and imports. Each draws the form afresh, without its half-typed values and messages.
    let edition = RwSignal::new(0);
    let replace = move |change, source: String, done: &'static str| {
        spawn_local(async move {
            let result = settings::change(change).await;
            if result.is_ok() {
                edition.try_update(|edition| *edition += 1);
                toast(done);
            }
            refusal.try_set(result.err().map(|cause| format!("{source} {cause}. Nothing was changed.")));
        });
    };
    let contents =
        Contents::from_text(move || current.get().map(|current| current.json.clone()).unwrap_or_default());
    let actions = view! {
        <ExportButton name="debrief-settings.json" label="Export" contents />
        <ImportButton
            label="Import"
            accept=".json"
            largest=LARGEST_SMALL_IMPORT
            on_text=move |name, json| replace(ChangeSettings::Load(json), name, "Settings imported")
        />
        <ConfirmButton label="Reset all" on_confirm=move || replace(ChangeSettings::Reset, String::new(), "Settings reset")>
            "Every setting returns to its default, and your own phrase rules are removed."
        </ConfirmButton>
    };
    let lede = "A change takes effect at once, and is saved in this browser.".into_any();
    view! {
        <div class="settings">
            <PageHeader title="Settings" actions=actions.into_any() lede>
                {move || current.get().map(|current| answer(current.changed))}
            </PageHeader>
            {move || refusal.get().map(|cause| view! { <Note mood=Mood::Bad>{cause}</Note> })}
            {move || (!is_loaded.get()).then(Loading)}
            <For each=move || is_loaded.get().then(|| edition.get()) key=|&edition| edition children=move |_| form(current) />
        </div>
    }
}

/// The phrase rules alone, for another page.
pub fn phrase_rules() -> AnyView {
    view! { <div class="settings">{rules::rules(use_answer(|| GetSettings))}</div> }.into_any()
}

fn answer(changed: usize) -> String {
    match changed {
        0 => "Everything is at its default.".to_owned(),
        1 => "One setting differs from its default.".to_owned(),
        _ => format!("{changed} settings differ from their defaults."),
    }
}

/// Each tab's name in the address, its title and its content.
type Tab = (&'static str, &'static str, fn(Current) -> AnyView);

const TABS: &[Tab] = &[
    ("", "Thresholds", thresholds),
    ("rules", "Detector and phrase rules", |current| {
        (detector::detector(current), rules::rules(current)).into_any()
    }),
    ("data", "Stored data", |_| data::StoredData().into_any()),
];

fn form(current: Current) -> AnyView {
    let selected = Memo::new(|_| TABS.iter().position(|tab| tab.0 == route::detail()).unwrap_or(0));
    view! {
        <Tabs
            label="Kinds of setting"
            tabs=TABS.iter().map(|tab| tab.1.to_owned()).collect()
            selected
            on_select=|index: usize| route::replace_detail(TABS[index].0)
        />
        <For each=move || [selected.get()] key=|&index| index children=move |index| TABS[index].2(current) />
    }
    .into_any()
}

fn thresholds(current: Current) -> AnyView {
    let fields = current.get_untracked().map(|current| current.fields.clone()).unwrap_or_default();
    let groups = fields.chunk_by(|one, next| one.group == next.group).map(|group| {
        let fields: Vec<_> = group.iter().map(|field| setting(field.clone(), current)).collect();
        view! { <Section title=group[0].group.clone()><div class="setting-list">{fields}</div></Section> }
    });
    groups.collect_view().into_any()
}

fn setting(field: engine::Field, current: Current) -> AnyView {
    let engine::Field { key, label, kind, default, .. } = field;
    let key = StoredValue::new(key);
    let value = Memo::new(move |_| {
        let value = |current: Arc<SettingsView>| {
            Some(current.fields.iter().find(|field| field.key == *key.read_value())?.value.clone())
        };
        current.get().and_then(value).unwrap_or_default()
    });
    let (control, help) = match kind {
        Kind::Lines => (Control::Lines(default.lines().count().clamp(2, 8) + 1), "one to a line"),
        Kind::Text => (Control::Text, ""),
        Kind::Address => (Control::Text, "on this machine only"),
        Kind::Switch => (Control::Checkbox, ""),
        Kind::Share => (Control::Number, "from 0 to 1"),
        Kind::Whole(..) | Kind::Number(..) => (Control::Number, ""),
    };
    let undo = match control {
        Control::Number => format!("Reset to {default}"),
        _ => "Reset".to_owned(),
    };
    let error = RwSignal::new(None);
    let on_change = move |typed| apply(ChangeSettings::Field { key: key.get_value(), typed }, error);
    let default = StoredValue::new(default);
    let is_default = move || *value.read() == *default.read_value();
    view! {
        <div class="setting" class:changed=move || !is_default() data-setting=key.get_value()>
            <Field label help control value on_change error />
            <button class="link small" hidden=is_default on:click=move |_| on_change(default.get_value())>{undo}</button>
        </div>
    }
    .into_any()
}

/// Makes a change, and puts the engine's refusal in `error`.
fn apply(change: ChangeSettings, error: RwSignal<Option<String>>) {
    spawn_local(async move { drop(error.try_set(settings::change(change).await.err())) });
}
