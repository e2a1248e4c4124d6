//! Restores a backup, and opens every page on its records.

#![no_main]

use debrief::backup;
use debrief::history::Target;
use debrief::view::Query;
use debrief::view::storage::{Delete, GetUnsaved};
use debrief_fuzz::{add_a_session, entries_put, in_empty_workspace, load_stored, mutate, pages};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use serde_json::Value;

fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| { mutate(data, size, max, seed) });

fuzz_target!(|file: &str| {
    _ = backup::read(file);
    // No changed file matches its checksum, so its records are saved again.
    let Ok(Value::Object(records)) = serde_json::from_str(file).map(|file: Value| file["records"].clone())
    else {
        return;
    };
    let entries: Vec<_> = records.into_iter().map(|(key, record)| (key, record.to_string())).collect();
    let restored = backup::read(&backup::write(&entries, 0)).expect("our own backup opens");
    let stored = entries_put(backup::restore(restored, &entries));
    in_empty_workspace(|workspace| {
        add_a_session(workspace);
        load_stored(workspace, &stored);
        pages::about_records(workspace);
        pages::about_turns(workspace);
        GetUnsaved(0).answer(workspace);
        Delete { target: Target::Project("shop".into()), stored }.answer(workspace);
    });
});
