//! A stack that holds the deepest nesting that the gate permits, whatever `ulimit -s` says.

use std::thread;

/// Only the part that is used costs memory.
const BYTES: usize = 16 << 20;

/// Runs `work` on this thread if its stack is large enough, since another would slow each call.
pub(crate) fn with_enough(work: impl FnOnce() -> u8 + Copy + Send + 'static) -> u8 {
    if is_enough() {
        return work();
    }
    match thread::Builder::new().stack_size(BYTES).spawn(work) {
        Ok(thread) => thread.join().unwrap_or(crate::FAILURE),
        // Most commands need little, and an overflow denies.
        Err(_) => work(),
    }
}

#[cfg(unix)]
fn is_enough() -> bool {
    use rustix::process::{Resource, getrlimit};

    /// A little under the usual limit, which on macOS is 8,176 KiB.
    const ENOUGH_BYTES: u64 = 7 << 20;

    let limit = getrlimit(Resource::Stack).current;
    limit.is_none_or(|limit| limit >= ENOUGH_BYTES)
}

/// Windows gives the first thread 1 MiB.
#[cfg(not(unix))]
fn is_enough() -> bool {
    false
}
