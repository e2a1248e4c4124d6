//! Every way in which the person changes their labels.

use serde::{Deserialize, Serialize};

use super::book::{Book, sha256};
use super::label::{Choice, Consent, Excerpt, Freeze, Label, LabelSet, Opinion, Seen};
use super::{cases, import, sample};
use crate::classify::Reaction;
use crate::event::Millis;
use crate::id::Id;
use crate::stored::Write;
use crate::workspace::Workspace;
use crate::{attribution, second_opinion, trial};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// No choice removes the label. A turn that is already labelled, or was drawn for a test, ignores `set`.
    Label {
        id: Id,
        choice: Option<Choice>,
        set: LabelSet,
    },
    /// Takes back the latest [`Edit::Label`] of this turn. Should that be forgotten, `dealt_with` is what it had.
    Undo {
        id: Id,
        dealt_with: Option<Choice>,
        set: LabelSet,
    },
    /// Gives the last word on a turn that a teammate labelled otherwise, or takes that word back.
    Settle {
        id: Id,
        choice: Choice,
        is_settled: bool,
    },
    /// `name` is the file's.
    Import {
        name: String,
        jsonl: String,
        is_teammates: bool,
    },
    ForgetTeammate(String),
    Draw {
        seed: u32,
    },
    Freeze(LabelSet),
    Unfreeze(LabelSet),
    MarkSeen(LabelSet),
    KeepExcerpts(bool),
    Cause(attribution::Edit),
    Trial(trial::Edit),
    Gate(second_opinion::Edit),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edited {
    /// To be stored together. Sample data has none.
    pub writes: Vec<Write>,
    /// What was done, where that is not plain to see.
    pub summary: Option<String>,
    /// There are words that could be kept, and the person has not yet said whether to.
    pub asks_about_excerpts: bool,
}

/// A card in hand does not know what another tab has done, so the engine remembers what a label replaced.
pub(crate) struct Relabelling {
    before: Option<Choice>,
    after: Option<Choice>,
}

impl Edit {
    /// The error is a sentence, and then nothing has changed.
    pub fn apply(self, workspace: &mut Workspace) -> Result<Edited, String> {
        let now = workspace.now.as_millisecond();
        let mut summary = None;
        // The labels whose words may have just become worth keeping.
        let mut touched = Vec::new();
        let mut writes = match self {
            Self::Label { id, choice, set } => {
                if !workspace.book().labels.contains_key(&id) && workspace.corpus().turn(id).is_none() {
                    return Err("That turn is no longer loaded.".into());
                }
                touched.push(id);
                let before = workspace.book().choice(id);
                let writes = workspace.change_labels(|book| book.label(id, choice, set, now))?;
                let after = workspace.book().choice(id);
                workspace.relabellings(id).push(Relabelling { before, after });
                writes
            }
            Self::Undo { id, dealt_with, set } => {
                let choice = match workspace.relabellings(id).pop() {
                    Some(Relabelling { after, .. }) if after != workspace.book().choice(id) => {
                        return Err("That label was changed elsewhere since, so it stays.".into());
                    }
                    latest => latest.map_or(dealt_with, |latest| latest.before),
                };
                workspace.change_labels(|book| book.label(id, choice, set, now))?
            }
            Self::Settle { id, choice, is_settled } => {
                workspace.change_labels(|book| book.settle(id, choice, is_settled))?
            }
            Self::Import { name, jsonl, is_teammates } => {
                let import =
                    workspace.change_labels(|book| import::read(book, &name, &jsonl, is_teammates, now))?;
                (summary, touched) = (Some(import.summary), import.ids);
                import.writes
            }
            Self::ForgetTeammate(name) => workspace.change_labels(|book| book.forget_teammate(&name)),
            Self::Draw { seed } => {
                let sample = sample::draw(workspace, seed)?;
                vec![workspace.change_labels(|book| book.put(sample))]
            }
            Self::Freeze(set) => {
                let freeze = Freeze { set, at: now, sha256: sha256(workspace.book().in_set(set)) };
                workspace.book().check_open(set)?;
                vec![workspace.change_labels(|book| book.put(freeze))]
            }
            Self::Unfreeze(set) => {
                Vec::from_iter(workspace.change_labels(|book| book.remove::<Freeze>(&set)))
            }
            Self::MarkSeen(set) => vec![workspace.change_labels(|book| book.put(Seen { set, at: now }))],
            Self::KeepExcerpts(keep_excerpts) => {
                touched.extend(workspace.book().labels.keys());
                workspace.change_labels(|book| book.consent(keep_excerpts))
            }
            Self::Cause(edit) => {
                summary = edit.summary(workspace.book());
                workspace.change_book(|book| edit.apply(book))?
            }
            Self::Trial(edit) => workspace.change_book(|book| edit.apply(book, now))?,
            Self::Gate(edit) => edit.apply(workspace),
        };
        let book = workspace.book();
        touched.retain(|id| book.labels.contains_key(id) && !book.excerpts.contains_key(id));
        let mut with_words =
            touched.into_iter().filter_map(|id| Some((id, cases::masked_words(workspace, id)?)));
        let asks_about_excerpts = book.keeps_excerpts().is_none() && with_words.next().is_some();
        if book.keeps_excerpts() == Some(true) {
            let excerpts: Vec<_> = with_words.map(|(id, words)| Excerpt::of(id, &words)).collect();
            workspace.change_book(|book| writes.extend(excerpts.into_iter().map(|it| book.put(it))));
        }
        Ok(if workspace.is_sample {
            Edited { summary, ..Edited::default() }
        } else {
            Edited { writes, summary, asks_about_excerpts }
        })
    }
}

