//! Scores and predictions as `debrief eval` writes them.

use serde_json::{Map, Value, json};

use super::book::sha256;
use super::cases::{Case, Contender};
use super::comparison::{self, Column};
use crate::classify::{GateInput, GateVerdict, Reaction};
use crate::export;
use crate::stats::{Rate, round_to};
use crate::workspace::Workspace;

/// The combined detector's scores stand at the top level, and every classifier's under `classifiers`.
pub fn scores(workspace: &Workspace, cases: &[Case]) -> String {
    let columns = comparison::columns(workspace, cases);
    let classifiers: Map<_, _> =
        columns.iter().filter_map(|it| Some((name(it.contender), column(it)?))).collect();
    let mut report = classifiers.get(&name(Contender::Combined)).cloned().unwrap_or_else(|| json!({}));
    report["sha256"] = sha256(cases.iter().map(|case| case.label)).into();
    report["adaptation"] =
        json!(workspace.learnt().check.map(|check| json!({"kept": check.helps(), "check": check})));
    report["gate"] = gate(cases);
    report["classifiers"] = classifiers.into();
    export::json(&report)
}

/// One line for each row. A row with no words has no prediction.
pub fn predictions(rows: &[Option<&Case>]) -> String {
    export::json_lines(crate::parallel::map(rows, |case| {
        let Some(case) = case else {
            return json!({"label": null, "theme": null, "gate": null, "gate_score": null});
        };
        let gate = judge_gate(case);
        json!({
            "label": case.combined.reaction,
            "theme": case.combined.theme,
            "gate": promoted_as(gate),
            "gate_score": rounded(gate.map_or(0.0, |gate| gate.score.into())),
        })
    }))
}

fn name(contender: Contender) -> String {
    json!(contender).as_str().unwrap_or_default().to_owned()
}

fn column(column: &Column) -> Option<Value> {
    let scores = column.scores.as_ref()?;
    let by_reaction = |value: &dyn Fn(usize) -> Value| -> Value {
        Reaction::ALL.into_iter().map(|reaction| (reaction.key(), value(reaction as usize))).collect()
    };
    let mut fields = json!({
        "n": scores.accuracy.of,
        "accuracy": scores.accuracy.value().map(rounded),
        "accuracy_ci95": scores.accuracy.interval().map(interval),
        "macro_f1": rounded(scores.macro_f1),
        "macro_f1_ci95": interval(scores.macro_f1_interval),
        "classes": by_reaction(&|class| precision_and_recall(scores.precision[class], scores.recall[class])),
        "confusion": by_reaction(&|label| by_reaction(&|verdict| scores.confusion.0[label][verdict].into())),
        "in_sample": column.is_in_sample,
    });
    if column.contender != Contender::Combined {
        let difference = column.difference;
        fields["against_combined"] = json!({
            "wins": difference.wins,
            "losses": difference.losses,
            "p": rounded(difference.p_value()),
            "within_noise": column.is_noise,
        });
    }
    Some(fields)
}

fn precision_and_recall(precision: Rate, recall: Rate) -> Value {
    json!({
        "n": recall.of,
        "predicted": precision.of,
        "precision": precision.value().map(rounded),
        "precision_ci95": precision.interval().map(interval),
        "recall": recall.value().map(rounded),
        "recall_ci95": recall.interval().map(interval),
    })
}

/// Of promoting a prompt as either class, on the rows that have a `gate`.
fn gate(cases: &[Case]) -> Value {
    let labelled: Vec<_> =
        cases.iter().filter_map(|case| Some((case.label.gate.as_deref()?, case))).collect();
    let pairs = crate::parallel::map(&labelled, |&(label, case)| (label, promoted_as(judge_gate(case))));
    if pairs.is_empty() {
        return Value::Null;
    }
    let promoted = || pairs.iter().filter(|(_, verdict)| verdict != "none");
    let precision: Rate = promoted().map(|&(label, _)| label != "none").collect();
    let recall = pairs.iter().filter(|&&(label, _)| label != "none").map(|(_, verdict)| verdict != "none");
    let mut fields = precision_and_recall(precision, recall.collect());
    fields["rows"] = pairs.len().into();
    fields["promoted_rate"] = rounded(precision.of as f64 / pairs.len() as f64).into();
    fields["promoted_as_labelled"] = promoted().filter(|(label, verdict)| verdict == label).count().into();
    fields
}

fn judge_gate(case: &Case) -> Option<GateVerdict> {
    GateInput::new("", &case.words.prev_user, &case.words.text).judge()
}

fn promoted_as(gate: Option<GateVerdict>) -> Value {
    gate.filter(|gate| gate.score >= GateVerdict::DEFAULT_THRESHOLD)
        .map_or("none".into(), |gate| json!(gate.class))
}

fn interval((low, high): (f64, f64)) -> [f64; 2] {
    [rounded(low), rounded(high)]
}

fn rounded(value: f64) -> f64 {
    round_to(value, 4)
}
