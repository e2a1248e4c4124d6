//! Assembles the rules and the nudges into a block of Markdown, and finds what a current file already says.

use serde::{Deserialize, Serialize};

use super::{Keys, Rule, RuleKind, rules};
use crate::analyse::Filter;
use crate::analyse::calibration::Calibration;
use crate::analyse::nudges::{Nudge, NudgeId, nudges};
use crate::text;
use crate::workspace::Workspace;

/// A file of rules is read at the start of every session, so none is this large.
pub const LARGEST_FILE: usize = 1_000_000;
const QUOTED_CHARS: usize = 200;

pub const STANDING_HEADING: &str = "## How to work with me";
pub const ROUTINE_HEADING: &str = "## Steps that I often ask for: offer them when they apply";

/// What to tell the agent, over one scope.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    pub rules: Vec<Checked<Rule>>,
    /// With those too far down to be listed.
    pub total_rules: usize,
    pub nudges: Vec<Checked<Nudge>>,
    /// The top rules and the nudges, less what the current file says.
    pub block: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checked<T> {
    pub advice: T,
    /// The line of the current file that says it already, counted from 1, and its text.
    pub written: Option<(usize, String)>,
}

impl Advice {
    /// `current` is the person's `CLAUDE.md` or `AGENTS.md`, or empty.
    pub fn of(workspace: &Workspace, filter: &Filter, current: &str) -> Self {
        let scope = workspace.scope(filter);
        let lines: Vec<(usize, &str, Keys)> = (1..)
            .zip(current.trim_start_matches('\u{feff}').lines())
            .filter(|(_, line)| !line.trim().is_empty())
            .map(|(number, line)| (number, line, Keys::of_written_rule(line)))
            .collect();
        let written = |says: &dyn Fn(&str, &Keys) -> bool| {
            let (number, line, _) = lines.iter().find(|(_, line, keys)| says(line, keys))?;
            Some((*number, text::excerpt(line.trim_start_matches(['-', '*', ' ']), QUOTED_CHARS)))
        };
        let (rules, total_rules) = rules(workspace.sayings(), workspace.words(), &scope);
        let rules: Vec<_> = (rules.into_iter())
            .map(|rule| Checked { written: written(&|_, keys| rule.signature.is_in(keys)), advice: rule })
            .collect();
        let nudges: Vec<_> = (nudges(&scope, &Calibration::of(&scope)).into_iter())
            .filter(|nudge| !scope.settings.dismissed_nudges.iter().any(|key| key == nudge.id.key()))
            .map(|nudge| Checked { written: written(&|line, _| says_nudge(line, nudge.id)), advice: nudge })
            .collect();

        let top = || rules.iter().filter(|rule| rule.written.is_none()).take(scope.settings.rules_in_block);
        let of_kind =
            |kind| top().filter(move |rule| rule.advice.kind == kind).map(|rule| rule.advice.text.as_str());
        let new_nudges =
            nudges.iter().filter(|nudge| nudge.written.is_none()).map(|nudge| nudge.advice.text.as_str());
        let mut block = String::new();
        for line in of_kind(RuleKind::Standing).chain(new_nudges) {
            block = with_line(&block, RuleKind::Standing, line);
        }
        for line in of_kind(RuleKind::Routine) {
            block = with_line(&block, RuleKind::Routine, line);
        }
        Self { rules, total_rules, nudges, block }
    }
}

/// Whether the block has this very line.
pub fn has_line(block: &str, text: &str) -> bool {
    block.lines().any(|line| line.strip_prefix("- ") == Some(text))
}

/// The block with one more line at the end of its kind's section.
pub fn with_line(block: &str, kind: RuleKind, text: &str) -> String {
    let heading = if kind == RuleKind::Standing { STANDING_HEADING } else { ROUTINE_HEADING };
    let Some(start) = block.find(heading).map(|at| at + heading.len()) else {
        return format!("{}\n\n{heading}\n\n- {text}\n", block.trim_end()).trim_start().to_owned();
    };
    let end = block[start..].find("\n#").map_or(block.len(), |len| start + len);
    let gap = if block[start..end].trim().is_empty() { "\n\n" } else { "\n" };
    format!("{}{gap}- {text}\n{}", block[..end].trim_end(), &block[end..])
}

pub fn without_line(block: &str, text: &str) -> String {
    block.split_inclusive('\n').filter(|line| !has_line(line, text)).collect()
}

/// A wording as a line of the block: on one line, with a capital and a full stop, and with nothing that would
/// load a file or an image.
pub(super) fn as_sentence(wording: &str) -> String {
    let wording = wording.trim_end_matches([' ', '\\', ',', '.', '(']);
    // `CLAUDE.md` takes "@path" as an order to import that file into every session.
    let words: Vec<_> = wording.split_whitespace().map(|word| word.trim_start_matches('@')).collect();
    // A backslash of the person's own would undo the escape.
    let parts: Vec<_> =
        words.join(" ").split('<').map(|part| part.trim_end_matches('\\').to_owned()).collect();
    let mut sentence = parts.join("\\<").replace("![", "!\\[").replace("](", "]\\(");
    if words.first().is_some_and(|word| word.chars().all(|c| c.is_ascii_lowercase() || c == '\'')) {
        sentence.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    }
    sentence.push(if sentence.ends_with(text::is_unspaced) { '。' } else { '.' });
    sentence
}

/// A line says a nudge if it has a word of each of the nudge's lists.
fn says_nudge(line: &str, id: NudgeId) -> bool {
    const WORKER: &str = "subagent|sub-agent|worker";
    let lists: &[&str] = match id {
        NudgeId::LongReplies | NudgeId::LengthComplaints => &[
            "be brief|concise|terse|succinct|short|words|简洁|簡潔",
            "be brief|be concise|be terse|repl|answer|respon|summar|回答|回复",
        ],
        NudgeId::VerifyVisible => {
            &["verif|see it work|test it|confirm", "before", "done|finish|complete|fixed|claim|works"]
        }
        NudgeId::LongChain => &["status|progress", "tool call|long run|long task|as you go|as you work"],
        NudgeId::AskBack => &["do not|don't|never|avoid|without", "a question|ask me|asking|ask for confirm"],
        NudgeId::TooShort => &["give the reason|explain why|explain your|your reasoning"],
        NudgeId::Corrections => {
            &["check|review|re-read|reread", "my request|the request|the requirements|your work"]
        }
        NudgeId::WorkersPartial => &[WORKER, "split|small"],
        NudgeId::WorkersOverBudget => &[WORKER, "scope|budget"],
        NudgeId::WorkersReportGaps => &[WORKER, "commit hash|test result"],
        NudgeId::WorkersFollowup => &[WORKER, "each brief|check again"],
    };
    let line = line.to_lowercase();
    lists.iter().all(|words| words.split('|').any(|word| line.contains(word)))
}
