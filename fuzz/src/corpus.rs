//! `corpus/`, from which every target derives its seeds.

use shellgate_cases::{Case, Shell};
pub(crate) use shellgate_lab::corpus::cases;

/// The cases that are fit to be varied and executed: those whose label execution has confirmed.
/// Variants of a known limit would only find that limit again.
pub(crate) fn seeds(shell: Shell) -> impl Iterator<Item = Case> {
    cases()
        .filter(move |it| it.shell == shell && it.runs_git.is_some())
        .filter(|it| it.known_limit.is_none() && it.executable().is_some())
}

/// A few short cases from all over the corpus, for targets that care little what a command says.
pub(crate) fn sample() -> Vec<Case> {
    let short = cases().filter(|it| it.command.len() < 100);
    short.step_by(50).collect()
}
