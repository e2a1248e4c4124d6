//! Token usage. Codex restates a running total, often unchanged, and newer versions also itemise each response.

use super::Rollout;
use crate::event::{Response, Tokens};
use crate::id::Id;
use crate::read::format::{count, native_id};
use crate::read::json::Json;

#[derive(Default)]
pub struct Meter {
    total: Option<Usage>,
    /// The latest usage that was taken from the running total, and its turn.
    counted: Option<(Id, Usage)>,
    is_itemised: bool,
}

/// As Codex counts: `input` includes `cached`.
#[derive(Clone, Copy, Default, PartialEq)]
struct Usage {
    input: u64,
    cached: u64,
    output: u64,
}

impl Usage {
    fn read(usage: Json) -> Self {
        Self {
            input: count(usage, "input_tokens"),
            cached: count(usage, "cached_input_tokens"),
            output: count(usage, "output_tokens"),
        }
    }

    fn since(self, earlier: Self) -> Option<Self> {
        Some(Self {
            input: self.input.checked_sub(earlier.input)?,
            cached: self.cached.checked_sub(earlier.cached)?,
            output: self.output.checked_sub(earlier.output)?,
        })
    }
}

impl Rollout {
    pub(super) fn token_count(&mut self, info: Json) {
        if !info.exists() || self.meter.is_itemised {
            return;
        }
        let (total, last) =
            (Usage::read(info.get("total_token_usage")), Usage::read(info.get("last_token_usage")));
        let spent = match self.meter.total.replace(total) {
            Some(earlier) if earlier == total => return,
            // A fork that copies nothing still opens by restating its parent's total.
            None if total != last && self.is_in_task && !self.is_busy => return,
            Some(earlier) if total != last => total.since(earlier).unwrap_or(last),
            // The total starts again when some versions resume.
            _ => last,
        };
        self.meter.counted = Some((self.position.turn, spent));
        self.spend(self.position.turn.nth(total.input).nth(total.output), spent, last.input);
    }

    pub(super) fn usage_record(&mut self, record: Json) {
        let (Some(id), usage) = (native_id(record.get("response_id")), Usage::read(record.get("usage")))
        else {
            return;
        };
        self.meter.is_itemised = true;
        if self.meter.counted.take() != Some((self.position.turn, usage)) {
            self.spend(id, usage, usage.input);
        }
    }

    fn spend(&mut self, id: Id, usage: Usage, context: u64) {
        if usage == Usage::default() {
            return;
        }
        let Usage { input, cached, output } = usage;
        let tokens =
            Tokens { input: input.saturating_sub(cached), cache_read: cached, output, cache_creation: 0 };
        let response = Response::new(&self.model, tokens, context);
        self.writer(id).response(id, response);
    }
}
