//! `shellgate hook`. A host runs the command if its hook crashes or hangs, so every way out
//! of here but a pass is a denial.

use std::io::{self, Read, Write};
use std::panic;
use std::path::{Path, PathBuf};

use shellgate::{Denial, Ground, Policy, Verdict, decide};

use crate::arguments::{HookOptions, Rule};
use crate::backstop::{approvals, start};
use crate::hosts::{self, Call, Payload, Start};
use crate::log::Entry;
use crate::machine::{Folders, Machine, PLATFORM};
use crate::reply::{ask, deny, deny_and_exit, deny_unchecked};
use crate::{FAILURE, crashes, message, watchdog};

/// Far more than the longest command needs, as other tools' payloads hold whole files.
const MAX_INPUT_BYTES: usize = 64 << 20;

pub(crate) fn run(HookOptions { agent, rule }: &HookOptions) -> u8 {
    agent
        .as_deref()
        .and_then(hosts::named)
        .into_iter()
        .for_each(hosts::serve);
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
    let payload = Payload::parse(&payload, "the hook's payload")?;
    hosts::ALL
        .into_iter()
        .filter(|it| it.recognizes(&payload))
        .for_each(hosts::serve);
    let host = hosts::current();
    let calls = match host.calls(&payload) {
        Ok(calls) => calls,
        Err(cause) => {
            return host
                .start(&payload)
                .map(|it| start_backstop(&it, rule))
                .ok_or(cause);
        }
    };
    let prepare = || {
        let rule = anchored(rule, &host.project(&payload).unwrap_or_default());
        host.prepare(&payload, &calls, &rule)
    };
    let Some(first) = calls.first() else {
        return Ok(status_of_start(prepare()));
    };
    let mut question = None;
    for calls in calls.chunk_by(|one, next| one.folder == next.folder) {
        let first = calls.first().unwrap_or(first);
        let (policy, machine) = match load(rule, host.project(&payload), first) {
            Ok(loaded) => loaded,
            Err(error) => {
                let cause = error.to_string();
                let entry = Entry::bad_input(&cause, Some(first));
                return Ok(deny(&message::for_bad_policy(&cause), entry));
            }
        };
        for call in calls {
            let request = call.action.request().among(&machine).on(PLATFORM);
            let reason = |denial: &Denial| message::for_agent(&policy, denial, request.command);
            match decide(&policy, &request) {
                Verdict::Deny(it) | Verdict::Ask(it) if !call.action.heeds(&it, &policy) => {}
                Verdict::Deny(it) => return Ok(deny(&reason(&it), Entry::denial(&it, call))),
                Verdict::Ask(it) => _ = question.get_or_insert((reason(&it), it, call)),
                Verdict::Pass(_) => {}
                _ => return Err("the verdict is of an unknown kind".to_owned()),
            }
        }
    }
    let Some((reason, denial, call)) = question else {
        prepare().map_err(|error| format!("the backstop cannot start: {error}"))?;
        return approvals::forget_quoted_in(first.action.request().command)
            .map(|()| 0)
            .map_err(|error| format!("an earlier question cannot be withdrawn: {error}"));
    };
    if let Some(why_not) = host.why_not_ask(&payload) {
        let reason = format!("{reason}\n{why_not}");
        return Ok(deny(&reason, Entry::denial(&denial, call)));
    }
    // A question about settings tells the user of no call. Should the note fail, the backstop
    // refuses the call and says to run it directly.
    let command = call.action.request().command;
    if denial.ground != Ground::Protected {
        _ = approvals::note(command);
    }
    Ok(ask(
        &message::for_user(&denial, command),
        Entry::question(&denial, call),
    ))
}

/// The policy and the machine for a call in a session that began in `project`.
fn load(rule: &Rule, project: Option<PathBuf>, call: &Call) -> io::Result<(Policy, Machine)> {
    let Some(project) = project.filter(|it| it.is_absolute()) else {
        let machine = Machine::at(call.folder.as_deref())?;
        return Ok((rule.load(&machine)?, machine));
    };
    let folder = call
        .folder
        .as_deref()
        .or(project.to_str().filter(|_| !hosts::is_default()));
    let machine = Machine::with(Folders::given().with_project(&project), folder)?;
    Ok((anchored(rule, &project).load(&machine)?, machine))
}

/// A team's hook names its policy from the folder of its settings, and a session may begin below
/// that. Claude Code's has a variable for it.
fn anchored(rule: &Rule, project: &Path) -> Rule {
    match rule.policy.as_deref().and_then(|it| it.strip_prefix("./")) {
        Some(file) if !hosts::is_default() => {
            let file = hosts::current().project_of(project).join(file);
            Rule {
                policy: Some(file.to_string_lossy().into_owned()),
            }
        }
        _ => rule.clone(),
    }
}

/// A failure is shown to the user, and the session goes on with the hook alone.
fn start_backstop(event: &Start, rule: &Rule) -> u8 {
    let rule = anchored(rule, event.folder.as_deref().unwrap_or(".").as_ref());
    status_of_start(start::for_agent(event, &rule))
}

fn status_of_start(outcome: io::Result<()>) -> u8 {
    let Err(error) = outcome else {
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
