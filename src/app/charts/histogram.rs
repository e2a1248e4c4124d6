//! A histogram of equal bins, with a shaded band and named markers.

use leptos::prelude::*;

use super::Unit;
use super::drawing::{Area, Drawing, Hit};
use super::plot::plot;
use super::scale::Scale;
use crate::components::Behind;
use crate::format;

pub struct Bin {
    /// Written under the bin's left edge.
    pub tick: String,
    /// The bin's range in words, such as "40 to 59 words".
    pub name: String,
    pub count: usize,
    pub behind: Option<Behind>,
}

#[component]
pub fn Histogram(
    #[prop(into)] label: String,
    /// What is counted, such as "replies".
    unit: &'static str,
    /// The values at the first bin's left edge and the last one's right.
    domain: (f64, f64),
    bins: Vec<Bin>,
    #[prop(optional)] band: Option<(f64, f64)>,
    #[prop(optional)] markers: Vec<(f64, String)>,
) -> impl IntoView {
    let draw = move |drawing: &mut Drawing| {
        let Area { left, right, top, bottom } = drawing.area;
        let x = Scale { domain, range: (left, right) };
        let y = drawing.y_axis(bins.iter().map(|bin| bin.count).max().unwrap_or(0) as f64, Unit::Count(unit));
        if let Some((low, high)) = band {
            drawing.rect("band", (x.at(low), x.at(high)), (top, bottom));
        }
        let mut ticks = Vec::new();
        for (index, bin) in bins.iter().enumerate() {
            let (left, right) = drawing.strip(index, bins.len());
            drawing.rect("fill plain", (left + 1.0, right - 1.0), (y.at(bin.count as f64), bottom));
            let tip = format!("{}\n{} {unit}", bin.name, format::count(bin.count));
            let behind = bin.behind.clone().filter(|_| bin.count > 0);
            drawing.hits.push(Hit { left, right, tip, behind, parts: Vec::new() });
            ticks.push((left, bin.tick.as_str()));
        }
        drawing.x_axis(ticks.into_iter());
        for (value, name) in &markers {
            drawing.marker(x.at(*value), name);
        }
    };
    plot(label, Box::new(draw))
}
