//! Writes exports into a folder.

use std::fs;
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
