//! `debrief scan`: the report, as files.

use std::path::PathBuf;

use anyhow::Result;
use debrief::analyse::{Dates, Filter};
use debrief::export::Export;
use debrief::local_model::{Server, Subject};
use debrief::text::counted;

use crate::input::Input;
use crate::{d1, output};

const EXPORTS: &[Export] =
    &[Export::Rules, Export::Report, Export::Readout, Export::TurnsJsonl, Export::Sources, Export::Audit];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Cover the last N local days, today among them [default: 7]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=36_500))]
    days: Option<u32>,
    /// Cover all dates
    #[arg(long, conflicts_with = "days")]
    all: bool,
    /// Ask the local d1 server about neutral turns
    #[arg(long)]
    d1: bool,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let mut workspace = args.input.load()?;
    let days = args.days.unwrap_or(workspace.settings().window_days);
    let filter = Filter::from(if args.all { Dates::All } else { Dates::Last(days) });
    if args.d1 {
        d1::switch(&mut workspace, true)?;
        let calls =
            Server::D1.plan(&workspace, &Subject::Turns(filter.clone())).map_err(anyhow::Error::msg)?;
        d1::ask(&mut workspace, &calls);
    }
    // The rules end in a long stretch on one core. They start first, so that the audit fills the others meanwhile.
    workspace.words();
    output::write(&args.out, EXPORTS, &workspace, &filter)?;

    let scope = workspace.scope(&filter);
    let pushback = scope.pushback();
    let headline = match workspace.corpus().turns.len() {
        older @ 1.. if scope.turns.is_empty() => {
            let (days, older) = (counted(days as usize, "day"), counted(older, "older turn"));
            format!("No turns in the last {days}. Use --all to see {older}.")
        }
        _ if pushback.of == 0 => {
            format!("Found {}, and none that you answered.", counted(scope.turns.len(), "turn"))
        }
        _ => {
            format!("You pushed back on {} of {}.", pushback.percent(), counted(pushback.of, "answered turn"))
        }
    };
    output::print(&format!(
        "{headline}\nThe report is in {}. It quotes your prompts.\n",
        args.out.display()
    ))?;
    // Freeing every event one by one is wasted work at exit.
    std::mem::forget(workspace);
    Ok(())
}
