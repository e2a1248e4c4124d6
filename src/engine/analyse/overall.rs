//! Counts and typical sizes.

use serde::{Deserialize, Serialize};

use crate::corpus::{Corpus, Mark, Turn};
use crate::event::Recorded;
use crate::stats::{Rate, median, percentile, round_to};

/// A percentile of nothing is `None`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overall {
    pub turns: usize,
    /// Over the turns with a final reply.
    pub reply_words_p50: Option<u32>,
    pub reply_words_p90: Option<u32>,
    pub tools_per_turn_p50: Option<u32>,
    pub turn_min_p50: Option<f64>,
    /// These four count [`Turn::next`]. `None` where none of the turns' formats records it.
    pub interrupts: Option<usize>,
    pub rejections: Option<usize>,
    pub corrections: usize,
    pub more_requests: usize,
    pub turns_with_code: usize,
    /// Over the turns with code.
    pub code_words_p50: Option<u32>,
    pub turns_with_reply: usize,
    /// The rejections of nothing but a plan or a question.
    pub declined_only: usize,
    pub pushed_back: usize,
    pub answered: usize,
    pub pushback_rate: Option<f64>,
}

impl Overall {
    pub fn of(corpus: &Corpus, turns: &[&Turn]) -> Self {
        let is_known = |records: fn(Recorded) -> bool| {
            turns.is_empty() || turns.iter().any(|turn| records(corpus.records(turn)))
        };
        let with_calls = turns.iter().filter(|turn| corpus.records(turn).tool_calls);
        let ending = |mark| turns.iter().filter(|turn| turn.next() == mark).count();
        let replies = || turns.iter().map(|turn| turn.reply_words).filter(|&words| words > 0);
        let code = || turns.iter().map(|turn| turn.code_words).filter(|&words| words > 0);
        let pushback: Rate = turns.iter().filter_map(|turn| turn.pushback()).collect();
        Self {
            turns: turns.len(),
            reply_words_p50: median(replies()),
            reply_words_p90: percentile(replies(), 0.9),
            tools_per_turn_p50: median(with_calls.map(|turn| turn.tool_calls)),
            turn_min_p50: median(turns.iter().filter_map(|turn| turn.minutes))
                .map(|minutes| round_to(minutes, 1)),
            interrupts: is_known(|records| records.interrupts).then(|| ending(Mark::Interrupt)),
            rejections: is_known(|records| records.rejections).then(|| ending(Mark::Reject)),
            corrections: ending(Mark::Correction),
            more_requests: ending(Mark::More),
            turns_with_code: code().count(),
            code_words_p50: median(code()),
            turns_with_reply: replies().count(),
            declined_only: turns.iter().filter(|turn| turn.declined_only).count(),
            pushed_back: pushback.hits,
            answered: pushback.of,
            pushback_rate: pushback.rounded(),
        }
    }

    pub fn pushback(&self) -> Rate {
        Rate { hits: self.pushed_back, of: self.answered }
    }
}

/// The denominators of figures that some formats do not record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    /// These two are among the turns that the person answered.
    pub interrupts: usize,
    pub rejections: usize,
    pub tool_calls: usize,
    pub minutes: usize,
}

impl Measured {
    pub fn of(corpus: &Corpus, turns: &[&Turn]) -> Self {
        let mut measured = Self::default();
        for turn in turns {
            let (records, is_answered) = (corpus.records(turn), turn.pushback().is_some());
            measured.interrupts += usize::from(is_answered && records.interrupts);
            measured.rejections += usize::from(is_answered && records.rejections);
            measured.tool_calls += usize::from(records.tool_calls);
            measured.minutes += usize::from(turn.minutes.is_some());
        }
        measured
    }
}
