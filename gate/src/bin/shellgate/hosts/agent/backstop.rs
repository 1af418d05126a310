//! Whether an agent's shell tool would be behind the backstop.

use std::fs;
use std::io::{self, Seek};
use std::path::Path;
use std::process::Output;

use serde_json::json;
use shellgate::Policy;

use super::{Agent, Found};
use crate::backstop::session::Session;
use crate::backstop::{Variables, bridge, search_path};
use crate::doctor::{self, Report};
use crate::log;

const SESSION: &str = "doctor";

/// The hook that was `found` has been seen to work.
pub(super) fn examine(
    agent: &Agent,
    found: &Found<'_>,
    policy: &Policy,
    report: &mut Report,
) -> io::Result<()> {
    report.heading("Backstop");
    let why_not = agent.bridge.as_ref().map(|it| it.why_not(agent, found));
    if !shellgate::backstop::is_on(policy) {
        report.fact("the policy turns it off, with `backstop = false`");
    } else if agent.wiring.starts_backstop() || why_not == Some(None) {
        try_session(agent, found, policy, report)?;
    } else if Session::among(search_path()).is_ok_and(|it| it.iter().any(Session::is_from_run)) {
        report.ok("in force, as this process is behind `shellgate run`");
    } else {
        let client = agent.names.client;
        let cause = why_not.flatten().map(|it| format!(": {it}"));
        report.warning(&format!(
            "not in force, unless you start `shellgate run -- {client}`{}",
            cause.unwrap_or_default()
        ));
    }
    Ok(())
}

/// Starts a session as a shim or a bridge does, in a folder that is thrown away.
fn try_session(
    agent: &Agent,
    found: &Found<'_>,
    policy: &Policy,
    report: &mut Report,
) -> io::Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut payload = tempfile::tempfile()?;
    let start = json!({ "hook_event_name": "SessionStart", "session_id": SESSION });
    serde_json::to_writer(&payload, &start)?;
    payload.rewind()?;
    let output = (found.launch.command(found.project))
        .env(log::STATE_VARIABLE, scratch.path())
        .stdin(payload)
        .output()?;
    let Some(line) = way_in(agent, &output, scratch.path()) else {
        let cause = String::from_utf8_lossy(&output.stderr);
        report.problem(&format!("it does not start: {}", cause.trim()));
        return Ok(());
    };
    let script = scratch.path().join("script.sh");
    fs::write(&script, line)?;
    if doctor::try_backstop(&script, policy, report)? {
        report.ok("in force for the model's commands");
    }
    Ok(())
}

/// The line that puts a shell into the session which the hook has opened.
fn way_in(agent: &Agent, output: &Output, state: &Path) -> Option<String> {
    let quoted = |path: &Path| Some(shlex::try_quote(path.to_str()?).ok()?.into_owned());
    if agent.bridge.is_some() {
        let entrance = bridge::entrance(agent.names.id, SESSION);
        let entrance = quoted(&state.join("shellgate").join(entrance))?;
        return output.status.success().then(|| format!(". {entrance}"));
    }
    let Variables { folder, .. } = serde_json::from_slice(&output.stdout).ok()?;
    Some(format!("export PATH={}:$PATH", quoted(&folder)?))
}
