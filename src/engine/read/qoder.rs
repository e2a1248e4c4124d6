//! Qoder, which writes Claude Code's records and follows its noise rules.
//!
//! It is known by a few records of its own, which may come anywhere in a file, or else by its folder.
//! Its token counts are empty.

use super::claude::Claude;
use super::format::Format;
use super::json::Json;
use super::{Agent, Fate, Reading};
use crate::event::{EventKind, Place, Response, Titled, Tokens};

const OWN_RECORDS: &[&str] = &["workspace-directories", "runtime-config", "active-leaf"];

pub struct MaybeQoder(pub Claude);

impl Format for MaybeQoder {
    fn record(&mut self, record: Json, place: Place, reading: &mut Reading) {
        self.0.record(record, place, reading);
    }

    fn finish(self: Box<Self>, reading: &mut Reading) {
        Box::new(self.0).finish(reading);
        let source = &mut reading.source;
        let own_records = OWN_RECORDS.iter().filter_map(|kind| source.unknown.remove(*kind)).count();
        let in_own_folder = source.path.split('/').any(|folder| folder.starts_with(".qoder"))
            || source.path.contains("SharedClientCache/cli/");
        if own_records == 0 && !in_own_folder {
            return;
        }
        source.fate = Fate::Read(Agent::Qoder);
        for thread in &mut reading.threads {
            thread.agent = Agent::Qoder;
            for event in &mut thread.events {
                if let EventKind::Response(response) = &mut event.kind {
                    *response = Response::new(&response.model, Tokens::default(), 0);
                }
            }
        }
        for title in &mut reading.titles {
            if let Titled::Session(agent, _) = &mut title.of {
                *agent = Agent::Qoder;
            }
        }
    }
}
