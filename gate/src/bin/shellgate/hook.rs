//! `shellgate hook`. A host runs the command if its hook crashes or hangs, so every way out
//! of here but a pass is a denial.

use std::io::{self, Read, Write};
use std::panic;

use shellgate::{Ground, Verdict, decide};

use crate::arguments::Rule;
use crate::backstop::{approvals, start};
use crate::hosts::{HOST, Start};
use crate::log::Entry;
use crate::machine::{Machine, PLATFORM};
use crate::reply::{ask, deny, deny_and_exit, deny_unchecked};
use crate::{FAILURE, crashes, message, watchdog};

/// Far more than the longest command needs, as other tools' payloads hold whole files.
const MAX_INPUT_BYTES: usize = 64 << 20;

pub(crate) fn run(rule: &Rule) -> u8 {
    panic::set_hook(Box::new(|_| deny_and_exit("the gate panicked")));
    if crashes::needs_supervisor() {
        return crashes::supervise();
    }
    let status = match watchdog::start() {
        Ok(()) => answer(rule),
        Err(error) => Err(format!("the gate could not start its watchdog: {error}")),
    };
    status.unwrap_or_else(|cause| deny_unchecked(&cause))
}

/// Answers the call, and returns the exit status. An error is the cause for a denial.
fn answer(rule: &Rule) -> Result<u8, String> {
    let payload =
        read_input().map_err(|error| format!("the hook's payload cannot be read: {error}"))?;
    let call = match HOST.call(&payload) {
        Ok(Some(call)) => call,
        Ok(None) => return Ok(0),
        Err(cause) => {
            return HOST
                .start(&payload)
                .map(|it| start_backstop(&it, rule))
                .ok_or(cause);
        }
    };
    let loaded =
        Machine::at(call.folder.as_deref()).and_then(|machine| Ok((rule.load(&machine)?, machine)));
    let (policy, machine) = match loaded {
        Ok(loaded) => loaded,
        Err(error) => {
            let cause = error.to_string();
            let entry = Entry::bad_input(&cause, Some(&call));
            return Ok(deny(&message::for_bad_policy(&cause), entry));
        }
    };
    let request = call.action.request();
    let for_agent = |denial| message::for_agent(&policy, denial, request.command);
    match &decide(&policy, &request.among(&machine).on(PLATFORM)) {
        Verdict::Pass(_) => approvals::forget_quoted_in(request.command)
            .map(|()| 0)
            .map_err(|error| format!("an earlier question cannot be withdrawn: {error}")),
        Verdict::Deny(denial) => Ok(deny(&for_agent(denial), Entry::denial(denial, &call))),
        Verdict::Ask(denial) => {
            if let Some(why_not) = HOST.why_not_ask(&payload) {
                let reason = format!("{}\n{why_not}", for_agent(denial));
                return Ok(deny(&reason, Entry::denial(denial, &call)));
            }
            // A question about settings tells the user of no call. Should the note fail, the
            // backstop refuses the call and says to run it directly.
            if denial.ground != Ground::Protected {
                _ = approvals::note(request.command);
            }
            let question = message::for_user(denial, request.command);
            Ok(ask(&question, Entry::question(denial, &call)))
        }
        _ => Err("the verdict is of an unknown kind".to_owned()),
    }
}

/// A failure is shown to the user, and the session goes on with the hook alone.
fn start_backstop(event: &Start, rule: &Rule) -> u8 {
    let Err(error) = start::for_agent(event, rule) else {
        return 0;
    };
    _ = writeln!(
        io::stderr(),
        "shellgate: the backstop is not in force: {error}"
    );
    FAILURE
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
