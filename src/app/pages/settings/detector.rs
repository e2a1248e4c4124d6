//! The choice of what judges the person's reactions.

use debrief::classify::{Classifier, DetectorSettings};
use debrief::view::settings::ChangeSettings;
use leptos::prelude::*;

use super::{Current, apply};
use crate::components::{Control, Field, Section};

const CLASSIFIERS: [(Classifier, &str); 2] =
    [(Classifier::Model, "Trained model"), (Classifier::Heuristic, "Phrase rules")];

pub fn detector(current: Current) -> AnyView {
    let shown = move |read: fn(&DetectorSettings) -> String| {
        Memo::new(move |_| current.get().map(|current| read(&current.detector)).unwrap_or_default())
    };
    let (choice_error, words_error) = (RwSignal::new(None), RwSignal::new(None));
    let choose = move |name: String| {
        let chosen =
            CLASSIFIERS.iter().find(|known| known.1 == name).map(|known| known.0).unwrap_or_default();
        apply(edited(current, |detector| detector.classifier = chosen), choice_error);
    };
    let set_words = move |typed: String| match typed.trim().parse() {
        Ok(words) => apply(edited(current, |detector| detector.short_question_words = words), words_error),
        Err(_) => words_error.set(Some("Enter a whole number.".to_owned())),
    };
    view! {
        <Section title="Detecting reactions">
            <div class="setting-list">
                <div class="setting explained" data-setting="classifier">
                    <Field
                        label="Judge my messages with"
                        help="Phrase rules are easy to read, but miss most corrections. Your own rules outrank both."
                        control=Control::Select(CLASSIFIERS.map(|(_, name)| (name.to_owned(), name.to_owned())).into())
                        value=shown(|detector| name(detector.classifier).to_owned())
                        on_change=choose
                        error=choice_error
                    />
                </div>
                <div class="setting explained" data-setting="short_question_words">
                    <Field
                        label="Longest question that asks for more, in words"
                        help=format!("Under the phrase rules. The default is {}.", DetectorSettings::default().short_question_words)
                        control=Control::Number
                        value=shown(|detector| detector.short_question_words.to_string())
                        on_change=set_words
                        error=words_error
                    />
                </div>
            </div>
        </Section>
    }
    .into_any()
}

fn name(classifier: Classifier) -> &'static str {
    CLASSIFIERS.iter().find(|known| known.0 == classifier).map_or("", |known| known.1)
}

/// The change that `edit` makes to the detector's present settings.
pub fn edited(current: Current, edit: impl FnOnce(&mut DetectorSettings)) -> ChangeSettings {
    let shown = || current.get_untracked().map(|current| current.detector.clone());
    let mut detector = crate::settings::sent_detector().or_else(shown).unwrap_or_default();
    edit(&mut detector);
    ChangeSettings::Detector(detector)
}
