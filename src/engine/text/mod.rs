//! Measures and trims prose.

mod count;

pub use count::{count_prose_and_code, count_words, lines_by_fence};

/// Han and kana, which are written without spaces.
pub fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}')
}

/// Whether `text` ends in a question mark, trailing markup and emoji aside.
pub fn ends_in_question(text: &str) -> bool {
    let is_trailing =
        |c: char| !c.is_alphanumeric() && !matches!(c, '?' | '？' | '.' | '。' | '!' | '！' | ':');
    !text.trim_end().ends_with("```") && text.trim_end_matches(is_trailing).ends_with(['?', '？'])
}

/// A slash command and its arguments, if `text` is one. A path has more slashes or a dot.
pub fn command(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_prefix('/')?;
    let name = &text[..1 + rest.find(char::is_whitespace).unwrap_or(rest.len())];
    let is_name = name.len() > 1 && name[1..].chars().all(|c| c.is_alphanumeric() || "-_:".contains(c));
    is_name.then(|| (name, text[name.len()..].trim_start()))
}

/// The first `chars` characters.
pub fn head(text: &str, chars: usize) -> &str {
    match text.get(..chars.min(text.len())) {
        Some(head) if head.len() == text.len() || head.is_ascii() => head,
        _ => {
            let mut rest = text.chars();
            // Unlike `char_indices`, `chars` skips many bytes at a time.
            rest.nth(chars - 1);
            &text[..text.len() - rest.as_str().len()]
        }
    }
}

/// The last `chars` characters.
pub fn tail(text: &str, chars: usize) -> &str {
    match text.get(text.len().saturating_sub(chars)..) {
        Some(tail) if tail.len() == text.len() || tail.is_ascii() => tail,
        _ => text.char_indices().nth_back(chars - 1).map_or(text, |(start, _)| &text[start..]),
    }
}

/// At most `chars` characters on one line, ending in an ellipsis if the text was cut.
pub fn excerpt(text: &str, chars: usize) -> String {
    shortened(opening_words(text, chars, 1), chars)
}

/// On one line, up to the end of the word that passes `chars` characters, but no more than `spare` past them.
pub fn opening_words(text: &str, chars: usize, spare: usize) -> String {
    let (mut line, mut length) = (String::with_capacity(text.len().min(chars + 16)), 0);
    let mut rest = text.trim_start();
    while !rest.is_empty() && length <= chars {
        if length > 0 {
            line.push(' ');
            length += 1;
        }
        let word = rest.char_indices().take(chars + spare - length).take_while(|(_, c)| !c.is_whitespace());
        let (end, count) = word.fold((0, 0), |(_, count), (at, c)| (at + c.len_utf8(), count + 1));
        line.push_str(&rest[..end]);
        length += count;
        rest = rest[end..].trim_start();
    }
    line
}

/// The first of "name", "name 2" and so on that `fits`.
pub fn numbered_to_fit(name: &str, fits: impl Fn(&String) -> bool) -> String {
    let numbered = (2..).map(|number: u64| format!("{name} {number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(fits).expect("the names never end")
}

/// Ends in an ellipsis if it had more than `chars` characters.
pub fn shortened(mut line: String, chars: usize) -> String {
    if head(&line, chars).len() < line.len() {
        line.truncate(head(&line, chars - 1).trim_end().len());
        line.push('…');
    }
    line
}

pub fn without_extension(file_name: &str) -> &str {
    file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem)
}

/// "1 turn", "1,204 turns". The plural is the noun with an `s`, or `ies` for a final `y`.
pub fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e'])) {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{} {stem}ies", grouped(count as u64)),
        None => format!("{} {noun}s", grouped(count as u64)),
    }
}

/// "1,204".
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_is_found_behind_markup() {
        assert!(ends_in_question("**Shall I go on?** 🙂"));
        assert!(ends_in_question("続けますか？"));
        assert!(!ends_in_question("Why? It was cached."));
    }

    #[test]
    fn an_excerpt_keeps_to_its_length() {
        assert_eq!(excerpt("one\n two", 7), "one two");
        assert_eq!(excerpt("one two three", 7), "one tw…");
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn the_ends_are_counted_in_characters(text in "[aé字]{0,9}", count in 0..9_usize) {
            let all = Vec::from_iter(text.chars());
            let kept = count.min(all.len());
            proptest::prop_assert_eq!(head(&text, count), String::from_iter(&all[..kept]));
            proptest::prop_assert_eq!(tail(&text, count), String::from_iter(&all[all.len() - kept..]));
        }
    }
}
