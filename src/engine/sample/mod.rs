//! An invented month of work, written out as transcript files so that it passes through a real reader.
//!
//! `data/sample.txt` holds the sessions, in the language of [`script`] and with these additions:
//!
//! | Line | Stands for |
//! |---|---|
//! | `# DAYS-AGO HOUR PROJECT MODEL TITLE` | the start of a session |
//! | `mend PATH`, `mend-and-test PATH` | a read and an edit, with or without a run of the tests |
//! | `explore COUNT` | that many searches and reads |
//! | `labels LETTERS` | after the heading, the true reaction to each turn: `c`orrection, `m`ore or `n`eutral |
//! | `ship` | a turn that commits the work |

pub(crate) mod script;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::classify::Reaction;
use crate::corpus::Turn;
use crate::day::Day;
use crate::evaluate::{Choice, Label, LabelSet};
use crate::event::Millis;
use crate::id::Id;
use crate::workspace::Workspace;
use script::Script;

const SESSIONS: &str = include_str!("../../../data/sample.txt");
/// Paragraphs of the kind that agents add to a report of their edits.
const PADDING: &str = include_str!("../../../data/sample-padding.txt");
const HOUR: Millis = 3_600_000;

const SHIP_PROMPTS: &[&str] =
    &["commit it", "looks good, commit", "ok, push it", "great, commit and push", "ship it"];
/// Text in the user's role that the person did not write.
const COMMIT_SKILL: &str = r#"{"type": "user", "isMeta": true, "message": {"role": "user", "content": "Commit skill: check the status first, and write a subject of under 60 characters."}}"#;
const FOLDERS: &[&str] = &["src", "src/lib", "src/shared", "tests"];
const NAMES: &[&str] = &["index", "config", "types", "client", "schema", "errors", "format"];

/// Each file's path and bytes. The last sessions fall just before `now`.
pub fn files(now: Timestamp, zone: &TimeZone) -> Vec<(String, Vec<u8>)> {
    let now = now.as_millisecond();
    let midnight = |days_ago: i32| {
        let date = (Day::of(now, zone) + -days_ago).date();
        zone.to_timestamp(date.into()).map_or(now, Timestamp::as_millisecond)
    };
    let session = |text: &str| {
        let (heading, lines) = text.split_once('\n')?;
        let [days_ago, hour, project, model, title] = heading.splitn(5, ' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let seed = Id::of(title);
        let minutes = (seed.0 % 50) as Millis * 60_000;
        let start = midnight(days_ago.parse().ok()?) + hour.parse::<Millis>().ok()? * HOUR + minutes;
        let mut script =
            Script::new(&seed.to_string(), &format!("/home/robin/{project}"), start.min(now - HOUR));
        script.pace = 7_000;
        script.play(&format!(
            "model claude-{model}\nraw {}",
            serde_json::json!({"type": "ai-title", "aiTitle": title})
        ));
        let mut has_edited = false;
        for (number, line) in (0..).zip(lines.lines().filter(|line| !line.starts_with("labels "))) {
            let chance = seed.nth(number).0 as u32 as usize;
            let is_report = has_edited && line.starts_with("say") && !line.ends_with('?');
            // One of the two models is the more talkative.
            let paragraphs =
                if is_report { chance % 3 + if model.starts_with("opus") { 2 } else { 0 } } else { 0 };
            let padding = PADDING.lines().cycle().skip(chance % 97).step_by(3).take(paragraphs);
            script.play(&padding.fold(expanded(line, chance), |text, paragraph| text + r"\n\n" + paragraph));
            has_edited = line.starts_with("mend") || has_edited && !line.starts_with("say");
        }
        Some((format!("sample/{project}/{seed}.jsonl"), script.jsonl().as_bytes().to_vec()))
    };
    SESSIONS
        .split("\n# ")
        .skip(1)
        .map(|text| session(text).expect("each session has a whole heading"))
        .collect()
}

/// Labels the turns that the script gives a reaction for, so that Evaluate has something to score.
pub(crate) fn label(workspace: &mut Workspace) {
    let (corpus, now) = (workspace.corpus(), workspace.now.as_millisecond());
    let session = |text: &'static str| {
        let (heading, letters) = text.split_once("\nlabels ")?;
        let session = corpus.sessions.iter().find(|session| heading.ends_with(&session.name))?;
        let reaction = |letter| Reaction::ALL.into_iter().find(|reaction| reaction.key().starts_with(letter));
        Some(corpus.turns_of(session).iter().zip(letters.chars().map_while(reaction)))
    };
    let label = |(turn, reaction): (&Turn, _)| {
        Label::new(turn.id, Choice { reaction, theme: None }, LabelSet::Holdout, now)
    };
    let labels: Vec<_> = SESSIONS.split("\n# ").filter_map(session).flatten().map(label).collect();
    workspace.change_labels(|book| book.labels.extend(labels.into_iter().map(|label| (label.id, label))));
}

/// `chance` is any number, and gives the variety.
fn expanded(line: &str, chance: usize) -> String {
    let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
    match verb {
        "you" | "command" => format!("wait {}\n{line}", 30 + chance % 200),
        "mend" => format!("read {rest}\nedit {rest}"),
        "mend-and-test" => {
            let tests = if rest.ends_with(".py") { "pytest -q" } else { "pnpm test" };
            format!("read {rest}\nedit {rest}\nrun {tests}")
        }
        "explore" => {
            let step = |n: usize| {
                let (folder, name) =
                    (FOLDERS[(chance + n) % FOLDERS.len()], NAMES[(chance + n) % NAMES.len()]);
                if n.is_multiple_of(3) {
                    format!("grep {name}\n")
                } else {
                    format!("read {folder}/{name}.ts\n")
                }
            };
            (0..rest.parse().expect("a number follows")).map(step).collect()
        }
        "ship" => format!(
            "wait 90\nyou {}\nraw {COMMIT_SKILL}\nrun git status --short\nrun git commit -a\nsay Committed as `{:07x}`, with a message that says what changed and why. The working tree is clean, and the branch is level with the remote.",
            SHIP_PROMPTS[chance % SHIP_PROMPTS.len()],
            chance % 0xfff_ffff,
        ),
        _ => line.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use crate::analyse::{Dates, Filter};
    use crate::corpus::Mark;
    use crate::testing::{all_dates, empty};
    use crate::view::Query;
    use crate::view::load::LoadSample;
    use crate::view::overview::GetOverview;

    #[test]
    fn the_sample_fills_the_overview() {
        let mut workspace = empty();
        LoadSample.answer(&mut workspace);
        assert!(workspace.sources().all(|source| source.complaint().is_none() && source.unknown.is_empty()));
        let month = workspace.scope(&all_dates());
        assert!(Mark::ALL.iter().all(|&mark| month.turns.iter().any(|turn| turn.mark() == mark)));
        let week = GetOverview(Filter::default()).answer(&mut workspace);
        assert_eq!(workspace.book().labels.len(), 55);
        let trend = GetOverview(Dates::Last(30).into()).answer(&mut workspace).trend;
        let pooled: crate::stats::Rate = trend.iter().map(|period| period.pushback).sum();
        assert_eq!((trend.len(), pooled), (10, workspace.scope(&all_dates()).pushback()));
        assert_eq!(week.window.dates, Dates::Last(7));
        assert!(week.nudges.len() >= 3, "{:?}", week.nudges);
    }
}
