//! Reports of background workers, which reach the parent as text in the user's role.

use crate::event::{EventKind, Report};
use crate::id::Id;
use crate::read::format::element;
use crate::read::track::Writer;

const HAND_BACK: &str = "[Subagent hand-back]";

/// Writes the reports in a machine text, if it has any.
pub fn reports(text: &str, out: &mut Writer) {
    let notifications = text.split("<task-notification>").skip(1).filter_map(notification);
    for report in notifications.chain(hand_back(text)) {
        out.push(EventKind::Report(Box::new(report)));
    }
}

fn notification(text: &str) -> Option<Report> {
    // The result is not always escaped, so it may quote any tag. The other fields lie outside it.
    let (head, rest) = text.split_once("<result>").unwrap_or((text, ""));
    let (result, tail) = rest.rsplit_once("</result>").unwrap_or((rest, head));
    let usage = element(tail, "subagent_tokens")
        .or_else(|| element(tail, "total_tokens"))
        .or_else(|| tail.split_once("total_tokens: ")?.1.split(|c: char| !c.is_ascii_digit()).next());
    Some(Report {
        worker: Some(element(head, "task-id")?.trim().to_owned()),
        call: element(head, "tool-use-id").map(|id| Id::of(id.trim())),
        status: element(head, "status").unwrap_or(Report::COMPLETED).trim().to_owned(),
        text: result.trim().replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").into(),
        context: usage.and_then(|count| count.trim().parse().ok()),
        handed_back: false,
    })
}

fn hand_back(text: &str) -> Option<Report> {
    let (_, rest) = text.split_once("<agent-message from=\"")?;
    let (worker, rest) = rest.split_once('"')?;
    let body = rest.split_once(HAND_BACK)?.1.split("</agent-message>").next()?;
    // The report is indented beneath a preamble.
    let is_indented = |line: &&str| line.starts_with([' ', '\t']);
    let mut lines = body.lines().skip(1).skip_while(|line| !is_indented(line)).peekable();
    let indent = lines.peek().map_or("", |first| &first[..first.len() - first.trim_start().len()]);
    let report: Vec<_> = lines.map(|line| line.strip_prefix(indent).unwrap_or(line)).collect();
    Some(Report {
        worker: Some(worker.to_owned()),
        call: None,
        status: Report::COMPLETED.to_owned(),
        text: if report.is_empty() { body.trim().into() } else { report.join("\n").trim().into() },
        context: None,
        handed_back: true,
    })
}
