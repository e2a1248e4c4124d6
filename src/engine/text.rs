//! Measures and trims prose.

use wide::u8x16;

/// Words split on white space. Chinese and Japanese count one word for two characters, and bare table or
/// list marks are not words.
pub fn count_words(text: &str) -> u32 {
    let mut count = WordCount::default();
    text.lines().for_each(|line| count.add_line(line));
    count.total()
}

/// A reply's words outside fenced code, and inside it. A fence's language counts as code.
pub fn count_prose_and_code(text: &str) -> (u32, u32) {
    let (mut prose, mut code) = (WordCount::default(), 0);
    for (line, fenced) in lines_by_fence(text) {
        if fenced {
            code += line.split_whitespace().count() as u32;
        } else {
            prose.add_line(line);
        }
    }
    (prose.total(), code)
}

/// Each line, with whether it lies inside fenced code. Of a fence itself, only its language is given.
pub fn lines_by_fence(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut open_fence = 0;
    text.lines().map(move |line| {
        let after_ticks = line.trim().trim_start_matches('`');
        let ticks = line.trim().len() - after_ticks.len();
        if open_fence == 0 && ticks >= 3 && !after_ticks.contains('`') {
            open_fence = ticks;
        } else if open_fence > 0 && ticks >= open_fence && after_ticks.is_empty() {
            open_fence = 0;
        } else {
            return (line, open_fence > 0);
        }
        (after_ticks, true)
    })
}

#[derive(Default)]
struct WordCount {
    spaced: u32,
    unspaced_chars: u32,
}

impl WordCount {
    fn add_line(&mut self, line: &str) {
        if let Some(words) = plain_words(line) {
            let marks = line.split_ascii_whitespace().next().is_some_and(is_list_mark);
            self.spaced += words - u32::from(marks);
            return;
        }
        for (position, word) in line.split_whitespace().enumerate() {
            if is_table_mark(word) || position == 0 && is_list_mark(word) {
                continue;
            }
            let unspaced = if word.is_ascii() { 0 } else { word.chars().filter(|&c| is_unspaced(c)).count() };
            self.unspaced_chars += unspaced as u32;
            self.spaced += match unspaced {
                0 => 1,
                _ => {
                    word.split(is_unspaced).filter(|part| part.contains(char::is_alphanumeric)).count() as u32
                }
            };
        }
    }

    fn total(&self) -> u32 {
        self.spaced + self.unspaced_chars.div_ceil(2)
    }
}

/// In most lines only spaces part words and none is a table's mark. Counting their starts is many times faster.
fn plain_words(line: &str) -> Option<u32> {
    let (blocks, tail) = line.as_bytes().as_chunks::<16>();
    let mut last = [b' '; 16];
    last[..tail.len()].copy_from_slice(tail);
    let (mut words, mut dashes, mut after_space, mut odd) = (0, 0, 1, u8x16::ZERO);
    for block in blocks.iter().chain([&last]).map(|block| u8x16::from_array(*block)) {
        let equal = |byte| block.simd_eq(u8x16::splat(byte));
        let spaces = equal(b' ').to_bitmask();
        words += ((spaces << 1 | after_space) & !spaces & 0xffff).count_ones();
        after_space = spaces >> 15;
        dashes += equal(b'-').to_bitmask().count_ones();
        odd |= equal(b'|') | block.min(u8x16::splat(0x1f)).simd_eq(block);
    }
    let parts_words = |c: char| c > ' ' && (c.is_whitespace() || is_unspaced(c));
    let is_odd =
        odd.any() || dashes > 2 && line.contains("---") || !line.is_ascii() && line.contains(parts_words);
    (!is_odd).then_some(words)
}

fn is_table_mark(word: &str) -> bool {
    word.bytes().all(|byte| matches!(byte, b'|' | b'-' | b':'))
        && (word.contains('|') || word.contains("---"))
}

fn is_list_mark(word: &str) -> bool {
    matches!(word, "-" | "*" | "+" | "•")
}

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

/// Ends in an ellipsis if it had more than `chars` characters.
pub fn shortened(mut line: String, chars: usize) -> String {
    if head(&line, chars).len() < line.len() {
        line.truncate(head(&line, chars - 1).trim_end().len());
        line.push('…');
    }
    line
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
    fn table_and_list_marks_are_not_words() {
        assert_eq!(count_words("| size | price |\n|---|:--:|\n| S | 4 |\n- first\n* second"), 6);
    }

    #[test]
    fn chinese_and_japanese_count_two_characters_a_word() {
        assert_eq!(count_words("按钮已经修好了。"), 4);
        assert_eq!(count_words("これはAPIです"), 4);
        assert_eq!(count_words("버튼을 고쳤습니다"), 2);
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn plain_lines_count_as_any_others_do(line in "[ a*+:~é•\u{a0}字-]{0,12}[ a]{0,40}") {
            proptest::prop_assert_eq!(count_words(&line), count_words(&format!("{line}\t")));
        }
    }

    #[test]
    fn fenced_code_is_counted_apart() {
        assert_eq!(count_prose_and_code("Run this:\n```sh\nmake all\n```\nThen wait."), (4, 3));
        assert_eq!(count_prose_and_code("````\n```\nx\n```\n````\nout"), (1, 3));
    }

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
}
