//! Carries requests to a model on this machine. Nothing is sent unless the person has turned it on.

use std::cell::Cell;

use debrief::analyse::Dates;
use debrief::local_model::{Request, Server, Subject, Trouble};
use debrief::view::local_model::{GetServers, PlanCalls, RecordReply};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{AbortSignal, Headers, RequestInit, RequestRedirect, Response};

use crate::client::{self, use_answer};
use crate::components::{Mood, Note};
use crate::intake::use_intake;

/// The figures follow a run after this many answers, and at its end.
const REFRESH_EVERY: usize = 25;

#[derive(Clone, Default, PartialEq)]
enum Run {
    #[default]
    Idle,
    /// The calls that are done, and all of them.
    Asking(usize, usize),
    /// The server stays off until the person asks again.
    Failed(String),
}

thread_local! {
    static RUNS: [ArcRwSignal<Run>; 3] = Default::default();
    /// A run ends when this moves on.
    static EPOCHS: [Cell<u32>; 3] = Default::default();
}

/// The reply's body. The error names the likely causes.
pub async fn post(request: &Request) -> Result<String, String> {
    let deadline = AbortSignal::timeout_with_u32(request.timeout_ms);
    let exchange = async {
        let (init, headers) = (RequestInit::new(), Headers::new()?);
        headers.set("Content-Type", "application/json")?;
        init.set_method("POST");
        init.set_headers(&headers);
        init.set_body(&request.body.as_str().into());
        init.set_redirect(RequestRedirect::Manual);
        init.set_signal(Some(&deadline));
        let sent = window().fetch_with_str_and_init(request.address.as_str(), &init);
        let response: Response = JsFuture::from(sent).await?.unchecked_into();
        let body = JsFuture::from(response.text()?).await?.as_string().unwrap_or_default();
        Ok::<_, JsValue>((response.status(), body))
    };
    let trouble = match exchange.await {
        Ok((_, body)) if body.len() > Request::REPLY_LIMIT => Trouble::TooLarge,
        Ok((200..300, body)) => return Ok(body),
        // A browser hides the status of a redirect that it did not follow.
        Ok((0, _)) => Trouble::Redirected,
        Ok((status, body)) => Trouble::Status(status, body),
        Err(_) if deadline.aborted() => Trouble::TimedOut,
        Err(_) => Trouble::Blocked(location().origin().unwrap_or_default()),
    };
    Err(request.explain(&trouble))
}

fn run_of(server: Server) -> RwSignal<Run> {
    RUNS.with(|runs| runs[server as usize].clone().into())
}

/// While d1 is on, asks it about each drop's neutral turns.
pub fn follow() {
    let is_settled = use_intake().is_settled;
    let servers = use_answer(|| GetServers);
    for (server, host) in
        [(Server::D1, Server::D1), (Server::Chat, Server::Chat), (Server::Gate, Server::Chat)]
    {
        let address = Memo::new(move |_| servers.get()?.iter().find(|it| it.0 == host).cloned());
        let run = run_of(server);
        Effect::new(move |earlier: Option<Option<_>>| {
            let (address, is_settled) = (address.get(), is_settled.get());
            let has_failed = matches!(run.get_untracked(), Run::Failed(_)) && earlier.flatten() == address;
            if !has_failed {
                stop(server);
                if server == Server::D1 && address.is_some() && is_settled {
                    start(server, Subject::Turns(Dates::All.into()));
                }
            }
            address
        });
    }
}

fn stop(server: Server) {
    EPOCHS.with(|epochs| epochs[server as usize].update(|epoch| epoch + 1));
    set_run(server, Run::Idle);
}

/// One call at a time, up to the first error.
fn start(server: Server, subject: Subject) {
    stop(server);
    let epoch = move || EPOCHS.with(|epochs| epochs[server as usize].get());
    let mine = epoch();
    let calls = async move {
        let calls = client::ask(PlanCalls(server, subject)).await.map_err(|failure| failure.0)??;
        for (done, (id, request)) in calls.iter().enumerate() {
            if epoch() != mine {
                break;
            }
            set_run(server, Run::Asking(done, calls.len()));
            let reply = post(request).await?;
            if epoch() == mine {
                client::ask(RecordReply { server, id: *id, reply }).await.map_err(|failure| failure.0)??;
            }
            if (done + 1) % REFRESH_EVERY == 0 {
                client::refresh();
            }
        }
        Ok(())
    };
    spawn_local(async move {
        let outcome = calls.await;
        if epoch() == mine {
            set_run(server, outcome.map_or_else(Run::Failed, |()| Run::Idle));
        }
        client::refresh();
    });
}

fn set_run(server: Server, run: Run) {
    RUNS.with(|runs| runs[server as usize].set(run));
}

/// The button that starts and stops a run, with a `note` beside it and any failure below.
pub fn controls(
    server: Server,
    label: String,
    note: String,
    subject: impl Fn() -> Subject + 'static,
) -> AnyView {
    let run = run_of(server);
    let progress = move || match run.get() {
        Run::Asking(done, all) => Some(format!("Stop, at {done} of {all}")),
        _ => None,
    };
    let toggle = move |_| if progress().is_some() { stop(server) } else { start(server, subject()) };
    // A failure of d1 is at the top of every page.
    let failure = move || match run.get() {
        Run::Failed(cause) if server != Server::D1 => Some(view! { <Note mood=Mood::Bad>{cause}</Note> }),
        _ => None,
    };
    view! {
        <div class="row">
            <button class="button" on:click=toggle>{move || progress().unwrap_or_else(|| label.clone())}</button>
            <span class="muted small">{note}</span>
        </div>
        {failure}
    }
    .into_any()
}

/// d1 changes the figures of every page, so its state is shown on all of them.
#[component]
pub fn D1Notice() -> impl IntoView {
    let run = run_of(Server::D1);
    let again = |_| start(Server::D1, Subject::Turns(Dates::All.into()));
    move || match run.get() {
        Run::Idle => None,
        Run::Asking(done, all) => Some(
            view! { <div class="banner"><p>{format!("Asking d1: {done} of {all}.")}</p></div> }.into_any(),
        ),
        Run::Failed(cause) => Some(
            view! {
                <div class="banner bad" role="alert">
                    <p>"d1 is off for this visit. "{cause}</p>
                    <button class="button" on:click=again>"Try again"</button>
                </div>
            }
            .into_any(),
        ),
    }
}
