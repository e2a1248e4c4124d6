//! The skimmer against `serde_json`.

use proptest::prelude::*;
use serde_json::Value;

use super::{Json, JsonError, NESTING_LIMIT, Tape};
use crate::testing::seeded;

/// Rebuilds the whole value through the skimmer's own accessors.
fn rebuilt(json: Json) -> Value {
    if json.is_object() {
        json.members().map(|(key, _)| (key.to_string(), rebuilt(json.get(&key)))).collect()
    } else if json.is_array() {
        json.items().map(rebuilt).collect()
    } else if json.is_true() || json.is_false() {
        json.is_true().into()
    } else {
        json.string().map_or_else(|| json.f64().into(), Value::from)
    }
}

fn skimmed(bytes: &[u8]) -> Result<Value, JsonError> {
    Tape::default().skim(bytes).map(|(json, _)| rebuilt(json))
}

fn any_json() -> impl Strategy<Value = Value> {
    // Runs of quotes and backslashes, long enough to straddle the scanner's blocks.
    let text = || prop_oneof![r#"["\\a{}\[\],:\n]{0,90}"#, "\\PC{0,40}", "[a-z]{0,40}"];
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 48, 6, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Value::from),
            prop::collection::btree_map(text(), inner, 0..6)
                .prop_map(|members| members.into_iter().collect()),
        ]
    })
}

/// The same JSON, with every character outside ASCII written as an escape.
fn ascii_only(json: &str) -> String {
    let escape =
        |unit: u16| if unit < 128 { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") };
    json.encode_utf16().map(escape).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn it_agrees_with_serde_json(value in any_json()) {
        for json in [value.to_string(), format!("{value:#}"), ascii_only(&value.to_string())] {
            prop_assert_eq!(skimmed(json.as_bytes()), Ok(serde_json::from_str(&json).unwrap()));
        }
    }

    #[test]
    fn an_opening_is_the_start_of_the_whole(text in "[a\n\"é😀]{0,120}", chars in 0..60_usize) {
        for json in [Value::from(&*text).to_string(), ascii_only(&Value::from(&*text).to_string())] {
            let opening = Tape::default().skim(json.as_bytes()).unwrap().0.opening(chars);
            prop_assert_eq!(opening, text.chars().take(chars).collect::<String>());
        }
    }

    #[test]
    fn every_cut_is_noticed(value in any_json(), cut: prop::sample::Index) {
        let json = format!("[{value}]");
        prop_assert_eq!(skimmed(&json.as_bytes()[..cut.index(json.len())]), Err(JsonError::CutOff));
    }

    #[test]
    fn damage_that_serde_json_accepts_is_accepted(value in any_json(), at: prop::sample::Index, byte: u8) {
        let mut bytes = value.to_string().into_bytes();
        *at.get_mut(&mut bytes) = byte;
        let ours = skimmed(&bytes);
        prop_assert!(ours.is_ok() || serde_json::from_slice::<Value>(&bytes).is_err());
    }
}

#[test]
fn bad_unicode_becomes_one_replacement_character() {
    assert_eq!(skimmed(br#""a\ud83d b \ud83d\ude00""#), Ok("a\u{fffd} b 😀".into()));
    assert_eq!(skimmed(b"\"a\xff\0b\""), Ok("a\u{fffd}\0b".into()));
}

#[test]
fn nesting_stops_at_the_limit() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(skimmed(nested(NESTING_LIMIT).as_bytes()).is_ok());
    assert_eq!(skimmed(nested(NESTING_LIMIT + 1).as_bytes()), Err(JsonError::TooDeep));
}

#[test]
fn broken_structure_is_refused() {
    for broken in [r#"{"a":1,}"#, r#"{"a" 1}"#, "[1 2]", r#"{"a":[}]"#, "{1:2}", "[nope]"] {
        assert!(matches!(skimmed(broken.as_bytes()), Err(JsonError::Invalid(_))), "{broken}");
    }
}
