//! Every constant of the analysis, with its default, its range and the words that the Settings page shows.

mod field;

use serde::{Deserialize, Serialize};

use crate::classify::DetectorSettings;
use field::Kind::{Lines, Number, Share, Switch, Whole};
pub use field::{Field, Kind};

macro_rules! settings {
    ($($group:literal { $($key:ident: $type:ty = $default:expr, $kind:expr, $label:literal;)* })*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Settings {
            $($(#[doc = $label] pub $key: $type,)*)*
            pub detector: DetectorSettings,
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($($key: $default,)*)* detector: DetectorSettings::default() }
            }
        }

        const SPECS: &[field::Spec] =
            &[$($(field::Spec { group: $group, key: stringify!($key), kind: $kind, label: $label },)*)*];
    };
}

const COUNT: Kind = Whole(1, 100_000);

fn lines(items: &[&str]) -> Vec<String> {
    items.iter().map(|&item| item.to_owned()).collect()
}

settings! {
    "Turns" {
        window_days: u32 = 7, Whole(1, 36_500), "Days that the report covers";
        wider_window_days: u32 = 30, Whole(1, 36_500), "Days that the page widens to, before all dates";
        widen_below_turns: usize = 30, Whole(0, 100_000), "Widen when the dates hold fewer turns than";
        idle_minutes: u32 = 60, COUNT, "Minutes of silence that count as idle, not as work";
        automated_prefixes: Vec<String> = lines(&["Autonudge heartbeat", "Resumed by another session"]), Lines,
            "Messages that start with one of these are automated";
        count_scripted_prompts: bool = false, Switch, "Count prompts sent through an SDK as yours";
    }
    "Reply length" {
        target_prior_words: u32 = 120, COUNT, "Words to aim for before there is any evidence";
        prior_n: u32 = 10, COUNT, "Replies that this first guess is worth";
        tolerance: f64 = 0.25, Share, "Tolerance on either side of the target";
        min_reply_words: u32 = 15, COUNT, "Lowest target, in words";
        complaint_min_length: f64 = 0.5, Share, "Share of the target that a reply must reach for a complaint to count";
        complaint_min_share: f64 = 0.005, Share, "Share of replies that must draw a complaint to cap the target";
    }
    "Nudges" {
        long_reply_share: f64 = 0.3, Share, "Long replies: share of turns";
        visible_repeat_min: usize = 2, COUNT, "Result not working: corrections";
        visible_model_share: f64 = 0.05, Share, "Result not working: share of turns, under the model";
        length_complaints_min: usize = 1, COUNT, "Length complaints: complaints";
        long_chain_tools: u32 = 15, COUNT, "Long runs: tool calls that make a run long";
        long_chain_min: usize = 2, COUNT, "Long runs: times that you stopped one";
        ask_back_min: usize = 3, COUNT, "Asking back: replies that end in a question";
        ask_back_share: f64 = 0.25, Share, "Asking back: share of replies";
        more_share: f64 = 0.15, Share, "Too short: share of turns after which you ask for more";
        dismissed_nudges: Vec<String> = Vec::new(), Lines, "Nudges that you dismissed";
    }
    "Changes" {
        change_period_days: u32 = 90, Whole(7, 3_650), "Most days to compare on each side of a change";
        change_min_turns: usize = 30, COUNT, "Turns that each side needs for a verdict";
        mix_shift_share: f64 = 0.25, Share, "Shift in the mix of projects or models that is pointed out";
    }
    "Workers" {
        worker_min: usize = 3, COUNT, "Workers that a nudge or a rate needs";
        partial_rate_max: f64 = 0.2, Share, "Highest acceptable share of unfinished work";
        over_budget_rate_max: f64 = 0.2, Share, "Highest acceptable share over budget";
        gaps_rate_max: f64 = 0.3, Share, "Highest acceptable share of reports with gaps";
        followup_p50_max: f64 = 2.0, Number(0.0, 1_000.0), "Highest acceptable median of calls after a report";
        followup_many: u32 = 3, COUNT, "Calls after a report that count against a worker";
        worker_examples: usize = 3, Whole(0, 100), "Worst examples to show";
    }
}
