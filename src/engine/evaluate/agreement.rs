//! How far a teammate's labels agree with the person's.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::book::Book;
use super::label::{Label, Opinion};
use super::scores::Confusion;
use crate::id::Id;
use crate::stats::Rate;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    pub labeller: String,
    /// All of their labels, on shared turns or not.
    pub labels: usize,
    /// The turns that both labelled.
    pub shared: Vec<Id>,
    /// Before any disagreement was settled.
    pub agreed: Rate,
    pub kappa: Option<(f64, (f64, f64))>,
    pub unsettled: usize,
}

impl Agreement {
    pub fn with_each_teammate(book: &Book) -> Vec<Self> {
        let mut by_labeller: BTreeMap<&str, Vec<&Opinion>> = BTreeMap::new();
        book.opinions.values().for_each(|it| by_labeller.entry(&it.labeller).or_default().push(it));
        let agreement = |(labeller, opinions): (&str, Vec<&Opinion>)| {
            let shared =
                || opinions.iter().filter_map(|&opinion| Some((book.labels.get(&opinion.id)?, opinion)));
            let confusion: Confusion = shared()
                .map(|(own, theirs)| (theirs.settled_from.unwrap_or(own.reaction), theirs.reaction))
                .collect();
            Self {
                labeller: labeller.to_owned(),
                labels: opinions.len(),
                shared: shared().map(|(own, _)| own.id).collect(),
                agreed: confusion.agreement(),
                kappa: confusion.kappa(),
                unsettled: shared().filter(|(own, theirs)| theirs.disputes(own)).count(),
            }
        };
        by_labeller.into_iter().map(agreement).collect()
    }
}

impl Opinion {
    pub fn disputes(&self, label: &Label) -> bool {
        self.settled_from.is_none() && self.reaction != label.reaction
    }
}
