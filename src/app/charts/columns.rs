//! Stacked columns over time.

use leptos::prelude::*;

use super::Unit;
use super::drawing::{Drawing, Hit};
use super::plot::plot;
use super::{Legend, Tone};
use crate::components::Behind;
use crate::format;

const WIDEST: f64 = 44.0;

pub struct Stack {
    /// Written under the column, where there is room.
    pub tick: String,
    /// Heads the values shown on hover.
    pub name: String,
    /// One for each series, with the turns that a click on that part opens.
    pub parts: Vec<(f64, Option<Behind>)>,
    pub behind: Option<Behind>,
}

#[component]
pub fn StackedColumns(
    #[prop(into)] label: String,
    /// What is counted, such as "turns a day".
    unit: &'static str,
    series: Vec<(Tone, String)>,
    stacks: Vec<Stack>,
) -> impl IntoView {
    let legend = (series.len() > 1).then(|| view! { <Legend entries=series.clone() /> });
    (plot(label, Box::new(move |drawing| draw(drawing, unit, &series, &stacks))), legend)
}

fn draw(drawing: &mut Drawing, unit: &'static str, series: &[(Tone, String)], stacks: &[Stack]) {
    let totals = stacks.iter().map(|stack| stack.parts.iter().map(|part| part.0).sum());
    let y = drawing.y_axis(totals.fold(0.0, f64::max), Unit::Count(unit));
    let mut ticks = Vec::new();
    for (index, stack) in stacks.iter().enumerate() {
        let (left, right) = drawing.strip(index, stacks.len());
        let (middle, half) = ((left + right) / 2.0, ((right - left) * 0.8).min(WIDEST) / 2.0);
        let mut hit =
            Hit { left, right, tip: stack.name.clone(), behind: stack.behind.clone(), parts: Vec::new() };
        let mut below = 0.0;
        for ((tone, name), (value, behind)) in
            series.iter().zip(&stack.parts).filter(|(_, part)| part.0 > 0.0)
        {
            let (top, bottom) = (y.at(below + value), y.at(below));
            // A hairline between parts tells them apart without colour.
            let gap = if below > 0.0 && bottom - top > 2.0 { 1.0 } else { 0.0 };
            drawing.rect(
                &format!("fill {}", tone.class()),
                (middle - half, middle + half),
                (top, bottom - gap),
            );
            hit.tip += &format!("\n{name}: {}", format::grouped(*value as u64));
            hit.parts.extend(behind.clone().map(|behind| (top, bottom, behind)));
            below += value;
        }
        if below == 0.0 {
            hit.tip += "\nNone";
            hit.behind = None;
        }
        drawing.hits.push(hit);
        ticks.push((middle, stack.tick.as_str()));
    }
    drawing.x_axis(ticks.into_iter());
}
