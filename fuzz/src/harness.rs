//! Runs one target under libFuzzer: seeds it, feeds it, and turns a finding into a crash.

use std::cell::RefCell;
use std::sync::Arc;
use std::{fs, panic, process};

use anyhow::{Context, Result};
use signal_hook::consts::SIGPIPE;
use signal_hook::{flag, low_level};

use crate::finding::Finding;
use crate::options::{self, Setup};
use crate::totals::{self, Count};

/// The exit codes of `shellgate-lab`. During an input, libFuzzer replaces them with its own.
const FOUND: i32 = 1;
const INCOMPLETE: i32 = 3;

/// A property that must hold for any input.
pub trait Target {
    /// Inputs to start from. The property must hold for them too.
    fn seeds(&self) -> Vec<Vec<u8>>;

    /// How the input breaks the property, if it does.
    ///
    /// # Errors
    ///
    /// If an oracle fails.
    fn check(&mut self, input: &[u8]) -> Result<Option<Finding>>;

    /// Ends the checks that it has put off. Tells whether they had a finding, which is then
    /// reported and saved already.
    ///
    /// # Errors
    ///
    /// If an oracle failed.
    fn finish(&mut self) -> Result<bool> {
        Ok(false)
    }
}

/// libFuzzer never returns, but its `exit` drops what is local to the thread.
struct Running(Box<dyn Target>);

impl Drop for Running {
    fn drop(&mut self) {
        let found_late = self.0.finish();
        totals::print();
        // This skips libFuzzer's exit handler, which would blame the input in hand, or report success.
        match found_late {
            Ok(true) if !options::keeps_going() => low_level::exit(FOUND),
            Ok(_) => {}
            Err(error) => {
                explain(&error);
                low_level::exit(INCOMPLETE)
            }
        }
    }
}

thread_local! {
    static RUNNING: RefCell<Option<Running>> = const { RefCell::new(None) };
}

/// Makes the target and lays out its seeds. If that fails, the process ends.
pub fn start<T: Target + 'static>(setup: Setup, make: impl FnOnce() -> Result<T>) {
    let target = prepare(setup, make).unwrap_or_else(|error| give_up(&error));
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        totals::print();
        abort(panic);
    }));
    RUNNING.set(Some(Running(Box::new(target))));
}

fn prepare<T: Target>(setup: Setup, make: impl FnOnce() -> Result<T>) -> Result<T> {
    // Rust's `main` would do this. The death of an oracle must be an error, and not our own death.
    flag::register(SIGPIPE, Arc::default())?;
    let Some(folder) = options::working_corpus() else {
        return make();
    };
    setup.apply()?;
    let target = make()?;
    for (index, seed) in target.seeds().iter().enumerate() {
        let path = folder.join(format!("seed-{index}"));
        fs::write(&path, seed).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(target)
}

/// Checks one input. On a finding the process ends, and the input that caused it is saved as a crash.
pub fn run(input: &[u8]) {
    check(input).unwrap_or_else(|error| give_up(&error));
    if Count::Findings.get() > 0 && !options::keeps_going() {
        process::exit(FOUND);
    }
}

fn check(input: &[u8]) -> Result<()> {
    Count::Tried.add();
    let finding = RUNNING.with_borrow_mut(|running| {
        let Running(target) = running.as_mut().context("`start` was not called")?;
        target.check(input)
    })?;
    finding.map_or(Ok(()), |finding| finding.report())
}

fn give_up(error: &anyhow::Error) -> ! {
    explain(error);
    process::exit(INCOMPLETE)
}

fn explain(error: &anyhow::Error) {
    eprintln!("the fuzz target cannot go on: {error:#}");
}
