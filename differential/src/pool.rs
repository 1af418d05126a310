//! The lab's thread pool, in which each thread has a worker of its own.

use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::{Context, Result, anyhow};
use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The gate recurses to a fixed depth, but reference parsers need more than a thread's default.
const STACK_BYTES: usize = 64 << 20;

pub(crate) struct Pool<W> {
    /// A worker stays with one thread, since its sandboxes end with the thread that started them.
    workers: Vec<Mutex<W>>,
    threads: ThreadPool,
}

impl<W: Send> Pool<W> {
    /// With as many threads as were asked for, or else one for each core.
    pub(crate) fn new(threads: Option<NonZeroUsize>, worker: impl Fn() -> W) -> Result<Self> {
        let count = threads.or_else(|| thread::available_parallelism().ok());
        let count = count.map_or(1, NonZeroUsize::get);
        let threads = ThreadPoolBuilder::new().num_threads(count);
        Ok(Self {
            workers: (0..count).map(|_| Mutex::new(worker())).collect(),
            threads: threads.stack_size(STACK_BYTES).build()?,
        })
    }

    /// Hands each job to the next free worker, and gives the results in the jobs' order. The first
    /// error stops them all.
    pub(crate) fn map<J: Send, R: Send>(
        &self,
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(&mut W, J) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let run = |(place, job)| {
            let worker = rayon::current_thread_index().and_then(|it| self.workers.get(it));
            let mut worker = lock(worker.context("a thread has no worker")?);
            let result = panic::catch_unwind(AssertUnwindSafe(|| work(&mut worker, job)));
            Ok((place, result.map_err(|_| anyhow!("a worker panicked"))??))
        };
        let all = || {
            jobs.enumerate()
                .par_bridge()
                .map(run)
                .collect::<Result<_>>()
        };
        let mut results: Vec<(usize, R)> = self.threads.install(all)?;
        results.sort_unstable_by_key(|(place, _)| *place);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

/// A worker's panic ends the run anyway, so poison means nothing here.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_a_panic_ends_endless_jobs() {
        let pool = Pool::new(NonZeroUsize::new(3), || ()).unwrap();
        let results = pool.map(0..5000, |(), job| Ok(job)).unwrap();
        assert!(results.into_iter().eq(0..5000));
        let failure = pool.map(0_u64.., |(), job| {
            assert_ne!(job, 7);
            Ok(())
        });
        assert_eq!(failure.unwrap_err().to_string(), "a worker panicked");
    }
}
