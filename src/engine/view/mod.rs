//! The questions that a page asks of the [`Workspace`], each with an answer small enough to draw at once.
//!
//! Both cross a worker's boundary as postcard, so they hold no untagged enums, `flatten` or `Value`.

pub mod audit;
pub mod causes;
pub mod changes;
pub mod evaluate;
pub mod export;
pub mod gate;
pub mod labels;
pub mod load;
pub mod local_model;
pub mod overview;
pub mod panel;
pub mod rules;
pub mod session;
pub mod sessions;
pub mod settings;
pub mod sources;
pub mod storage;
pub mod team;
pub mod tokens;
pub mod trials;
pub mod turns;
pub mod words;
pub mod workers;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::workspace::Workspace;

/// A question, or an order that changes the workspace.
pub trait Query: Routed + Serialize + DeserializeOwned {
    type Answer: Serialize + DeserializeOwned;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer;
}

/// Implemented by listing the query below, so that one which the worker cannot answer does not compile.
pub trait Routed {
    const NAME: &'static str;
}

/// Which rows of a long list to send.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slice {
    pub offset: usize,
    pub limit: usize,
}

/// Some rows of a long list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paged<T> {
    pub total: usize,
    pub offset: usize,
    pub rows: Vec<T>,
}

impl Slice {
    /// Makes rows of only the wanted items. Past the end of a list that has shrunk, it gives the last page.
    pub fn of<I, T>(self, items: &[I], row: impl FnMut(&I) -> T) -> Paged<T> {
        let last_page = items.len().saturating_sub(1) / self.limit.max(1) * self.limit;
        let offset = if self.offset < items.len() { self.offset } else { last_page };
        Paged { total: items.len(), offset, rows: items[offset..].iter().take(self.limit).map(row).collect() }
    }
}

/// The bytes that [`answer`] takes.
pub fn encode<Q: Query>(query: &Q) -> postcard::Result<Vec<u8>> {
    postcard::to_stdvec(&(Q::NAME, query))
}

macro_rules! queries {
    ($($query:ty,)*) => {
        $(impl Routed for $query {
            const NAME: &'static str = stringify!($query);
        })*

        /// Answers an encoded query with its encoded answer.
        pub fn answer(workspace: &mut Workspace, request: &[u8]) -> postcard::Result<Vec<u8>> {
            let (name, query) = postcard::take_from_bytes::<&str>(request)?;
            match name {
                $(<$query>::NAME => postcard::to_stdvec(&postcard::from_bytes::<$query>(query)?.answer(workspace)),)*
                _ => Err(postcard::Error::DeserializeBadEnum),
            }
        }
    };
}

queries! {
    audit::GetAudit,
    audit::ListAudited,
    audit::ListHits,
    causes::ExportCauses,
    causes::GetCauseCard,
    changes::Adopt,
    changes::CompareGroups,
    changes::FindAdopted,
    changes::GetChange,
    changes::ListChanges,
    changes::LoadChanges,
    changes::QuoteInstruction,
    changes::RemoveChange,
    changes::SaveChange,
    evaluate::GetCorrectedRate,
    evaluate::GetEvaluation,
    evaluate::ListCases,
    evaluate::TryRules,
    export::GetExport,
    gate::DealGateCards,
    gate::GetGate,
    gate::GetGateChecks,
    labels::Adapt,
    labels::DealCards,
    labels::EditLabels,
    labels::ExplainVerdict,
    labels::ExportLabels,
    labels::GetProgress,
    labels::LoadLabels,
    load::Clear,
    load::GetChoices,
    load::LoadSample,
    load::Prepare,
    local_model::GetServers,
    local_model::PlanCalls,
    local_model::RecordReply,
    overview::GetOverview,
    panel::Enclose,
    panel::ExportBriefs,
    panel::GetBrief,
    panel::PlanAnswer,
    panel::ReadAnswer,
    panel::ReadAnswers,
    panel::ScoreDraft,
    rules::GetRules,
    session::GetSampleRecord,
    session::GetSession,
    session::GetToolText,
    session::ReadMarkdown,
    sessions::ListSessions,
    settings::ChangeSettings,
    settings::GetSettings,
    sources::GetSources,
    storage::Delete,
    storage::GetHistory,
    storage::GetUnsaved,
    storage::LetBack,
    storage::LoadHistory,
    storage::MakeBackup,
    storage::NoteSaved,
    storage::PlanRestore,
    storage::TakeStock,
    team::GetShared,
    team::ReadSummary,
    tokens::GetTokens,
    tokens::ListWorkerTokens,
    trials::ExportTrial,
    trials::GetBlindRun,
    trials::GetTrial,
    trials::ListCandidates,
    turns::ListTurns,
    words::GetText,
    words::GetWords,
    words::ListTexts,
    workers::GetWorker,
    workers::GetWorkers,
}
