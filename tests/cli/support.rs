//! A scratch folder to run `debrief` in, and invented transcripts to put there.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// `debrief` with these space-separated arguments. The folder is its home too, so no real one is ever read.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_debrief"));
        command.args(arguments.split_whitespace()).current_dir(&self.0).env_clear();
        command.env("HOME", self.0.path()).env("USERPROFILE", self.0.path()).env("TZ", "UTC0");
        command
    }

    /// Runs a command that must succeed.
    pub fn run(&self, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output
    }

    /// The message of a command that must fail.
    pub fn error(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(!output.status.success(), "`{arguments}` succeeded");
        String::from_utf8(output.stderr).unwrap()
    }
}

/// A Claude Code session from some days ago, in which the person and the agent speak in turn.
pub fn conversation(session: &str, days_ago: i64, texts: &[&str]) -> String {
    let start = Timestamp::now() - SignedDuration::from_hours(24 * days_ago);
    let record = |(index, text): (i64, &&str)| {
        let record = json!({
            "type": if index % 2 == 0 { "user" } else { "assistant" },
            "uuid": format!("{session}-{index}"),
            "sessionId": session,
            "cwd": "/home/ana/shop",
            "timestamp": (start + SignedDuration::from_secs(index)).to_string(),
            "message": {"content": [{"type": "text", "text": text}]},
        });
        format!("{record}\n")
    };
    (0..).zip(texts).map(record).collect()
}
