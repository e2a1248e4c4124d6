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
        Self { area, paths: Vec::new(), labels: Vec::new(), hits: Vec::new() }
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
        let mut free_from = 0.0;
        for (x, text) in ticks {
            let half = text.chars().count() as f64 * 3.2;
            if x - half >= free_from && x + half <= self.area.right + 12.0 {
                self.label("middle", x, self.area.bottom + 16.0, text.to_owned());
                free_from = x + half + 22.0;
            }
        }
    }

    /// A dashed upright line with its name.
    pub fn marker(&mut self, x: f64, text: &str) {
        let Area { left, right, top, bottom } = self.area;
        self.line("marker", &[(x, top - 4.0), (x, bottom)]);
        let (class, shift) = if x > (left + right) / 2.0 { ("callout end", -5.0) } else { ("callout", 5.0) };
        let row = self.labels.iter().filter(|label| label.class.starts_with("callout")).count() % 3;
        self.label(class, x + shift, top + 6.0 + row as f64 * 14.0, text.to_owned());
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
