//! The command line: a thin shell over the engine, for scripts.

mod input;
mod output;
mod scan;
mod train;

use std::process::ExitCode;

use clap::Parser;

/// Shows where you keep pushing back on your coding agent, and what to tell it.
#[derive(Parser)]
#[command(name = "debrief", version)]
enum Command {
    /// Analyse transcripts and write the report
    Scan(scan::Args),
    /// Train the bundled model from labelled rows, and score it by fold
    Train(train::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Scan(args) => scan::run(&args),
        Command::Train(args) => train::run(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("debrief: {error:#}");
            ExitCode::FAILURE
        }
    }
}
