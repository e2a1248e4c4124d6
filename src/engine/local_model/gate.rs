//! A chat model as the gate: one frozen prompt, one token, and that token's probability as the score.

use super::{Request, chat};
use crate::classify::{GateClass, GateInput, GateVerdict};
use crate::settings::Settings;
use crate::text;

/// Scores are comparable only while these words stay as they are. Move the threshold instead.
const PROMPT: &str = "You see messages that a person sent to a coding agent. Judge only the latest. Would two strong \
    models, answering it independently, likely make claims that a careful person would act on differently?\n\
    1: yes, it hides a choice between defensible approaches, values or risks.\n\
    2: yes, it asks for an open-ended review or audit, where one pass can miss things.\n\
    0: no. A lookup, an order to build something, or a localised fix is 0, however hard.\n\
    Answer with one digit.";
const TOKENS_REPORTED: u32 = 20;

pub fn request(input: &GateInput, settings: &Settings) -> Result<Request, String> {
    let parts = ["First message", "Previous message", "Latest message"].into_iter().zip(input.messages());
    let user: Vec<_> =
        parts.filter(|(_, text)| !text.is_empty()).map(|(name, text)| format!("{name}:\n{text}")).collect();
    let user = user.join("\n\n") + "\n\n0, 1 or 2?";
    chat::Prompt { system: PROMPT, user: &user, max_tokens: 1, schema: None, top_logprobs: TOKENS_REPORTED }
        .request(settings)
}

/// The error holds words that follow the server's name.
pub fn read(reply: &str) -> Result<GateVerdict, String> {
    let reply = chat::read(reply)?;
    let tokens = reply.logprobs.first().filter(|tokens| !tokens.is_empty()).ok_or(
        "gave no log-probabilities, and the gate's score is made of them. Use a server that has them, such as \
         llama.cpp, or go back to the bundled gate in Settings",
    )?;
    let chance = |digit| {
        tokens.iter().filter(|(token, _)| token.trim() == digit).map(|(_, log)| log.exp()).sum::<f64>()
    };
    let [neither, choice, coverage] = ["0", "1", "2"].map(chance);
    let score = (choice + coverage) / (neither + choice + coverage);
    if !score.is_finite() {
        return Err(format!("answered \"{}\", and not 0, 1 or 2", text::excerpt(&reply.text, 60)));
    }
    Ok(GateVerdict {
        class: if choice >= coverage { GateClass::Choice } else { GateClass::Coverage },
        score: score as f32,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn one_token_is_asked_for_and_its_chances_are_the_score() {
        let settings = Settings { chat_enabled: true, ..Settings::default() };
        let body: Value =
            serde_json::from_str(&request(&GateInput::new("", "", "Review it"), &settings).unwrap().body)
                .unwrap();
        assert_eq!(
            [&body["temperature"], &body["max_tokens"], &body["logprobs"]],
            [&json!(0), &json!(1), &json!(true)]
        );
        let top = [("2", 0.5_f64), ("0", 0.2), (" 1", 0.1)]
            .map(|(token, chance)| json!({"token": token, "logprob": chance.ln()}));
        let reply = json!({"choices": [{"message": {"content": "2"}, "logprobs": {"content": [{"top_logprobs": top}]}}]});
        assert_eq!(read(&reply.to_string()), Ok(GateVerdict { class: GateClass::Coverage, score: 0.75 }));
    }

    #[test]
    fn a_server_without_log_probabilities_is_named_as_such() {
        let reply = json!({"choices": [{"message": {"content": "2"}}]});
        assert!(read(&reply.to_string()).unwrap_err().starts_with("gave no log-probabilities"));
    }
}
