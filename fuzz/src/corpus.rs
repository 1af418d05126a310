//! `corpus/`, from which every target derives its seeds.

use std::collections::HashSet;

use shellgate_cases::{Case, Shell};
pub(crate) use shellgate_lab::corpus::cases;

/// The commands that are fit to be varied and executed. Variants of a known limit would only find
/// that limit again, even where another case has the same command.
pub(crate) fn commands(shell: Shell) -> Vec<String> {
    let limits = cases().filter(|case| case.known_limit.is_some());
    let limits: HashSet<_> = limits.map(|case| case.command).collect();
    let is_fit = |case: &Case| {
        case.shell == shell && !limits.contains(&case.command) && case.executable().is_some()
    };
    cases().filter(is_fit).map(|case| case.command).collect()
}

/// A few short cases from all over the corpus, for targets that care little what a command says.
pub(crate) fn sample() -> Vec<Case> {
    let short = cases().filter(|it| it.command.len() < 100);
    short.step_by(50).collect()
}
