//! Sessions: which one went wrong, and where.

use debrief::analyse::{Pick, Test};
use debrief::stats::Rate;
use debrief::view::Slice;
use debrief::view::sessions::{ListSessions, SessionRow, SessionSort};
use leptos::prelude::*;

use crate::charts::{Legend, Ribbon};
use crate::client::use_answer;
use crate::components::{
    Behind, Column, Empty, Loading, NoTurns, Opens, PageHeader, Pager, SearchBox, Sort, Table, recorded,
    use_offset,
};
use crate::format::{self, count, counted};
use crate::route;

const PAGE: usize = 50;

const COLUMNS: [Column; 8] = [
    Column::sortable("Session", "grow"),
    Column::sortable("Project", "optional"),
    Column::sortable("Turns", "count"),
    Column::sortable("Pushed back", "number"),
    Column::sortable("Rate", "number optional"),
    Column::sortable("Stuck", "number"),
    Column::sortable("Agent time", "number optional"),
    Column::sortable("Last turn", "number"),
];

/// What each column sorts by.
const SORTS: [SessionSort; COLUMNS.len()] = [
    SessionSort::Name,
    SessionSort::Project,
    SessionSort::Turns,
    SessionSort::PushedBack,
    SessionSort::PushbackRate,
    SessionSort::Stuck,
    SessionSort::Minutes,
    SessionSort::Last,
];

thread_local! {
    /// Kept while the person reads a session, so that they come back to the same list.
    static SEARCH: ArcRwSignal<String> = crate::scratch::signal();
    static SORT: ArcRwSignal<Sort> = ArcRwSignal::new(Sort { column: COLUMNS.len() - 1, descending: true });
}

#[component]
pub fn SessionsPage() -> impl IntoView {
    let search = RwSignal::from(SEARCH.with(Clone::clone));
    let sort = RwSignal::from(SORT.with(Clone::clone));
    let offset = use_offset(move || (search.get(), sort.get(), route::filter()));
    let sessions = use_answer(move || ListSessions {
        filter: route::filter(),
        search: search.get(),
        sort: SORTS[sort.get().column],
        descending: sort.get().descending,
        slice: Slice { offset: offset.get(), limit: PAGE },
    });
    let in_scope = Memo::new(move |_| sessions.get().map(|sessions| sessions.with_pushback));
    let total = Memo::new(move |_| sessions.get().map_or(0, |sessions| sessions.page.total));
    let rows =
        move || sessions.get().iter().flat_map(|sessions| &sessions.page.rows).map(row).collect::<Vec<_>>();
    let instead = move || match in_scope.get() {
        None => Some(Loading().into_any()),
        Some(Rate { of: 0, .. }) => Some(NoTurns().into_any()),
        _ => (total.get() == 0).then(|| view! { <Empty title="No session mentions that" /> }.into_any()),
    };
    view! {
        <PageHeader title="Sessions">{move || in_scope.get().map(answer)}</PageHeader>
        <div class="stack sessions">
            <div class="row">
                <SearchBox label="Search names, prompts and replies" text=search />
                <div class="push"><Legend /></div>
            </div>
            {instead}
            <div hidden=move || total.get() == 0>
                <Table label="Sessions" columns=&COLUMNS rows sort />
                <Pager offset total size=PAGE />
            </div>
        </div>
    }
}

fn answer(with_pushback: Rate) -> String {
    match with_pushback {
        Rate { of: 0, .. } => "There are no sessions to show.".to_owned(),
        Rate { hits, of } => format!("You pushed back in {} of {}.", count(hits), counted(of, "session")),
    }
}

fn row(session: &SessionRow) -> Vec<AnyView> {
    let SessionRow { key, name, project, ribbon, pushback, .. } = session.clone();
    let cells = ribbon.iter().map(|&(_, mark)| mark.into()).collect();
    let marks = session.stuck.iter().map(|run| run.cells.clone()).collect();
    let start = session.stuck.first().map(|run| run.start);
    let stuck = session.stuck.iter().map(|run| {
        let (href, (first, last)) = (route::reader(key, Some(run.start)), run.numbers);
        view! { <a class="session-stuck opens" href=href title=format::stuck_run(run)>"turns "{first}"–"{last}</a> }
    });
    let turns = count(ribbon.len());
    let open_turn = move |index: usize| route::go(&route::reader(key, Some(ribbon[index].0)));
    let behind =
        Behind::new(format!("Pushed back in “{name}”"), Pick::from(Test::Session(key)).and(Test::PushedBack));
    vec![
        view! { <a class="row-name clip" href=route::reader(key, start) title=name.clone()>{name.clone()}</a> }.into_any(),
        view! { <div class="session-project clip muted" title=project.clone()>{project.clone()}</div> }.into_any(),
        view! { <div class="session-ribbon"><span>{turns}</span><Ribbon cells marks on_pick=open_turn /></div> }.into_any(),
        match pushback {
            Rate { of: 0, .. } => view! { <span class="muted">"no reaction"</span> }.into_any(),
            Rate { hits: 0, of } => view! { <span class="muted">"0 of "{count(of)}</span> }.into_any(),
            Rate { hits, of } => view! { <Opens behind>{count(hits)}" of "{count(of)}</Opens> }.into_any(),
        },
        pushback.value().map(format::percent).into_any(),
        stuck.collect_view().into_any(),
        recorded(session.minutes.map(format::minutes)),
        view! { <span class="muted">{recorded(session.last.map(format::moment))}</span> }.into_any(),
    ]
}
