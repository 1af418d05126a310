//! Tries a hook on one command that it must stop and one that it must pass. Neither is run.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use shellgate::{Policy, Request, Shell, Verdict, decide};
use wait_timeout::ChildExt;

use super::Report;
use crate::log;

/// No preset has this subcommand, and no shape of the user's is likely to.
const FORBIDDEN: &str = "git doctor-probe";
/// For a policy that lets git run. No policy lets the agent do this.
const ALWAYS_FORBIDDEN: &str = "shellgate uninstall";
const HARMLESS: &str = "echo hello";

const MAX_OUTPUT_BYTES: u64 = 16 << 10;

pub(crate) enum Answer {
    Pass,
    Ask,
    /// With the reason.
    Deny(String),
    /// With what the hook did instead of answering.
    Failed(String),
}

/// Whether the hook works. `ask` gets its answer on a bash command.
pub(crate) fn try_hook(
    ask: impl Fn(&str) -> io::Result<Answer>,
    policy: &Policy,
    report: &mut Report,
) -> io::Result<bool> {
    let verdict = |command| decide(policy, &Request::new(Shell::Bash, command));
    let forbidden = match verdict(FORBIDDEN) {
        Verdict::Pass(_) => ALWAYS_FORBIDDEN,
        _ => FORBIDDEN,
    };
    let outcomes = [
        stops(forbidden, &ask(forbidden)?, &verdict(forbidden)),
        passes(&ask(HARMLESS)?),
    ];
    for outcome in &outcomes {
        match outcome {
            Ok(text) => report.ok(text),
            Err(text) => report.problem(text),
        }
    }
    Ok(outcomes.iter().all(Result::is_ok))
}

fn stops(command: &str, answer: &Answer, expected: &Verdict) -> Result<String, String> {
    match answer {
        Answer::Deny(_) => Ok(format!("it denies `{command}`")),
        Answer::Ask if matches!(expected, Verdict::Ask(_)) => {
            Ok(format!("it asks you about `{command}`, as the policy says"))
        }
        Answer::Ask => Err(format!(
            "it only asks about `{command}`, which the policy denies"
        )),
        Answer::Pass => Err(format!("it lets `{command}` run")),
        Answer::Failed(cause) => Err(format!("on `{command}` it {cause}")),
    }
}

fn passes(answer: &Answer) -> Result<String, String> {
    match answer {
        Answer::Pass => Ok(format!("it passes `{HARMLESS}`")),
        Answer::Ask => Err(format!("it asks even about `{HARMLESS}`")),
        Answer::Deny(reason) => Err(format!("it blocks even `{HARMLESS}`: {reason}")),
        Answer::Failed(cause) => Err(format!("on `{HARMLESS}` it {cause}")),
    }
}

/// `answer` reads the hook's status, output and errors as its host would. `state` keeps what
/// it writes, for a later probe.
pub(crate) fn run_hook(
    mut command: Command,
    payload: &str,
    seconds: f64,
    state: Option<&Path>,
    answer: fn(ExitStatus, &str, &str) -> Answer,
) -> io::Result<Answer> {
    // Files in place of pipes let a broken hook ignore its input, or leave a child behind.
    let scratch = tempfile::tempdir()?;
    let [input, output, errors] = ["in", "out", "err"].map(|it| scratch.path().join(it));
    fs::write(&input, payload)?;
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let started = command
        // A probe is no denial of the agent's, so it goes to a log that is thrown away.
        .env(log::STATE_VARIABLE, state.unwrap_or(scratch.path()))
        .stdin(File::open(input)?)
        .stdout(File::create(&output)?)
        .stderr(File::create(&errors)?)
        .spawn();
    let mut child = match started {
        Ok(child) => child,
        Err(error) => return Ok(Answer::Failed(format!("cannot be started: {error}"))),
    };
    let Some(status) = child.wait_timeout(Duration::from_secs_f64(seconds))? else {
        stop(&mut child)?;
        return Ok(Answer::Failed(format!("gives no answer in {seconds} s")));
    };
    Ok(answer(status, &start_of(&output)?, &start_of(&errors)?))
}

fn stop(child: &mut Child) -> io::Result<()> {
    // Behind a shell or the launcher, the gate is a grandchild.
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
    child.kill()?;
    child.wait().map(drop)
}

fn start_of(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_OUTPUT_BYTES)
        .read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
