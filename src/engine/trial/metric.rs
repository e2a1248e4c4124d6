//! The ten release thresholds.

use serde::{Deserialize, Serialize};

use Metric::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    ReworkReduction,
    FinalMatchGain,
    ClearInterruptionsP50,
    ClearInterruptionsP90,
    ClearTimeOverhead,
    HelpfulRate,
    UnhelpfulRate,
    DeniedInferenceRate,
    RawPromptsStored,
    ExportDeletePassRate,
}

impl Metric {
    pub const ALL: [Self; 10] = [
        ReworkReduction,
        FinalMatchGain,
        ClearInterruptionsP50,
        ClearInterruptionsP90,
        ClearTimeOverhead,
        HelpfulRate,
        UnhelpfulRate,
        DeniedInferenceRate,
        RawPromptsStored,
        ExportDeletePassRate,
    ];

    pub fn name(self) -> &'static str {
        match self {
            ReworkReduction => "Avoidable rework saved",
            FinalMatchGain => "Gain in final match",
            ClearInterruptionsP50 => "Added interruptions on clear tasks, median",
            ClearInterruptionsP90 => "Added interruptions on clear tasks, 90th percentile",
            ClearTimeOverhead => "Extra time on clear tasks",
            HelpfulRate => "Interventions that helped",
            UnhelpfulRate => "Interventions that were unhelpful or wrong",
            DeniedInferenceRate => "Inferences that were denied",
            RawPromptsStored => "Whole prompts that the change stores",
            ExportDeletePassRate => "Export and deletion cases passed",
        }
    }

    pub fn usual_threshold(self) -> f64 {
        match self {
            ReworkReduction => 0.25,
            FinalMatchGain => 10.0,
            ClearInterruptionsP50 | RawPromptsStored => 0.0,
            ClearInterruptionsP90 | ExportDeletePassRate => 1.0,
            ClearTimeOverhead => 0.05,
            HelpfulRate => 0.7,
            UnhelpfulRate => 0.15,
            DeniedInferenceRate => 0.1,
        }
    }

    /// Whether the value must be at least the threshold. Otherwise it must be at most that.
    pub fn is_floor(self) -> bool {
        matches!(self, ReworkReduction | FinalMatchGain | HelpfulRate | ExportDeletePassRate)
    }

    pub fn is_fraction(self) -> bool {
        !matches!(self, FinalMatchGain | ClearInterruptionsP50 | ClearInterruptionsP90 | RawPromptsStored)
    }

    /// "at least" or "at most".
    pub fn bound(self) -> &'static str {
        if self.is_floor() { "at least" } else { "at most" }
    }

    /// "25%", "10 points", "1.5".
    pub fn write(self, value: f64) -> String {
        let short = |value| crate::stats::round_to(value, 1) + 0.0;
        match self {
            FinalMatchGain => format!("{} points", short(value)),
            _ if self.is_fraction() => format!("{}%", short(value * 100.0)),
            _ => short(value).to_string(),
        }
    }
}
