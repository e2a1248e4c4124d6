//! The form that adds, edits or removes a change.

use debrief::changes::{Change, Measure};
use debrief::id::Id;
use debrief::view::changes::{RemoveChange, SaveChange};
use debrief::view::load::{Choices, GetChoices};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::client::{self, use_answer};
use crate::components::{Control, Dialog, bound_field, refusal_note};
use crate::kept;
use crate::route::{self, Route};

#[derive(Clone, Copy)]
pub struct Form {
    change: RwSignal<Option<Change>>,
    is_open: RwSignal<bool>,
}

impl Form {
    pub fn new() -> Self {
        Self { change: RwSignal::new(None), is_open: RwSignal::new(false) }
    }

    pub fn open(self, change: Change) {
        self.change.set(Some(change));
        self.is_open.set(true);
    }

    pub fn dialog(self) -> AnyView {
        let choices = use_answer(|| GetChoices(super::verdict::everywhere()));
        let is_new = move || self.change.get().is_none_or(|change| change.id == Id::default());
        let title =
            Signal::derive(move || if is_new() { "Add a change" } else { "Edit the change" }.to_owned());
        let body = move || {
            let fields = |(change, choices): (Change, std::sync::Arc<Choices>)| self.fields(change, &choices);
            self.change.get().zip(choices.get()).map(fields)
        };
        view! { <Dialog title open=self.is_open>{body()}</Dialog> }.into_any()
    }

    fn fields(self, change: Change, choices: &Choices) -> AnyView {
        let field = |label: &str, help: &str, control, initial: String| {
            let value = RwSignal::new(initial);
            (value, bound_field(label, help, control, value))
        };
        let scope = |label: &str, mut all: Vec<(String, String)>, chosen: Option<&str>| {
            // Its scope may be something that is no longer loaded.
            all.extend(
                chosen
                    .filter(|chosen| all.iter().all(|(key, _)| key != chosen))
                    .map(|name| (name.into(), name.into())),
            );
            all.insert(0, (String::new(), "All".to_owned()));
            field(label, "", Control::Select(all), chosen.unwrap_or_default().to_owned())
        };
        let named = |counts: &[(String, usize)]| {
            counts.iter().map(|(name, _)| (name.clone(), name.clone())).collect()
        };
        let agents = choices
            .agents
            .iter()
            .map(|(agent, _)| (agent.key().to_owned(), agent.name().to_owned()))
            .collect();
        let mut measures = measure_choices();
        if !measures.iter().any(|(name, _)| name == change.measure.name()) {
            measures.insert(0, (change.measure.name().to_owned(), change.measure.name().to_owned()));
        }

        let (name, name_field) =
            field("Name", "It is stored in this browser.", Control::Text, change.name.clone());
        let (day, day_field) = field("Date", "", Control::Date, change.day.to_string());
        let (measure, measure_field) =
            field("What it should lower", "", Control::Select(measures), change.measure.name().into());
        let (project, project_field) = scope("Project", named(&choices.projects), change.project.as_deref());
        let (agent, agent_field) = scope("Agent", agents, change.agent.map(|agent| agent.key()));
        let (model, model_field) = scope("Model", named(&choices.models), change.model.as_deref());
        let help = "The bad stretch that prompted it would flatter any change.";
        let (left_out, left_out_field) =
            field("Days to leave out before it", help, Control::Number, change.days_left_out.to_string());

        let (id, refusal) = (change.id, RwSignal::new(None));
        let edited = move || {
            let chosen = |value: RwSignal<String>| Some(value.get()).filter(|value| !value.is_empty());
            let other_measure =
                measure_named(&measure.get()).filter(|other| other.name() != change.measure.name());
            Ok::<_, String>(Change {
                name: name.get(),
                day: day.get().parse().map_err(|_| "Give the date of the change.")?,
                measure: other_measure.unwrap_or(change.measure.clone()),
                project: chosen(project),
                agent: route::agent_named(&agent.get()),
                model: chosen(model),
                days_left_out: left_out
                    .get()
                    .trim()
                    .parse()
                    .map_err(|_| "Give a whole number of days to leave out.")?,
                ..change.clone()
            })
        };
        let submit = move |event: leptos::ev::SubmitEvent| {
            event.prevent_default();
            let edited = edited();
            spawn_local(async move { drop(refusal.try_set(async { self.save(edited?).await }.await.err())) });
        };
        view! {
            <form class="stack change-form" on:submit=submit>
                {name_field}
                <div class="row">{day_field}{measure_field}</div>
                <div class="row">{project_field}{agent_field}{model_field}</div>
                {left_out_field}
                {refusal_note(refusal)}
                <div class="row">
                    <button class="button primary">"Save"</button>
                    <button class="button danger push" type="button" hidden={id == Id::default()} on:click=move |_| self.remove(id)>
                        "Stop following it"
                    </button>
                </div>
            </form>
        }
        .into_any()
    }

    async fn save(self, change: Change) -> Result<(), String> {
        let (id, writes) = client::tell(SaveChange(change)).await.map_err(|failure| failure.0)??;
        kept::write(writes).await.unwrap_or_else(client::report);
        self.is_open.try_set(false);
        route::go(&untrack(|| Route::Changes.href(&id.to_string())));
        window().scroll_to_with_x_and_y(0.0, 0.0);
        Ok(())
    }

    fn remove(self, id: Id) {
        let writes = client::tell(RemoveChange(id));
        self.is_open.set(false);
        spawn_local(async {
            async { kept::write(writes.await?).await }.await.unwrap_or_else(client::report)
        });
    }
}

pub fn measure_choices() -> Vec<(String, String)> {
    Measure::CHOICES.iter().map(|measure| (measure.name().to_owned(), measure.name().to_owned())).collect()
}

pub fn measure_named(name: &str) -> Option<Measure> {
    Measure::CHOICES.into_iter().find(|measure| measure.name() == name)
}
