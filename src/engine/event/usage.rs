//! What a call to a model cost.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::Text;

/// One call to a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Response {
    pub model: Text,
    tokens: [Count; 4],
    context: Count,
    /// The format wrote the output count before the response was complete.
    pub output_is_lower_bound: bool,
}

impl Response {
    pub fn new(model: &str, tokens: Tokens, context: u64) -> Self {
        let tokens = [tokens.input, tokens.output, tokens.cache_read, tokens.cache_creation].map(Count::new);
        Self { model: model.into(), tokens, context: Count::new(context), output_is_lower_bound: false }
    }

    pub fn tokens(&self) -> Tokens {
        let [input, output, cache_read, cache_creation] = self.tokens.map(Count::get);
        Tokens { input, output, cache_read, cache_creation }
    }

    /// The size of the prompt, cached parts included.
    pub fn context(&self) -> u64 {
        self.context.get()
    }
}

/// In five bytes, so that a response fits inside its event. It stops at 1.1 trillion.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Count([u8; 5]);

impl Count {
    fn new(count: u64) -> Self {
        let [bytes @ .., _, _, _] = count.min((1 << 40) - 1).to_le_bytes();
        Self(bytes)
    }

    fn get(self) -> u64 {
        let [low @ .., high] = self.0;
        u64::from(u32::from_le_bytes(low)) | u64::from(high) << 32
    }
}

/// `input` leaves out cached tokens, and `output` includes reasoning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_creation: u64,
}

impl Tokens {
    pub fn prompt(self) -> u64 {
        self.input.saturating_add(self.cache_read).saturating_add(self.cache_creation)
    }

    pub fn total(self) -> u64 {
        self.prompt().saturating_add(self.output)
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.output = self.output.saturating_add(other.output);
        self.cache_read = self.cache_read.saturating_add(other.cache_read);
        self.cache_creation = self.cache_creation.saturating_add(other.cache_creation);
    }
}

impl std::iter::Sum for Tokens {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |mut sum, tokens| {
            sum += tokens;
            sum
        })
    }
}
