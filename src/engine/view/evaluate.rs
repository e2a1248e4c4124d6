//! How right the detector is on the person's labels.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Paged, Query, Slice};
use crate::analyse::{Dates, Filter};
use crate::classify::{CrossCheck, DetectorSettings, Reaction};
use crate::evaluate::agreement::Agreement;
use crate::evaluate::cases::{self, Case};
use crate::evaluate::comparison::{self, Behind, Column, Threshold};
use crate::evaluate::corrected::{Corrected, FEWEST_LABELS};
use crate::evaluate::{Freeze, LabelSet, rule_effect, sha256};
use crate::event::Millis;
use crate::id::Id;
use crate::text;
use crate::workspace::Workspace;

const EXCERPT_CHARS: usize = 280;
const EFFECTS_SHOWN: usize = 20;

/// With no set named, the most trustworthy that is large enough.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetEvaluation(pub Option<LabelSet>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    /// Each that has labels, with their number.
    pub sets: Vec<(LabelSet, usize)>,
    pub set: LabelSet,
    /// Labels of the set whose words are not at hand.
    pub unscored: usize,
    /// With whether the set still has that hash.
    pub freeze: Option<(Freeze, bool)>,
    pub seen_at: Option<Millis>,
    pub columns: Vec<Column>,
    pub curve: Vec<Threshold>,
    pub adaptation: Option<CrossCheck>,
    pub agreements: Vec<Agreement>,
}

impl Query for GetEvaluation {
    type Answer = Evaluation;

    fn answer(self, workspace: &mut Workspace) -> Evaluation {
        let book = workspace.book();
        let mut sets: BTreeMap<LabelSet, usize> = BTreeMap::new();
        book.labels.values().for_each(|label| *sets.entry(label.set).or_default() += 1);
        let best =
            sets.iter().max_by_key(|&(set, &size)| (size.min(FEWEST_LABELS), set)).map(|(&set, _)| set);
        let set = self.0.filter(|set| sets.contains_key(set)).or(best).unwrap_or(LabelSet::Dev);
        let cases = cases::of_set(workspace, set);
        Evaluation {
            set,
            unscored: book.in_set(set).count() - cases.len(),
            freeze: book.freezes.get(&set).map(|it| (it.clone(), it.sha256 == sha256(book.in_set(set)))),
            seen_at: book.seen.get(&set).map(|seen| seen.at),
            columns: comparison::columns(workspace, &cases),
            curve: comparison::precision_recall(&cases),
            adaptation: workspace.learnt().check,
            agreements: Agreement::with_each_teammate(book),
            sets: sets.into_iter().collect(),
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListCases {
    pub set: LabelSet,
    pub behind: Behind,
    pub slice: Slice,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseRow {
    pub id: Id,
    /// The key of its session, if that is loaded.
    pub session: Option<Id>,
    pub reply: String,
    pub message: String,
    pub label: Reaction,
    /// `None` where a threshold says only that it is no correction.
    pub verdict: Option<Reaction>,
}

impl CaseRow {
    fn new(workspace: &Workspace, case: &Case, verdict: Reaction) -> Self {
        let (corpus, id) = (workspace.corpus(), case.label.id);
        Self {
            id,
            session: corpus.turn(id).map(|turn| corpus.session_of(turn).key),
            reply: text::excerpt(text::tail(&case.words.prev, EXCERPT_CHARS / 2), EXCERPT_CHARS),
            message: text::excerpt(&case.words.text, EXCERPT_CHARS),
            label: case.label.reaction,
            verdict: Some(verdict),
        }
    }
}

impl Query for ListCases {
    /// `None` if the rows hold mistakes on a set that must first be marked as seen.
    type Answer = Option<Paged<CaseRow>>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let cases = cases::of_set(workspace, self.set);
        let rows: Vec<_> =
            cases.iter().filter_map(|case| Some((case, self.behind.verdict_on(case)?))).collect();
        let is_sealed = self.set != LabelSet::Dev && !workspace.book().seen.contains_key(&self.set);
        let shows_mistakes = matches!(self.behind, Behind::Difference(_)) && !rows.is_empty()
            || rows.iter().any(|&(case, verdict)| case.label.reaction != verdict);
        let row = |&(case, verdict): &(&Case, Reaction)| {
            let row = CaseRow::new(workspace, case, verdict);
            CaseRow { verdict: row.verdict.filter(|_| !matches!(self.behind, Behind::Missed(_))), ..row }
        };
        (!(is_sealed && shows_mistakes)).then(|| self.slice.of(&rows, row))
    }
}

/// What an edit to the rules fixes and breaks.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TryRules {
    pub before: DetectorSettings,
    pub after: DetectorSettings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleEffect {
    pub dev_rows: usize,
    pub fixed: Paged<CaseRow>,
    pub broken: Paged<CaseRow>,
    /// The holdout set's rows, and how many are fixed and broken. Which ones stays hidden.
    pub holdout: [usize; 3],
}

impl Query for TryRules {
    type Answer = Result<RuleEffect, String>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let [dev, holdout] = rule_effect::of(workspace, &self.before, &self.after)?;
        let shown = |rows: &[(Case, Reaction)]| {
            Slice { offset: 0, limit: EFFECTS_SHOWN }
                .of(rows, |(case, verdict)| CaseRow::new(workspace, case, *verdict))
        };
        Ok(RuleEffect {
            dev_rows: dev.rows,
            fixed: shown(&dev.fixed),
            broken: shown(&dev.broken),
            holdout: [holdout.rows, holdout.fixed.len(), holdout.broken.len()],
        })
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetCorrectedRate(pub Filter);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CorrectedRate {
    pub corrected: Corrected,
    /// Too few of the sample pass the filter, so this is the rate of everything that is loaded.
    pub ignores_filter: bool,
    pub is_seen: bool,
}

impl Query for GetCorrectedRate {
    /// `None` until enough of a random sample is labelled.
    type Answer = Option<CorrectedRate>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let book = workspace.book();
        book.labels.values().find(|label| label.weight.is_some())?;
        [(self.0, false), (Dates::All.into(), true)].into_iter().find_map(|(filter, ignores_filter)| {
            let corrected = Corrected::of(&workspace.scope(&filter).turns, book)?;
            Some(CorrectedRate { is_seen: book.seen.contains_key(&corrected.set), corrected, ignores_filter })
        })
    }
}
