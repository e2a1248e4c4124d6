//! Writes exports into a folder, or to standard output.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use debrief::analyse::Filter;
use debrief::export::Export;
use debrief::workspace::Workspace;

pub fn write(folder: &Path, exports: &[Export], workspace: &Workspace, filter: &Filter) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    for export in exports {
        let file = folder.join(export.file_name());
        fs::write(&file, export.write(workspace, filter))
            .with_context(|| format!("cannot write {}", file.display()))?;
    }
    Ok(())
}

/// `print!` would panic once a pipe's reader has gone.
pub fn print(text: &str) -> Result<()> {
    io::stdout().write_all(text.as_bytes()).context("cannot write to standard output")
}
