//! The fuzzer's link to its executor, which is the same program in a second process. A thread
//! would not do: libFuzzer credits the input in hand with the coverage of every thread.
//!
//! Inputs go to the executor's standard input, each after its length. Totals come back as lines of
//! JSON, the first of them once it is ready.

use std::env;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, ensure};

use crate::totals;

/// Set in the second process.
const IS_EXECUTOR: &str = "SHELLGATE_FUZZ_IS_EXECUTOR";

const ENDED: &str = "the executor has ended";

pub(super) struct Background {
    process: Child,
    /// Closing it asks the executor to finish.
    inputs: Option<BufWriter<ChildStdin>>,
    listener: Option<JoinHandle<()>>,
}

impl Background {
    /// Waits until the oracles have passed their controls.
    pub(super) fn start() -> Result<Self> {
        let mut process = Command::new(env::current_exe()?)
            .args(env::args_os().skip(1))
            .env(IS_EXECUTOR, "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            // Out of Ctrl-C's reach, it sees its input end and removes its sandboxes.
            .process_group(0)
            .spawn()
            .context("cannot start the executor")?;
        let output = process.stdout.take().context("no pipe from the executor")?;
        let lines = BufReader::new(output).lines();
        let mut reports = lines.map_while(|line| serde_json::from_str(&line.ok()?).ok());
        reports.next().context(ENDED)?;
        Ok(Self {
            inputs: process.stdin.take().map(BufWriter::new),
            listener: Some(thread::spawn(|| reports.for_each(totals::merge))),
            process,
        })
    }

    pub(super) fn submit(&mut self, input: &[u8]) -> Result<()> {
        let inputs = self.inputs.as_mut().context(ENDED)?;
        let frame = [&input.len().to_ne_bytes(), input].concat();
        inputs.write_all(&frame).context(ENDED)
    }

    /// Waits until each input is judged or counted as unexecuted.
    pub(super) fn finish(&mut self) -> Result<()> {
        drop(self.inputs.take());
        let status = self.process.wait()?;
        let was_heard = self.listener.take().is_none_or(|it| it.join().is_ok());
        ensure!(status.success() && was_heard, "{ENDED} with {status}");
        Ok(())
    }
}

pub(super) fn is_this_process() -> bool {
    env::var_os(IS_EXECUTOR).is_some()
}

/// In the executor: the next input, unless the fuzzer has ended.
pub(super) fn receive() -> Option<Vec<u8>> {
    let mut length = [0; size_of::<usize>()];
    io::stdin().read_exact(&mut length).ok()?;
    let mut input = vec![0; usize::from_ne_bytes(length)];
    io::stdin().read_exact(&mut input).ok()?;
    Some(input)
}

/// In the executor: hands over what it has counted since the last time.
pub(super) fn send_totals() {
    // After Ctrl-C or a crash nobody listens, and the end of the input says so too.
    _ = writeln!(io::stdout(), "{:?}", totals::take());
}
