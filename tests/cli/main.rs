//! The command line, run as a person would run it.

mod scan;
mod support;
