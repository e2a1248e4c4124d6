//! Cuts a shell command line into simple commands. It follows quotes, pipes and redirections, and no more.

use std::mem::take;

/// A program with its arguments, unquoted.
#[derive(Debug, Default, PartialEq)]
pub struct Simple {
    pub words: Vec<String>,
    /// The files that its output is redirected to.
    pub writes: Vec<String>,
    /// It reads the output of the command before it.
    pub is_piped: bool,
}

/// `None` if a quotation never ends, as in a command that was cut short.
pub fn commands(line: &str) -> Option<Vec<Simple>> {
    let line = without_here_documents(line);
    let mut cutter = Cutter::default();
    let mut chars = line.chars().peekable();
    while let Some(character) = chars.next() {
        match character {
            '\'' | '"' => {
                let word = cutter.word.get_or_insert_default();
                loop {
                    match chars.next()? {
                        end if end == character => break,
                        '\\' if character == '"' => word.push(chars.next()?),
                        other => word.push(other),
                    }
                }
            }
            '\\' => chars.next().filter(|&next| next != '\n').into_iter().for_each(|next| cutter.push(next)),
            '#' if cutter.word.is_none() => while chars.next_if(|&next| next != '\n').is_some() {},
            '>' => {
                // The digit in `2>` names a stream.
                cutter.word.take_if(|word| matches!(&**word, "1" | "2"));
                cutter.end_word();
                while chars.next_if(|next| matches!(next, '>' | '&')).is_some() {}
                cutter.redirects = true;
            }
            '&' if chars.peek() == Some(&'>') => cutter.end_word(),
            '|' => cutter.end_command(chars.next_if_eq(&'|').is_none()),
            ';' | '&' | '\n' | '(' | ')' | '`' => cutter.end_command(false),
            space if space.is_whitespace() => cutter.end_word(),
            other => cutter.push(other),
        }
    }
    cutter.end_command(false);
    Some(cutter.done)
}

#[derive(Default)]
struct Cutter {
    done: Vec<Simple>,
    command: Simple,
    word: Option<String>,
    redirects: bool,
}

impl Cutter {
    fn push(&mut self, character: char) {
        self.word.get_or_insert_default().push(character);
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        if !take(&mut self.redirects) {
            self.command.words.push(word);
        } else if !word.starts_with("/dev/") && word.parse::<u8>().is_err() {
            self.command.writes.push(word);
        }
    }

    fn end_command(&mut self, pipes: bool) {
        self.end_word();
        if !self.command.words.is_empty() || !self.command.writes.is_empty() {
            self.done.push(take(&mut self.command));
        }
        self.command.is_piped |= pipes;
    }
}

fn without_here_documents(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut ends_at: Option<&str> = None;
    for line in text.lines() {
        if ends_at.is_some() {
            ends_at.take_if(|end| line.trim() == *end);
            continue;
        }
        kept.extend([line, "\n"]);
        let opening = line.split_once("<<").map(|(_, rest)| rest.trim_start_matches(['-', ' ', '\'', '"']));
        let name =
            opening.and_then(|rest| rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next());
        ends_at = name.filter(|name| name.starts_with(char::is_alphabetic));
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(line: &str) -> Vec<String> {
        let show = |simple: Simple| {
            format!(
                "{}{} > {}",
                if simple.is_piped { "|" } else { "" },
                simple.words.join(","),
                simple.writes.join(",")
            )
        };
        commands(line).unwrap().into_iter().map(show).collect()
    }

    #[test]
    fn quotes_pipes_and_redirections_are_followed() {
        assert_eq!(
            cut("rg 'a|b' \"my dir\" 2>&1 | head -3 > out.txt && ls 2>/dev/null # done"),
            ["rg,a|b,my dir > ", "|head,-3 > out.txt", "ls > "]
        );
    }

    #[test]
    fn a_here_document_is_not_commands() {
        assert_eq!(cut("cat <<'EOF' > a.py\nit's; rm x\nEOF\nmake"), ["cat,<<EOF > a.py", "make > "]);
    }

    #[test]
    fn an_open_quotation_is_not_guessed_at() {
        assert_eq!(commands("echo 'a"), None);
    }
}
