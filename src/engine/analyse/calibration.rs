//! How long a reply this person wants, learnt from the replies that they accepted.

use serde::{Deserialize, Serialize};

use super::Scope;
use crate::classify::Theme;
use crate::corpus::{Mark, Turn};
use crate::settings::Settings;
use crate::stats::{Rate, median, percentile};
use crate::text::counted;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub target_reply_words: u32,
    pub current_p50: Option<u32>,
    pub verdict: LengthVerdict,
    pub why: String,
    /// The shortest and the longest reply that is within tolerance.
    pub band: (u32, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LengthVerdict {
    TooLong,
    Ok,
    TooShort,
}

impl Calibration {
    pub fn of(scope: &Scope) -> Self {
        let settings = scope.settings;
        let accepted = Accepted::of(scope);
        let complaints = length_complaints(scope);
        let often_enough = Rate { hits: complaints.len(), of: scope.replies().count() }
            .at_least(settings.complaint_min_share);
        let cap = percentile(complaints.iter().map(|turn| turn.reply_words), 0.25)
            .map(|words| f64::from(words) * (1.0 - settings.tolerance))
            .filter(|&cap| often_enough && cap < accepted.target);
        let target = (cap.unwrap_or(accepted.target).round() as u32).max(settings.min_reply_words);
        let band = band(target, settings);
        let current_p50 = median(scope.replies().map(|turn| turn.reply_words));
        let verdict = match current_p50 {
            Some(words) if words > band.1 => LengthVerdict::TooLong,
            Some(words) if words < band.0 => LengthVerdict::TooShort,
            _ => LengthVerdict::Ok,
        };
        let mut why = accepted.explain(settings);
        if cap.is_some() {
            why +=
                &format!(" {} about length lowered it to {target}.", counted(complaints.len(), "complaint"));
        }
        Self { target_reply_words: target, current_p50, verdict, why, band }
    }
}

/// The whole numbers of words that lie within tolerance of `target`.
pub fn band(target: u32, settings: &Settings) -> (u32, u32) {
    let scaled = |factor: f64| f64::from(target) * factor;
    (scaled(1.0 - settings.tolerance).ceil() as u32, scaled(1.0 + settings.tolerance).floor() as u32)
}

/// The turns whose reply was called too long. After a short reply, the remark was about something else.
pub fn length_complaints<'a>(scope: &Scope<'a>) -> Vec<&'a Turn> {
    let shortest = Accepted::of(scope).target * scope.settings.complaint_min_length;
    let complains = |turn: &Turn| turn.reaction.is_some_and(|verdict| verdict.theme == Some(Theme::Length));
    scope.replies().filter(|turn| complains(turn) && f64::from(turn.reply_words) >= shortest).collect()
}

/// The replies that the person took without objection, and the target that they and the prior make.
struct Accepted {
    count: usize,
    median: u32,
    target: f64,
}

impl Accepted {
    fn of(scope: &Scope) -> Self {
        let words =
            || scope.replies().filter(|turn| turn.next() == Mark::Neutral).map(|turn| turn.reply_words);
        let (count, median) = (words().count(), median(words()).unwrap_or(0));
        let (prior, weight) =
            (f64::from(scope.settings.target_prior_words), f64::from(scope.settings.prior_n));
        let target = (prior * weight + f64::from(median) * count as f64) / (weight + count as f64);
        Self { count, median, target }
    }

    fn explain(&self, settings: &Settings) -> String {
        let prior = settings.target_prior_words;
        if self.count == 0 {
            return format!(
                "No reply has been accepted yet, so the target starts from a first guess of {prior} words."
            );
        }
        format!(
            "You accepted {} with a median of {} words. With a first guess of {prior} words, weighted as {}, that gives {}.",
            counted(self.count, "reply"),
            self.median,
            counted(settings.prior_n as usize, "reply"),
            self.target.round(),
        )
    }
}
