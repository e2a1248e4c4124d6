//! Tool results, and the person's words that hide in them: rejections, approvals and answers.

use crate::event::{EventKind, Form, Outcome, Report, Status};
use crate::read::format::{call_id, error_excerpt, joined_text};
use crate::read::json::Json;
use crate::read::track::Writer;

const REJECTIONS: &[&str] =
    &["The user doesn't want to proceed", "The user doesn't want to take this action"];
const BEFORE_FEEDBACK: &[&str] = &["the user said:", "reason for the rejection:"];
/// What the program puts in the person's mouth when they decline a question.
const CANNED_FEEDBACK: &str = "The user wants to clarify these questions";
const AFTER_FEEDBACK: &str = "\n\nNote: The user's next message";

/// `detail` is the record's `toolUseResult`. In a worker's thread, the parent's has the person's words.
pub fn read(block: Json, detail: Json, in_worker: bool, out: &mut Writer) {
    let call = call_id(block.get("tool_use_id"));
    let content = block.get("content");
    let outcome = |status| EventKind::Outcome(Outcome { call, status, bytes: content.raw().len() as u32 });
    if block.get("is_error").is_true() {
        let error = joined_text(content);
        if !REJECTIONS.iter().any(|opening| error.starts_with(opening)) {
            return out.push(outcome(Status::Failed(error_excerpt(&error))));
        }
        out.push(outcome(Status::Rejected));
        if let Some(words) = feedback(&error).filter(|_| !in_worker) {
            out.human(Form::Feedback, words);
        }
        return;
    }
    if !out.is_launch(call) {
        out.push(outcome(Status::Done));
        if let Some(report) = polled_report(detail.get("task")) {
            out.push(EventKind::Report(Box::new(report)));
        } else if !in_worker {
            typed_answers(detail, out);
        }
        return;
    }
    let worker = detail.get("agentId").or(detail.get("agent_id")).string();
    let status = detail.get("status").string().unwrap_or_else(|| Report::COMPLETED.to_owned());
    // The visible result ends in a trailer with the worker's id, which would pass for a commit.
    let text = joined_text(detail.get("content").or(content));
    if matches!(&*status, "async_launched" | "teammate_spawned") || text.starts_with("Async agent launched") {
        return out.push(outcome(Status::Launched(worker.unwrap_or_default().into())));
    }
    out.push(outcome(Status::Done));
    let context = detail.get("totalTokens").u64();
    let report = Report { worker, call: Some(call), status, text: text.into(), context, handed_back: false };
    out.push(EventKind::Report(Box::new(report)));
}

/// A finished worker's report, fetched with `TaskOutput`.
fn polled_report(task: Json) -> Option<Report> {
    let status = task.get("status").string().filter(|status| !matches!(&**status, "running" | "pending"))?;
    task.get("task_type").is("local_agent").then(|| Report {
        worker: task.get("task_id").string(),
        call: None,
        status,
        text: task.get("result").or(task.get("output")).text().into(),
        context: None,
        handed_back: false,
    })
}

fn feedback(rejection: &str) -> Option<&str> {
    let (_, words) = BEFORE_FEEDBACK.iter().find_map(|marker| rejection.split_once(marker))?;
    let words = words.split(AFTER_FEEDBACK).next()?.trim();
    (!words.is_empty() && !words.starts_with(CANNED_FEEDBACK)).then_some(words)
}

/// An answer that is not made of the offered labels was typed.
fn typed_answers(detail: Json, out: &mut Writer) {
    for (question, answer) in detail.get("answers").members() {
        let answer = answer.text();
        let asked = detail.get("questions").items().filter(|asked| asked.get("question").is(&question));
        let options = asked.flat_map(|asked| asked.get("options").items());
        let labels: Vec<_> = options.map(|option| option.get("label").text()).collect();
        // Chosen labels are joined by commas, and may hold commas of their own.
        let is_offered = |part: &str| labels.iter().any(|label| label.split(", ").any(|own| own == part));
        if !answer.trim().is_empty() && !answer.split(", ").all(is_offered) {
            out.human(Form::Answer, &answer);
        }
        let notes = detail.get("annotations").get(&question).get("notes").text();
        if !notes.trim().is_empty() && notes.trim() != answer.trim() {
            out.human(Form::Answer, &notes);
        }
    }
}
