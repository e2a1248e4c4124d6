//! Reads the JSON Lines that a person imports, with errors that name the line and the field.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::event::Millis;
use crate::read::json::{JsonError, Tape};
use crate::text;

/// Gives `read` each line's number and fields. The error holds words that follow the file's name.
pub fn read<T>(
    jsonl: &str,
    mut read: impl FnMut(usize, Fields) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let lines = (1..).zip(lines(jsonl).map(|line| line.trim_start_matches('\u{feff}').trim()));
    let row = |(line, record)| {
        let row = Fields::parse(record).and_then(|fields| read(line, fields));
        row.map_err(|cause| format!(", line {line}: {cause}"))
    };
    lines.filter(|(_, record)| !record.is_empty()).map(row).collect()
}

/// As [`read`], where no two rows may have one `key`. `what` is what they would then share.
pub fn read_distinct<T, K: Ord>(
    jsonl: &str,
    what: &str,
    key: impl Fn(&T) -> K,
    row: impl Fn(&Fields) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let mut seen = BTreeMap::new();
    read(jsonl, |line, fields| {
        let row = row(&fields)?;
        seen.insert(key(&row), line)
            .map_or(Ok(row), |first| Err(format!("repeats the {what} of line {first}")))
    })
}

/// A line may end in a lone carriage return.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.trim_end().split('\r'))
}

/// A field that is null is missing. An error holds words that follow the line's number.
pub struct Fields(pub Map<String, Value>);

impl Fields {
    fn parse(record: &str) -> Result<Self, String> {
        if !record.starts_with('{') {
            return Err("is not a JSON object; the file needs one object on each line".into());
        }
        // Parsed values take far more memory than their text, so they are counted first.
        if let Err(error @ JsonError::TooManyValues) = Tape::default().skim(record.as_bytes()) {
            return Err(error.to_string());
        }
        match serde_json::from_str(record) {
            Ok(fields) => Ok(Self(fields)),
            Err(error) if error.is_eof() => Err("ends mid-record; each row needs one whole line".into()),
            Err(error) => Err(format!("is not valid JSON at column {}", error.column())),
        }
    }

    /// `wanted` says what the field should be.
    pub fn get<T: DeserializeOwned>(&self, key: &str, wanted: &str) -> Result<Option<T>, String> {
        let value = self.0.get(key).filter(|value| !value.is_null());
        value.map(T::deserialize).transpose().map_err(|_| self.wrong(key, wanted))
    }

    pub fn text(&self, key: &str) -> Result<Option<String>, String> {
        self.get(key, "text in quotes")
    }

    pub fn filled(&self, key: &str) -> Result<Option<String>, String> {
        Ok(self.text(key)?.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()))
    }

    /// A variant of `T`, in any case.
    pub fn word<T: DeserializeOwned>(&self, key: &str, wanted: &str) -> Result<Option<T>, String> {
        let parse = |word: String| serde_json::from_value(word.to_lowercase().into());
        let word = self.filled(key).map_err(|_| self.wrong(key, wanted))?;
        word.map(parse).transpose().map_err(|_| self.wrong(key, wanted))
    }

    pub fn one_of(&self, key: &str, words: [&str; 3]) -> Result<Option<String>, String> {
        let wanted = || format!("{}, {} or {}", words[0], words[1], words[2]);
        match self.filled(key).map(|word| word.map(|word| word.to_lowercase())) {
            Ok(word) if word.as_deref().is_none_or(|word| words.contains(&word)) => Ok(word),
            _ => Err(self.wrong(key, &wanted())),
        }
    }

    pub fn time(&self, key: &str) -> Result<Option<Millis>, String> {
        let parse = |time: String| time.parse().map(jiff::Timestamp::as_millisecond);
        let time = self.filled(key)?.map(parse).transpose();
        time.map_err(|_| self.wrong(key, "a time such as 2026-03-10T09:00:00Z"))
    }

    pub fn number(&self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>, String> {
        let wanted = format!("a number from {} to {}", range.start(), range.end());
        match self.get(key, &wanted)? {
            Some(number) if !range.contains(&number) => Err(self.wrong(key, &wanted)),
            number => Ok(number),
        }
    }

    /// A spreadsheet may have written it as `2.0`.
    pub fn count(&self, key: &str) -> Result<Option<u32>, String> {
        match self.number(key, 0.0..=1e6)? {
            Some(number) if number.fract() != 0.0 => Err(self.wrong(key, "a whole number")),
            number => Ok(number.map(|number| number as u32)),
        }
    }

    pub fn wrong(&self, key: &str, wanted: &str) -> String {
        format!("gives \"{key}\" as {}, not {wanted}", text::excerpt(&self.0[key].to_string(), 40))
    }
}

/// A field that every row needs.
pub fn needed<T>(key: &str, value: Option<T>) -> Result<T, String> {
    value.ok_or_else(|| format!("has no \"{key}\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(jsonl: &str) -> Result<Vec<usize>, String> {
        read(jsonl, |line, _| Ok(line))
    }

    #[test]
    fn every_kind_of_line_ending_counts_once() {
        assert_eq!(numbers("{}\r\n{}\r{}\n\n{}\r"), Ok(vec![1, 2, 3, 5]));
    }

    #[test]
    fn a_repeated_key_names_both_lines() {
        let ids = |jsonl| read_distinct(jsonl, "id", Clone::clone, |fields| fields.count("id"));
        assert_eq!(ids("{\"id\": 1}\n{\"id\": 2}"), Ok(vec![Some(1), Some(2)]));
        assert_eq!(ids("{\"id\": 1}\n\n{\"id\": 1.0}"), Err(", line 3: repeats the id of line 1".into()));
    }

    #[test]
    fn a_list_or_a_table_is_told_what_the_file_needs() {
        for file in ["[\n{}\n]", "text,label\nno,correction"] {
            assert!(numbers(file).unwrap_err().ends_with("needs one object on each line"), "{file}");
        }
    }

    #[test]
    fn a_row_of_too_many_values_is_refused() {
        let row = format!(r#"{{"a": [{}0]}}"#, "0,".repeat(4_000_000));
        assert_eq!(numbers(&row), Err(", line 1: holds more than the limit of 4 million values".into()));
    }
}
