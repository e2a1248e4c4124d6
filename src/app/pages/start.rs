//! Start: how to get transcripts in.

use debrief::read::{HOMES, Home};
use leptos::prelude::*;

use crate::charts::{Legend, Ribbon, Tone};
use crate::components::{CopyButton, Fold, Section, Tabs};
use crate::intake::use_intake;

/// Where an operating system keeps the transcripts, and how to reach that hidden folder.
struct System {
    name: &'static str,
    /// The home folder, up to its last separator.
    home: &'static str,
    in_dialog: &'static str,
    to_drag: &'static str,
}

/// How many of the agents are shown unfolded.
const USUAL: usize = 2;

const SYSTEMS: [System; 4] = [
    System {
        name: "macOS",
        home: "~/",
        in_dialog: "In the dialog, press Cmd+Shift+G and paste the path.",
        to_drag: "open ~/.claude",
    },
    System {
        name: "Linux",
        home: "~/",
        in_dialog: "In the dialog, press Ctrl+L and paste the path.",
        to_drag: "xdg-open ~/.claude",
    },
    System {
        name: "Windows",
        home: r"%USERPROFILE%\",
        in_dialog: "In the dialog, paste the path into the address bar.",
        to_drag: r"explorer %USERPROFILE%\.claude",
    },
    System {
        name: "WSL",
        home: r"\\wsl.localhost\<distro>\home\<user>\",
        in_dialog: "In the dialog, paste the path into the address bar, with your distribution and user name.",
        to_drag: "cd ~/.claude && explorer.exe .",
    },
];

#[component]
pub fn Start() -> impl IntoView {
    let intake = use_intake();
    view! {
        <div class="start">
            <h1>"See where you keep pushing back on your coding agent."</h1>
            <p class="lede">
                "Debrief reads your transcripts, shows what goes wrong and suggests what to tell the agent. "
                "It all happens in this tab: nothing is installed, and nothing is uploaded."
            </p>
            <div class="drop-zone">
                <div class="stack" aria-hidden="true">
                    <Ribbon cells=illustration() tall=true />
                    <Legend />
                </div>
                <strong>"Drop your transcripts folder anywhere on this page"</strong>
                <div class="row">
                    <button class="button primary large" on:click=move |_| intake.open_folder_picker()>
                        "Choose a folder"
                    </button>
                    <button class="button large" on:click=move |_| intake.open_file_picker()>"Choose files"</button>
                    <button class="button large" on:click=move |_| intake.load_sample()>"Try sample data"</button>
                </div>
                <p class="muted small">
                    "Your browser may ask whether to “Upload” the files. That only lets this tab read them: nothing is sent. "
                    "A further drop adds to what is loaded."
                </p>
            </div>
            <WhereToFind />
            <Section title="Good to know">
                <dl class="start-notes">
                    <dt>"Your words stay yours"</dt>
                    <dd>
                        "Nothing that you or the agent wrote is stored unless you ask. "
                        "Only transcripts are opened, never your login or settings."
                    </dd>
                    <dt>"Transcripts expire"</dt>
                    <dd>
                        "Claude Code deletes its own transcripts after 30 days. To keep more, put "
                        <code>"\"cleanupPeriodDays\": 365"</code>" in "<code>"~/.claude/settings.json"</code>"."
                    </dd>
                </dl>
            </Section>
        </div>
    }
}

#[component]
fn WhereToFind() -> impl IntoView {
    let browser = window().navigator().user_agent().unwrap_or_default();
    let own =
        SYSTEMS.iter().position(|system| browser.contains(system.name.replace("macOS", "Mac").as_str()));
    let selected = RwSignal::new(own.unwrap_or(1));
    let directions = move || {
        let system = &SYSTEMS[selected.get()];
        let folder = move |home: &Home| copyable(home.agent.name(), [system.home, home.folder].concat());
        let summary = "Other agents".into_any();
        view! {
            {HOMES[..USUAL].iter().map(folder).collect_view()}
            <p class="muted">{system.in_dialog}" Or show the folder from a terminal, and drag it here:"</p>
            {copyable("Terminal", system.to_drag.to_owned())}
            <Fold summary>
                <div class="stack unfolded">
                    {HOMES[USUAL..].iter().map(folder).collect_view()}
                    <p class="muted">
                        "Aider keeps "<code>".aider.chat.history.md"</code>" in each project. "
                        "A zip of any of these works too."
                    </p>
                </div>
            </Fold>
        }
    };
    view! {
        <Section title="Where the folder is" note="It is in your home folder, where it is usually hidden.">
            <Tabs
                label="Operating system"
                tabs=SYSTEMS.map(|system| system.name.to_owned()).into()
                selected
                on_select=move |index| selected.set(index)
            />
            <div class="stack">{directions}</div>
        </Section>
    }
}

fn copyable(name: &'static str, text: String) -> AnyView {
    view! {
        <div class="path">
            <span class="muted">{name}</span>
            <code>{text.clone()}</code>
            <CopyButton text />
        </div>
    }
    .into_any()
}

/// An invented session, which teaches the ribbon before there is a real one.
fn illustration() -> Vec<Tone> {
    let tone = |letter| match letter {
        'c' => Tone::Correction,
        's' => Tone::Stopped,
        'm' => Tone::More,
        '_' => Tone::Unanswered,
        _ => Tone::Neutral,
    };
    "..m...c..m.ccsccc..m....c.._".chars().map(tone).collect()
}
