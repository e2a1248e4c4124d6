//! The command line: a thin shell over the engine, for scripts.

mod d1;
mod eval;
mod hook;
mod input;
mod output;
mod scan;
mod train;
mod trial;
mod words;

use std::process::ExitCode;

use clap::Parser;

/// The system's allocator takes a fifth of a scan's time, on millions of small events.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Shows where you keep pushing back on your coding agent, and what to tell it.
#[derive(Parser)]
#[command(name = "debrief", version)]
enum Command {
    /// Analyse transcripts and write the report
    Scan(scan::Args),
    /// Score the classifiers on labelled rows
    Eval(eval::Args),
    /// Train the bundled model from labelled rows, and score it by fold
    Train(train::Args),
    /// Give the verdict on a frozen trial's results
    Trial(trial::Args),
    /// Write every message that you sent, apart from the text that machines sent in your name
    Words(words::Args),
    Hook(hook::Args),
}

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|command| command == "hook") {
        hook::run();
        return ExitCode::SUCCESS;
    }
    let outcome = match Command::parse() {
        Command::Scan(args) => scan::run(&args),
        Command::Eval(args) => eval::run(&args),
        Command::Train(args) => train::run(&args),
        Command::Trial(args) => trial::run(&args),
        Command::Words(args) => words::run(&args),
        Command::Hook(_) => unreachable!("the hook has parsed its own flags"),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("debrief: {error:#}");
            ExitCode::FAILURE
        }
    }
}
