//! The decision on bash commands, beside the parse that no gate on this grammar can do without.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use shellgate::{Policy, Request, Shell, decide};
use shellgate_cases::Case;
use shellgate_lab::gates::shell_of;

use crate::{microseconds, percentile};

const ROUNDS: usize = 5;

pub(crate) fn run(commands: &[Case]) -> Result<()> {
    let bash = commands.iter().filter(|case| shell_of(case) == Shell::Bash);
    let texts: Vec<&str> = bash.map(|case| case.command.as_str()).collect();
    ensure!(!texts.is_empty(), "none of the commands is for bash");
    let (policy, mut parser) = (Policy::never(), tree_sitter::Parser::new());
    parser.set_language(&tree_sitter_bash::LANGUAGE.into())?;

    let (mut parse_times, mut decision_times) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        parse_times.push(mean_time(&texts, |text| parser.parse(text, None))?);
        decision_times.push(mean_time(&texts, |text| {
            decide(&policy, &Request::new(Shell::Bash, text))
        })?);
    }
    let (parse, decision) = (
        percentile(&parse_times, 50),
        percentile(&decision_times, 50),
    );
    println!(
        "{} commands, on average: parse {:.1} µs, decision {:.1} µs, {:.2} × the parse",
        texts.len(),
        microseconds(parse),
        microseconds(decision),
        decision.div_duration_f64(parse),
    );
    Ok(())
}

fn mean_time<T>(texts: &[&str], mut work: impl FnMut(&str) -> T) -> Result<Duration> {
    let start = Instant::now();
    for text in texts {
        black_box(work(black_box(text)));
    }
    Ok(start.elapsed() / u32::try_from(texts.len())?)
}
