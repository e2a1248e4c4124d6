//! How it is going, and what is most worth changing.

use serde::{Deserialize, Serialize};

use super::Query;
use crate::analyse::breakdown::{self, Bin, Group, Period};
use crate::analyse::calibration::Calibration;
use crate::analyse::nudges::{Nudge, nudges};
use crate::analyse::overall::{Measured, Overall};
use crate::analyse::{Dates, Filter, Window};
use crate::classify::Classifier;
use crate::corpus::Mark;
use crate::stats::Rate;
use crate::workspace::Workspace;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetOverview(pub Filter);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub window: Window,
    pub sessions: usize,
    /// The verdicts are those of a model that has learnt from the person's labels.
    pub is_adapted: bool,
    pub overall: Overall,
    pub measured: Measured,
    /// How many turns have each of [`Mark::ALL`]. Unlike `overall`, it counts a correcting steer.
    pub marks: [usize; 6],
    /// The period just before this one, and its pushback. All dates have none.
    pub previous: Option<(Dates, Rate)>,
    pub calibration: Calibration,
    /// The most urgent first.
    pub nudges: Vec<Nudge>,
    pub dismissed: Vec<Nudge>,
    pub over_time: Vec<Period>,
    pub trend: Vec<Period>,
    pub reply_lengths: Vec<Bin>,
    pub by_reply_length: Vec<Group>,
    pub by_tool_calls: Vec<Group>,
    pub by_project: Vec<Group>,
    pub by_model: Vec<Group>,
}

impl Query for GetOverview {
    type Answer = Overview;

    fn answer(self, workspace: &mut Workspace) -> Overview {
        let scope = workspace.scope(&self.0);
        let calibration = Calibration::of(&scope);
        let is_dismissed =
            |nudge: &Nudge| scope.settings.dismissed_nudges.iter().any(|key| key == nudge.id.key());
        let (dismissed, nudges) = nudges(&scope, &calibration).into_iter().partition(is_dismissed);
        let pushback_in = |dates| (dates, workspace.scope(&Filter { dates, ..self.0.clone() }).pushback());
        let over_time = breakdown::over_time(&scope);
        Overview {
            window: scope.window,
            sessions: scope.by_session().len(),
            is_adapted: workspace.detector().is_adapted()
                && scope.settings.detector.classifier == Classifier::Model,
            overall: Overall::of(scope.corpus, &scope.turns),
            measured: Measured::of(scope.corpus, &scope.turns),
            marks: Mark::ALL.map(|mark| scope.turns.iter().filter(|turn| turn.mark() == mark).count()),
            previous: scope.window.previous().map(pushback_in),
            nudges,
            dismissed,
            trend: breakdown::trend(&over_time),
            over_time,
            reply_lengths: breakdown::reply_lengths(&scope, calibration.band.1),
            by_reply_length: breakdown::by_reply_length(&scope),
            by_tool_calls: breakdown::by_tool_calls(&scope),
            by_project: breakdown::by_project(&scope),
            by_model: breakdown::by_model(&scope),
            calibration,
        }
    }
}
