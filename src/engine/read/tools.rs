//! What a tool call does, from the tool's name and arguments. Agents name a few tools in many ways.

use super::format::{both_ends, first_of};
use super::json::Json;
use crate::event::{Action, Text};

/// How much of a shell command is kept. Past this it is a here-document, which is file content.
const COMMAND_BYTES: usize = 1_000;
const PATH_KEYS: &[&str] = &["file_path", "notebook_path", "path", "absolute_path", "target_file"];
const RANGE_KEYS: &[&str] = &["offset", "limit", "pages", "start_line", "end_line", "view_range"];
const PATCH_HEADINGS: &[&str] = &["*** Update File: ", "*** Add File: ", "*** Delete File: "];
/// How a Fernet token opens. Codex encrypts the briefs of its newer workers.
const ENCRYPTED: &str = "gAAAAA";

pub fn action(tool: &str, input: Json) -> Action {
    let field = |keys| Text::from(first_of(input, keys).text());
    match tool {
        "Read" | "NotebookRead" | "ReadFile" | "read" | "read_file" | "view" | "view_image" => {
            let bound = |key: &&str| {
                let value = input.get(key);
                value.exists().then(|| format!("{key} {}", String::from_utf8_lossy(value.raw())))
            };
            let range: Vec<_> = RANGE_KEYS.iter().filter_map(bound).collect();
            Action::Read { path: field(PATH_KEYS), range: range.join(", ").into() }
        }
        "Grep"
        | "Glob"
        | "LS"
        | "SemanticSearch"
        | "grep"
        | "glob"
        | "rg"
        | "find"
        | "ls"
        | "grep_search"
        | "grep_files"
        | "search_file_content"
        | "list_directory"
        | "list_dir" => {
            let query = first_of(input, &["pattern", "glob_pattern", "query", "path", "dir_path"]);
            Action::Search { query: query.opening(200).into() }
        }
        "Edit" | "MultiEdit" | "Write" | "NotebookEdit" | "StrReplace" | "Delete" | "edit" | "write"
        | "create" | "write_file" | "replace" => Action::Edit { paths: [field(PATH_KEYS)].into() },
        "apply_patch" | "ApplyPatch" => patch(&first_of(input, &["input", "patch"]).or(input).text()),
        "Bash" | "PowerShell" | "Shell" | "bash" | "powershell" | "shell" | "local_shell"
        | "shell_command" | "exec" | "exec_command" | "run_shell_command" => {
            shell(&plain_command(first_of(input, &["command", "cmd"])))
        }
        "Task" | "Agent" | "task" | "agent" | "spawn_agent" | "sessions_spawn" | "invoke_agent"
        | "delegate_to_agent" => {
            let brief = field(&["prompt", "message", "task", "objective"]);
            let description = field(&["description", "task_name", "label", "agent_type", "agent_name"]);
            Action::Worker { description, brief: (!brief.starts_with(ENCRYPTED)).then_some(brief) }
        }
        "ExitPlanMode" | "exit_plan_mode" => Action::Plan { text: field(&["plan"]) },
        "AskUserQuestion" | "ask_user_question" | "ask_user" | "request_user_input" => {
            let asked = input.get("questions").items().chain([input]);
            let questions: Vec<_> = asked.filter_map(|asked| asked.get("question").str()).collect();
            Action::Question { text: questions.join("\n").into() }
        }
        _ => Action::Other,
    }
}

pub fn shell(command: &str) -> Action {
    if command.starts_with("apply_patch") {
        return patch(command);
    }
    // A long script is often followed by the command that runs it.
    Action::Shell { command: both_ends(command, COMMAND_BYTES, "\n…\n").into() }
}

pub fn patch(text: &str) -> Action {
    Action::Edit { paths: patched(text).map(Text::from).collect() }
}

/// The paths that a patch names.
pub fn patched(patch: &str) -> impl Iterator<Item = &str> {
    patch.lines().filter_map(|line| PATCH_HEADINGS.iter().find_map(|it| line.strip_prefix(it))).map(str::trim)
}

/// A command as a person would type it, without the `bash -lc` around it.
fn plain_command(command: Json) -> String {
    command.string().unwrap_or_else(|| {
        let words: Vec<_> = command.items().map(Json::text).collect();
        match &words[..] {
            [shell, .., flag, script]
                if shell.trim_end_matches(".exe").ends_with("sh") && matches!(&**flag, "-lc" | "-c")
                    || flag == "-Command" =>
            {
                script.to_string()
            }
            _ => words.join(" "),
        }
    })
}
