//! How far the inputs of this run got. The counts are global, so that a panic can print them.

use std::sync::atomic::{AtomicU64, Ordering};

#[derive(Clone, Copy)]
pub(crate) enum Count {
    /// Every input.
    Tried,
    /// Distinct cases that the gate passed, or inputs that a reader accepted.
    Passed,
    /// Those of them on which a second reader gave a clear answer.
    Compared,
    /// Passed cases that needed no execution.
    Cleared,
    /// Passed cases for which the sandbox had no time.
    Unexecuted,
    /// The other passed cases.
    Executed,
    /// Those that ran a git which the backstop would have refused.
    StoppedByBackstop,
    /// Those that ran git in a way that is a known limit.
    KnownLimits,
    Findings,
}

const NAMES: [&str; 9] = [
    "tried",
    "passed",
    "compared",
    "cleared",
    "unexecuted",
    "executed",
    "stopped_by_backstop",
    "known_limits",
    "findings",
];

static COUNTS: [AtomicU64; NAMES.len()] = [const { AtomicU64::new(0) }; NAMES.len()];

/// A value for each count.
pub(crate) type Totals = [u64; NAMES.len()];

impl Count {
    pub(crate) fn add(self) {
        if let Some(count) = COUNTS.get(self as usize) {
            count.fetch_add(1, Ordering::Relaxed);
        }
    }

    pub(crate) fn get(self) -> u64 {
        let count = COUNTS.get(self as usize);
        count.map_or(0, |count| count.load(Ordering::Relaxed))
    }
}

/// What was counted since the last call, for another process to [`merge`].
pub(crate) fn take() -> Totals {
    COUNTS.each_ref().map(|it| it.swap(0, Ordering::Relaxed))
}

pub(crate) fn merge(totals: Totals) {
    for (count, more) in COUNTS.iter().zip(totals) {
        count.fetch_add(more, Ordering::Relaxed);
    }
}

/// One line, which `scripts/fuzz` reads.
pub(crate) fn print() {
    let counts = NAMES.iter().zip(&COUNTS);
    let counts = counts.map(|(name, count)| format!("{name}={}", count.load(Ordering::Relaxed)));
    eprintln!("totals: {}", counts.collect::<Vec<_>>().join(" "));
}
