//! The colours of marks. Each reaction also has its own shape, the same in ribbons, legends and chips.

use debrief::corpus::Mark;
use leptos::prelude::*;

/// In the order in which they stack, from the axis up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Correction,
    Stopped,
    More,
    Neutral,
    Unanswered,
    /// For marks that stand for no reaction.
    Plain,
    /// For a value that is past its limit.
    Excess,
}

impl From<Mark> for Tone {
    fn from(mark: Mark) -> Self {
        match mark {
            Mark::Reject | Mark::Interrupt => Self::Stopped,
            Mark::Correction => Self::Correction,
            Mark::More => Self::More,
            Mark::Neutral => Self::Neutral,
            Mark::Open => Self::Unanswered,
        }
    }
}

impl Tone {
    pub const REACTIONS: [Self; 5] =
        [Self::Correction, Self::Stopped, Self::More, Self::Neutral, Self::Unanswered];

    pub fn class(self) -> &'static str {
        match self {
            Self::Correction => "correction",
            Self::Stopped => "stopped",
            Self::More => "more",
            Self::Neutral => "neutral",
            Self::Unanswered => "unanswered",
            Self::Plain => "plain",
            Self::Excess => "excess",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Correction => "Corrected",
            Self::Stopped => "Stopped",
            Self::More => "Asked for more",
            Self::Neutral => "Moved on",
            Self::Unanswered => "No reaction",
            Self::Plain | Self::Excess => "",
        }
    }

    /// The top and height of each piece of a cell that is 12 high.
    pub(super) fn pieces(self) -> &'static [(u8, u8)] {
        match self {
            Self::Correction | Self::Plain | Self::Excess => &[(0, 12)],
            Self::Stopped => &[(0, 5), (7, 5)],
            Self::More => &[(5, 7)],
            Self::Neutral => &[(8, 4)],
            Self::Unanswered => &[(10, 2)],
        }
    }

    pub fn swatch(self) -> AnyView {
        let shape: String =
            self.pieces().iter().map(|(top, height)| format!("M0 {top}h7v{height}H0")).collect();
        view! {
            <svg class=format!("swatch {}", self.class()) viewBox="0 0 7 12" aria-hidden="true">
                <path d=shape />
            </svg>
        }
        .into_any()
    }
}

/// Names the tones of a chart. With no `entries`, it names the reactions.
#[component]
pub fn Legend(#[prop(optional)] entries: Option<Vec<(Tone, String)>>) -> impl IntoView {
    let entries =
        entries.unwrap_or_else(|| Tone::REACTIONS.map(|tone| (tone, tone.name().to_owned())).into());
    let entries = entries.into_iter().map(|(tone, name)| view! { <span>{tone.swatch()}{name}</span> });
    view! { <div class="legend">{entries.collect_view()}</div> }
}
