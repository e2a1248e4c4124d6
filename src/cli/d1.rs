//! Carries requests to a d1 server on this machine.

use std::time::Duration;

use debrief::id::Id;
use debrief::local_model::{Request, Server, Trouble};
use debrief::settings::Settings;
use debrief::workspace::Workspace;

/// Only the flag turns d1 on here, whatever a settings file says.
pub fn switch(workspace: &mut Workspace, d1_enabled: bool) -> anyhow::Result<()> {
    workspace
        .set_settings(Settings { d1_enabled, ..workspace.settings().clone() })
        .map_err(anyhow::Error::msg)
}

/// The first error turns d1 off with a warning. The answers so far stand.
pub fn ask(workspace: &mut Workspace, calls: &[(Id, Request)]) {
    let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
    let agent = config.build().new_agent();
    let outcome = workspace.change_local_answers(|answers| {
        calls.iter().try_for_each(|(id, request)| {
            let reply = post(&agent, request).map_err(|trouble| request.explain(&trouble))?;
            answers.record(Server::D1, *id, &reply)
        })
    });
    if let Err(cause) = outcome {
        eprintln!("debrief: d1 is off for the rest of this run. {cause}");
    }
}

fn post(agent: &ureq::Agent, request: &Request) -> Result<String, Trouble> {
    let trouble = |error| match error {
        ureq::Error::Timeout(_) => Trouble::TimedOut,
        ureq::Error::BodyExceedsLimit(_) => Trouble::TooLarge,
        error => Trouble::NoConnection(error.to_string()),
    };
    let timeout = Duration::from_millis(request.timeout_ms.into());
    let call = agent.post(request.address.as_str()).config().timeout_global(Some(timeout)).build();
    let mut response = call.content_type("application/json").send(&request.body).map_err(trouble)?;
    let status = response.status();
    if status.is_redirection() {
        return Err(Trouble::Redirected);
    }
    let body = response.body_mut().with_config().limit(Request::REPLY_LIMIT as u64).read_to_string();
    let body = body.map_err(trouble)?;
    if status.is_success() { Ok(body) } else { Err(Trouble::Status(status.as_u16(), body)) }
}
