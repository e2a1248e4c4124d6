//! The typed lines of a message that can be quoted alone. One that is listed under "Never:" would say the opposite.

use crate::analyse::words::Anatomy;

/// A heading with one of these may forbid what it lists. To miss an order costs less than to invert a ban.
const BANS: &str = "not never avoid dont donts shouldnt mustnt cannot stop forbidden prohibited nunca";
const UNSPACED_BANS: [&str; 2] = ["不要", "禁止"];

pub fn quotable(message: &str) -> Vec<&str> {
    let mut lines = Anatomy::of(message).own;
    let offset = |line: &str| line.as_ptr().addr() - message.as_ptr().addr();
    let (mut is_banned, mut previous) = (false, "");
    lines.retain(|&line| {
        let before = std::mem::replace(&mut previous, line);
        if is_heading(line) {
            is_banned = forbids(line);
            return true;
        }
        if is_banned && !is_heading(before) && !is_item(line) {
            let gap = message.get(offset(before) + before.len()..offset(line)).unwrap_or_default();
            is_banned = !is_item(before) && gap.matches('\n').count() < 2;
        }
        !is_banned
    });
    lines
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') || line.trim_end_matches(['*', '_', ' ']).ends_with([':', '：'])
}

fn is_item(line: &str) -> bool {
    line.trim_start().starts_with(|c: char| c.is_ascii_digit() || "-*+•".contains(c))
}

fn forbids(heading: &str) -> bool {
    let heading = heading.to_lowercase().replace(['\'', '’'], "");
    let mut words = heading.split(|c: char| !c.is_alphabetic());
    let has_ban = words.any(|word| BANS.split(' ').any(|ban| ban == word));
    (has_ban || UNSPACED_BANS.iter().any(|ban| heading.contains(ban))) && !heading.contains("forget")
}
