//! Sees to it that a run leaves no process and no temporary folder, however it ends.
//!
//! The lab starts itself again as a worker, and cleans up once that is gone. A signal therefore
//! stops the work at once. A handler in the worker would race with threads that take a killed
//! child for an answer, and store it.

mod leftovers;

use std::env;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{ExitStatusExt, parent_id};
use std::path::Path;
use std::process::{self, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process};
use wait_timeout::ChildExt;

/// Holds the supervisor's id, which tells its worker from another lab further down.
const VARIABLE: &str = "SHELLGATE_LAB_SUPERVISOR";

const SIGNALS: [Signal; 4] = [Signal::INT, Signal::TERM, Signal::HUP, Signal::QUIT];

/// How soon a signal is passed on, and what a hook left running is ended.
const TICK: Duration = Duration::from_millis(50);

/// Whether this process is the worker. If so, it will not outlive its supervisor.
pub(crate) fn become_worker() -> bool {
    let is_worker = env::var(VARIABLE).is_ok_and(|it| it == parent_id().to_string());
    #[cfg(target_os = "linux")]
    if is_worker {
        _ = rustix::process::set_parent_process_death_signal(Some(Signal::KILL));
    }
    is_worker
}

/// Has a worker run this command line, and ends as it did: with its exit code or by its signal.
pub(crate) fn supervise() -> Result<u8> {
    let root = tempfile::Builder::new()
        .prefix("shellgate-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir()
        .context("cannot create a temporary folder")?;
    let status = watch_worker(root.path());
    leftovers::end_all(root.path());
    open_up(root.path());
    drop(root);
    let status = status?;
    if let Some(signal) = status.signal() {
        signal_hook::low_level::emulate_default_handler(signal)?;
    }
    let code = status.code().and_then(|it| it.try_into().ok());
    code.with_context(|| format!("the run ended with {status}"))
}

fn watch_worker(root: &Path) -> Result<ExitStatus> {
    leftovers::adopt()?;
    let mut worker = Command::new(env::current_exe()?)
        .args(env::args_os().skip(1))
        .env(VARIABLE, process::id().to_string())
        .env("TMPDIR", root)
        .spawn()
        .context("cannot start the run")?;
    let id = Pid::from_child(&worker);
    // Only now, so that the worker goes on ignoring what `nohup` has told the lab to ignore.
    let signals = SIGNALS.map(|it| (it, Arc::new(AtomicBool::new(false))));
    for (signal, has_come) in &signals {
        signal_hook::flag::register(signal.as_raw(), Arc::clone(has_come))?;
    }
    loop {
        if let Some(status) = worker.wait_timeout(TICK)? {
            return Ok(status);
        }
        for (signal, has_come) in &signals {
            if has_come.swap(false, Ordering::Relaxed) {
                _ = kill_process(id, *signal);
            }
        }
        leftovers::end_those_of_past_calls(root, id);
    }
}

/// Nothing can be removed from a folder that a hook has made read-only, as Go does with its cache.
fn open_up(folder: &Path) {
    _ = fs::set_permissions(folder, Permissions::from_mode(0o700));
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|it| it.is_dir()) {
            open_up(&entry.path());
        }
    }
}
