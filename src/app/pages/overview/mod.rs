//! Overview: how it is going, and what is most worth changing.

mod charts;
mod headline;
mod nudges;

use debrief::export::Export;
use debrief::view::export::GetExport;
use debrief::view::overview::{GetOverview, Overview};
use leptos::prelude::*;

use super::evaluate::Estimate;
use crate::client::use_answer;
use crate::components::{Contents, ExportButton, NoTurns, PageHeader, answered};
use crate::pages::team::ShareButton;
use crate::route;

#[component]
pub fn OverviewPage() -> impl IntoView {
    let overview = use_answer(|| GetOverview(route::filter()));
    let lede = move || overview.get().map(|overview| headline::lede(&overview));
    view! {
        <PageHeader title="Overview" actions=exports() lede=lede.into_any()>
            {move || overview.get().map(|overview| headline::answer(&overview))}
        </PageHeader>
        <div hidden=move || overview.get().is_none_or(|overview| overview.overall.answered == 0)><Estimate /></div>
        {answered(overview, body)}
    }
}

fn body(overview: &Overview) -> AnyView {
    if overview.overall.turns == 0 {
        return NoTurns().into_any();
    }
    view! {
        {headline::figures(overview)}
        {nudges::nudges(overview)}
        {charts::over_time(overview)}
        {charts::reply_length(overview)}
        {charts::breakdowns(overview)}
    }
    .into_any()
}

fn exports() -> AnyView {
    let button = |(export, label): (Export, _)| {
        let contents = Contents::from_query(move || GetExport { export, filter: route::filter() });
        view! { <ExportButton name=export.file_name() label contents holds_text=export.holds_text() class="button quiet" /> }
    };
    let files = [
        (Export::Report, "Report"),
        (Export::Readout, "Readout"),
        (Export::TurnsJsonl, "Turns JSONL"),
        (Export::TurnsCsv, "Turns CSV"),
    ];
    view! { <div class="exports" role="group" aria-label="Export"><span class="muted">"Export"</span>{files.map(button)}</div> <ShareButton /> }
        .into_any()
}
