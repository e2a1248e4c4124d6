//! What is fixed before any run: the tasks and the thresholds.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::table::{self, Table};
use super::{Arm, Metric};
use crate::id::{Id, sha256};
use crate::json_rows::{self, Fields, needed};

/// The stratum of tasks that need no help. It shows what the change costs where it has nothing to gain.
pub const CLEAR_CONTROL: &str = "clear_control";
pub const MOST_TASKS: usize = 2_000;
const NAME_CHARS: usize = 120;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Task {
    pub task: String,
    pub stratum: String,
    /// The SHA-256 of an imported task's other fields. Its prompt is thus frozen, and yet not stored.
    pub content: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub tasks: Vec<Task>,
    /// One for every metric.
    pub thresholds: BTreeMap<Metric, f64>,
    pub not_applicable: BTreeSet<Metric>,
    /// Present once it is frozen. See [`Plan::digest`].
    pub sha256: Option<String>,
    /// These two are measured on the change itself, at any time.
    pub raw_prompts_stored: Option<f64>,
    pub export_delete_pass_rate: Option<f64>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            tasks: Vec::new(),
            thresholds: Metric::ALL.into_iter().map(|metric| (metric, metric.usual_threshold())).collect(),
            not_applicable: BTreeSet::new(),
            sha256: None,
            raw_prompts_stored: None,
            export_delete_pass_rate: None,
        }
    }
}

impl Plan {
    /// Of the compact JSON of the tasks in order of name, the thresholds, and what does not apply.
    pub fn digest(&self) -> String {
        let tasks: BTreeSet<_> = self.tasks.iter().collect();
        let Self { thresholds, not_applicable, .. } = self;
        sha256(
            json!({"tasks": tasks, "thresholds": thresholds, "not_applicable": not_applicable}).to_string(),
        )
    }

    /// The arm to run first, for each task. Within a stratum they alternate, in an order that the digest sets.
    pub fn first_arms(&self) -> Vec<Arm> {
        let seed = Id::of(self.digest());
        let mut order: Vec<_> = self.tasks.iter().zip(0..).collect();
        order.sort_by_key(|(task, _)| (&task.stratum, seed.and(&task.task)));
        let mut arms = vec![Arm::Baseline; self.tasks.len()];
        order.iter().zip(Arm::BOTH.iter().cycle()).for_each(|(&(_, place), &arm)| arms[place] = arm);
        arms
    }

    /// The error holds words that follow "the plan".
    pub(super) fn check(&self) -> Result<(), String> {
        let mut names = BTreeSet::new();
        let is_wild =
            |metric: Metric, value: f64| !value.is_finite() || metric.is_fraction() && value.abs() > 1.0;
        if self.tasks.len() > MOST_TASKS {
            Err(format!("has more than the {MOST_TASKS} tasks that a trial can hold"))
        } else if let Some(twice) = self.tasks.iter().find(|task| !names.insert(&task.task)) {
            Err(format!("has the task \"{}\" twice", twice.task))
        } else if let Some((metric, _)) =
            self.thresholds.iter().find(|&(&metric, &value)| is_wild(metric, value))
        {
            Err(format!("has a threshold out of range for “{}”; in a file, 25% is 0.25", metric.name()))
        } else if self.not_applicable.len() == Metric::ALL.len() {
            Err("has no threshold that applies".into())
        } else {
            Ok(())
        }
    }

    pub(super) fn read(fields: &Fields) -> Result<Self, String> {
        let task = |fields| Task::read(&Fields(fields)).map_err(|cause| format!("has a task that {cause}"));
        let tasks: Vec<_> = fields.get("tasks", "a list of objects")?.unwrap_or_default();
        let mut plan = Self {
            tasks: tasks.into_iter().map(task).collect::<Result<_, _>>()?,
            not_applicable: fields.get("not_applicable", "a list of metrics' names")?.unwrap_or_default(),
            sha256: fields.filled("sha256")?.map(|digest| digest.to_lowercase()),
            raw_prompts_stored: fields.number("raw_prompts_stored", 0.0..=1e9)?,
            export_delete_pass_rate: fields.number("export_delete_pass_rate", 0.0..=1.0)?,
            ..Self::default()
        };
        let given: Option<BTreeMap<Metric, f64>> =
            fields.get("thresholds", "metrics' names, each with a number")?;
        plan.thresholds.extend(given.into_iter().flatten());
        plan.check()?;
        if plan.sha256.as_ref().is_some_and(|frozen| *frozen != plan.digest()) {
            return Err(
                "does not match its SHA-256, so its tasks or thresholds changed after it was frozen".into()
            );
        }
        Ok(plan)
    }
}

