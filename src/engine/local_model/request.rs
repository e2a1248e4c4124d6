//! A call to a local server, and what can go wrong with it.

use serde::{Deserialize, Serialize};

/// An `http` address on this machine. The page's content security policy allows the same two hosts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Address(String);

impl Address {
    /// What [`Address::parse`] accepts, in words.
    pub const WANTED: &str = "an address on this machine, starting with http://localhost or http://127.0.0.1";

    pub fn parse(typed: &str) -> Option<Self> {
        let typed = typed.trim();
        let rest = typed.strip_prefix("http://")?;
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let (host, port) = authority.split_once(':').unwrap_or((authority, "80"));
        let is_port = port.bytes().all(|byte| byte.is_ascii_digit()) && port.parse::<u16>().is_ok();
        let is_plain = path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_.~".contains(&byte));
        (matches!(host, "localhost" | "127.0.0.1") && is_port && is_plain).then(|| Self(typed.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The chat endpoint, given that itself, its `/v1` or the bare server.
    pub(super) fn chat_completions(&self) -> Self {
        let base = self.0.trim_end_matches('/').trim_end_matches("/chat/completions");
        let has_path = base.matches('/').count() > 2;
        Self(format!("{base}{}/chat/completions", if has_path { "" } else { "/v1" }))
    }
}

/// A POST of JSON. Whoever carries it must follow no redirect and use no proxy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub address: Address,
    pub body: String,
    pub timeout_ms: u32,
}

/// Why a request got no reply to read.
#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    /// The system's own words.
    NoConnection(String),
    /// A browser does not say why. This is the page's origin.
    Blocked(String),
    TimedOut,
    Redirected,
    TooLarge,
    /// With the reply's body.
    Status(u16, String),
}

impl Request {
    /// A reply is a few words. One that is larger is refused.
    pub const REPLY_LIMIT: usize = 1 << 20;

    pub fn explain(&self, trouble: &Trouble) -> String {
        let address = self.address.as_str();
        match trouble {
            Trouble::NoConnection(cause) => {
                format!("Could not reach {address} ({cause}). Is the server running?")
            }
            Trouble::Blocked(origin) => format!(
                "Could not reach {address}. The server may not be running; or it does not allow requests from \
                 {origin} (CORS: for Ollama, set OLLAMA_ORIGINS={origin}); or the browser was refused access to \
                 apps on this device (see the site's permissions). Safari blocks this from any https page."
            ),
            Trouble::TimedOut => format!(
                "{address} gave no answer within {} s. The model may still be loading, or the browser may be \
                 waiting for your permission.",
                f64::from(self.timeout_ms) / 1000.0
            ),
            Trouble::Redirected => format!("{address} answered with a redirect, which is never followed."),
            Trouble::TooLarge => format!("{address} answered with more than 1 MB, which is no label."),
            Trouble::Status(status, body) => {
                let hint = match status {
                    404 | 405 => " Check the address's path, and the model's name.",
                    401 | 403 => " The server may want a key, or refuse this origin.",
                    _ => "",
                };
                let body = crate::text::excerpt(body, 160);
                format!(
                    "{address} answered with status {status}{}{body}.{hint}",
                    if body.is_empty() { "" } else { ": " }
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_is_an_address() {
        for good in ["http://localhost:6975/ask", " http://127.0.0.1:8080/v1/ ", "http://localhost"] {
            assert!(Address::parse(good).is_some(), "{good}");
        }
        for bad in [
            "http://models.example/ask",
            "http://localhost.models.example/ask",
            "http://localhost:80@models.example/",
            "http://localhost\\@models.example/",
            "http://127.0.0.1:99999/",
            "localhost:6975",
            "",
        ] {
            assert_eq!(Address::parse(bad), None, "{bad}");
        }
    }

    #[test]
    fn the_chat_endpoint_is_found_from_any_usual_form() {
        for end in ["", "/", "/v1", "/v1/", "/v1/chat/completions"] {
            let address = Address::parse(&format!("http://localhost:11434{end}")).unwrap();
            assert_eq!(address.chat_completions().as_str(), "http://localhost:11434/v1/chat/completions");
        }
    }
}
