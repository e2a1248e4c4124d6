//! Debrief's engine: transcript bytes in, small answers out.
//!
//! Data flows one way, through [`read`], [`corpus`], [`classify`] and [`analyse`] to [`view`] and
//! [`export`]. Nothing here does I/O or knows about the browser; the clock and the time zone are arguments.

pub mod classify;
pub mod event;
pub mod id;
pub mod read;
pub mod view;
pub mod workspace;
