//! The checks on one thread's tool calls: re-reads, repeated errors, and edits that nothing tested.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::shell::file_name;
use super::steps::{Deed, Step, Steps, is_code};
use super::{Check, Hit};
use crate::corpus::Session;
use crate::event::{Action, Status};
use crate::settings::Settings;
use crate::{mask, text};

pub const NO_CALLS: &str = "this format does not record tool calls";
pub const OPAQUE: &str =
    "a shell command may have read, changed or tested files in a way that cannot be followed";
/// An error made only of these, such as "Exit code 1", says nothing of its cause.
const MUTE_WORDS: &[&str] =
    &["", "command", "process", "exit", "exited", "with", "code", "no", "output", "error"];
/// How many bytes two errors may differ by, beside half a percent, and still differ only in their digits.
const DIGIT_SLACK: u32 = 4;
/// A tool may answer a second read with a notice of up to this size, that the file is unchanged.
const NOTICE_BYTES: u32 = 256;
const QUOTED_CHARS: usize = 170;
const NAMED_FILES: usize = 3;

/// `hand_backs` are the indices of the events before which the agent gave its work back as finished.
pub(super) fn checks(
    steps: &Steps,
    hand_backs: &[usize],
    session: &Session,
    settings: &Settings,
) -> [Check; 3] {
    if !session.agent.records().tool_calls {
        return [NO_CALLS; 3].map(Check::blind);
    }
    [
        redundant_reads(steps, session, settings),
        recurring_failures(steps, session, settings),
        unverified_edits(steps, hand_backs, settings),
    ]
}

/// By path and range.
type Sizes<'a> = FxHashMap<(&'a str, &'a str), Option<u32>>;

fn redundant_reads(steps: &Steps, session: &Session, settings: &Settings) -> Check {
    let mut check = Check { hits: Vec::new(), blind: steps.has_opaque.then_some(OPAQUE) };
    // By file name, since an edit may spell the path another way.
    let mut in_context: FxHashMap<&str, Sizes> = FxHashMap::default();
    let changes_by_itself = |path: &str| settings.changing_files.iter().any(|ending| path.ends_with(ending));
    for step in &steps.steps {
        for deed in &step.deeds {
            match deed {
                Deed::Read { path, range } if !changes_by_itself(path) => {
                    let size = size_read(step);
                    let earlier = in_context.entry(file_name(path)).or_default().insert((path, range), size);
                    // Another size shows an edit that the transcript does not, such as the person's own.
                    let is_new = earlier.is_none_or(|earlier| earlier.zip(size).is_some_and(|(a, b)| a != b));
                    check.hits.extend((!is_new).then(|| reread(step, path, range, &session.cwd, settings)));
                }
                Deed::Edit(path) | Deed::FailedEdit(path) => drop(in_context.remove(file_name(path))),
                Deed::Change | Deed::Delegate | Deed::Opaque(_) => in_context = FxHashMap::default(),
                _ => {}
            }
        }
    }
    check
}

/// `None` for a shell command, whose output may hold more than the file, and for what may be only a notice.
fn size_read(step: &Step) -> Option<u32> {
    let is_read_tool = matches!(step.call?.action, Action::Read { .. });
    Some(step.outcome?.bytes).filter(|&bytes| is_read_tool && bytes > NOTICE_BYTES)
}

fn reread(step: &Step, path: &str, range: &str, cwd: &str, settings: &Settings) -> Hit {
    let path = path.strip_prefix(cwd).and_then(|own| own.strip_prefix(['/', '\\'])).unwrap_or(path);
    let part =
        if range.is_empty() { String::new() } else { format!(" ({})", text::excerpt(range, QUOTED_CHARS)) };
    // One command can read several files, and its output is theirs together.
    let parts = step.deeds.iter().filter(|deed| matches!(deed, Deed::Read { .. })).count();
    let bytes = step.outcome.map_or(0, |outcome| outcome.bytes as usize) / parts;
    Hit::new(step.event, format!("Read {path}{part} again"), tokens(bytes, settings))
}

