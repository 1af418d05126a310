//! `shellgate hook`. Claude Code runs the command if its hook crashes or hangs, so every way out
//! of here but a pass is a denial.

use std::io::{self, Read, Write};
use std::time::Duration;
use std::{panic, process, thread};

use shellgate::{Policy, Request, Verdict, decide};

use crate::{FAILURE, claude, message};

/// Far more than the longest command needs, as other tools' payloads hold whole files.
const MAX_INPUT_BYTES: usize = 64 << 20;

/// Shorter than the timeout in `hooks/hooks.json`, after which the command might run.
const DEADLINE: Duration = Duration::from_secs(8);

pub(crate) fn run(policy: &Policy) -> u8 {
    panic::set_hook(Box::new(|_| deny_and_exit("the gate panicked")));
    let watchdog = thread::Builder::new().spawn(|| {
        thread::sleep(DEADLINE);
        deny_and_exit("the gate ran out of time");
    });
    let refusal = match watchdog {
        Ok(_) => refusal(policy),
        Err(error) => Err(format!("the gate could not start its watchdog: {error}")),
    };
    match refusal {
        Ok(None) => 0,
        Ok(Some(reason)) => deny(&reason),
        Err(cause) => deny(&message::for_bad_input(&cause)),
    }
}

/// What to tell the agent, if the command is denied.
fn refusal(policy: &Policy) -> Result<Option<String>, String> {
    let payload =
        read_input().map_err(|error| format!("the hook's payload cannot be read: {error}"))?;
    let Some((shell, command)) = claude::command(&payload)? else {
        return Ok(None);
    };
    match decide(policy, &Request::new(shell, &command)) {
        Verdict::Pass(_) => Ok(None),
        Verdict::Deny(denial) => Ok(Some(message::for_agent(&denial, &command))),
        _ => Err("the verdict is of an unknown kind".to_owned()),
    }
}

/// All of standard input, which must be UTF-8 and of a bounded size.
pub(crate) fn read_input() -> io::Result<String> {
    let mut bytes = Vec::new();
    io::stdin()
        .take(MAX_INPUT_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(io::Error::other(
            "the input is too long, and a command may not be over 1 MiB",
        ));
    }
    String::from_utf8(bytes).map_err(|error| {
        io::Error::other(format!("the input is not UTF-8 ({})", error.utf8_error()))
    })
}

fn deny(reason: &str) -> u8 {
    // The exit code blocks the command even if neither stream can be written.
    _ = writeln!(io::stdout(), "{}", claude::denial(reason));
    _ = writeln!(io::stderr(), "{reason}");
    FAILURE
}

fn deny_and_exit(cause: &str) -> ! {
    process::exit(deny(&message::for_bad_input(cause)).into())
}
