//! The block for `CLAUDE.md` or `AGENTS.md`, which the person edits by ticking and by typing.

use debrief::analyse::rules::RuleKind;
use debrief::analyse::rules::block::{has_line, with_line, without_line};
use debrief::export::Export;
use leptos::prelude::*;

use crate::components::{Contents, CopyButton, ExportButton, Note, Section};
use crate::intake::use_intake;

#[derive(Clone)]
struct Draft {
    text: String,
    /// The suggestion that it started from.
    base: String,
    is_sample: bool,
}

thread_local! {
    /// It outlives a visit to another page, and is never stored.
    static DRAFT: ArcRwSignal<Option<Draft>> = crate::scratch::signal();
}

#[derive(Clone, Copy)]
pub struct Block {
    suggested: Signal<String>,
    draft: RwSignal<Option<Draft>>,
    is_sample: RwSignal<bool>,
}

impl Block {
    pub fn new(suggested: Signal<String>) -> Self {
        Self { suggested, draft: DRAFT.with(Clone::clone).into(), is_sample: use_intake().is_sample }
    }

    pub fn has(self, line: &str) -> bool {
        has_line(&self.text(), line)
    }

    pub fn tick(self, kind: RuleKind, line: &str, is_wanted: bool) {
        let text = self.text();
        self.edit(if is_wanted { with_line(&text, kind, line) } else { without_line(&text, line) });
    }

    fn draft(self) -> Option<Draft> {
        self.draft.get().filter(|draft| draft.is_sample == self.is_sample.get())
    }

    fn text(self) -> String {
        self.draft().map_or_else(|| self.suggested.get(), |draft| draft.text)
    }

    fn edit(self, text: String) {
        let base = self.draft().map_or_else(|| self.suggested.get(), |draft| draft.base);
        self.draft.set((text != base).then(|| Draft { text, base, is_sample: self.is_sample.get() }));
    }

    pub fn view(self, current_file: AnyView) -> AnyView {
        let text = Signal::derive(move || self.text());
        let actions = view! {
            <button class="button quiet" hidden=move || self.draft().is_none() on:click=move |_| self.draft.set(None)>"Start again"</button>
            <CopyButton text />
            <ExportButton name=Export::Rules.file_name() label="Download" contents=Contents::from_text(move || text.get()) holds_text=true />
        };
        let is_stale = move || self.draft().is_some_and(|draft| draft.base != self.suggested.get());
        view! {
            <Section title="Your block" note="For CLAUDE.md or AGENTS.md. Tick lines in or out, and reword them here." actions=actions.into_any()>
                <div class="stack">
                    {move || is_stale().then(|| view! { <Note>"The suggestions have changed, and your edits are kept. Start again to take the new ones."</Note> })}
                    <textarea
                        class="rules-block"
                        aria-label="The block of rules"
                        spellcheck="false"
                        prop:value=text
                        on:input=move |event| self.edit(event_target_value(&event))
                    />
                    {current_file}
                </div>
            </Section>
        }
        .into_any()
    }
}
