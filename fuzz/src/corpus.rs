//! `corpus/`, from which every target derives its seeds.

use shellgate_cases::{Case, Shell};
pub(crate) use shellgate_lab::corpus::cases;
use shellgate_lab::corpus::known_limit;

/// The commands that are fit to be varied and executed. Variants of a known limit would only find
/// that limit again, and a command may be one once it is taken from its case's files.
pub(crate) fn commands(shell: Shell) -> Vec<String> {
    let is_fit = |case: &Case| {
        case.shell == shell && case.known_limit.is_none() && case.executable().is_some()
    };
    cases()
        .filter(is_fit)
        .map(|case| Case::made_up(shell, case.command))
        .filter(|seed| known_limit(seed, seed.hash()).is_none())
        .map(|seed| seed.command)
        .collect()
}

/// A few short cases from all over the corpus, for targets that care little what a command says.
pub(crate) fn sample() -> Vec<Case> {
    let short = cases().filter(|it| it.command.len() < 100);
    short.step_by(50).collect()
}
