//! Audit: where effort and tokens go to waste, and what the person keeps stepping in for.

mod hits;
mod sessions;
mod tokens;

use debrief::analyse::audit::{Flag, Gravity};
use debrief::export::Export;
use debrief::stats::Rate;
use debrief::view::audit::{AuditView, FlagRow, GetAudit};
use debrief::view::export::GetExport;
use leptos::prelude::*;

use crate::client::use_answer;
use crate::components::{
    Chip, Column, Contents, ExportButton, Loading, Mood, NoTurns, Note, PageHeader, Section, Table, answered,
};
use crate::format::{self, count, counted};
use crate::route;
use hits::Hits;

/// How many unsettled files are named. `audit.json` has them all.
const NAMED_FILES: usize = 20;

const COLUMNS: [Column; 6] = [
    Column::new("Flag", "grow"),
    Column::new("Severity", ""),
    Column::new("Sessions", "number"),
    Column::new("Unchecked", "number"),
    Column::new("Times", "number"),
    Column::new("Wasted", "number"),
];

#[component]
pub fn AuditPage() -> impl IntoView {
    let audit = use_answer(|| GetAudit(route::filter()));
    let hits = Hits::new();
    let is_empty = Memo::new(move |_| audit.get().map(|audit| audit.sessions == 0));
    let body = move || match is_empty.get() {
        None => Loading().into_any(),
        Some(true) => NoTurns().into_any(),
        Some(false) => untrack(|| {
            (answered(audit, move |audit| flags(audit, hits)), sessions::section(hits), tokens::sections())
                .into_any()
        }),
    };
    let lede = move || {
        let number = audit.get().map(|audit| audit.sessions_without_turns).filter(|&number| number > 0)?;
        Some(format!(
            "The audit takes in {} with tokens but no turn of yours here, such as scripted runs.",
            counted(number, "session")
        ))
    };
    let contents = Contents::from_query(|| GetExport { export: Export::Audit, filter: route::filter() });
    let actions = view! { <ExportButton name=Export::Audit.file_name() label="Export audit" contents holds_text=true /> };
    view! {
        <PageHeader title="Audit" actions=actions.into_any() lede=lede.into_any()>{move || audit.get().map(|audit| answer(&audit))}</PageHeader>
        {move || audit.get().and_then(|audit| unsettled(&audit.unsettled_files))}
        <div class="audit">{body}</div>
        {hits.drawer()}
    }
}

fn answer(audit: &AuditView) -> String {
    let Rate { hits, of } = audit.stepped_in;
    if audit.sessions == 0 {
        return "There are no sessions to audit.".to_owned();
    }
    let some = |number| if number == 0 { "none".to_owned() } else { count(number) };
    let (stepped_in, all, stuck) = (some(hits), counted(of, "session"), some(audit.stuck_sessions));
    let stuck = if of == audit.sessions {
        stuck
    } else {
        format!("{stuck} of {}", counted(audit.sessions, "session"))
    };
    let mut text = match of {
        0 => format!("Whether you had to step in is unchecked, and {stuck} got stuck."),
        _ => format!("You had to step in repeatedly in {stepped_in} of {all}, and {stuck} got stuck."),
    };
    if audit.wasted > 0 {
        text += &format!(" About {} tokens went to waste.", format::compact(audit.wasted));
    }
    text
}

fn unsettled(files: &[String]) -> Option<AnyView> {
    let named = files.iter().take(NAMED_FILES).map(|path| view! { <li class="mono">{path.clone()}</li> });
    let more = files.get(NAMED_FILES..).map_or(0, <[_]>::len);
    let items = (named.collect_view(), (more > 0).then(|| view! { <li>"and "{count(more)}" more"</li> }));
    let note = || {
        view! {
            <Note mood=Mood::Warn>
                "These subagent files were still being written, or could not be read, so the subagent totals of "
                "their sessions are unchecked. Add them again once the subagents have finished."
                <ul>{items}</ul>
            </Note>
        }
    };
    (!files.is_empty()).then(|| note().into_any())
}

fn flags(audit: &AuditView, hits: Hits) -> AnyView {
    let flags = audit.flags.clone();
    let rows = move || flags.iter().map(|row| flag_row(row, hits)).collect::<Vec<_>>();
    let note = "The gravest first, then by tokens wasted. A flag that nearly every long session raises is background, \
        and ranks last.";
    let method = format!(
        "Waste is an estimate: the size of a file that was read again, or of a repeated error and its command, at {} \
         bytes a token, and what a cache spike wrote above its session's median. Unchecked sessions showed nothing, \
         but the check could not see all that happened in them.",
        audit.bytes_per_token
    );
    view! {
        <Section title="Flags" note>
            <Table label="Flags" columns=&COLUMNS rows />
            <p class="audit-method muted small">{method}</p>
        </Section>
    }
    .into_any()
}

fn flag_row(row: &FlagRow, hits: Hits) -> Vec<AnyView> {
    let FlagRow { flag, gravity, raised, unchecked, .. } = *row;
    let opens =
        |text: String| if row.hits == 0 { muted(text) } else { hits.button("opens", flag, None, text) };
    let meaning = format!("{} that {}", with_article(flag), flag.predicate());
    vec![
        view! { <b>{flag.title()}</b><p class="muted small">{meaning}</p> }.into_any(),
        view! { <Chip mood=mood(gravity)>{gravity_name(gravity)}</Chip> }.into_any(),
        if raised.of == 0 {
            unknown("unchecked")
        } else {
            opens(format!("{} of {}", count(raised.hits), count(raised.of)))
        },
        muted(count(unchecked)),
        if raised.of == 0 { ().into_any() } else { opens(count(row.hits)) },
        if flag.estimates_waste() && raised.of > 0 {
            opens(format::compact(row.wasted))
        } else {
            muted("–".to_owned())
        },
    ]
}

fn with_article(flag: Flag) -> String {
    format!("{} {}", if flag.noun().starts_with(['e', 'i']) { "An" } else { "A" }, flag.noun())
}

fn gravity_name(gravity: Gravity) -> &'static str {
    match gravity {
        Gravity::High => "High",
        Gravity::Medium => "Medium",
        Gravity::Low => "Low",
        Gravity::Background => "Background",
    }
}

fn mood(gravity: Gravity) -> Mood {
    match gravity {
        Gravity::High => Mood::Bad,
        Gravity::Medium => Mood::Warn,
        Gravity::Low | Gravity::Background => Mood::Plain,
    }
}

fn muted(text: String) -> AnyView {
    view! { <span class="muted">{text}</span> }.into_any()
}

fn unknown(text: &'static str) -> AnyView {
    view! { <span class="unknown">{text}</span> }.into_any()
}
