//! A trial's verdict as Markdown.

use super::{Measured, Rating, Run, TaskResult, Verdict};
use crate::markdown::{literal, table};
use crate::stats::round_to;

pub fn markdown(name: &str, verdict: &Verdict) -> String {
    let frozen = match &verdict.sha256 {
        Some(digest) => format!("The tasks and thresholds were frozen as SHA-256 `{digest}`."),
        None => "The tasks and thresholds were not frozen.".to_owned(),
    };
    let mut parts =
        vec![format!("# {}", literal(name)), verdict.sentence(), frozen, metrics(&verdict.metrics)];
    for stratum in &verdict.strata {
        parts.extend([format!("## Stratum: {}", literal(&stratum.stratum)), metrics(&stratum.metrics)]);
    }
    parts.extend([
        "## Tasks".to_owned(),
        "Each cell gives the baseline and then the treatment. Ratings are of the treatment's interventions."
            .to_owned(),
        table(
            &TaskResult::HEADINGS.join(" | "),
            verdict.tasks.iter().map(|it| it.cells().map(|cell| literal(&cell)).join(" | ")),
        ),
    ]);
    for (title, items) in verdict.lists() {
        let items: Vec<_> = items.iter().map(|item| format!("- {}", literal(item))).collect();
        parts.extend([
            format!("## {title}"),
            if items.is_empty() { "None.".to_owned() } else { items.join("\n") },
        ]);
    }
    parts.join("\n\n") + "\n"
}

fn metrics(metrics: &[Measured]) -> String {
    let row = |it: &Measured| {
        let [value, interval, threshold] = it.cells();
        [it.name.name(), &value, &interval, &threshold, it.status.name(), &it.basis].join(" | ")
    };
    table("Metric | Value | 95% interval | Threshold | Status | Basis", metrics.iter().map(row))
}

impl Verdict {
    /// What a report must own up to, under its headings.
    pub fn lists(&self) -> [(&'static str, Vec<String>); 3] {
        let excluded = |task| format!("{task}, since an outage hit both arms");
        let disputed = |(task, [one, other]): &(String, [crate::attribution::Cause; 2])| {
            format!("{task}, “{}” against “{}”", one.name(), other.name())
        };
        [
            ("Exit rules that hold", self.exit_rules.clone()),
            ("Exclusions", self.exclusions.iter().map(excluded).collect()),
            ("Disagreements between reviewers", self.disagreements.iter().map(disputed).collect()),
        ]
    }
}

impl Measured {
    /// The value, its interval and the threshold, in words.
    pub fn cells(&self) -> [String; 3] {
        let write = |value| self.name.write(value);
        [
            self.value.map_or("–".into(), write),
            self.ci95.map_or(String::new(), |(low, high)| format!("{} to {}", write(low), write(high))),
            format!("{} {}", self.name.bound(), write(self.threshold)),
        ]
    }
}

impl TaskResult {
    pub const HEADINGS: [&str; 8] = [
        "Task",
        "Stratum",
        "Final match",
        "Rework, minutes",
        "Rework, units",
        "Interruptions",
        "Seconds",
        "Ratings",
    ];

    pub fn cells(&self) -> [String; 8] {
        let both = |measure: fn(&Run) -> Option<f64>| {
            let write = |run: &Option<Run>| match run.as_ref().map(measure) {
                None => "no run".to_owned(),
                Some(None) => "–".to_owned(),
                Some(Some(value)) => round_to(value, 1).to_string(),
            };
            format!("{} → {}", write(&self.baseline), write(&self.treatment))
        };
        let rated = |(rating, name): (Rating, &str)| {
            let count = self.treatment.as_ref()?.rated(rating);
            (count > 0).then(|| format!("{count} {}", name.to_lowercase()))
        };
        [
            self.task.clone(),
            self.stratum.clone(),
            both(|run| run.final_match),
            both(|run| run.rework_minutes),
            both(|run| run.rework_units.map(f64::from)),
            both(|run| run.interruptions.map(f64::from)),
            both(|run| run.elapsed_seconds),
            Rating::ALL.into_iter().filter_map(rated).collect::<Vec<_>>().join(", "),
        ]
    }
}
