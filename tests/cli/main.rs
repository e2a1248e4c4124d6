//! The command line, run as a person would run it.

mod audit;
mod eval;
mod hook;
mod imports;
mod scan;
mod support;
mod trial;
mod words;
