//! The d1 protocol: a state, a question and some options go out, and one choice comes back.

use serde::Deserialize;
use serde_json::json;

use super::{Address, Request};

#[derive(Debug, PartialEq, Deserialize)]
pub struct Choice {
    pub choice: String,
    pub confidence: f32,
}

/// Each option is a name and its description.
pub fn request(
    address: Address,
    state: &str,
    question: &str,
    options: &[(&str, &str)],
    timeout_ms: u32,
) -> Request {
    let body = json!({"state": state, "q": question, "type": "choice", "opts": options});
    Request { address, body: body.to_string(), timeout_ms }
}

/// The error holds words that follow the server's name.
pub fn read(reply: &str) -> Result<Choice, String> {
    #[derive(Deserialize)]
    struct Reply {
        answer: Choice,
    }
    match serde_json::from_str(reply) {
        Ok(Reply { answer }) if (0.0..=1.0).contains(&answer.confidence) => Ok(answer),
        Ok(Reply { answer }) => {
            Err(format!("gave the confidence {}, which is not from 0 to 1", answer.confidence))
        }
        Err(error) => Err(format!("did not answer with a choice and a confidence ({error})")),
    }
}
