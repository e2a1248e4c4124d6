//! The command line, run as a person would run it.

mod audit;
mod hook;
mod eval;
mod scan;
mod support;
mod words;
