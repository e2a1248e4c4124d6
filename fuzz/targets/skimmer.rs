//! The skimmer accepts whatever `serde_json` accepts, and finds the same values in it.

#![no_main]

use std::borrow::Cow;
use std::collections::BTreeMap;

use debrief::read::json::{Json, Tape};
use libfuzzer_sys::fuzz_target;
use serde_json::Value;

fuzz_target!(|bytes: &[u8]| {
    let mut tape = Tape::default();
    let ours = tape.skim(bytes).map(|(json, rest)| (rebuilt(json), rest.trim_ascii()));
    if let Ok(theirs) = serde_json::from_slice(bytes) {
        assert_eq!(ours, Ok((with_floats(theirs), &[][..])));
    }
});

fn rebuilt(json: Json) -> Value {
    if json.is_object() {
        // Of repeated keys, `get` gives the first and `serde_json` the last.
        let mut firsts = BTreeMap::new();
        let member = |(key, value): (Cow<str>, Json)| {
            let key = key.into_owned();
            let first = firsts.entry(key.clone()).or_insert(value.raw().to_vec());
            // No reader asks for a key that is not Unicode.
            assert!(json.get(&key).raw() == first || key.contains(char::REPLACEMENT_CHARACTER));
            (key, rebuilt(value))
        };
        json.members().map(member).collect()
    } else if json.is_array() {
        json.items().map(rebuilt).collect()
    } else if json.is_true() || json.is_false() {
        json.is_true().into()
    } else {
        assert_eq!(json.opening(3), json.text().chars().take(3).collect::<String>());
        json.string().map_or_else(|| json.f64().into(), Value::from)
    }
}

fn with_floats(value: Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.into_iter().map(with_floats).collect(),
        Value::Object(members) => members.into_iter().map(|(key, value)| (key, with_floats(value))).collect(),
        other => other,
    }
}
