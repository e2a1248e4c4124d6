//! Folded tool calls. Their full text is read from the file only when one is opened.

use debrief::event::{Agent, Place, Status};
use debrief::id::Id;
use debrief::view::session::CallView;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::steps::summary;
use crate::client::Failure;
use crate::components::{Fold, Loading, Mood, NotRecorded, Note};
use crate::format::counted;
use crate::intake::use_intake;

pub fn calls(run: Vec<CallView>, agent: Agent) -> AnyView {
    if let [only] = &run[..] {
        return call(only.clone(), agent);
    }
    let mut tools: Vec<&str> = Vec::new();
    for call in &run {
        if !tools.contains(&call.tool.as_str()) {
            tools.push(&call.tool);
        }
    }
    let worst = run.iter().filter_map(fault).max_by_key(|&fault| fault == "rejected");
    let worst = worst.map(|fault| if fault == "rejected" { "rejected" } else { "some failed" });
    let summary = summary(counted(run.len(), "tool call"), tools.join(", "), worst);
    view! {
        <Fold summary>
            <div class="unfolded">{run.iter().map(|each| call(each.clone(), agent)).collect_view()}</div>
        </Fold>
    }
    .into_any()
}

fn call(call: CallView, agent: Agent) -> AnyView {
    let summary = summary(call.tool.clone(), call.summary.clone(), fault(&call));
    if call.is_compressed {
        let why = "This transcript is in a compressed file. Unpack it and drop it again to see a call's input and result.";
        return view! { <Fold summary class="call"><p class="unfolded muted">{why}</p></Fold> }.into_any();
    }
    let missing = || view! { <NotRecorded why="The transcript has no result for this call." /> }.into_any();
    view! {
        <Fold summary class="call">
            <div class="unfolded call-text">
                <span>"Input"</span>
                {full_text(agent, call.id, call.input.clone())}
                <span>"Result"</span>
                {call.output.clone().map_or_else(missing, |output| full_text(agent, call.id, output))}
            </div>
        </Fold>
    }
    .into_any()
}

fn fault(call: &CallView) -> Option<&'static str> {
    match call.status {
        Some(Status::Failed(_)) => Some("failed"),
        Some(Status::Rejected) => Some("rejected"),
        _ => None,
    }
}

fn full_text(agent: Agent, call: Id, (path, place): (String, Place)) -> AnyView {
    let intake = use_intake();
    let text = RwSignal::new(None);
    spawn_local(async move { drop(text.try_set(Some(intake.tool_text(agent, call, &path, place).await))) });
    let shown = move || match text.get() {
        None => Loading().into_any(),
        Some(Ok(text)) if text.is_empty() => view! { <p class="muted">"No text"</p> }.into_any(),
        Some(Ok(text)) => view! { <pre tabindex="0">{text}</pre> }.into_any(),
        Some(Err(Failure(cause))) => view! { <Note mood=Mood::Bad>{cause}</Note> }.into_any(),
    };
    shown.into_any()
}
