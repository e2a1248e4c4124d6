//! The small statistics that many analyses share.

use serde::{Deserialize, Serialize};

/// The normal quantile of a two-sided 95% interval.
pub const Z95: f64 = 1.959_963_984_540_054;

/// A count with its denominator, so that no rate is ever shown without one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rate {
    pub hits: usize,
    pub of: usize,
}

impl Rate {
    pub fn add(&mut self, hit: bool) {
        self.hits += usize::from(hit);
        self.of += 1;
    }

    /// `None` with no denominator.
    pub fn value(self) -> Option<f64> {
        (self.of > 0).then(|| self.hits as f64 / self.of as f64)
    }

    /// To two decimals, as exports give it.
    pub fn rounded(self) -> Option<f64> {
        self.value().map(|value| round_to(value, 2))
    }

    pub fn at_least(self, share: f64) -> bool {
        self.value().is_some_and(|value| value >= share)
    }

    /// Wilson's 95% interval, which treats the cases as independent.
    pub fn interval(self) -> Option<(f64, f64)> {
        Some(wilson(self.value()?, self.of as f64))
    }

    /// Of independent cases. Agresti and Caffo's extra hit and miss keep a rate of 0 or 1 from looking certain.
    pub fn variance(self) -> f64 {
        let (hits, cases) = (self.hits as f64 + 1.0, self.of as f64 + 2.0);
        hits / cases * (1.0 - hits / cases) / cases
    }

    /// "31%", or a dash with no denominator.
    pub fn percent(self) -> String {
        self.value().map_or("–".to_owned(), percent)
    }
}

/// A share as "31%". Something is never rounded to nothing.
pub fn percent(share: f64) -> String {
    if share > 0.0 && share < 0.005 { "<1%".to_owned() } else { format!("{:.0}%", (share * 100.0).round()) }
}

/// "62–81%".
pub fn percent_range((low, high): (f64, f64)) -> String {
    format!("{:.0}–{:.0}%", low * 100.0, high * 100.0)
}

/// Kish's: how many cases of equal weight would tell as much as these.
pub fn effective_size(weights: impl Iterator<Item = f64>) -> f64 {
    let (sum, squares) = weights.fold((0.0, 0.0), |(sum, squares), it| (sum + it, squares + it * it));
    sum * sum / squares
}

impl FromIterator<bool> for Rate {
    fn from_iter<I: IntoIterator<Item = bool>>(cases: I) -> Self {
        let mut rate = Self::default();
        cases.into_iter().for_each(|hit| rate.add(hit));
        rate
    }
}

impl std::iter::Sum for Rate {
    fn sum<I: Iterator<Item = Self>>(rates: I) -> Self {
        rates.fold(Self::default(), |sum, rate| Self { hits: sum.hits + rate.hits, of: sum.of + rate.of })
    }
}

/// The 95% interval of a share `p` of `n` cases.
pub fn wilson(p: f64, n: f64) -> (f64, f64) {
    let centre = p + Z95 * Z95 / (2.0 * n);
    let spread = Z95 * (p * (1.0 - p) / n + Z95 * Z95 / (4.0 * n * n)).max(0.0).sqrt();
    let scale = 1.0 + Z95 * Z95 / n;
    (((centre - spread) / scale).max(0.0), ((centre + spread) / scale).min(1.0))
}

/// The sorted value at index `floor(q * n)`. The values hold no NaN.
pub fn percentile<T: PartialOrd + Copy>(values: impl IntoIterator<Item = T>, q: f64) -> Option<T> {
    let mut values: Vec<T> = values.into_iter().collect();
    let index = ((q * values.len() as f64) as usize).min(values.len().checked_sub(1)?);
    Some(
        *values.select_nth_unstable_by(index, |a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal)).1,
    )
}

pub fn median<T: PartialOrd + Copy>(values: impl IntoIterator<Item = T>) -> Option<T> {
    percentile(values, 0.5)
}

pub fn round_to(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (value * scale).round() / scale
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentile_is_the_value_at_the_floored_index() {
        assert_eq!(percentile([40, 10, 30, 20], 0.5), Some(30));
        assert_eq!(percentile([40, 10, 30, 20], 0.25), Some(20));
        assert_eq!(percentile([40, 10], 1.0), Some(40));
        assert_eq!(median::<u32>([]), None);
    }

    #[test]
    fn the_interval_is_wilsons() {
        let (low, high) = Rate { hits: 10, of: 100 }.interval().unwrap();
        assert_eq!((round_to(low, 4), round_to(high, 4)), (0.0552, 0.1744));
    }
}
