//! Runs one target under libFuzzer: seeds it, feeds it, and turns a finding into a crash.

use std::cell::RefCell;
use std::{env, fs, panic, process};

use anyhow::{Context, Result};

use crate::finding::Finding;
use crate::options::{self, Setup};
use crate::totals::{self, Count};

/// If set, a finding is reported and the run goes on.
const KEEP_GOING: &str = "SHELLGATE_FUZZ_KEEP_GOING";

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
}

/// libFuzzer never returns, but its `exit` drops what is local to the thread.
struct Running(Box<dyn Target>);

impl Drop for Running {
    fn drop(&mut self) {
        totals::print();
    }
}

thread_local! {
    static RUNNING: RefCell<Option<Running>> = const { RefCell::new(None) };
}

/// Makes the target and lays out its seeds. If that fails, the process ends.
pub fn start<T: Target + 'static>(setup: Setup, make: impl FnOnce() -> Result<T>) {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        totals::print();
        abort(panic);
    }));
    let target = prepare(setup, make).unwrap_or_else(|error| give_up(&error));
    RUNNING.set(Some(Running(Box::new(target))));
}

fn prepare<T: Target>(setup: Setup, make: impl FnOnce() -> Result<T>) -> Result<T> {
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

/// Checks one input. On a finding the process ends, and libFuzzer saves the input as a crash.
pub fn run(input: &[u8]) {
    match check(input) {
        Ok(true) if env::var_os(KEEP_GOING).is_none() => process::exit(FOUND),
        Ok(_) => {}
        Err(error) => give_up(&error),
    }
}

/// Whether there was a finding.
fn check(input: &[u8]) -> Result<bool> {
    Count::Tried.add();
    let finding = RUNNING.with_borrow_mut(|running| {
        let Running(target) = running.as_mut().context("`start` was not called")?;
        target.check(input)
    })?;
    let Some(finding) = finding else {
        return Ok(false);
    };
    Count::Findings.add();
    eprintln!("\n{finding}");
    finding.save(&options::artifact("findings.jsonl"))?;
    Ok(true)
}

fn give_up(error: &anyhow::Error) -> ! {
    eprintln!("the fuzz target cannot go on: {error:#}");
    process::exit(INCOMPLETE)
}
