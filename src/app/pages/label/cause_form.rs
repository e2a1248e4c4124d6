//! One correction's account: its causes, the work that it threw away, and whether that was avoidable.

use debrief::attribution::{self, Attribution, CONDITIONS, Cause, Review};
use debrief::evaluate::Edit;
use debrief::id::Id;
use debrief::stats::round_to;
use debrief::view::causes::{CauseCard, Work};
use leptos::prelude::*;

use crate::components::{Chip, Control, Mood, Note, bound_field, refusal_note, shortcut, turn_row};
use crate::format::{self, counted};
use crate::labels;

const KEYS: [&str; 5] = ["1", "2", "3", "4", "5"];

#[derive(Clone, Copy)]
struct Account {
    /// In causal order.
    causes: RwSignal<Vec<Cause>>,
    discarded: RwSignal<Vec<Id>>,
    conditions: RwSignal<[bool; 4]>,
    minutes: RwSignal<String>,
    units: RwSignal<String>,
}

pub fn form(CauseCard { turn, earlier, saved, disputes }: CauseCard, on_saved: Callback<()>) -> AnyView {
    let (id, account, refusal) = (turn.id, Account::new(saved.as_ref()), RwSignal::new(None));
    let save = move || match account.read(id) {
        Ok(attribution) => {
            labels::edit(Edit::Cause(attribution::Edit::Save(attribution)), move |outcome| match outcome {
                Ok(()) => _ = on_saved.try_run(()),
                Err(cause) => _ = refusal.try_set(Some(cause)),
            })
        }
        Err(cause) => refusal.set(Some(cause.to_owned())),
    };
    shortcut("n", "Save, and go to the next", save);
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        save();
    };
    let remove = move |_| labels::change(Edit::Cause(attribution::Edit::Remove(id)));
    let action = if disputes.is_empty() { "Save" } else { "Settle it" };
    view! {
        <form class="stack cause-form" on:submit=submit>
            <ol class="list">{turn_row(&turn)}</ol>
            {disputes.iter().map(dispute).collect_view()}
            <fieldset>
                <legend>"What caused it? Tick all that apply. The first is the primary cause."</legend>
                {Cause::ALL.into_iter().zip(KEYS).map(|(cause, key)| cause_box(cause, key, account)).collect_view()}
            </fieldset>
            {rework(earlier, account)}
            {refusal_note(refusal)}
            <div class="row">
                <button class="button primary">{action}</button>
                <kbd aria-hidden="true">"n"</kbd>
                <button class="button quiet" type="button" hidden=saved.is_none() on:click=remove>"Remove"</button>
            </div>
        </form>
    }
    .into_any()
}

impl Account {
    fn new(saved: Option<&Attribution>) -> Self {
        Self {
            causes: RwSignal::new(
                saved.iter().flat_map(|it| [&it.primary].into_iter().chain(&it.secondary)).copied().collect(),
            ),
            discarded: RwSignal::new(saved.iter().flat_map(|it| &it.discarded).copied().collect()),
            conditions: RwSignal::new(saved.map(|it| it.conditions).unwrap_or_default()),
            minutes: RwSignal::new(saved.map_or(0.0, |it| it.minutes).to_string()),
            units: RwSignal::new(saved.map_or(0, |it| it.units).to_string()),
        }
    }

    fn read(self, id: Id) -> Result<Attribution, &'static str> {
        let (mut causes, discarded) = (self.causes.get().into_iter(), self.discarded.get());
        Ok(Attribution {
            id,
            primary: causes.next().ok_or("Tick at least one cause.")?,
            secondary: causes.collect(),
            conditions: if discarded.is_empty() { [false; 4] } else { self.conditions.get() },
            discarded,
            minutes: format::read_number(&self.minutes.get()).ok_or("Give the minutes as a number.")?,
            units: self.units.get().trim().parse().map_err(|_| "Give the action units as a whole number.")?,
        })
    }
}

fn toggle<T: Ord>(sorted: &mut Vec<T>, item: T) {
    match sorted.iter().position(|known| *known == item) {
        Some(place) => drop(sorted.remove(place)),
        None => sorted.insert(sorted.partition_point(|known| *known < item), item),
    }
}

fn cause_box(cause: Cause, key: &'static str, Account { causes, .. }: Account) -> AnyView {
    let tick = move || {
        causes.update(|causes| {
            causes.retain(|&other| (other == Cause::NoMaterialError) == (cause == Cause::NoMaterialError));
            toggle(causes, cause);
        });
    };
    shortcut(key, cause.name(), tick);
    let is_primary = move || causes.read().first() == Some(&cause);
    view! {
        <label>
            <input type="checkbox" prop:checked=move || causes.read().contains(&cause) on:change=move |_| tick() />
            <kbd aria-hidden="true">{key}</kbd>
            <b>{cause.name()}</b>
            <span class="muted clip">{cause.meaning()}</span>
            {move || is_primary().then(|| view! { <Chip>"primary"</Chip> })}
        </label>
    }
    .into_any()
}

fn rework(earlier: Vec<Work>, Account { discarded, conditions, minutes, units, .. }: Account) -> AnyView {
    let all = StoredValue::new(earlier.clone());
    let prefill = move || {
        let marked: Vec<_> =
            all.get_value().into_iter().filter(|work| discarded.read().contains(&work.id)).collect();
        let known = marked.iter().try_fold(0.0, |sum, work| Some(sum + work.minutes?));
        minutes.set(known.map(|sum| round_to(sum, 1).to_string()).unwrap_or_default());
        units.set(marked.iter().map(|work| work.units).sum::<u32>().to_string());
    };
    let turn = move |Work { id, number, prompt, minutes, units, is_taken }| {
        let tick = move |_| {
            discarded.update(|turns| toggle(turns, id));
            prefill();
        };
        let cost: Vec<_> =
            minutes.map(format::minutes).into_iter().chain([counted(units as usize, "unit")]).collect();
        view! {
            <label>
                <input type="checkbox" disabled=is_taken prop:checked=move || discarded.read().contains(&id) on:change=tick />
                <b>"Turn "{number}</b>
                <span class="clip">{prompt}</span>
                <span class="push muted small">{if is_taken { "counted elsewhere".to_owned() } else { cost.join(", ") }}</span>
            </label>
        }
    };
    let condition = move |(nth, words): (usize, &'static str)| {
        let tick = move |event| conditions.write()[nth] = event_target_checked(&event);
        view! { <label><input type="checkbox" prop:checked=move || conditions.get()[nth] on:change=tick />{words}</label> }
    };
    view! {
        <fieldset><legend>"Whose work was thrown away?"</legend>{earlier.into_iter().map(turn).collect_view()}</fieldset>
        <div class="stack" hidden=move || discarded.read().is_empty()>
            <fieldset>
                <legend>"It was avoidable rework only if all four hold."</legend>
                {CONDITIONS.into_iter().enumerate().map(condition).collect_view()}
            </fieldset>
            <div class="row fields">
                {bound_field("Active minutes", "", Control::Number, minutes)}
                {bound_field("Action units", "", Control::Number, units)}
            </div>
        </div>
    }
    .into_any()
}

fn dispute(Review { reviewer, attribution, .. }: &Review) -> AnyView {
    let (minutes, units) = attribution.avoidable();
    let said = format!(
        "{reviewer} says “{}”, with {} and {} of avoidable rework. What you save now stands.",
        attribution.primary.name(),
        format::minutes(minutes),
        counted(units as usize, "unit")
    );
    view! { <Note mood=Mood::Warn>{said}</Note> }.into_any()
}
