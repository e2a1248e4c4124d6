//! Gives one text to every importer but the backup's, and shows what each accepts.

#![no_main]

use debrief::evaluate::Edit;
use debrief::id::Id;
use debrief::local_model::Server;
use debrief::share::{self, Summary};
use debrief::trial::Draft;
use debrief::view::Query;
use debrief::view::local_model::RecordReply;
use debrief::view::panel::{ReadAnswer, ReadAnswers};
use debrief::view::settings::{ChangeSettings, GetSettings};
use debrief::{attribution, trial};
use debrief_fuzz::{add_a_session, in_empty_workspace, mutate, pages};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| { mutate(data, size, max, seed) });

fuzz_target!(|text: &str| in_empty_workspace(|workspace| {
    add_a_session(workspace);
    let (name, text) = (|| "ben.jsonl".to_owned(), || text.to_owned());
    let edits = [
        Edit::Import { name: name(), jsonl: text(), is_teammates: false },
        Edit::Import { name: name(), jsonl: text(), is_teammates: true },
        Edit::Cause(attribution::Edit::ImportReview { name: name(), jsonl: text() }),
        Edit::Trial(trial::Edit::Import { name: name(), jsonl: text() }),
        Edit::Trial(trial::Edit::Define(Draft { name: name(), tasks: text(), ..Draft::of(None) })),
    ];
    if edits.map(|edit| edit.apply(workspace).is_ok()).contains(&true) {
        pages::about_records(workspace);
    }
    if ChangeSettings::Load(text()).answer(workspace).is_ok() {
        let exported = GetSettings.answer(workspace).json;
        ChangeSettings::Load(exported).answer(workspace).expect("our own settings open");
        pages::about_turns(workspace);
    }
    if let Ok(summary) = Summary::read(&text()) {
        assert!(!share::html(&summary).contains("<script"));
    }
    _ = ReadAnswers(text()).answer(workspace);
    _ = ReadAnswer(text()).answer(workspace);
    for server in [Server::D1, Server::Chat, Server::Gate] {
        _ = RecordReply { server, id: Id::default(), reply: text() }.answer(workspace);
    }
}));
