//! `corpus/`, from which every target derives its seeds.

use std::path::Path;

use anyhow::{Result, bail};
use shellgate_cases::{Case, Item, Shell, read_cases};

pub(crate) fn cases() -> Result<Vec<Case>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus");
    let cases = read_cases(&folder).map(|item| match item {
        Item::Case(case) => Ok(case),
        Item::DamagedLine { place, cause } => bail!("{place}: {cause}"),
        Item::UnusableFile { path, cause } => bail!("{}: {cause}", path.display()),
    });
    cases.collect()
}

/// The commands that are fit to be varied and executed. Variants of a known limit would only find
/// that limit again.
pub(crate) fn commands(shell: Shell) -> Result<Vec<String>> {
    let is_fit = |case: &Case| {
        case.shell == shell && case.known_limit.is_none() && case.executable().is_some()
    };
    let cases = cases()?.into_iter().filter(is_fit);
    Ok(cases.map(|case| case.command).collect())
}

/// A few short cases from all over the corpus, for targets that care little what a command says.
pub(crate) fn sample() -> Result<Vec<Case>> {
    let short = cases()?.into_iter().filter(|it| it.command.len() < 100);
    Ok(short.step_by(50).collect())
}
