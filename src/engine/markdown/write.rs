//! Writes Markdown in which the person's text stays text.

/// In a fence that it cannot close, so that no viewer takes it for a heading, an image or HTML.
pub fn fenced(text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    format!("\n{fence}\n{text}\n{fence}\n")
}

/// For a name within a line or a table's cell.
pub fn literal(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        escaped.extend(r"\`*_[]<>|&#!~:".contains(character).then_some('\\'));
        escaped.push(if character.is_control() { ' ' } else { character });
    }
    escaped
}

/// The headings, and each row, hold cells joined by ` | `.
pub fn table(headings: &str, rows: impl Iterator<Item = String>) -> String {
    let rule = "|---".repeat(headings.split('|').count());
    rows.fold(format!("| {headings} |\n{rule}|"), |table, row| table + "\n| " + &row + " |")
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Parser};

    use super::*;

    #[test]
    fn a_name_with_markup_reads_as_it_was_typed() {
        let name = r"<img src=x> ![a](b) *c* `d` \ &amp;";
        let written = literal(name);
        let texts = Parser::new(&written).filter_map(|event| match event {
            Event::Text(text) => Some(text.to_string()),
            _ => None,
        });
        assert_eq!(texts.collect::<String>(), name);
    }
}
