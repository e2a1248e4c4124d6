//! Finds transcripts and settings on disk, and loads them on all cores.

use std::cmp::Reverse;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, bail, ensure};
use debrief::read::{self, Fate, FileReader, Home, Reading};
use debrief::settings::Settings;
use debrief::stored::{LARGEST_IMPORT, LARGEST_SMALL_IMPORT, NOT_UTF_8};
use debrief::workspace::Workspace;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use rayon::prelude::*;
use walkdir::WalkDir;

/// Small enough to stay in the processor's cache between reading and skimming.
const CHUNK: usize = 256 << 10;
const WARNINGS_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Input {
    /// A transcript, or any folder that holds some; may repeat [default: each agent's usual folder]
    #[arg(long, value_name = "PATH")]
    root: Vec<PathBuf>,
    /// Settings, as the page exports them
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Input {
    /// Reads no transcript unless `--root` names some.
    pub fn load_if_named(&self) -> Result<Workspace> {
        if self.root.is_empty() { self.empty() } else { self.load() }
    }

    fn empty(&self) -> Result<Workspace> {
        let mut workspace = Workspace::new(Timestamp::now(), TimeZone::system());
        workspace.set_settings(settings(self.config.as_deref())?).map_err(anyhow::Error::msg)?;
        Ok(workspace)
    }

    pub fn load(&self) -> Result<Workspace> {
        let began = SystemTime::now();
        let mut workspace = self.empty()?;
        let roots = if self.root.is_empty() { &default_roots()? } else { &self.root };
        let mut found = Vec::new();
        for root in roots {
            find(root, &mut found)?;
        }
        found.par_iter_mut().for_each(Found::inspect);
        // The largest go first, so that no core is left with a long file at the end.
        found.sort_by_key(|file| Reverse(file.size));
        // Each is added at once, so that the next file can reuse its memory.
        let shared = Mutex::new(&mut workspace);
        found.iter().par_bridge().for_each_init(
            || vec![0; CHUNK],
            |buffer, file| {
                for reading in file.read(buffer, began) {
                    shared.lock().expect("a panic ends the program").add(reading);
                }
            },
        );
        check(&workspace, roots)?;
        Ok(workspace)
    }
}

pub fn settings(file: Option<&Path>) -> Result<Settings> {
    let Some(file) = file else { return Ok(Settings::default()) };
    let json = read_at_most(file, LARGEST_SMALL_IMPORT)?;
    Settings::from_json(&json).map_err(|cause| anyhow!("{} {cause}", file.display()))
}

pub fn read_text(file: &Path) -> Result<String> {
    read_at_most(file, LARGEST_IMPORT)
}

/// Decodes as a browser does, so that the page and the command line read a file alike.
fn read_at_most(file: &Path, largest: usize) -> Result<String> {
    let (name, mut bytes) = (file.display(), Vec::new());
    // A pipe has no size to ask for.
    let read = File::open(file).and_then(|file| file.take(largest as u64 + 1).read_to_end(&mut bytes));
    let size = read.with_context(|| format!("cannot read {name}"))?;
    ensure!(size <= largest, "{name} is larger than the {} MB that can be imported", largest / 1_000_000);
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_damaged, "{name} {NOT_UTF_8}");
    Ok(text.into_owned())
}

fn default_roots() -> Result<Vec<PathBuf>> {
    let home = std::env::home_dir().context("no home folder is set, so give --root")?;
    let mut roots = Vec::new();
    for Home { folder, variable, parts, .. } in read::HOMES {
        let folder = variable.and_then(std::env::var_os).map_or_else(|| home.join(folder), PathBuf::from);
        roots.extend(parts.iter().map(|part| folder.join(part)).filter(|root| root.exists()));
    }
    if roots.is_empty() {
        bail!("no agent's folder was found in {}, so give --root", home.display());
    }
    Ok(roots)
}

struct Found {
    location: PathBuf,
    /// From the root's own name on, as the page would see it.
    path: String,
    size: u64,
    /// Why it will not be opened.
    fate: Option<Fate>,
}

