//! `debrief train`: the bundled model's weights, from labelled rows.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use debrief::classify::train::{Row, train};

#[derive(clap::Args)]
pub struct Args {
    /// Labelled rows, as JSON Lines. The same files in the same order give the same weights
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where to write the weights. The next build bundles data/model.bin
    #[arg(long, value_name = "FILE", default_value = "data/model.bin")]
    out: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let mut rows = Vec::new();
    for file in &args.files {
        rows.extend(read_rows(file)?);
    }
    let training = train(&rows).map_err(|cause| anyhow!("cannot train: {cause}"))?;
    fs::write(&args.out, &training.weights)
        .with_context(|| format!("cannot write {}", args.out.display()))?;
    println!("{}\nThe weights are in {}.", training.report, args.out.display());
    Ok(())
}

fn read_rows(file: &Path) -> Result<Vec<Row>> {
    let text = fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    let lines =
        text.trim_start_matches('\u{feff}').lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    lines
        .map(|(line, number)| {
            serde_json::from_str(line).with_context(|| format!("{}, line {number}", file.display()))
        })
        .collect()
}