impl Book {
    fn choice(&self, id: Id) -> Option<Choice> {
        self.labels.get(&id).map(Label::choice)
    }

    fn label(
        &mut self,
        id: Id,
        choice: Option<Choice>,
        set: LabelSet,
        now: Millis,
    ) -> Result<Vec<Write>, String> {
        let known = self.labels.get(&id).cloned();
        let drawn = self.drawn().remove(&id);
        let set = known.as_ref().map(|label| label.set).or(drawn.map(|(set, _)| set)).unwrap_or(set);
        self.check_open(set)?;
        let Some(choice) = choice else {
            return Ok(self.remove::<Label>(&id).into_iter().chain(self.remove::<Excerpt>(&id)).collect());
        };
        let new = Label { weight: drawn.map(|(_, weight)| weight), ..Label::new(id, choice, set, now) };
        let (reaction, theme) = (new.reaction, new.theme);
        Ok(vec![self.put(Label { reaction, theme, ..known.unwrap_or(new) })])
    }

    fn settle(&mut self, id: Id, choice: Choice, is_settled: bool) -> Result<Vec<Write>, String> {
        let before = self.labels.get(&id).ok_or("That label no longer exists.")?.clone();
        let mut writes = self.label(id, Some(choice), before.set, before.at)?;
        let first_word = |opinion: &Opinion| -> Reaction { opinion.settled_from.unwrap_or(before.reaction) };
        for opinion in self.opinions_on(id).cloned().collect::<Vec<_>>() {
            writes.push(
                self.put(Opinion { settled_from: is_settled.then(|| first_word(&opinion)), ..opinion }),
            );
        }
        Ok(writes)
    }

    fn forget_teammate(&mut self, name: &str) -> Vec<Write> {
        let theirs = self.opinions.iter().filter(|(_, opinion)| opinion.labeller == name);
        let slots: Vec<_> = theirs.map(|(&slot, _)| slot).collect();
        slots.iter().filter_map(|slot| self.remove::<Opinion>(slot)).collect()
    }

    fn consent(&mut self, keep_excerpts: bool) -> Vec<Write> {
        let unwanted: Vec<_> = self.excerpts.keys().copied().filter(|_| !keep_excerpts).collect();
        let mut writes: Vec<_> = unwanted.iter().filter_map(|id| self.remove::<Excerpt>(id)).collect();
        writes.push(self.put(Consent { keep_excerpts }));
        writes
    }

    pub(super) fn check_open(&self, set: LabelSet) -> Result<(), String> {
        if self.freezes.contains_key(&set) {
            return Err(format!(
                "The {} set is frozen. Unfreeze it on the Evaluate page to change it.",
                set.name()
            ));
        }
        Ok(())
    }
}
