//! Writes exports into a folder, or to standard output.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::thread;

use anyhow::{Context, Result};
use debrief::analyse::Filter;
use debrief::export::Export;
use debrief::workspace::Workspace;

const BUFFER_BYTES: usize = 256 << 10;

pub fn write(folder: &Path, exports: &[Export], workspace: &Workspace, filter: &Filter) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let write = |export: Export| {
        let file = folder.join(export.file_name());
        let written = File::create(&file).and_then(|file| {
            let mut out = BufWriter::with_capacity(BUFFER_BYTES, file);
            export.write_to(&mut out, workspace, filter)?;
            out.flush()
        });
        written.with_context(|| format!("cannot write {}", file.display()))
    };
    // Threads of their own: one of rayon's could take up a task that waits for the very analysis that it is in.
    thread::scope(|scope| {
        let writers: Vec<_> = exports.iter().map(|&export| scope.spawn(move || write(export))).collect();
        writers.into_iter().try_for_each(|writer| writer.join().expect("a panic ends the program"))
    })
}

/// `print!` would panic once a pipe's reader has gone.
pub fn print(text: &str) -> Result<()> {
    io::stdout().write_all(text.as_bytes()).context("cannot write to standard output")
}
