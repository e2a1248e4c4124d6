//! The turn that the reader is at. It lives in the URL, and the page scrolls to follow it.

use debrief::id::Id;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::Reading;
use crate::components::toast;
use crate::route;

#[derive(Clone, Copy)]
pub struct Cursor {
    reading: Reading,
    turn: Memo<Option<Id>>,
    /// The last turn that the page scrolled to.
    revealed: StoredValue<Option<Id>>,
}

impl Cursor {
    pub(super) fn new(reading: Reading, turn: Memo<Option<Id>>) -> Self {
        let is_sent =
            move |id: &Id| reading.with(|session| session.turns.rows.iter().any(|turn| turn.id == *id));
        let shown = Memo::new(move |_| turn.get().filter(|id| is_sent(id) == Some(true)));
        let revealed = StoredValue::new(None);
        Effect::new(move || {
            if let Some(id) = shown.get() {
                request_animation_frame(move || {
                    reveal(id);
                    revealed.try_set_value(Some(id));
                });
            }
        });
        Self { reading, turn, revealed }
    }

    pub fn is_at(self, id: Id) -> bool {
        self.turn.get() == Some(id)
    }

    pub fn href(self, id: Id) -> String {
        route::reader(self.reading.key.get(), Some(id))
    }

    /// Counted from 0, over the whole session.
    pub fn index(self) -> Option<usize> {
        let turn = self.turn.get()?;
        self.reading.with(|session| session.ribbon.iter().position(|&(id, _)| id == turn))?
    }

    pub fn go(self, index: usize) {
        let Some((id, _)) = self.reading.with(|session| session.ribbon.get(index).copied()).flatten() else {
            return;
        };
        if self.is_at(id) {
            reveal(id);
        }
        route::replace_detail(&format!("{}/{id}", self.reading.key.get()));
    }

    pub fn next(self) {
        self.go(self.in_view().map_or(0, |index| index + 1));
    }

    pub fn previous(self) {
        self.go(self.in_view().unwrap_or(0).saturating_sub(1));
    }

    /// Goes round to the start after the last one.
    pub fn next_pushback(self) {
        let from = self.in_view().map_or(0, |index| index + 1);
        let found = self.reading.with(|session| {
            (from..session.ribbon.len()).chain(0..from).find(|&index| session.ribbon[index].1.is_pushback())
        });
        found
            .flatten()
            .map_or_else(|| toast("You did not push back in this session"), |index| self.go(index));
    }

    /// The cursor's turn, unless the person has scrolled away from it: then the first one on the screen.
    fn in_view(self) -> Option<usize> {
        let top = document().query_selector(".reader-bar").ok()??.get_bounding_client_rect().bottom();
        let bottom = window().inner_height().ok()?.as_f64()?;
        let is_visible = |id| {
            let frame = element(id)?.get_bounding_client_rect();
            Some(frame.bottom() > top + 24.0 && frame.top() < bottom)
        };
        // Keys can come faster than the page scrolls.
        let has_arrived = |id| self.revealed.get_value() == Some(id);
        match self.turn.get() {
            Some(id) if !has_arrived(id) || is_visible(id) == Some(true) => self.index(),
            None if window().scroll_y().ok()? == 0.0 => None,
            _ => self.reading.with(|session| {
                let row = session.turns.rows.iter().position(|turn| is_visible(turn.id) == Some(true))?;
                Some(session.turns.offset + row)
            })?,
        }
    }
}

fn reveal(id: Id) {
    if let Some(turn) = element(id) {
        let _ = turn.focus();
        turn.scroll_into_view();
    }
}

fn element(id: Id) -> Option<HtmlElement> {
    document().get_element_by_id(&format!("turn-{id}"))?.dyn_into().ok()
}
