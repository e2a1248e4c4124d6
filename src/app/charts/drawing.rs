//! A chart as plain geometry: paths, labels, and the areas that answer to the pointer.

use std::fmt::Write;

use super::scale::{Scale, Unit};
use crate::components::Behind;

const LEFT: f64 = 38.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = 22.0;

pub struct Drawing {
    pub area: Area,
    /// Class and path data, back to front. All marks of one class share a path, which keeps the DOM small.
    pub paths: Vec<(String, String)>,
    pub labels: Vec<Label>,
    pub hits: Vec<Hit>,
    /// The left edge, right edge and row of each marker's name.
    callouts: Vec<(f64, f64, u8)>,
}

#[derive(Clone, Copy)]
pub struct Area {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

pub struct Label {
    pub class: &'static str,
    pub x: f64,
    pub y: f64,
    pub text: String,
}

/// A strip of the chart, from top to bottom.
#[derive(Clone)]
pub struct Hit {
    pub left: f64,
    pub right: f64,
    /// The first line is its heading.
    pub tip: String,
    pub behind: Option<Behind>,
    /// Parts that open other turns when clicked, each with its top and bottom.
    pub parts: Vec<(f64, f64, Behind)>,
}

impl Drawing {
    pub fn new(width: f64, height: f64) -> Self {
        let area =
            Area { left: LEFT, right: (width - 4.0).max(LEFT + 1.0), top: TOP, bottom: height - BOTTOM };
        Self { area, paths: Vec::new(), labels: Vec::new(), hits: Vec::new(), callouts: Vec::new() }
    }

    /// Draws the vertical axis with its grid, and returns its scale.
    pub fn y_axis(&mut self, most: f64, unit: Unit) -> Scale {
        let Area { left, right, top, bottom } = self.area;
        let (scale, ticks) = Scale::from_zero(most, unit.finest(), (bottom, top), 30.0);
        for tick in ticks {
            let y = scale.at(tick).round();
            self.line(if tick == 0.0 { "axis" } else { "grid" }, &[(left, y), (right, y)]);
            self.label("end", left - 7.0, y + 4.0, unit.write(tick));
        }
        self.label("", 0.0, 10.0, unit.name().to_owned());
        scale
    }

    /// Writes labels under the axis from left to right, leaving out those that would collide.
    pub fn x_axis<'a>(&mut self, ticks: impl Iterator<Item = (f64, &'a str)>) {
        let ticks: Vec<_> = ticks.collect();
        // Every label gets the room of the longest, so that those which stay are evenly spaced.
        let half = ticks.iter().map(|(_, text)| text_width(text)).fold(0.0, f64::max) / 2.0;
        let mut free_from = 0.0;
        for (x, text) in ticks {
            if x - half >= free_from && x + half <= self.area.right + 12.0 {
                self.label("middle", x, self.area.bottom + 16.0, text.to_owned());
                free_from = x + half + 22.0;
            }
        }
    }

    /// A dashed upright line with its name, which goes on the side that is free.
    pub fn marker(&mut self, x: f64, text: &str) {
        let Area { left, right, top, bottom } = self.area;
        self.line("marker", &[(x, top - 14.0), (x, bottom)]);
        let width = text_width(text) + 10.0;
        let is_free = |&(from, to, row): &(f64, f64, u8)| {
            let collides = |taken: &(f64, f64, u8)| taken.2 == row && from < taken.1 && taken.0 < to;
            from >= left && to <= right && !self.callouts.iter().any(collides)
        };
        let mut places = (0..4).flat_map(|row| [(x, x + width, row), (x - width, x, row)]);
        let Some(place @ (from, _, row)) = places.find(is_free) else { return };
        let (class, shift) = if from < x { ("callout end", -5.0) } else { ("callout", 5.0) };
        self.label(class, x + shift, top - 5.0 + f64::from(row) * 15.0, text.to_owned());
        self.callouts.push(place);
    }

    pub fn rect(&mut self, class: &str, (left, right): (f64, f64), (top, bottom): (f64, f64)) {
        self.line(class, &[(left, top), (right, top), (right, bottom), (left, bottom)]);
    }

    pub fn line(&mut self, class: &str, points: &[(f64, f64)]) {
        let index = self.paths.iter().position(|(known, _)| known == class).unwrap_or_else(|| {
            self.paths.push((class.to_owned(), String::new()));
            self.paths.len() - 1
        });
        for (nth, (x, y)) in points.iter().enumerate() {
            let _ = write!(self.paths[index].1, "{}{x:.1} {y:.1}", if nth == 0 { 'M' } else { 'L' });
        }
    }

    pub fn label(&mut self, class: &'static str, x: f64, y: f64, text: String) {
        self.labels.push(Label { class, x, y, text });
    }

    /// The left and right edge of the `index`th of `count` equal strips.
    pub fn strip(&self, index: usize, count: usize) -> (f64, f64) {
        let width = (self.area.right - self.area.left) / count as f64;
        let left = self.area.left + index as f64 * width;
        (left, left + width)
    }
}

/// A generous guess, since nothing is measured before it is drawn.
fn text_width(text: &str) -> f64 {
    text.chars().count() as f64 * 6.4
}
