//! What should go in `CLAUDE.md` or `AGENTS.md`.

use serde::{Deserialize, Serialize};

use super::Query;
use crate::analyse::rules::block::Advice;
use crate::analyse::rules::rules;
use crate::analyse::{Dates, Filter};
use crate::workspace::Workspace;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetRules {
    pub filter: Filter,
    /// The person's current file of rules, or empty. It is not kept.
    pub current: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub advice: Advice,
    /// The messages that were searched.
    pub messages: usize,
    /// How many rules all dates hold.
    pub over_all_dates: usize,
    /// The messages and the sessions that a rule needs.
    pub least: (usize, usize),
}

impl Query for GetRules {
    type Answer = Rules;

    fn answer(self, workspace: &mut Workspace) -> Rules {
        let (scope, words) = (workspace.scope(&self.filter), workspace.words());
        let advice = Advice::of(workspace, &self.filter, &self.current);
        let all_dates = Filter { dates: Dates::All, ..self.filter };
        let over_all_dates = match scope.window.dates {
            Dates::All => advice.total_rules,
            _ => rules(workspace.sayings(), words, &workspace.scope(&all_dates)).1,
        };
        Rules {
            advice,
            messages: words.hearts_in(&scope).iter().filter(|(_, heart)| heart.may_instruct()).count(),
            over_all_dates,
            least: (scope.settings.rule_min_messages, scope.settings.rule_min_sessions),
        }
    }
}
