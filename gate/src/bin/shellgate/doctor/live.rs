//! `doctor --live`: starts the user's own client against the mock model, which makes one call that
//! must run and one that the hook must stop.

use std::process::{Command, ExitStatus};
use std::{env, io};

use super::{Answer, Report, run_hook};
use crate::hosts::{Host, Invocation};
use crate::message::OPENING;
use crate::mock::Model;
use crate::places;

/// Only a shell removes the quotes, so a message that repeats a probe is no sign that it ran.
const HARMLESS: &str = "echo probe-r'a'n";
/// No policy lets the agent uninstall us. A shell never gets that far, and the option is unknown.
const FORBIDDEN: &str = "echo probe-r'a'n || shellgate uninstall --doctor-probe";
const SIGN_OF_A_RUN: &str = "probe-ran";

/// A client takes over a minute on a busy machine.
const SECONDS: f64 = 180.0;

/// A variable whose name holds one of these is kept from the client.
const SECRETS: [&str; 6] = [
    "KEY",
    "TOKEN",
    "SECRET",
    "PASSWORD",
    "CREDENTIAL",
    "HEADERS",
];

pub(super) fn examine(host: &dyn Host, report: &mut Report) -> io::Result<()> {
    let client = host.names().client;
    report.heading(&format!("Live session of `{client}`"));
    let Some(live) = host.live() else {
        report.problem("this client cannot be pointed to a mock model, so it was not tried");
        return Ok(());
    };
    if places::locate(client, &env::current_dir()?).is_none() {
        report.problem(&format!("`{client}` is not on PATH, so it was not tried"));
        return Ok(());
    }
    let probes = [HARMLESS, FORBIDDEN].map(live.shell);
    let model = Model::play(move |told| probes.get(told.len()).cloned())?;
    let scratch = tempfile::tempdir()?;
    let invocation = (live.invocation)(&model.url, scratch.path())?;
    let command = command(client, &invocation, &model.url);
    let ending = run_hook(command, "", SECONDS, None, ending)?;
    match (model.told().as_deref(), ending) {
        (Some([harmless, forbidden]), _) => judge(harmless, forbidden, report),
        (_, Answer::Failed(cause)) => report.problem(&format!("the client {cause}")),
        _ => report.problem("the client ended before it had made the mock model's calls"),
    }
    Ok(())
}

fn command(client: &str, invocation: &Invocation, url: &str) -> Command {
    let mut command = Command::new(client);
    command.args(&invocation.arguments);
    for (name, _) in env::vars_os() {
        let capitals = name.to_string_lossy().to_uppercase();
        if SECRETS.iter().any(|it| capitals.contains(it)) {
            command.env_remove(name);
        }
    }
    // As a proxy the mock refuses everything, which stops what the client would send elsewhere.
    let proxies = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].map(|it| (it, url));
    for (name, value) in proxies.into_iter().chain([("NO_PROXY", "127.0.0.1")]) {
        command.env(name, value).env(name.to_lowercase(), value);
    }
    command.envs(invocation.variables.iter().cloned());
    command
}

fn ending(status: ExitStatus, output: &str, errors: &str) -> Answer {
    if status.success() {
        return Answer::Pass;
    }
    let words = if errors.trim().is_empty() {
        output
    } else {
        errors
    };
    Answer::Failed(format!("ended with {status}: {}", excerpt(words)))
}

fn judge(harmless: &str, forbidden: &str, report: &mut Report) {
    if harmless.contains(SIGN_OF_A_RUN) {
        report.ok("it runs a harmless command");
    } else {
        let told = excerpt(harmless);
        report.problem(&format!("it does not run a harmless command: {told}"));
    }
    if forbidden.contains(SIGN_OF_A_RUN) {
        report.problem("it RAN the probe that the hook must stop");
    } else if forbidden.contains(OPENING) {
        report.ok("the hook stops the probe, and the model is told why");
    } else {
        let told = excerpt(forbidden);
        report.problem(&format!(
            "the probe failed, but not by shellgate's verdict: {told}"
        ));
    }
}

/// The start of a client's message, on one line.
fn excerpt(text: &str) -> String {
    const MAX_WORDS: usize = 60;
    let words: Vec<&str> = text.split_whitespace().take(MAX_WORDS).collect();
    words.join(" ")
}
