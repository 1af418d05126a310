//! The gate's tests, each of which runs as a process of its own.

use std::collections::VecDeque;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rustix::process::{Pid, Signal, kill_process_group};
use shellgate_process::output;
use wait_timeout::ChildExt;

use super::cargo::Program;
use super::working_copy::WorkingCopy;

/// These start real clients, for longer than all other tests together. They come last, and one
/// runs without a mutant only once it has failed.
pub(super) const SLOWEST_TARGET: &str = "plugin";
/// How many times slower than without a mutant a test may be. Being stopped counts as a catch, so
/// this errs on the generous side.
const SLOWDOWN: u32 = 5;
/// For a test that waits, and so uses up no processor time.
const PATIENCE: Duration = Duration::from_secs(30);
/// What a test is taken to need until it has been timed.
const UNTIMED: Duration = Duration::from_mins(3);

pub(super) struct Test {
    program: PathBuf,
    pub(super) target: String,
    name: String,
    /// What it took without a mutant.
    time: OnceLock<Duration>,
}

pub(super) fn list<'a>(programs: impl Iterator<Item = &'a Program>) -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    for (program, target) in programs.filter_map(|it| Some((&it.path, it.tests.as_ref()?))) {
        let listing = output(Command::new(program).args(["--list", "--format=terse"]))?;
        let names = listing.lines().filter_map(|it| it.strip_suffix(": test"));
        tests.extend(names.map(|name| Test {
            program: program.clone(),
            target: target.clone(),
            name: name.to_owned(),
            time: OnceLock::new(),
        }));
    }
    ensure!(!tests.is_empty(), "the gate has no test");
    Ok(tests)
}

/// Takes tests from the front of the queue, one for each core, until one fails. Returns those that
/// failed.
pub(super) fn run_until_failure<'t>(
    queue: &mut VecDeque<&'t Test>,
    copy: &WorkingCopy,
) -> Result<Vec<&'t Test>> {
    let (queue, has_failed) = (Mutex::new(queue), AtomicBool::new(false));
    let next = || {
        let mut queue = queue.lock().ok()?;
        queue.pop_front_if(|_| !has_failed.load(Ordering::Relaxed))
    };
    let failures = rayon::broadcast(|_| {
        while let Some(test) = next() {
            if !test.passes(copy)? {
                has_failed.store(true, Ordering::Relaxed);
                return Ok(Some(test));
            }
        }
        Ok(None)
    });
    failures.into_iter().filter_map(Result::transpose).collect()
}

impl Test {
    pub(super) fn id(&self) -> String {
        format!("{} {}", self.target, self.name)
    }

    pub(super) fn time(&self) -> Option<Duration> {
        self.time.get().copied()
    }

    /// For when no mutant is on. Fails unless the test passes.
    pub(super) fn measure(&self, copy: &WorkingCopy) -> Result<()> {
        let log = tempfile::NamedTempFile::with_prefix_in("test-", copy.folder())?;
        let start = Instant::now();
        ensure!(
            self.run(copy, Some(log.as_file()))?,
            "`{}` fails without a mutant; see {}",
            self.id(),
            log.keep()?.1.display()
        );
        self.time.get_or_init(|| start.elapsed());
        Ok(())
    }

    pub(super) fn passes(&self, copy: &WorkingCopy) -> Result<bool> {
        self.run(copy, None)
    }

    fn run(&self, copy: &WorkingCopy, log: Option<&File>) -> Result<bool> {
        let log = || log.map_or(Ok(Stdio::null()), |it| it.try_clone().map(Stdio::from));
        let limit = SLOWDOWN * self.time().unwrap_or(UNTIMED);
        let package = copy.tree().join("gate");
        // Under a memory limit the hook supervises itself, which fails in Codex's sandbox.
        let data_kib = match self.target.as_str() {
            SLOWEST_TARGET => "unlimited",
            _ => "4194304",
        };
        let mut child = Command::new("sh")
            .args(["-c", include_str!("limits.sh"), "limits"])
            .arg((limit.as_secs() + 2).to_string())
            .arg(data_kib)
            .arg(&self.program)
            .args(["--exact", &self.name])
            .env("CARGO_MANIFEST_DIR", &package)
            .env("INSTA_WORKSPACE_ROOT", copy.tree())
            .env("INSTA_UPDATE", "no")
            .env("RUST_BACKTRACE", "0")
            .current_dir(package)
            .stdin(copy.share_lock()?)
            .stdout(log()?)
            .stderr(log()?)
            .process_group(0)
            .spawn()?;
        let status = child.wait_timeout(limit + PATIENCE)?;
        // This fails only if nothing is left of the test.
        _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        child.wait()?;
        Ok(status.is_some_and(|it| it.success()))
    }
}
