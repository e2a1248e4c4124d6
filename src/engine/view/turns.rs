//! The turns behind a figure.

use serde::{Deserialize, Serialize};

use super::{Paged, Query, Slice};
use crate::analyse::{Filter, Pick};
use crate::classify::Theme;
use crate::corpus::{Corpus, Mark, Turn};
use crate::event::Millis;
use crate::id::Id;
use crate::text::{excerpt, head};
use crate::workspace::Workspace;

const EXCERPT_CHARS: usize = 240;

/// Newest first.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListTurns {
    pub filter: Filter,
    pub pick: Pick,
    pub slice: Slice,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TurnRow {
    pub id: Id,
    pub session: Id,
    pub session_name: String,
    pub project: String,
    pub number: u32,
    pub at: Option<Millis>,
    pub mark: Mark,
    pub theme: Option<Theme>,
    pub reply_words: u32,
    pub tool_calls: Option<u32>,
    pub has_text: bool,
    pub prompt: String,
    pub reply: String,
    /// What the person said back: a correcting steer, or else the next prompt.
    pub reaction: Option<String>,
}

impl TurnRow {
    pub fn new(corpus: &Corpus, turn: &Turn) -> Self {
        let session = corpus.session_of(turn);
        let correcting =
            turn.steers.iter().find(|steer| steer.verdict.is_some_and(|verdict| verdict.theme.is_some()));
        let steer = correcting.filter(|_| turn.next() != Mark::Correction);
        let steer = steer.and_then(|steer| Some(session.events.get(steer.event)?.message()?.text.clone()));
        let reaction = steer.or_else(|| corpus.following(turn).map(|next| corpus.prompt_as_shown(next)));
        Self {
            id: turn.id,
            session: session.key,
            session_name: session.name.clone(),
            project: session.project.clone(),
            number: turn.number,
            at: corpus.session_of(turn).agent.true_time(turn.at),
            mark: turn.mark(),
            theme: turn.theme(),
            reply_words: turn.reply_words,
            tool_calls: corpus.records(turn).tool_calls.then_some(turn.tool_calls),
            has_text: turn.has_text(),
            prompt: excerpt(&corpus.prompt_as_shown(turn), EXCERPT_CHARS),
            reply: excerpt(&unmarked(&corpus.reply(turn)), EXCERPT_CHARS),
            reaction: reaction.map(|text| excerpt(&text, EXCERPT_CHARS)),
        }
    }
}

/// Without the commonest Markdown marks, which are only noise on one line.
fn unmarked(reply: &str) -> String {
    let lines = head(reply, 4 * EXCERPT_CHARS).lines().map(|line| line.trim_start_matches('#'));
    lines.collect::<Vec<_>>().join("\n").replace("**", "").replace('`', "")
}

impl Query for ListTurns {
    type Answer = Paged<TurnRow>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let scope = workspace.scope(&self.filter);
        let mut turns = self.pick.turns(&scope);
        turns.reverse();
        self.slice.of(&turns, |turn| TurnRow::new(scope.corpus, turn))
    }
}
