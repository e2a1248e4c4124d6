//! Asks what the pages ask, since a bad number or time does its harm long after it is read.

use debrief::analyse::{Dates, Filter};
use debrief::export::Export;
use debrief::view::*;
use debrief::workspace::Workspace;

const SLICE: Slice = Slice { offset: 0, limit: 20 };
const EXPORTS: [Export; 7] = [
    Export::Report,
    Export::Readout,
    Export::TurnsJsonl,
    Export::TurnsCsv,
    Export::Sources,
    Export::Audit,
    Export::Rules,
];

fn all() -> Filter {
    Dates::All.into()
}

pub fn about_turns(workspace: &mut Workspace) {
    for filter in [Filter::default(), all()] {
        load::GetChoices(filter.clone()).answer(workspace);
        overview::GetOverview(filter).answer(workspace);
    }
    audit::GetAudit(all()).answer(workspace);
    audit::ListAudited { filter: all(), order: audit::AuditOrder::Wasted, slice: SLICE }.answer(workspace);
    tokens::GetTokens(all()).answer(workspace);
    tokens::ListWorkerTokens { filter: all(), slice: SLICE }.answer(workspace);
    words::GetWords(all()).answer(workspace);
    rules::GetRules { filter: all(), current: String::new() }.answer(workspace);
    workers::GetWorkers { filter: all(), only: workers::WorkerPick::All, slice: SLICE }.answer(workspace);
    sources::GetSources { only: None, search: String::new(), slice: SLICE }.answer(workspace);
    gate::GetGate { filter: all(), threshold: None, slice: SLICE }.answer(workspace);
    trials::ListCandidates.answer(workspace);
    storage::GetHistory.answer(workspace);
    let sort = sessions::SessionSort::Minutes;
    sessions::ListSessions { filter: all(), search: String::new(), sort, descending: true, slice: SLICE }
        .answer(workspace);
    for key in Vec::from_iter(workspace.corpus().sessions.iter().map(|session| session.key).take(3)) {
        session::GetSession { key, around: None, page_size: 20 }.answer(workspace);
    }
    let turns = workspace.corpus().turns.iter().map(|turn| turn.id).take(3).collect();
    panel::ExportBriefs(turns).answer(workspace);
    for export in EXPORTS.into_iter().chain(Export::WORDS) {
        export.write(workspace, &all());
    }
    let shared = team::GetShared { filter: all(), name_projects: true }.answer(workspace);
    debrief::share::Summary::read(&shared.json).expect("our own summary opens");
}

pub fn about_records(workspace: &mut Workspace) {
    labels::Adapt.answer(workspace);
    labels::GetProgress.answer(workspace);
    labels::ExportLabels { with_text: true }.answer(workspace);
    let sets = workspace.book().labels.values().map(|label| Some(label.set)).chain([None]);
    for set in std::collections::BTreeSet::from_iter(sets) {
        evaluate::GetEvaluation(set).answer(workspace);
    }
    evaluate::GetCorrectedRate(all()).answer(workspace);
    causes::GetCauseCard { filter: all(), place: None }.answer(workspace);
    causes::ExportCauses.answer(workspace);
    gate::GetGateChecks(None).answer(workspace);
    changes::ListChanges.answer(workspace);
    for id in Vec::from_iter(workspace.shown_changes().iter().map(|change| change.id)) {
        changes::GetChange(Some(id)).answer(workspace);
    }
    for id in Vec::from_iter(workspace.book().trials.keys().copied()) {
        trials::GetTrial(Some(id)).answer(workspace);
        for file in [trials::TrialFile::Results, trials::TrialFile::Markdown, trials::TrialFile::Json] {
            trials::ExportTrial(id, file).answer(workspace);
        }
    }
}
