//! A line through points, with their intervals and named markers. A missing value breaks the line.

use leptos::prelude::*;

use super::Tone;
use super::Unit;
use super::drawing::{Area, Drawing, Hit};
use super::plot::plot;
use super::scale::Scale;
use crate::components::Behind;

pub struct Point {
    pub x: f64,
    pub y: Option<f64>,
    pub interval: Option<(f64, f64)>,
    /// Written under the point, where there is room.
    pub tick: String,
    /// Shown on hover. The first line is its heading.
    pub tip: String,
    pub behind: Option<Behind>,
}

/// The value of a whole stretch of `x`, drawn behind the points. With no value, the stretch is shaded.
pub struct Level {
    pub across: (f64, f64),
    pub y: Option<f64>,
    pub interval: Option<(f64, f64)>,
    pub name: String,
}

#[component]
pub fn LineChart(
    #[prop(into)] label: String,
    unit: Unit,
    /// In order of `x`.
    points: Vec<Point>,
    #[prop(default = Tone::Plain)] tone: Tone,
    #[prop(optional)] markers: Vec<(f64, String)>,
    #[prop(optional)] levels: Vec<Level>,
) -> impl IntoView {
    plot(label, Box::new(move |drawing| draw(drawing, unit, &points, tone.class(), &markers, &levels)))
}

fn draw(
    drawing: &mut Drawing,
    unit: Unit,
    points: &[Point],
    tone: &str,
    markers: &[(f64, String)],
    levels: &[Level],
) {
    let (Some(first), Some(last)) = (points.first(), points.last()) else { return };
    let Area { left, right, .. } = drawing.area;
    let x = Scale { domain: (first.x, last.x), range: (left + 16.0, right - 16.0) };
    let highest = points.iter().filter_map(|point| point.interval.map(|interval| interval.1).or(point.y));
    let highest = highest.chain(levels.iter().filter_map(|level| Some(level.interval?.1)));
    let y = drawing.y_axis(highest.fold(0.0, f64::max), unit);
    levels.iter().for_each(|level| draw_level(drawing, level, x, y));

    for run in points.split(|point| point.y.is_none()) {
        let edge = |value: fn(&Point) -> Option<f64>| {
            run.iter().filter_map(move |point| Some((x.at(point.x), y.at(value(point)?))))
        };
        let (lows, highs) = (edge(|point| Some(point.interval?.0)), edge(|point| Some(point.interval?.1)));
        drawing.line(&format!("spread {tone}"), &highs.chain(lows.rev()).collect::<Vec<_>>());
        let line: Vec<_> = edge(|point| point.y).collect();
        drawing.line(&format!("line {tone}"), &line);
        if points.len() <= 60 || line.len() == 1 {
            line.into_iter().for_each(|dot| drawing.line(&format!("dots {tone}"), &[dot, dot]));
        }
    }
    let mut from = left;
    for (index, point) in points.iter().enumerate() {
        let to = points.get(index + 1).map_or(right, |next| x.at((point.x + next.x) / 2.0));
        let (tip, behind) = (point.tip.clone(), point.behind.clone());
        drawing.hits.push(Hit { left: from, right: to, tip, behind, parts: Vec::new() });
        from = to;
    }
    drawing.x_axis(points.iter().map(|point| (x.at(point.x), point.tick.as_str())));
    for (value, name) in markers {
        drawing.marker(x.at(*value).clamp(left, right), name);
    }
}

fn draw_level(drawing: &mut Drawing, level: &Level, x: Scale, y: Scale) {
    let Area { left, right, top, bottom } = drawing.area;
    let [from, to] = [level.across.0, level.across.1].map(|end| x.at(end).clamp(left, right));
    match level.y.map(|value| y.at(value)) {
        Some(height) => drawing.line("level", &[(from, height), (to, height)]),
        None => drawing.rect("cursor", (from, to), (top, bottom)),
    }
    if let Some((low, high)) = level.interval {
        drawing.rect("spread plain", (from, to), (y.at(high), y.at(low)));
    }
    if to - from > level.name.len() as f64 * 5.5 {
        drawing.label("middle", (from + to) / 2.0, top - 4.0, level.name.clone());
    }
}
