//! Decides from a name alone what may be opened. People drop all of `.claude`, which holds their login.

/// Folders that never hold transcripts, and can be huge.
const PRUNED: &[&str] = &["node_modules", ".git", "tool-results", "file-history", "shell-snapshots"];

/// Whether to leave out a folder that was found inside the one that the person chose.
pub fn is_pruned(folder_name: &str) -> bool {
    PRUNED.contains(&folder_name)
}

/// Why the file at `path` must stay closed, as words that follow its name. `None` if it may be a transcript.
///
/// A file that the person chose by itself is opened whatever its name, unless it may hold secrets.
pub fn reason_to_skip(path: &str) -> Option<&'static str> {
    let name = file_name(path).to_ascii_lowercase();
    let chosen_alone = !path.contains('/');
    if name.contains("credential") || name.starts_with("settings") || name.starts_with(".env") {
        Some("may hold a login or settings, so it was not opened")
    } else if chosen_alone || name.ends_with(".jsonl") {
        None
    } else {
        Some("is not named like a transcript, so it was not opened")
    }
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
