//! Whole hook processes, side by side.

use std::time::Duration;

use anyhow::Result;
use shellgate_cases::Case;

use crate::hook::Hook;
use crate::{microseconds, percentile};

/// What it costs to start any process at all.
pub(crate) const FLOOR: &str = "/bin/true";

/// Memory varies little, so it is measured on one command in this many.
const MEMORY_STRIDE: usize = 10;

struct Contender {
    hook: Hook,
    times: Vec<Duration>,
    peaks: Vec<u32>,
}

pub(crate) fn run(hooks: &[String], commands: &[Case], count: usize) -> Result<()> {
    let enter = |line| {
        Ok(Contender {
            hook: Hook::new(line)?,
            times: Vec::new(),
            peaks: Vec::new(),
        })
    };
    let lines = [FLOOR].into_iter().chain(hooks.iter().map(String::as_str));
    let mut contenders: Vec<Contender> = lines.map(enter).collect::<Result<_>>()?;

    let chosen = commands
        .iter()
        .step_by((commands.len() / count).max(1))
        .take(count);
    for (index, case) in chosen.enumerate() {
        // All meet each command in turn, so that a change in load hits them alike.
        for Contender { hook, times, peaks } in &mut contenders {
            // An untimed run first, or each would be timed in the caches that another left behind.
            hook.run(&case.with_command(":".to_owned()))?;
            times.push(hook.run(case)?.1);
            if index.is_multiple_of(MEMORY_STRIDE) {
                peaks.push(hook.peak_memory(case)?);
            }
        }
    }

    println!("| median, µs | × {FLOOR} | 95th percentile, µs | median peak, MiB | hook |");
    println!("|--:|--:|--:|--:|---|");
    let floor = contenders
        .first()
        .map(|it| percentile(&it.times, 50))
        .unwrap_or_default();
    for Contender { hook, times, peaks } in &contenders {
        let median = percentile(times, 50);
        println!(
            "| {:.0} | {:.2} | {:.0} | {:.1} | `{}` |",
            microseconds(median),
            median.div_duration_f64(floor),
            microseconds(percentile(times, 95)),
            f64::from(percentile(peaks, 50)) / 1024.0,
            hook.name,
        );
    }
    Ok(())
}
