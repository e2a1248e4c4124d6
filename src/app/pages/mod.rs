//! The pages. Listing one below gives it a route and a place in the rail.

mod audit;
mod changes;
mod evaluate;
mod label;
mod overview;
mod rules;
mod second_opinion;
mod session;
mod sessions;
mod settings;
mod sources;
mod start;
mod team;
mod words;
mod workers;

use leptos::prelude::*;

use Needs::{Files, Filter, Nothing, Text};
use Rail::{Improve, Top, Trust, Under, Understand};

macro_rules! pages {
    ($($route:ident: $key:literal, $title:literal, $rail:expr, $needs:expr, $view:path;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Route {
            $($route,)*
        }

        impl Route {
            pub const ALL: &[Self] = &[$(Self::$route,)*];

            pub fn page(self) -> Page {
                match self {
                    $(Self::$route => Page { key: $key, title: $title, rail: $rail, needs: $needs },)*
                }
            }

            pub fn view(self) -> AnyView {
                match self {
                    $(Self::$route => $view().into_any(),)*
                }
            }
        }
    };
}

pages! {
    Start: "start", "Start", Top, Nothing, start::Start;

    Overview: "overview", "Overview", Understand, Filter, overview::OverviewPage;
    Sessions: "sessions", "Sessions", Understand, Filter, sessions::SessionsPage;
    Session: "session", "Session", Under(Route::Sessions), Files, session::Reader;
    Workers: "workers", "Workers", Understand, Filter, workers::WorkersPage;
    Audit: "audit", "Audit", Understand, Text, audit::AuditPage;
    Words: "words", "Your words", Understand, Text, words::WordsPage;

    Rules: "rules", "Rules", Improve, Text, rules::RulesPage;
    Changes: "changes", "Changes", Improve, Files, changes::ChangesPage;
    SecondOpinion: "second-opinion", "Second opinion", Improve, Filter, second_opinion::SecondOpinionPage;
    Team: "team", "Team", Improve, Nothing, team::TeamPage;

    Label: "label", "Label", Trust, Filter, label::LabelPage;
    Evaluate: "evaluate", "Evaluate", Trust, Nothing, evaluate::EvaluatePage;
    Sources: "sources", "Sources", Trust, Nothing, sources::SourcesPage;
    Settings: "settings", "Settings", Trust, Nothing, settings::SettingsPage;
}

pub struct Page {
    /// The name in the URL.
    pub key: &'static str,
    pub title: &'static str,
    pub rail: Rail,
    pub needs: Needs,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rail {
    Top,
    Understand,
    Improve,
    Trust,
    /// Not listed: it is reached from that page.
    Under(Route),
}

impl Rail {
    pub const GROUPS: [(Self, &str); 4] =
        [(Top, ""), (Understand, "Understand"), (Improve, "Improve"), (Trust, "Trust")];
}

#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    Nothing,
    /// Start is shown in its place until something is loaded.
    Files,
    /// As `Files`, and it follows the filter bar.
    Filter,
    /// As `Filter`, and stored history is not enough.
    Text,
}
