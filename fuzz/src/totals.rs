//! How far the inputs of this run got. The counts are global, so that a panic can print them.

use std::sync::atomic::{AtomicU64, Ordering};

#[derive(Clone, Copy)]
pub(crate) enum Count {
    /// Every input.
    Tried,
    /// Distinct commands that the gate passed, or inputs that a reader accepted.
    Passed,
    /// Those of them on which a second reader gave a clear answer.
    Compared,
    /// Those of them that ran in the sandbox.
    Executed,
    /// Those that ran git in a way that is a known limit.
    KnownLimits,
    Findings,
}

const NAMES: [&str; 6] = [
    "tried",
    "passed",
    "compared",
    "executed",
    "known_limits",
    "findings",
];

static COUNTS: [AtomicU64; NAMES.len()] = [const { AtomicU64::new(0) }; NAMES.len()];

impl Count {
    pub(crate) fn add(self) {
        if let Some(count) = COUNTS.get(self as usize) {
            count.fetch_add(1, Ordering::Relaxed);
        }
    }
}

/// One line, which `scripts/fuzz` reads.
pub(crate) fn print() {
    let counts = NAMES.iter().zip(&COUNTS);
    let counts = counts.map(|(name, count)| format!("{name}={}", count.load(Ordering::Relaxed)));
    eprintln!("totals: {}", counts.collect::<Vec<_>>().join(" "));
}
