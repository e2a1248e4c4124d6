//! `debrief hook`: Claude Code's `UserPromptSubmit` hook.
//!
//! Exit code 2 would block the person's prompt, so whatever goes wrong, it prints nothing and exits 0.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Parser;
use clap::error::ErrorKind;
use debrief::analyse::live::{self, Incoming};
use debrief::stored::LARGEST_IMPORT;
use debrief::workspace::Workspace;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::input;

/// A worker's context is largest at its last responses.
const WORKER_TAIL_BYTES: u64 = 256 << 10;

/// Nudge a running Claude Code session, as its UserPromptSubmit hook
#[derive(Parser)]
#[command(bin_name = "debrief hook")]
pub struct Args {
    /// An orch_ux.json, for the length of reply that you want
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Settings, as the page exports them
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Submission {
    transcript_path: PathBuf,
    prompt: String,
}

/// Parses its own flags, since the usual answer to a bad one is exit code 2.
pub fn run() {
    // The hook runs before a panic aborts the process.
    std::panic::set_hook(Box::new(|_| std::process::exit(0)));
    let lines = match Args::try_parse_from(std::env::args_os().skip(1)) {
        Ok(args) => nudges(&args).unwrap_or_default(),
        Err(help) if help.kind() == ErrorKind::DisplayHelp => vec![help.to_string()],
        Err(_) => Vec::new(),
    };
    for line in lines {
        let _ = writeln!(io::stdout(), "{line}");
    }
}

fn nudges(args: &Args) -> Result<Vec<String>> {
    let submission = io::read_to_string(io::stdin().take(LARGEST_IMPORT as u64))?;
    let Submission { transcript_path: path, prompt } = parse(&submission)?;
    let settings = input::settings(args.config.as_deref())?;
    let target = args.report.as_deref().map_or(Ok(settings.target_prior_words), target_in)?;
    let (bytes, is_cut) = tail(&path, settings.hook_tail_kb * 1000)?;
    let name = path.file_name().context("not a file")?.to_string_lossy();
    // No nudge depends on the local day.
    let mut workspace = Workspace::new(Timestamp::now(), TimeZone::UTC);
    workspace.set_settings(settings).map_err(|cause| anyhow!(cause))?;
    let incoming = Incoming { prompt: &prompt, name: &name, tail: &bytes, is_cut, target };
    Ok(live::nudges(&incoming, &mut workspace, |id| worker_tail(&path, id)))
}

fn parse<T: serde::de::DeserializeOwned>(json: &str) -> Result<T> {
    Ok(serde_json::from_str(json.trim_start_matches('\u{feff}'))?)
}

fn target_in(report: &Path) -> Result<u32> {
    let report: serde_json::Value = parse(&input::read_text(report)?)?;
    Ok(report["calibration"]["target_reply_words"].as_u64().context("no target")?.try_into()?)
}

/// At most the last `limit` bytes of a file, and whether more came before them.
fn tail(path: &Path, limit: u64) -> Result<(Vec<u8>, bool)> {
    let metadata = path.metadata()?;
    // Opening a pipe would hold up the prompt.
    ensure!(metadata.is_file());
    let start = metadata.len().saturating_sub(limit);
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::with_capacity((metadata.len() - start) as usize);
    file.read_to_end(&mut bytes)?;
    Ok((bytes, start > 0))
}

/// A worker's file lies in its session's folder or, in older versions, beside the session's file.
fn worker_tail(transcript: &Path, id: &str) -> Option<Vec<u8>> {
    let name = Some(format!("agent-{id}.jsonl")).filter(|name| !name.contains(['/', '\\']))?;
    let places =
        [transcript.with_extension("").join("subagents").join(&name), transcript.with_file_name(&name)];
    places.iter().find_map(|path| Some(tail(path, WORKER_TAIL_BYTES).ok()?.0))
}
