//! The OpenAI chat protocol, as llama.cpp and Ollama serve it.

use serde_json::{Value, json};

use super::{Address, Request};
use crate::settings::Settings;

/// One question, answered at temperature 0.
#[derive(Default)]
pub struct Prompt<'a> {
    pub system: &'a str,
    pub user: &'a str,
    pub max_tokens: u32,
    /// A JSON schema that the reply must follow.
    pub schema: Option<Value>,
    /// How many likely tokens to report for each place in the reply.
    pub top_logprobs: u32,
}

#[derive(Debug, PartialEq)]
pub struct Reply {
    pub text: String,
    /// For each token of the reply, the likeliest tokens and their log probabilities, if the server gave them.
    pub logprobs: Vec<Vec<(String, f64)>>,
}

impl Prompt<'_> {
    /// For the chat server in `settings`. The error is a sentence.
    pub fn request(&self, settings: &Settings) -> Result<Request, String> {
        let address = Address::parse(&settings.chat_address).filter(|_| settings.chat_enabled);
        let address = address.ok_or("The chat model is off. Turn it on in Settings.")?.chat_completions();
        let mut body = json!({
            "model": settings.chat_model,
            "messages": [{"role": "system", "content": self.system}, {"role": "user", "content": self.user}],
            "temperature": 0,
            "max_tokens": self.max_tokens,
        });
        if let Some(schema) = &self.schema {
            body["response_format"] =
                json!({"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}});
        }
        if self.top_logprobs > 0 {
            (body["logprobs"], body["top_logprobs"]) = (true.into(), self.top_logprobs.into());
        }
        Ok(Request { address, body: body.to_string(), timeout_ms: settings.chat_timeout_seconds * 1000 })
    }
}

/// The error holds words that follow the server's name.
pub fn read(reply: &str) -> Result<Reply, String> {
    let reply: Value =
        serde_json::from_str(reply).map_err(|error| format!("did not answer in JSON ({error})"))?;
    let choice = &reply["choices"][0];
    let text = choice["message"]["content"].as_str().ok_or("did not answer with a chat message")?.to_owned();
    let likeliest = |place: &Value| {
        let tokens = place["top_logprobs"].as_array().into_iter().flatten();
        tokens.filter_map(|it| Some((it["token"].as_str()?.to_owned(), it["logprob"].as_f64()?))).collect()
    };
    let logprobs = choice["logprobs"]["content"].as_array().into_iter().flatten().map(likeliest).collect();
    Ok(Reply { text, logprobs })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_asked_until_the_model_is_turned_on() {
        let prompt = Prompt { top_logprobs: 5, ..Prompt::default() };
        assert!(prompt.request(&Settings::default()).is_err());
        let request = prompt.request(&Settings { chat_enabled: true, ..Settings::default() }).unwrap();
        assert!(request.body.ends_with(r#""logprobs":true,"top_logprobs":5}"#));
    }

    #[test]
    fn a_reply_gives_its_text_and_likely_tokens() {
        let top = json!([{"token": "yes", "logprob": -0.25}, {"token": "no", "logprob": -1.5}]);
        let choice = json!({"message": {"content": "yes"}, "logprobs": {"content": [{"top_logprobs": top}]}});
        let logprobs = vec![vec![("yes".into(), -0.25), ("no".into(), -1.5)]];
        assert_eq!(
            read(&json!({"choices": [choice]}).to_string()),
            Ok(Reply { text: "yes".into(), logprobs })
        );
        assert_eq!(read("{}").unwrap_err(), "did not answer with a chat message");
    }
}
