//! `debrief train`: the bundled model's weights, from labelled rows.

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use debrief::classify::Detector;
use debrief::classify::train::{Row, train};

use crate::input;

const TIMED_RUNS: usize = 5;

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
    crate::output::print(&format!(
        "{}\n{}\nThe weights are in {}.\n",
        training.report,
        speed(&rows),
        args.out.display()
    ))
}

/// Of the bundled weights. New ones cost the same to use.
fn speed(rows: &[Row]) -> String {
    let real: Vec<_> = rows.iter().filter(|row| row.is_real()).map(Row::exchange).collect();
    let detector = Detector::default();
    let run = |_| {
        let start = Instant::now();
        real.iter().for_each(|exchange| _ = black_box(detector.judge(exchange)));
        start.elapsed().as_secs_f64()
    };
    let fastest = (0..TIMED_RUNS).map(run).fold(f64::INFINITY, f64::min);
    format!("The detector judges {:.0} real rows a second on one core.", real.len() as f64 / fastest)
}

fn read_rows(file: &Path) -> Result<Vec<Row>> {
    Row::read_all(&input::read_text(file)?).map_err(|cause| anyhow!("{}{cause}", file.display()))
}
