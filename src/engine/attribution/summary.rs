//! What the attributions of some turns add up to.

use serde::{Deserialize, Serialize};

use super::{Attribution, Cause, Review};
use crate::corpus::Turn;
use crate::evaluate::Book;
use crate::id::Id;
use crate::stats::Rate;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The turns that were pushed back on, and those of them that have a cause.
    pub attributed: Rate,
    /// By primary cause, in the order of [`Cause::ALL`]. These four leave out what is in dispute.
    pub by_cause: [Vec<Id>; 5],
    pub with_rework: Vec<Id>,
    pub rework_minutes: f64,
    pub rework_units: u32,
    pub disputed: Vec<Id>,
    pub reviewed: Vec<Id>,
    /// On the primary cause, before adjudication.
    pub agreement: Rate,
}

impl Summary {
    pub fn of<'a>(turns: impl IntoIterator<Item = &'a Turn>, book: &Book) -> Self {
        let mut summary = Self::default();
        for turn in turns {
            let own = book.attributions.get(&turn.id);
            if own.is_some() || turn.mark().is_pushback() {
                summary.attributed.add(own.is_some());
            }
            own.into_iter().for_each(|own| summary.add(own, book));
        }
        summary
    }

    fn add(&mut self, own: &Attribution, book: &Book) {
        for review in book.reviews_of(own.id) {
            self.agreement.add(review.settled_from.unwrap_or(own.primary) == review.attribution.primary);
        }
        self.reviewed.extend(book.reviews_of(own.id).next().map(|_| own.id));
        if disputes(own.id, book).next().is_some() {
            return self.disputed.push(own.id);
        }
        let (minutes, units) = own.avoidable();
        self.by_cause[own.primary as usize].push(own.id);
        self.with_rework.extend((minutes > 0.0 || units > 0).then_some(own.id));
        self.rework_minutes += minutes;
        self.rework_units = self.rework_units.saturating_add(units);
    }

    pub fn causes(&self) -> impl Iterator<Item = (Cause, &Vec<Id>)> {
        Cause::ALL.into_iter().zip(&self.by_cause)
    }
}

/// The reviews of a turn that differ from the person's account, and wait to be adjudicated.
pub fn disputes(turn: Id, book: &Book) -> impl Iterator<Item = &Review> {
    let own = book.attributions.get(&turn);
    book.reviews_of(turn).filter(move |review| own.is_some_and(|own| review.disputes(own)))
}
