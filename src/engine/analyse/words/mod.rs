//! What the person really typed, apart from all that a machine wrote in their name.

mod chore;

pub use chore::is_chore;
