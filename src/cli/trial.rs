//! `debrief trial`: the verdict on a trial's results.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use debrief::trial::{self, Results, Verdict};

use crate::{input, output};

#[derive(clap::Args)]
pub struct Args {
    /// JSON Lines: the plan, if there is one, and then a line for each run
    results: PathBuf,
    /// Print the report as Markdown instead of JSON
    #[arg(long)]
    markdown: bool,
}

pub fn run(Args { results, markdown }: &Args) -> Result<()> {
    let read = Results::read(&input::read_text(results)?);
    let verdict = Verdict::of(&read.map_err(|cause| anyhow!("{}{cause}", results.display()))?);
    output::print(&if *markdown {
        trial::markdown(&results.file_stem().unwrap_or_default().to_string_lossy(), &verdict)
    } else {
        debrief::export::json(&verdict)
    })
}
