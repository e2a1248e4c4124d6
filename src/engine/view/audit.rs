//! The audit: flags over all sessions, one session's findings, and the places behind a flag.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{Paged, Query, Slice};
use crate::analyse::Filter;
use crate::analyse::audit::{self, Audited, Flag, Gravity, Hit, Spent, Value};
use crate::analyse::stuck::StuckRun;
use crate::event::Millis;
use crate::id::Id;
use crate::stats::Rate;
use crate::workspace::Workspace;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetAudit(pub Filter);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AuditView {
    pub sessions: usize,
    /// Those in which the person stepped in repeatedly, of those where that could be checked.
    pub stepped_in: Rate,
    pub stuck_sessions: usize,
    /// Those that spent tokens and have no turn here, which the other pages do not count.
    pub sessions_without_turns: usize,
    pub wasted: u64,
    /// The gravest first, and among equals the most wasteful.
    pub flags: Vec<FlagRow>,
    /// Workers' files that were still being written, or could not be read.
    pub unsettled_files: Vec<String>,
    pub bytes_per_token: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlagRow {
    pub flag: Flag,
    pub gravity: Gravity,
    /// Of the sessions that could be checked.
    pub raised: Rate,
    pub unchecked: usize,
    pub hits: usize,
    pub wasted: u64,
}

impl Query for GetAudit {
    type Answer = AuditView;

    fn answer(self, workspace: &mut Workspace) -> AuditView {
        let sessions = workspace.audit().within(&workspace.scope(&self.0));
        let background = audit::background(&sessions, workspace.settings());
        let mut flags = Vec::from(Flag::ALL.map(|flag| {
            let findings = || sessions.iter().map(move |audited| audited.finding(flag));
            let checked = findings().filter(|finding| finding.value != Value::Unchecked);
            let raised: Rate = checked.map(|finding| finding.value == Value::Yes).collect();
            FlagRow {
                flag,
                gravity: flag.gravity_among(&background),
                raised,
                unchecked: sessions.len() - raised.of,
                hits: findings().map(|finding| finding.hits.len()).sum(),
                wasted: findings().map(|finding| finding.wasted()).fold(0, u64::saturating_add),
            }
        }));
        flags.sort_by_key(|row| (row.hits == 0, row.gravity, Reverse(row.wasted)));
        AuditView {
            sessions: sessions.len(),
            stepped_in: flags.iter().filter(|row| row.flag == Flag::MustAutomate).map(|row| row.raised).sum(),
            stuck_sessions: sessions.iter().filter(|audited| !audited.stuck.is_empty()).count(),
            sessions_without_turns: sessions.iter().filter(|audited| audited.turns.is_empty()).count(),
            wasted: flags.iter().map(|row| row.wasted).fold(0, u64::saturating_add),
            flags,
            unsettled_files: sessions
                .iter()
                .flat_map(|audited| audited.spending.unsettled_files)
                .cloned()
                .collect(),
            bytes_per_token: workspace.settings().bytes_per_token,
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListAudited {
    pub filter: Filter,
    pub order: AuditOrder,
    pub slice: Slice,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum AuditOrder {
    Gravest,
    Wasted,
    Tokens,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AuditedRow {
    pub key: Id,
    pub name: String,
    pub project: String,
    pub turns: usize,
    pub stuck: Vec<StuckRun>,
    /// The gravest first.
    pub findings: Vec<FindingRow>,
    pub wasted: u64,
    pub own: Option<Spent>,
    pub delegated: Option<Spent>,
    pub combined: Option<Spent>,
    pub unsettled_files: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindingRow {
    pub flag: Flag,
    pub gravity: Gravity,
    pub value: Value,
    pub count: usize,
    pub rationale: String,
}

impl Query for ListAudited {
    type Answer = Paged<AuditedRow>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let sessions = workspace.audit().within(&workspace.scope(&self.filter));
        let background = audit::background(&sessions, workspace.settings());
        let mut sessions = audit::ranked(sessions, &background);
        sessions.sort_by_cached_key(|audited| {
            Reverse(match self.order {
                AuditOrder::Gravest => 0,
                AuditOrder::Wasted => audited.wasted(),
                AuditOrder::Tokens => audited
                    .spending
                    .combined()
                    .or(audited.spending.own())
                    .map_or(0, |spent| spent.tokens.total()),
            })
        });
        self.slice.of(&sessions, |audited| audited_row(audited, &background))
    }
}

fn audited_row(audited: &Audited, background: &[Flag]) -> AuditedRow {
    let findings = audited.findings.iter().map(|finding| FindingRow {
        flag: finding.flag,
        gravity: finding.flag.gravity_among(background),
        value: finding.value,
        count: finding.hits.len(),
        rationale: finding.rationale(),
    });
    let mut findings: Vec<_> = findings.collect();
    findings.sort_by_key(|row| (row.value != Value::Yes, row.gravity));
    AuditedRow {
        key: audited.session.key,
        name: audited.session.name_or_sid(),
        project: audited.session.project.clone(),
        turns: audited.turns.len(),
        stuck: audited.stuck.clone(),
        findings,
        wasted: audited.wasted(),
        own: audited.spending.own(),
        delegated: audited.spending.delegated(),
        combined: audited.spending.combined(),
        unsettled_files: audited.spending.unsettled_files.to_vec(),
    }
}

/// The most wasteful first, and among equals the newest.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListHits {
    pub filter: Filter,
    pub flag: Flag,
    /// Those of one session, or of all.
    pub session: Option<Id>,
    pub slice: Slice,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HitRow {
    pub session: Id,
    pub session_name: String,
    pub project: String,
    /// The turn's id and number. A session that a script ran has no turns.
    pub turn: Option<(Id, u32)>,
    pub at: Option<Millis>,
    pub note: String,
    pub kinds: Vec<String>,
    pub wasted: u64,
}

impl Query for ListHits {
    type Answer = Paged<HitRow>;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer {
        let sessions = workspace.audit().within(&workspace.scope(&self.filter));
        let wanted =
            sessions.iter().filter(|audited| self.session.is_none_or(|key| key == audited.session.key));
        let mut hits: Vec<(&Audited, &Hit)> = wanted
            .flat_map(|audited| audited.finding(self.flag).hits.iter().map(move |&hit| (audited, hit)))
            .collect();
        hits.sort_by_key(|(_, hit)| Reverse((hit.wasted, hit.at)));
        let turns = &workspace.corpus().turns;
        self.slice.of(&hits, |&(Audited { session, .. }, hit)| HitRow {
            session: session.key,
            session_name: session.name_or_sid(),
            project: session.project.clone(),
            turn: hit.turn.map(|turn| (turns[turn].id, turns[turn].number)),
            at: session.agent.true_time(hit.at),
            note: hit.note.to_string(),
            kinds: hit.signals.iter().map(|signal| signal.name().to_owned()).collect(),
            wasted: hit.wasted,
        })
    }
}
