//! Turns a crash into exit status 2, since a host runs the command when its hook is killed.

use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use std::{env, io};

use signal_hook::consts::SIGABRT;
use signal_hook::flag;
use wait_timeout::ChildExt;

use crate::{FAILURE, reply, watchdog};

/// Set for the child, which must not start another.
const CHILD_VARIABLE: &str = "SHELLGATE_SUPERVISED";

/// Rust and tree-sitter's runtime print a line and abort when an allocation fails, and Rust does so
/// when a stack overflows.
pub(crate) fn fail_on_abort() {
    static ALWAYS: AtomicBool = AtomicBool::new(true);
    // The system refuses only a signal that does not exist or cannot be caught.
    _ = flag::register_conditional_shutdown(SIGABRT, FAILURE.into(), &ALWAYS);
}

/// Under a memory limit the process can also die of SIGSEGV, which safe Rust cannot catch: the bash
/// grammar's scanner does not check its allocations, and the stack may be unable to grow.
pub(crate) fn needs_supervisor() -> bool {
    is_memory_limited() && env::var_os(CHILD_VARIABLE).is_none()
}

/// Lets a copy of this process answer on the same streams, and returns the exit status.
pub(crate) fn supervise() -> u8 {
    let start = Instant::now();
    match run_child() {
        Ok(status) => status,
        // No time is left for a message.
        Err(_) if start.elapsed() > watchdog::DEADLINE => FAILURE,
        Err(error) => {
            reply::deny_unchecked(&format!("the gate failed under a memory limit: {error}"))
        }
    }
}

fn run_child() -> io::Result<u8> {
    /// Lets the child's own watchdog finish first.
    const MARGIN: Duration = Duration::from_millis(100);

    let mut child = Command::new(env::current_exe()?)
        .args(env::args_os().skip(1))
        .env(CHILD_VARIABLE, "1")
        .spawn()?;
    let status = child
        .wait_timeout(watchdog::DEADLINE + reply::PATIENCE + MARGIN)
        .and_then(|status| status.ok_or(io::ErrorKind::TimedOut.into()))
        .inspect_err(|_| _ = child.kill())?;
    match status.code().map(u8::try_from) {
        Some(Ok(code @ (0 | FAILURE))) => Ok(code),
        _ => Err(io::Error::other(status.to_string())),
    }
}

#[cfg(unix)]
fn is_memory_limited() -> bool {
    use rustix::process::{Resource, getrlimit};

    [Resource::As, Resource::Data]
        .into_iter()
        .any(|it| getrlimit(it).current.is_some())
}

#[cfg(not(unix))]
fn is_memory_limited() -> bool {
    false
}
