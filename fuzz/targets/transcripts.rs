//! Every reader, and all that is worked out from what it read.
//!
//! An input is one or more files with a form feed between them. A file's first line is its path.

#![no_main]

use debrief::read::{FileReader, read_bytes};
use debrief::view::Query;
use debrief::view::storage::GetUnsaved;
use debrief_fuzz::{entries_put, in_empty_workspace, load_stored, mutate, pages};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| { mutate(data, size, max, seed) });

fuzz_target!(|input: &[u8]| in_empty_workspace(|workspace| {
    for file in input.split(|&byte| byte == b'\x0c') {
        let mut parts = file.splitn(2, |&byte| byte == b'\n');
        let (Some(path), Some(bytes)) = (parts.next().map(String::from_utf8_lossy), parts.next()) else {
            continue;
        };
        let readings = read_bytes(&path, bytes);
        let mut reader = FileReader::new(&path);
        bytes.chunks(1 + bytes.len() % 97).for_each(|chunk| reader.feed(chunk));
        assert!(reader.finish() == readings, "the size of the chunks changed the reading");
        readings.into_iter().for_each(|reading| workspace.add(reading));
        workspace.judge_early();
    }
    pages::about_turns(workspace);
    let saved = entries_put(GetUnsaved(0).answer(workspace).0);
    assert_eq!(debrief::backup::Stock::of(&saved).unread, 0, "the history that was saved cannot be read");
    workspace.clear();
    load_stored(workspace, &saved);
    workspace.corpus();
}));
