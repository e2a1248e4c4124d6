//! A session as a strip with one cell per turn. Pushback stands tall, so that a run of it shows from afar.

use std::fmt::Write;
use std::ops::Range;

use leptos::ev::MouseEvent;
use leptos::prelude::*;
use web_sys::Element;

use super::Tone;
use crate::format;

/// With more turns than this, cells touch: gaps would be thinner than a pixel.
const MOST_WITH_GAPS: usize = 90;

#[component]
pub fn Ribbon(
    cells: Vec<Tone>,
    /// Runs of turns to underline, counted from 0.
    #[prop(optional)]
    marks: Vec<Range<usize>>,
    /// The turn to outline.
    #[prop(optional, into)]
    current: MaybeProp<usize>,
    /// Called with the turn that was clicked.
    #[prop(optional, into)]
    on_pick: Option<Callback<usize>>,
    #[prop(optional)] tall: bool,
) -> impl IntoView {
    let turns = cells.len().max(1);
    let cell_width = if turns > MOST_WITH_GAPS * (1 + usize::from(tall)) { 10 } else { 8 };
    let count = |tone| cells.iter().filter(|&&cell| cell == tone).count();
    let label = format!(
        "{}: {} corrected, {} stopped",
        format::counted(cells.len(), "turn"),
        count(Tone::Correction),
        count(Tone::Stopped)
    );

    // Pushback is drawn last, so that it stays visible where many turns share a pixel.
    let paths = Tone::REACTIONS.into_iter().rev().filter_map(|tone| {
        let mut shape = String::new();
        for (index, _) in cells.iter().enumerate().filter(|(_, cell)| **cell == tone) {
            for (top, height) in tone.pieces() {
                let _ = write!(shape, "M{} {top}h{cell_width}v{height}h-{cell_width}", index * 10);
            }
        }
        (!shape.is_empty()).then(|| view! { <path class=tone.class() d=shape /> })
    });
    let paths = paths.collect_view();
    let marks = marks.into_iter().map(|run| {
        let (x, width) = (run.start * 10, (run.len() * 10 + cell_width).saturating_sub(10));
        view! {
            <rect class="run" x=x width=width height="12" />
            <rect class="run-line" x=x y="13" width=width height="1.2" />
        }
    });
    let outline =
        move || current.get().map(|index| format!("M{} -1h{cell_width}v14h-{cell_width}z", index * 10));

    let turn_at = move |event: &MouseEvent| {
        let frame = event_target::<Element>(event).closest("svg").ok()??.get_bounding_client_rect();
        let share = (f64::from(event.client_x()) - frame.left()) / frame.width();
        Some(((share * turns as f64) as usize).min(turns - 1))
    };
    let hovered = RwSignal::new(None::<usize>);
    let tip = move || {
        let index = hovered.get()?;
        Some(format!("Turn {}: {}", index + 1, cells.get(index)?.name()))
    };
    view! {
        <svg
            class="ribbon"
            class:tall=tall
            class:live=on_pick.is_some()
            style:width=format!("{}px", turns * if tall { 16 } else { 9 })
            viewBox=format!("0 0 {} 12", turns * 10)
            preserveAspectRatio="none"
            role="img"
            aria-label=label
            on:mousemove=move |event| hovered.set(turn_at(&event))
            on:click=move |event| {
                if let (Some(on_pick), Some(index)) = (on_pick, turn_at(&event)) {
                    on_pick.run(index);
                }
            }
        >
            <title>{tip}</title>
            {marks.collect_view()}
            {paths}
            <path class="here" d=outline />
        </svg>
    }
}
