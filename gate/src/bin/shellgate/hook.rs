//! `shellgate hook`. Claude Code runs the command if its hook crashes or hangs, so every way out
//! of here but a pass is a denial.

use std::io::{self, Read, Write};
use std::time::Duration;
use std::{panic, process, thread};

use shellgate::{Request, Verdict, decide};

use crate::arguments::Rule;
use crate::log::{self, Entry};
use crate::machine::Machine;
use crate::{FAILURE, asking, claude, message};

/// Far more than the longest command needs, as other tools' payloads hold whole files.
const MAX_INPUT_BYTES: usize = 64 << 20;

/// Shorter than the timeout in `hooks/hooks.json`, after which the command might run.
const DEADLINE: Duration = Duration::from_secs(8);

pub(crate) fn run(rule: &Rule) -> u8 {
    panic::set_hook(Box::new(|_| deny_and_exit("the gate panicked")));
    let watchdog = thread::Builder::new().spawn(|| {
        thread::sleep(DEADLINE);
        deny_and_exit("the gate ran out of time");
    });
    let status = match watchdog {
        Ok(_) => answer(rule),
        Err(error) => Err(format!("the gate could not start its watchdog: {error}")),
    };
    status.unwrap_or_else(|cause| deny_unchecked(&cause))
}

/// Answers the call, and returns the exit status. An error is the cause for a denial.
fn answer(rule: &Rule) -> Result<u8, String> {
    let payload =
        read_input().map_err(|error| format!("the hook's payload cannot be read: {error}"))?;
    let Some(call) = claude::call(&payload)? else {
        return Ok(0);
    };
    let machine = Machine::at(call.folder.as_deref())
        .map_err(|error| format!("the working folder is not known: {error}"))?;
    let policy = match rule.load(&machine) {
        Ok(policy) => policy,
        Err(error) => {
            let cause = error.to_string();
            let entry = Entry::bad_input(&cause, Some(&call));
            return Ok(deny(&message::for_bad_policy(&cause), entry));
        }
    };
    match decide(
        &policy,
        &Request::new(call.shell, &call.command).among(&machine),
    ) {
        Verdict::Pass(_) => Ok(0),
        Verdict::Deny(denial) => Ok(deny(
            &message::for_agent(&policy, &denial, &call.command),
            Entry::denial(&denial, &call),
        )),
        Verdict::Ask(denial) if !asking::is_reliable(&payload) => {
            let reason = message::for_agent(&policy, &denial, &call.command);
            let reason = format!("{reason}\n{}", asking::WHY_NOT);
            Ok(deny(&reason, Entry::denial(&denial, &call)))
        }
        Verdict::Ask(denial) => {
            let question = claude::question(&message::for_user(&denial, &call.command));
            writeln!(io::stdout(), "{question}")
                .map_err(|error| format!("the user cannot be asked: {error}"))?;
            log::append(Entry::question(&denial, &call));
            Ok(0)
        }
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

fn deny(reason: &str, entry: Entry) -> u8 {
    // The exit code blocks the command even if neither stream can be written.
    _ = writeln!(io::stdout(), "{}", claude::denial(reason));
    _ = writeln!(io::stderr(), "{reason}");
    log::append(entry);
    FAILURE
}

fn deny_unchecked(cause: &str) -> u8 {
    deny(
        &message::for_bad_input(cause),
        Entry::bad_input(cause, None),
    )
}

fn deny_and_exit(cause: &str) -> ! {
    process::exit(deny_unchecked(cause).into())
}
