//! What is opened, and what is said of a file that no reader takes.

use super::{Fate, fate_by_name, read_bytes};

#[test]
fn logins_and_settings_stay_closed_even_when_chosen_alone() {
    for name in [
        "auth.json",
        "auth-profiles.json",
        ".claude.json",
        ".claude.json.backup",
        ".credentials.json",
        "oauth_creds.json",
        "google_accounts.json",
        "config.toml",
        "Config.json",
        "settings.local.json",
        "openclaw.json",
        "session-token.json",
        ".aider.conf.yml",
        ".env",
    ] {
        for path in [name.to_owned(), format!("home/chats/{name}")] {
            assert!(fate_by_name(&path).and_then(|fate| fate.cause()).unwrap().contains("login"), "{path}");
        }
    }
}

#[test]
fn whatever_can_be_a_transcript_is_opened() {
    for path in [
        "s/1.jsonl.reset.2026-03-10T09-00-00.000Z",
        "s/1.jsonl.deleted.2026-03-10T09-00-00.000Z.zst",
        "s/rollout-1.jsonl.zst",
        "s/auth-fix.jsonl",
        "s/logs.ZIP",
        "s/session-2026-03-10T09-00-0f3a.json",
        "shop/.aider.chat.history.md",
        "renamed.txt",
    ] {
        assert_eq!(fate_by_name(path), None, "{path}");
    }
    for path in
        ["s/1.jsonl.bak-7-1", "s/1.trajectory.jsonl", "s/src.tar.zst", "s/README.md", "s/package.json"]
    {
        assert!(matches!(fate_by_name(path), Some(Fate::Skipped(_))), "{path}");
    }
}

#[test]
fn a_known_tool_is_named_by_its_place_or_its_content() {
    let no_reader = |tool: &str| Fate::NoReader(tool.to_owned());
    assert_eq!(fate_by_name("share/opencode/opencode.db"), Some(no_reader("opencode")));
    assert_eq!(fate_by_name("agent/openclaw-agent.sqlite"), Some(no_reader("OpenClaw's SQLite store")));
    assert_eq!(fate(r#"{"type":"metadata","protocol_version":"1.4"}"#), no_reader("Kimi"));
    assert_eq!(fate("SQLite format 3\0..."), no_reader("a SQLite store"));
}

#[test]
fn an_unknown_conversation_is_told_from_other_json() {
    assert_eq!(fate("{\"v\":2}\n{\"event\":{\"role\":\"user\",\"text\":\"hi\"}}"), Fate::ChatShaped);
    assert_eq!(fate("[\n {\"sender\": \"human\",\n \"content\": \"hi\"}\n]"), Fate::ChatShaped);
    assert!(matches!(fate(r#"{"role":"admin","text":"hi"}"#), Fate::Skipped(_)));
}

fn fate(text: &str) -> Fate {
    read_bytes("x", text.as_bytes()).remove(0).source.fate
}
