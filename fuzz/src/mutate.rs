//! Flipped bytes seldom leave valid JSON, and hardly ever spell an extreme number or time. This does both.

use std::sync::LazyLock;

use regex::bytes::Regex;

static SCALAR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?-u)"(?:[^"\\]|\\.)*":?|-?[0-9][0-9.e]*|true|false|null"#).unwrap());

const NUMBERS: &str = "0 1 -1 0.5 255 65535 2147483647 -2147483648 4294967295 4294967296 253402207200000 \
    -377705023201000 9223372036854775807 -9223372036854775808 18446744073709551615 1e308 -1e308 1e-320";
const TIMES: &str = r#""9999-12-30T22:00:00Z" "-009999-01-02T01:59:59Z" "0000-01-01T00:00:00Z"
    "1970-01-01T00:00:00Z" "2026-03-10T23:59:60Z" "2025-01-01T00:00:00+23:59""#;
const OTHERS: &str = r#"null true false [] {} "" "İẞ\u0301😀" "\ud83d" "\n""#;

pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let replaced = rng.bool().then(|| replace_a_value(&data[..size], &mut rng)).flatten();
    match replaced.filter(|bytes| bytes.len() <= max_size) {
        Some(bytes) => {
            data[..bytes.len()].copy_from_slice(&bytes);
            bytes.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn replace_a_value(json: &[u8], rng: &mut fastrand::Rng) -> Option<Vec<u8>> {
    let values: Vec<_> = SCALAR.find_iter(json).filter(|it| !it.as_bytes().ends_with(b":")).collect();
    let old = rng.choice(&values)?;
    let choices: Vec<_> = match old.as_bytes() {
        [b'-' | b'0'..=b'9', ..] | b"null" => NUMBERS.split_whitespace().map(str::as_bytes).collect(),
        [b'"', b'0'..=b'9', _, _, _, b'-', ..] => TIMES.split_whitespace().map(str::as_bytes).collect(),
        _ if rng.bool() => OTHERS.split_whitespace().map(str::as_bytes).collect(),
        // Another value of the file's makes repeated ids, and cycles.
        _ => values.iter().map(|value| value.as_bytes()).collect(),
    };
    Some([&json[..old.start()], rng.choice(choices)?, &json[old.end()..]].concat())
}
