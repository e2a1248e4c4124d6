//! Markdown, read for the page and written for exports. Either way the person's text stays text.

mod read;
mod write;

pub use read::{Element, Node, read};
pub(crate) use write::{fenced, literal, table};
