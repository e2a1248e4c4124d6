//! What the targets share.

mod mutate;
pub mod pages;

use std::cell::RefCell;

use debrief::read::read_bytes;
use debrief::stored::{Entry, Write};
use debrief::view::Query;
use debrief::view::changes::LoadChanges;
use debrief::view::labels::LoadLabels;
use debrief::view::settings::ChangeSettings;
use debrief::view::storage::LoadHistory;
use debrief::workspace::Workspace;
use jiff::tz::{TimeZone, offset};
pub use mutate::mutate;

thread_local! {
    /// Reused, since compiling the phrase rules costs more than a whole run. The zone is not UTC, so that the
    /// earliest time has no local day.
    static WORKSPACE: RefCell<Workspace> =
        Workspace::new("2026-03-11T09:00:00Z".parse().unwrap(), TimeZone::fixed(offset(-11))).into();
}

pub fn in_empty_workspace(run: impl FnOnce(&mut Workspace)) {
    WORKSPACE.with_borrow_mut(|workspace| {
        workspace.clear();
        ChangeSettings::Reset.answer(workspace).unwrap();
        load_stored(workspace, &[]);
        run(workspace);
    });
}

/// Gives imported records and settings some turns to act on.
pub fn add_a_session(workspace: &mut Workspace) {
    let transcript = include_bytes!("../../tests/fixtures/agents/claude-code.jsonl");
    read_bytes("shop/one.jsonl", transcript).into_iter().for_each(|reading| workspace.add(reading));
}

/// As the page does when it opens.
pub fn load_stored(workspace: &mut Workspace, entries: &[Entry]) {
    let is_label = |(key, _): &&Entry| debrief::evaluate::KEY_PREFIXES.iter().any(|it| key.starts_with(it));
    LoadHistory(entries.to_vec()).answer(workspace);
    LoadChanges(entries.to_vec()).answer(workspace);
    LoadLabels(entries.iter().filter(is_label).cloned().collect()).answer(workspace);
    if let Some((_, json)) = entries.iter().find(|(key, _)| key == "settings") {
        _ = ChangeSettings::Load(json.clone()).answer(workspace);
    }
}

pub fn entries_put(writes: Vec<Write>) -> Vec<Entry> {
    writes.into_iter().filter_map(|write| Some((write.key, write.json?))).collect()
}
