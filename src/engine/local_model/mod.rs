//! Asking a model that runs on the person's own machine: what to send, and how to read the reply.
//!
//! Nothing here connects. The page and the command line each carry a [`Request`], which can only name loopback.

pub mod chat;
pub mod d1;
pub mod gate;
mod request;
mod run;

pub use request::{Address, Request, Trouble};
pub use run::{Answer, Answers, Server, Subject};