fn recurring_failures(steps: &Steps, session: &Session, settings: &Settings) -> Check {
    let calls = || steps.steps.iter().filter(|step| step.call.is_some());
    if !session.agent.records().tool_results
        || calls().count() > 0 && calls().all(|step| step.outcome.is_none())
    {
        return Check::blind("the results of its tool calls are not recorded");
    }
    let mut times: FxHashMap<(&str, String, &str), BTreeMap<u32, usize>> = FxHashMap::default();
    let mut check = Check::default();
    for step in calls() {
        let Step { call: Some(call), outcome: Some(outcome), .. } = step else { continue };
        let Status::Failed(error) = &outcome.status else { continue };
        let lower = error.to_lowercase();
        if settings.not_failures.iter().any(|phrase| lower.contains(&phrase.to_lowercase())) {
            continue;
        }
        let signature = error.replace(|c: char| c.is_ascii_digit(), "");
        let command = if let Action::Shell { command } = &call.action { command } else { "" };
        let is_mute = lower.split(|c: char| !c.is_alphabetic()).all(|word| MUTE_WORDS.contains(&word));
        // A search that finds nothing exits with 1.
        if is_mute && !command.is_empty() && step.deeds.last() == Some(&Deed::Lookup) {
            continue;
        }
        let sizes = times.entry((&call.tool, signature, if is_mute { command } else { "" })).or_default();
        // Only the ends of a long error are kept, and they are often a tool's banner. Its size stands for the rest.
        let size = if error.contains(" … ") { outcome.bytes } else { 0 };
        let slack = DIGIT_SLACK + size / 200;
        let near = sizes.range(size.saturating_sub(slack)..=size.saturating_add(slack)).next();
        let count = sizes.entry(near.map_or(size, |(&known, _)| known)).or_default();
        *count += 1;
        if *count >= settings.recurring_failures {
            let error = error.replace("<tool_use_error>", "").replace("</tool_use_error>", "");
            let note =
                format!("{} failed {count} times with: {}", call.tool, mask::excerpt(&error, QUOTED_CHARS));
            check.hits.push(Hit::new(
                step.event,
                note,
                tokens(command.len() + outcome.bytes as usize, settings),
            ));
        }
    }
    check
}

/// Edits that a check follows within the same turn are ordinary work, however many they are.
fn unverified_edits(steps: &Steps, hand_backs: &[usize], settings: &Settings) -> Check {
    let mut check = Check { hits: Vec::new(), blind: steps.has_opaque.then_some(OPAQUE) };
    let mut streak: Vec<(usize, &str)> = Vec::new();
    let mut remaining = steps.steps.iter().peekable();
    for &end in hand_backs {
        while let Some(step) = remaining.next_if(|step| step.event < end) {
            for deed in &step.deeds {
                let is_long = streak.len() >= settings.unverified_edits;
                match deed {
                    Deed::Edit(path) if is_code(path, &settings.code_extensions) => {
                        streak.push((step.event, path))
                    }
                    Deed::Check if is_long && settings.count_late_checks => {
                        check.hits.extend(ended(&mut streak))
                    }
                    Deed::Check | Deed::Opaque(_) => streak.clear(),
                    Deed::Delegate => {
                        check.blind =
                            check.blind.or(is_long.then_some("a subagent may have tested the edits"));
                        streak.clear();
                    }
                    _ => {}
                }
            }
        }
        if streak.len() >= settings.unverified_edits {
            check.hits.extend(ended(&mut streak));
        }
    }
    check
}

fn ended(streak: &mut Vec<(usize, &str)>) -> Option<Hit> {
    let (edits, last) = (text::counted(streak.len(), "edit"), streak.last()?.0);
    let mut names: Vec<_> = streak.drain(..).map(|(_, path)| file_name(path)).collect();
    names.sort_unstable();
    names.dedup();
    let more = if names.len() > NAMED_FILES { " and more" } else { "" };
    names.truncate(NAMED_FILES);
    Some(Hit::new(last, format!("{edits} with no check, to {}{more}", names.join(", ")), 0))
}

fn tokens(bytes: usize, settings: &Settings) -> u64 {
    (bytes as f64 / settings.bytes_per_token).round() as u64
}