fn find(root: &Path, found: &mut Vec<Found>) -> Result<()> {
    let root = root.canonicalize().with_context(|| format!("cannot read {}", root.display()))?;
    let name = |location: &Path| {
        let relative = location.strip_prefix(root.parent().unwrap_or(&root)).unwrap_or(location);
        relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    };
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !(entry.file_type().is_dir() && read::is_pruned(&entry.file_name().to_string_lossy()))
    };
    for entry in WalkDir::new(&root).follow_links(true).into_iter().filter_entry(is_wanted) {
        let (location, fate) = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => (entry.into_path(), None),
            Err(error) => {
                let location = error.path().unwrap_or(&root).to_owned();
                // A link that leads nowhere, or back up, hides nothing.
                let is_loss =
                    error.loop_ancestor().is_none() && (location.exists() || !location.is_symlink());
                (location, is_loss.then(|| unreadable(&error.into())))
            }
        };
        found.push(Found { path: name(&location), location, size: 0, fate });
    }
    Ok(())
}

impl Found {
    fn inspect(&mut self) {
        let metadata = self.location.metadata().ok().filter(Metadata::is_file);
        let odd = metadata.is_none().then(|| Fate::Skipped("is not a plain file".into()));
        self.fate = self.fate.take().or(odd).or_else(|| read::fate_by_name(&self.path));
        self.size = metadata.map_or(0, |metadata| metadata.len());
    }

    fn read(&self, buffer: &mut [u8], began: SystemTime) -> Vec<Reading> {
        let readings = self
            .fate
            .clone()
            .map_or_else(|| self.stream(buffer, began).map_err(|error| unreadable(&error)), Err);
        readings.unwrap_or_else(|fate| vec![Reading::unread(&self.path, fate)])
    }

    fn stream(&self, buffer: &mut [u8], began: SystemTime) -> io::Result<Vec<Reading>> {
        let mut file = File::open(&self.location)?;
        let mut reader = FileReader::new(&self.path);
        while !reader.has_refused()
            && let filled @ 1.. = file.read(buffer)?
        {
            reader.feed(&buffer[..filled]);
        }
        let after = file.metadata()?;
        let changing = after.len() != self.size || after.modified().is_ok_and(|modified| modified >= began);
        let mut readings = reader.finish();
        readings.iter_mut().for_each(|reading| reading.source.changing = changing);
        Ok(readings)
    }
}

fn unreadable(error: &io::Error) -> Fate {
    Fate::Failed(format!("could not be read: {error}"))
}

/// Fails if nothing was read, and otherwise warns of what was lost.
fn check(workspace: &Workspace, roots: &[PathBuf]) -> Result<()> {
    let mut sources: Vec<_> = workspace.sources().collect();
    sources.sort_by_key(|source| &source.path);
    if !sources.iter().any(|source| matches!(source.fate, Fate::Read(_))) {
        let roots: Vec<_> = roots.iter().map(|root| root.display().to_string()).collect();
        let causes: Vec<_> =
            sources.iter().filter_map(|source| source.complaint()).take(WARNINGS_SHOWN).collect();
        let causes = if causes.is_empty() { "it holds no files".to_owned() } else { causes.join("; ") };
        bail!("no transcripts in {}: {causes}", roots.join(", "));
    }
    // Files that were merely passed over in a folder are no loss.
    sources.retain(|source| {
        matches!(source.fate, Fate::Read(_) | Fate::Failed(_)) || !source.path.contains('/')
    });
    let warnings: Vec<_> = sources.iter().filter_map(|source| source.complaint()).collect();
    warnings.iter().take(WARNINGS_SHOWN).for_each(|warning| eprintln!("debrief: {warning}"));
    if let more @ 1.. = warnings.len().saturating_sub(WARNINGS_SHOWN) {
        eprintln!("debrief: {more} more files have problems");
    }
    Ok(())
}
