//! Shortcuts for tests: from a [`Script`] or a file's text to a loaded workspace.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::analyse::{Dates, Filter};
use crate::classify::Classifier;
use crate::read::read_bytes;
pub use crate::sample::script::Script;
use crate::settings::Settings;
use crate::workspace::Workspace;

/// Scripts start here unless they say otherwise, and the workspace's clock stands a day later.
pub const START: &str = "2026-03-10T09:00:00Z";

pub fn millis(time: &str) -> i64 {
    time.parse::<Timestamp>().unwrap().as_millisecond()
}

/// The transcript of a session in the project `shop`.
pub fn transcript(session: &str, script: &str) -> String {
    Script::new(session, "/home/ana/shop", millis(START)).play(script).jsonl().to_owned()
}

/// A workspace with no files, in UTC. It judges by phrase rules, so that retraining the model moves no test.
pub fn empty() -> Workspace {
    let mut workspace = Workspace::new("2026-03-11T09:00:00Z".parse().unwrap(), TimeZone::UTC);
    let mut settings = Settings::default();
    settings.detector.classifier = Classifier::Heuristic;
    workspace.set_settings(settings).unwrap();
    workspace
}

/// A workspace with these paths and contents.
pub fn load(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Workspace {
    let mut workspace = empty();
    files
        .iter()
        .flat_map(|(path, bytes)| read_bytes(path.as_ref(), bytes.as_ref()))
        .for_each(|reading| workspace.add(reading));
    workspace
}

/// Files of `count` sessions that say the same a minute apart. At one moment they would be copies of one.
pub fn sessions_apart(count: i64, script: &str) -> Vec<(String, String)> {
    let session = |n| Script::new(&format!("session-{n}"), "/home/ana/shop", millis(START) + n * 60_000);
    (0..count).map(|n| (format!("shop/{n}.jsonl"), session(n).play(script).jsonl().to_owned())).collect()
}

/// A workspace with one session.
pub fn play(script: &str) -> Workspace {
    load(&[("shop/one.jsonl", transcript("one", script))])
}

pub fn all_dates() -> Filter {
    Dates::All.into()
}

/// A text of `count` words.
pub fn words(count: usize) -> String {
    vec!["word"; count].join(" ")
}

/// Property tests run the same cases every time.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2026);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// The opening words of each turn, oldest first.
pub fn prompts(workspace: &Workspace) -> Vec<String> {
    let corpus = workspace.corpus();
    corpus.oldest_first().map(|turn| corpus.prompt_as_shown(turn)).collect()
}
