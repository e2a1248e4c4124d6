//! Debrief's engine: transcript bytes in, small answers out.
//!
//! Data flows one way, through [`read`], [`corpus`], [`classify`] and [`analyse`] to [`view`] and
//! [`export`]. Nothing here does I/O or knows about the browser; the clock and the time zone are arguments.

pub mod analyse;
pub mod attribution;
pub mod backup;
pub mod changes;
pub mod classify;
pub mod corpus;
pub mod day;
pub mod evaluate;
pub mod event;
pub mod export;
pub mod history;
pub mod id;
mod json_rows;
pub mod local_model;
pub mod markdown;
pub mod mask;
mod parallel;
pub mod read;
mod repeats;
pub mod sample;
mod search;
pub mod second_opinion;
pub mod settings;
pub mod share;
pub mod stats;
pub mod stored;
#[cfg(test)]
mod testing;
pub mod text;
pub mod trial;
pub mod view;
pub mod workspace;
