//! Decides from a name alone what may be opened. People drop all of `.claude`, which holds their login.

use super::{Fate, discover};

/// Folders that never hold transcripts, and are huge or secret.
const PRUNED: &str = "node_modules .git .hg .svn .jj target __pycache__ .venv venv site-packages .tox .next \
    .cache Cache Caches .npm .cargo .rustup .gradle .m2 .Trash __MACOSX .ssh .gnupg .aws credentials \
    tool-results file-history paste-cache shell-snapshots shell_snapshots";

const SECRET_OPENINGS: &str = "auth config id_ mcp .mcp .claude.json .netrc .npmrc openclaw.json models.json";
const SECRET_WORDS: &str = "creds oauth secret token password accounts cookie";
const SECRET_ENDINGS: &str = ".toml .yaml .yml .ini .conf .env .pem .key .p12";

/// A JSON file in one of these folders, or with such a name, may be a conversation.
const CHAT_FOLDERS: &str = "chats conversations threads transcripts";
const CHAT_OPENINGS: &str = "session- chat conversation transcript";

/// Whether to leave out a folder that was found inside the one that the person chose.
pub fn is_pruned(folder_name: &str) -> bool {
    PRUNED.split(' ').any(|pruned| pruned == folder_name)
}

/// The fate of the file at `path`, if it stays closed. `None` if it may be a transcript.
///
/// A file that the person chose by itself is opened whatever its name, unless it may hold secrets.
pub fn fate_by_name(path: &str) -> Option<Fate> {
    let path = path.to_ascii_lowercase();
    let name = file_name(&path);
    let skipped = |cause: &str| Some(Fate::Skipped(format!("{cause}, so it was not opened")));
    if may_hold_secrets(name) {
        skipped("may hold a login or settings")
    } else if let Some(tool) = discover::by_path(&path) {
        Some(Fate::NoReader(tool.to_owned()))
    } else if !path.contains('/') {
        None
    } else if name.contains(".jsonl.bak") || name.contains(".trajectory.jsonl") {
        skipped("is a backup or a trace of a transcript")
    } else if may_be_transcript(&path, name) {
        None
    } else {
        skipped("is not named like a transcript")
    }
}

fn may_hold_secrets(name: &str) -> bool {
    let is_log_or_archive = is_lines(name) || name.ends_with(".zip");
    name.contains("credential")
        || name.starts_with("settings")
        || name.starts_with(".env")
        || !is_log_or_archive
            && (SECRET_OPENINGS.split(' ').any(|opening| name.starts_with(opening))
                || SECRET_WORDS.split(' ').any(|word| name.contains(word))
                || SECRET_ENDINGS.split(' ').any(|ending| name.ends_with(ending)))
}

fn may_be_transcript(path: &str, name: &str) -> bool {
    match name.rsplit_once('.') {
        // macOS keeps a file's attributes in a twin with this prefix.
        _ if name.starts_with("._") => false,
        _ if is_lines(name) => true,
        Some((_, "zip")) => true,
        Some((stem, "md")) => stem.contains("chat.history") || stem == "transcript",
        Some((stem, "json")) => {
            CHAT_FOLDERS.split(' ').any(|chats| Some(chats) == folder(path, 1))
                || CHAT_OPENINGS.split(' ').any(|opening| stem.starts_with(opening))
        }
        _ => false,
    }
}

/// OpenClaw retires a session by adding to its file's name.
fn is_lines(name: &str) -> bool {
    let name = name.trim_end_matches(".zst");
    [".jsonl", ".ndjson"].iter().any(|ending| name.ends_with(ending))
        || [".jsonl.reset.", ".jsonl.deleted."].iter().any(|retired| name.contains(retired))
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The name of the folder `levels` above the file.
pub(super) fn folder(path: &str, levels: usize) -> Option<&str> {
    path.rsplit('/').nth(levels)
}

/// The file's name up to its first dot.
pub(super) fn file_stem(path: &str) -> &str {
    let name = file_name(path);
    name.split_once('.').map_or(name, |(stem, _)| stem)
}
