//! The second process of a search. One thread has every passed case parsed and queued, and the
//! other executes the most novel of them.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, iter, thread};

use anyhow::{Context, Result, anyhow};
use shellgate_cases::Shell;

use super::background::{receive, send_totals};
use super::judge::{Judge, Screen, Suspect};
use super::novelty::{Novelty, Rank};
use super::queue::Queue;
use crate::totals::Count;
use crate::{Form, options};

/// A parser's cost is mostly that of the call, whatever it is given.
const BATCH: usize = 128;

const QUEUE_CAPACITY: usize = 4096;

/// Once the fuzzer has ended, execution goes on until either of these is used up.
const LAST_CASES: usize = 32;
const LAST_SECONDS: Duration = Duration::from_secs(5);

const REPORT_INTERVAL: Duration = Duration::from_secs(1);
const IDLE_PAUSE: Duration = Duration::from_millis(10);

struct Job {
    input: Vec<u8>,
    suspect: Suspect,
}

struct Jobs(Mutex<Queue<Rank, Job>>);

impl Jobs {
    fn lock(&self) -> MutexGuard<'_, Queue<Rank, Job>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next(&self) -> Option<Job> {
        self.lock().pop()
    }
}

/// Works until the fuzzer ends.
pub(super) fn serve(shell: Shell, form: Form) -> Result<()> {
    static JOBS: Jobs = Jobs(Mutex::new(Queue::new(QUEUE_CAPACITY)));
    let mut executor = Executor {
        judge: Judge::new(shell)?,
        is_over: false,
    };
    let (screen, novelty) = (Screen::new(shell)?, Novelty::new(shell));
    let intake = thread::spawn(move || take_in(shell, form, screen, novelty, &JOBS));

    send_totals();
    let mut reported = Instant::now();
    while !intake.is_finished() {
        if !executor.execute_next(&JOBS)? {
            thread::sleep(IDLE_PAUSE);
        }
        if Count::Findings.get() > 0 || reported.elapsed() > REPORT_INTERVAL {
            send_totals();
            reported = Instant::now();
        }
    }
    intake
        .join()
        .map_err(|_| anyhow!("the intake panicked"))??;

    let ended = Instant::now();
    for _ in (0..LAST_CASES).take_while(|_| ended.elapsed() < LAST_SECONDS) {
        executor.execute_next(&JOBS)?;
    }
    iter::from_fn(|| JOBS.next()).for_each(|_| Count::Unexecuted.add());
    send_totals();
    Ok(())
}

fn take_in(
    shell: Shell,
    form: Form,
    mut screen: Screen,
    mut novelty: Novelty,
    jobs: &Jobs,
) -> Result<()> {
    loop {
        let inputs: Vec<_> = iter::from_fn(receive).take(BATCH).collect();
        if inputs.is_empty() {
            return Ok(());
        }
        let cases = inputs.iter().map(|it| form.case(shell, it)).collect();
        for (input, suspect) in inputs.into_iter().zip(screen.suspects(cases)?) {
            let Some(suspect) = suspect else { continue };
            let rank = novelty.rank(&suspect);
            if jobs.lock().push(rank, Job { input, suspect }).is_some() {
                Count::Unexecuted.add();
            }
        }
    }
}

struct Executor {
    judge: Judge,
    /// Whether a finding has ended the run.
    is_over: bool,
}

impl Executor {
    /// Whether there was anything to do.
    fn execute_next(&mut self, jobs: &Jobs) -> Result<bool> {
        let Some(job) = (!self.is_over).then(|| jobs.next()).flatten() else {
            return Ok(false);
        };
        if let Some(finding) = self.judge.execute(&job.suspect)? {
            finding.report()?;
            // libFuzzer has long gone on to other inputs, so it cannot save this one.
            let path = options::crash_artifact(job.suspect.case.hash());
            fs::write(&path, job.input)
                .with_context(|| format!("cannot write {}", path.display()))?;
            eprintln!("  its input is {}\n", path.display());
            self.is_over = !options::keeps_going();
        }
        Ok(true)
    }
}
