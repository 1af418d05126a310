//! A child process that stays to answer requests, one line for each.

use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Signal, kill_process};

/// Generous, since a slow start is an error and not an abstention.
const START_LIMIT: Duration = Duration::from_mins(1);

/// Why no answer came. The process is of no further use.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Silence {
    Died,
    TimedOut,
}

/// Dropping it kills the process and its children.
pub(crate) struct Resident {
    child: Child,
    requests: ChildStdin,
    answers: Receiver<String>,
}

impl Resident {
    /// Starts `command` and waits for it to print `ready`.
    pub(crate) fn start(command: &mut Command) -> Result<Self> {
        let program = PathBuf::from(command.get_program());
        let mut errors = tempfile::tempfile().context("cannot create a temporary file")?;
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(errors.try_clone()?)
            .spawn()
            .with_context(|| format!("cannot start {}", program.display()))?;
        let requests = child.stdin.take().context("no pipe to the child")?;
        let output = child.stdout.take().context("no pipe from the child")?;

        // A pipe cannot be read with a timeout, but a channel can.
        let (sender, answers) = mpsc::sync_channel(1);
        thread::spawn(move || {
            let mut lines = BufReader::new(output).lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });

        let resident = Self {
            child,
            requests,
            answers,
        };
        if resident.answers.recv_timeout(START_LIMIT).as_deref() != Ok("ready") {
            drop(resident);
            let mut message = Vec::new();
            errors.rewind()?;
            errors.take(2000).read_to_end(&mut message)?;
            let message = String::from_utf8_lossy(&message);
            bail!("{} did not start: {}", program.display(), message.trim());
        }
        Ok(resident)
    }

    /// The process must read a whole request before it acts on it, or the write could block.
    pub(crate) fn ask(&mut self, request: &[u8], limit: Duration) -> Result<String, Silence> {
        self.requests.write_all(request).or(Err(Silence::Died))?;
        self.answers
            .recv_timeout(limit)
            .map_err(|error| match error {
                RecvTimeoutError::Timeout => Silence::TimedOut,
                RecvTimeoutError::Disconnected => Silence::Died,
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

/// Looks a program up on our own `PATH`, which the children do not inherit.
pub(crate) fn find_program(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
        .and_then(|path| std::path::absolute(path).ok())
}
