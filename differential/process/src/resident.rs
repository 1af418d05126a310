//! A child process that stays to answer requests, one line for each.

use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Signal, kill_process};

/// Generous, since a slow start is an error and not an abstention.
const START_LIMIT: Duration = Duration::from_mins(1);

/// Why no answer came. The process is of no further use.
#[derive(Clone, Copy, Debug)]
pub enum NoAnswer {
    /// It closed its pipes.
    Died,
    /// The limit passed.
    TimedOut,
}

/// Dropping it kills the process and its children.
pub struct Resident {
    child: Child,
    requests: Sender<Vec<u8>>,
    answers: Receiver<String>,
}

impl Resident {
    /// Starts `command`, whose standard error is left as it is set.
    ///
    /// # Errors
    ///
    /// If it cannot be run.
    pub fn spawn(command: &mut Command) -> Result<Self> {
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let program = command.get_program().display();
        let mut child = child.with_context(|| format!("cannot run {program}"))?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (mut stdin, stdout) = pipes.context("no pipes to the child")?;

        // A pipe cannot be used with a timeout, but a channel can.
        let (requests, to_send) = mpsc::channel::<Vec<u8>>();
        let (received, answers) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = BufReader::new(stdout).lines();
            to_send.into_iter().try_for_each(|request| {
                stdin.write_all(&request).ok()?;
                received.send(lines.next()?.ok()?).ok()
            })
        });
        Ok(Self {
            child,
            requests,
            answers,
        })
    }

    /// Starts `command` and waits for it to print `ready`.
    ///
    /// # Errors
    ///
    /// If it does not. The error holds the start of its standard error.
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut errors = tempfile::tempfile().context("cannot create a temporary file")?;
        let resident = Self::spawn(command.stderr(errors.try_clone()?))?;
        if !matches!(
            resident.ask(Vec::new(), START_LIMIT).as_deref(),
            Ok("ready")
        ) {
            drop(resident);
            let mut message = Vec::new();
            errors.rewind()?;
            errors.take(2000).read_to_end(&mut message)?;
            let message = String::from_utf8_lossy(&message);
            let program = command.get_program().display();
            bail!("{program} did not start: {}", message.trim());
        }
        Ok(resident)
    }

    /// The line that it prints once it has read the request.
    ///
    /// # Errors
    ///
    /// If none comes within `limit`.
    pub fn ask(&self, request: Vec<u8>, limit: Duration) -> Result<String, NoAnswer> {
        self.requests.send(request).or(Err(NoAnswer::Died))?;
        self.answers
            .recv_timeout(limit)
            .map_err(|error| match error {
                RecvTimeoutError::Timeout => NoAnswer::TimedOut,
                RecvTimeoutError::Disconnected => NoAnswer::Died,
            })
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        // bubblewrap has no right to pass its death on to a sandbox that has become another user.
        let id = self.child.id();
        let children =
            fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap_or_default();
        // Each call fails only if the process is gone already.
        for child in children
            .split_whitespace()
            .filter_map(|it| Pid::from_raw(it.parse().ok()?))
        {
            let _ = kill_process(child, Signal::KILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
