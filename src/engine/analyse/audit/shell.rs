//! What a shell command does to files, as far as its words show. Some agents read and edit in no other way.

use rustc_hash::FxHashMap;

use super::steps::Deed;
use super::tokenise::{self, Simple};
use crate::read::patched;
use crate::settings::Settings;

/// The words of a command that are looked up, as in `gh pr checks`.
const NAME_WORDS: usize = 3;
const KEYWORDS: &[&str] = &["!", "{", "}", "if", "then", "elif", "else", "do", "while", "until", "--"];

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Wrapper,
    Harmless,
    Lookup,
    Read,
    Change,
    Check,
}

pub struct Commands<'a> {
    classes: FxHashMap<&'a str, Class>,
    check_words: &'a [String],
}

impl<'a> Commands<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        let lists = [
            (&settings.wrapper_commands, Class::Wrapper),
            (&settings.harmless_commands, Class::Harmless),
            (&settings.search_commands, Class::Lookup),
            (&settings.read_commands, Class::Read),
            (&settings.changing_commands, Class::Change),
            (&settings.check_commands, Class::Check),
        ];
        let named =
            lists.into_iter().flat_map(|(names, class)| names.iter().map(move |name| (&**name, class)));
        Self { classes: named.collect(), check_words: &settings.check_words }
    }

    /// Paths are resolved against `cwd`.
    pub fn deeds(&self, line: &str, cwd: &str) -> Vec<Deed> {
        let Some(commands) = tokenise::commands(line) else { return vec![Deed::Opaque(Vec::new())] };
        let mut cwd = cwd.to_owned();
        let mut deeds = Vec::new();
        for pipeline in commands.chunk_by(|_, next| next.is_piped) {
            for (stage, command) in pipeline.iter().enumerate() {
                let (words, class) = self.unwrapped(&command.words);
                let (program, arguments) =
                    words.split_first().map_or(("", words), |(a, b)| (file_name(a), b));
                let has =
                    |flags: &[&str]| arguments.iter().any(|word| flags.iter().any(|f| word.starts_with(f)));
                let resolved = |path: &str| resolve(&cwd, path);
                match (program, class) {
                    ("", _) => {}
                    ("cd", _) => cwd = resolved(arguments.first().map_or("~", |folder| folder)),
                    ("bash" | "sh" | "zsh", _) if has(&["-c", "-lc"]) && arguments.len() == 2 => {
                        deeds.extend(self.deeds(&arguments[1], &cwd));
                    }
                    ("apply_patch", _) => deeds.extend(patched(line).map(resolved).map(Deed::Edit)),
                    ("sed" | "perl", _) if has(&["-i", "--in-place", "-pi", "-0pi"]) => {
                        deeds.extend(operands(arguments).skip(1).map(resolved).map(Deed::Edit));
                        deeds.push(Deed::Change);
                    }
                    ("tee", _) => deeds.extend(operands(arguments).map(resolved).map(Deed::Edit)),
                    ("find", _) if has(&["-exec", "-delete"]) => deeds.push(Deed::Opaque(Vec::new())),
                    (_, Some(Class::Read)) if stage == 0 && pipeline.iter().all(|c| c.writes.is_empty()) => {
                        deeds.extend(reads(program, arguments, &pipeline[1..], &cwd));
                    }
                    (_, Some(Class::Read | Class::Lookup)) => deeds.push(Deed::Lookup),
                    (_, Some(Class::Harmless)) => deeds.push(Deed::Other),
                    (_, Some(Class::Change)) => deeds.push(Deed::Change),
                    _ if class == Some(Class::Check) || self.names_a_check(words) => {
                        deeds.push(Deed::Check);
                        deeds.extend(has(&["--fix", "--write", "fmt", "format"]).then_some(Deed::Change));
                    }
                    _ if has(&["fmt", "format"]) => deeds.push(Deed::Change),
                    _ => deeds
                        .push(Deed::Opaque(words.iter().map(|word| file_name(word).to_owned()).collect())),
                }
                deeds.extend(command.writes.iter().map(|path| Deed::Edit(resolve(&cwd, path))));
            }
        }
        deeds
    }

    /// The words from the real program on, and the class of the longest listed name that they open with.
    fn unwrapped<'w>(&self, mut words: &'w [String]) -> (&'w [String], Option<Class>) {
        loop {
            let is_preamble = |word: &String| {
                KEYWORDS.contains(&&**word)
                    || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
                    || word.split_once('=').is_some_and(|(name, _)| !name.contains('/'))
            };
            words = &words[words.iter().take_while(|word| is_preamble(word)).count()..];
            let (mut name, mut listed) = (String::new(), None);
            for (index, word) in words.iter().enumerate().take(NAME_WORDS) {
                name.extend(if index == 0 { ["", file_name(word)] } else { [" ", word] });
                listed = self.classes.get(&*name).map(|&class| (index + 1, class)).or(listed);
            }
            match listed {
                Some((length, Class::Wrapper)) => words = &words[length..],
                _ => return (words, listed.map(|(_, class)| class)),
            }
        }
    }

    /// As in `npm run test:unit`, `./scripts/lint.sh` or `go vet`.
    fn names_a_check(&self, words: &[String]) -> bool {
        let names = words.iter().filter(|word| !word.contains([' ', '\n'])).map(|word| file_name(word));
        let mut parts = names.flat_map(|name| name.split(|c: char| !c.is_ascii_alphabetic()));
        parts.any(|part| self.check_words.iter().any(|word| word.eq_ignore_ascii_case(part)))
    }
}

/// The range is whatever selects the part: the options, `sed`'s script, and the rest of the pipeline.
fn reads(program: &str, arguments: &[String], filters: &[Simple], cwd: &str) -> Vec<Deed> {
    let paths: Vec<_> = operands(arguments).skip(usize::from(program == "sed")).collect();
    if paths.is_empty() || paths.iter().any(|path| path.contains(['$', '*', '?', '<', '{'])) {
        return vec![Deed::Lookup];
    }
    let options = arguments.iter().map(String::as_str).filter(|word| !paths.contains(word));
    let selects = std::iter::once(program).filter(|&program| program != "cat").chain(options);
    let filters = filters.iter().flat_map(|filter| &filter.words).map(String::as_str);
    let range = selects.chain(filters).collect::<Vec<_>>().join(" ");
    paths.iter().map(|path| Deed::Read { path: resolve(cwd, path), range: range.clone() }).collect()
}

/// The arguments that are neither options nor their numbers.
fn operands(arguments: &[String]) -> impl Iterator<Item = &str> {
    let is_operand = |word: &&str| !word.is_empty() && !word.starts_with('-') && word.parse::<i64>().is_err();
    arguments.iter().map(String::as_str).filter(is_operand)
}

pub fn resolve(cwd: &str, path: &str) -> String {
    let path = path.trim_start_matches("./");
    let is_absolute = path.starts_with(['/', '~', '\\']) || path.get(1..2) == Some(":");
    if is_absolute || cwd.is_empty() {
        path.to_owned()
    } else {
        format!("{}/{path}", cwd.trim_end_matches('/'))
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
