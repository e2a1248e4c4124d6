//! `debrief words`: what the person typed, and what was set aside, as files.

use std::path::PathBuf;

use anyhow::Result;
use debrief::analyse::Dates;
use debrief::export::Export;
use debrief::text::counted;

use crate::input::Input;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let workspace = args.input.load()?;
    output::write(&args.out, &Export::WORDS, &workspace, &Dates::All.into())?;
    let words = workspace.words();
    output::print(&format!(
        "Kept {} that you sent, and set aside {} that machines wrote.\n\
         The files are in {}. They hold private text: do not commit or share them.\n",
        counted(words.hearts.len(), "message"),
        counted(words.heads.len(), "text"),
        args.out.display()
    ))?;
    // Freeing every event one by one is wasted work at exit.
    std::mem::forget(workspace);
    Ok(())
}