impl Task {
    /// From JSON Lines, or from lines of `NAME, STRATUM`. The error holds words that follow the text's name.
    pub fn list(text: &str) -> Result<Vec<Self>, String> {
        let text = text.trim_start_matches('\u{feff}');
        let is_blank =
            |line: &str| line.chars().all(|it| it.is_whitespace() || table::SEPARATORS.contains(&it));
        let lines = (1..).zip(json_rows::lines(text)).filter(|(_, line)| !is_blank(line));
        let lines: Vec<_> = lines.take(table::MOST_LINES_ABOVE_ROWS + MOST_TASKS + 1).collect();
        // A name may open with a tag, such as "[UI]".
        let is_json = text.trim_start_matches(|it: char| it == '[' || it.is_whitespace()).starts_with('{');
        let table = (!is_json).then(|| Table::of(&lines)).transpose()?;
        if table.as_ref().map_or(lines.len(), |table| table.rows.len()) > MOST_TASKS {
            return Err(format!(" number more than the {MOST_TASKS} that a trial can hold"));
        }
        let Some(table) = table else { return json_rows::read(text, |_, fields| Self::read(&fields)) };
        let task = |&(number, line): &(usize, &str)| {
            let task = table.pair(line).and_then(|(name, stratum)| Self::new(&name, &stratum));
            task.map_err(|cause| format!(", line {number}: {cause}"))
        };
        let tasks: Vec<Self> = table.rows.iter().map(task).collect::<Result<_, _>>()?;
        if tasks.iter().any(|task| stratum_key(&task.task) == CLEAR_CONTROL) {
            return Err(" have the stratum first, and need the name and then the stratum".into());
        }
        Ok(tasks)
    }

    /// Its name and stratum.
    pub(super) fn named_in(fields: &Fields) -> Result<Self, String> {
        let name = match fields.0.get("task").or(fields.0.get("id")) {
            Some(Value::Number(number)) => Some(number.to_string().trim_end_matches(".0").to_owned()),
            _ => fields.filled(if fields.0.contains_key("task") { "task" } else { "id" })?,
        };
        Self::new(&needed("task", name)?, &needed("stratum", fields.filled("stratum")?)?)
    }

    fn read(fields: &Fields) -> Result<Self, String> {
        let is_content =
            |(key, _): &(&String, _)| !["task", "id", "stratum", "content"].contains(&key.as_str());
        let rest: BTreeMap<_, _> = fields.0.iter().filter(is_content).collect();
        let content = match fields.filled("content")? {
            Some(digest)
                if rest.is_empty()
                    && digest.len() == 64
                    && digest.bytes().all(|it| it.is_ascii_hexdigit()) =>
            {
                Some(digest)
            }
            None if rest.is_empty() => None,
            words => Some(sha256(json!([rest, words]).to_string())),
        };
        Ok(Self { content, ..Self::named_in(fields)? })
    }

    fn new(task: &str, stratum: &str) -> Result<Self, String> {
        let (task, stratum) = (spaced(task), stratum_key(stratum));
        if [&task, &stratum].iter().any(|name| !(1..=NAME_CHARS).contains(&name.chars().count())) {
            return Err(format!("needs a name and a stratum of 1 to {NAME_CHARS} characters each"));
        }
        Ok(Self { task, stratum, content: None })
    }
}

/// Names that look alike must pair up.
fn spaced(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn stratum_key(name: &str) -> String {
    spaced(name).to_lowercase().replace([' ', '-'], "_")
}
