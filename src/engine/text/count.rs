//! Counts words.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::is_unspaced;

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
        if let Some(words) = dispatch!(Level::new(), simd => plain_words(simd, line)) {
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
#[inline(always)]
fn plain_words(simd: impl Simd, line: &str) -> Option<u32> {
    let (blocks, tail) = line.as_bytes().as_chunks::<64>();
    let mut last = [b' '; 64];
    last[..tail.len()].copy_from_slice(tail);
    let (mut words, mut dashes, mut after_space, mut has_odd) = (0, 0, 1, false);
    for block in blocks.iter().chain([&last]) {
        let block = u8x64::from_slice(simd, block);
        let spaces = block.simd_eq(b' ').to_bitmask();
        words += ((spaces << 1 | after_space) & !spaces).count_ones();
        after_space = spaces >> 63;
        dashes += block.simd_eq(b'-').to_bitmask().count_ones();
        has_odd |= (block.simd_eq(b'|') | block.simd_lt(b' ')).any_true();
    }
    let parts_words = |c: char| c > ' ' && (c.is_whitespace() || is_unspaced(c));
    let is_odd =
        has_odd || dashes > 2 && line.contains("---") || !line.is_ascii() && line.contains(parts_words);
    (!is_odd).then_some(words)
}

fn is_table_mark(word: &str) -> bool {
    word.bytes().all(|byte| matches!(byte, b'|' | b'-' | b':'))
        && (word.contains('|') || word.contains("---"))
}

fn is_list_mark(word: &str) -> bool {
    matches!(word, "-" | "*" | "+" | "•")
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
        fn plain_lines_count_as_any_others_do(line in "[ a*+:~é•\u{a0}字-]{0,12}[ a]{0,140}") {
            proptest::prop_assert_eq!(count_words(&line), count_words(&format!("{line}\t")));
        }
    }

    #[test]
    fn fenced_code_is_counted_apart() {
        assert_eq!(count_prose_and_code("Run this:\n```sh\nmake all\n```\nThen wait."), (4, 3));
        assert_eq!(count_prose_and_code("````\n```\nx\n```\n````\nout"), (1, 3));
    }
}
