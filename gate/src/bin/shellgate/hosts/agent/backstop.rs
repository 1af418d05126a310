//! Whether an agent's shell tool would be behind the backstop.

use std::fs;
use std::io::{self, Seek};
use std::process::Command;

use serde_json::json;
use shellgate::Policy;

use super::Agent;
use crate::backstop::session::Session;
use crate::backstop::{Variables, search_path};
use crate::doctor::{self, Report};
use crate::log;

/// `hook` starts one that has been seen to work.
pub(super) fn examine(
    agent: &Agent,
    hook: Command,
    policy: &Policy,
    report: &mut Report,
) -> io::Result<()> {
    report.heading("Backstop");
    if !cfg!(unix) {
        report.warning("not in force, as it needs Linux or macOS");
    } else if !shellgate::backstop::is_on(policy) {
        report.fact("the policy turns it off, with `backstop = false`");
    } else if agent.wiring.starts_backstop() {
        try_session(hook, policy, report)?;
    } else if Session::among(search_path()).is_ok_and(|it| it.iter().any(Session::is_from_run)) {
        report.ok("in force, as this process is behind `shellgate run`");
    } else {
        let client = agent.names.client;
        report.warning(&format!(
            "not in force, unless you start `shellgate run -- {client}`"
        ));
    }
    Ok(())
}

/// Starts a session as a shim does, in a folder that is thrown away.
fn try_session(mut hook: Command, policy: &Policy, report: &mut Report) -> io::Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut payload = tempfile::tempfile()?;
    serde_json::to_writer(&payload, &json!({ "hook_event_name": "SessionStart" }))?;
    payload.rewind()?;
    let output = hook
        .env(log::STATE_VARIABLE, scratch.path())
        .stdin(payload)
        .output()?;
    let Ok(Variables { folder, .. }) = serde_json::from_slice(&output.stdout) else {
        let cause = String::from_utf8_lossy(&output.stderr);
        report.problem(&format!("it does not start: {}", cause.trim()));
        return Ok(());
    };
    let (script, folder) = (scratch.path().join("script.sh"), folder.to_string_lossy());
    let folder = shlex::try_quote(&folder).map_err(io::Error::other)?;
    fs::write(&script, format!("PATH={folder}:$PATH"))?;
    if doctor::try_backstop(&script, policy, report)? {
        report.ok("in force for the model's commands");
    }
    Ok(())
}
