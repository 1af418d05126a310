//! What ten times the text costs a whole hook process.

use std::time::Duration;

use anyhow::Result;
use shellgate_bench::{LONG_TEXTS, Long};
use shellgate_cases::{Case, Shell};

use crate::hook::Hook;
use crate::microseconds;

/// Each is ten times the one before, and the last is just under the gate's limit.
const SIZES: [usize; 3] = [10_000, 100_000, 1_000_000];

/// The quickest of this many runs counts, as other load only ever adds time.
const RUNS: usize = 5;

struct Cost {
    time: Duration,
    peak: u32,
    is_stopped: bool,
}

pub(crate) fn run(hook: &str) -> Result<()> {
    let hook = Hook::new(hook)?;
    println!("| text | 10 kB | 100 kB | 1 MB | worst × time | worst × memory |");
    println!("|---|--:|--:|--:|--:|--:|");
    for long in LONG_TEXTS {
        let costs = SIZES.iter().map(|bytes| cost(&hook, long, *bytes));
        let costs: Vec<Cost> = costs.collect::<Result<_>>()?;
        let worst = |ratio: fn(&Cost, &Cost) -> f64| {
            let steps = costs.iter().zip(costs.iter().skip(1));
            steps
                .map(|(small, large)| ratio(small, large))
                .fold(0.0, f64::max)
        };
        println!(
            "| {:?}, {} | {} | {:.1} | {:.1} |",
            long.shell,
            long.name,
            costs.iter().map(cell).collect::<Vec<_>>().join(" | "),
            worst(|small, large| large.time.div_duration_f64(small.time)),
            worst(|small, large| f64::from(large.peak) / f64::from(small.peak)),
        );
    }
    Ok(())
}

fn cost(hook: &Hook, long: &Long, bytes: usize) -> Result<Cost> {
    let shell = match long.shell {
        shellgate::Shell::Bash => Shell::Bash,
        _ => Shell::PowerShell,
    };
    let case = Case::made_up(shell, long.text(bytes));
    let (answer, mut time) = hook.run(&case)?;
    for _ in 1..RUNS {
        time = time.min(hook.run(&case)?.1);
    }
    Ok(Cost {
        time,
        peak: hook.peak_memory(&case)?,
        is_stopped: answer.denies(),
    })
}

fn cell(cost: &Cost) -> String {
    let remark = if cost.is_stopped { ", denied" } else { "" };
    format!(
        "{:.1} ms, {} MiB{remark}",
        microseconds(cost.time) / 1000.0,
        cost.peak.div_ceil(1024)
    )
}
