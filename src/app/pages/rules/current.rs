//! The person's current `CLAUDE.md` or `AGENTS.md`, dropped or picked to see what it already says.

use debrief::analyse::rules::block::LARGEST_FILE;
use leptos::prelude::*;
use web_sys::DragEvent;

use crate::components::{ImportButton, import};

thread_local! {
    /// The file's name and its text. It is never stored.
    static FILE: ArcRwSignal<Option<(String, String)>> = crate::scratch::signal();
}

#[derive(Clone, Copy)]
pub struct Current {
    file: RwSignal<Option<(String, String)>>,
    take: Callback<(String, String)>,
}

impl Current {
    pub fn get() -> Self {
        let file = RwSignal::from(FILE.with(Clone::clone));
        Self { file, take: Callback::new(move |named| file.set(Some(named))) }
    }

    pub fn text(self) -> String {
        self.file.get().map(|(_, text)| text).unwrap_or_default()
    }

    /// Claims one Markdown file dropped anywhere on the page. Anything else, Aider's history too, is a transcript.
    pub fn take_dropped(self, event: &DragEvent) {
        let files =
            event.data_transfer().and_then(|transfer| transfer.files()).filter(|files| files.length() == 1);
        let is_rules = |name: String| name.ends_with(".md") && !name.contains("history");
        if let Some(file) =
            files.and_then(|files| files.get(0)).filter(|file| is_rules(file.name().to_lowercase()))
        {
            event.prevent_default();
            import(vec![file.into()], LARGEST_FILE, self.take);
        }
    }

    pub fn view(self) -> AnyView {
        let words = move || match self.file.get() {
            Some((name, _)) => {
                format!("Compared with {name}. What it says already is left out of the block.")
            }
            None => "Drop your current CLAUDE.md or AGENTS.md here, to see what it already says.".to_owned(),
        };
        view! {
            <div class="row current-file">
                <p role="status">{words}</p>
                <button class="button quiet" hidden=move || self.file.read().is_none() on:click=move |_| self.file.set(None)>"Forget it"</button>
                <ImportButton label="Choose the file" accept=".md,.mdc,.txt" largest=LARGEST_FILE on_text=self.take />
            </div>
        }
        .into_any()
    }
}
