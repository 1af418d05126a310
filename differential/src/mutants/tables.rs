//! `shellgate-lab mutants --tables`: does some case notice each damaged row of the gate's tables?

use std::io::{self, Write};

use shellgate::lab::mutants::{self, Mutant};
use shellgate::{Request, Verdict, decide};

use crate::gates::shell_of;
use crate::{FINDINGS, Failure, corpus};

pub(super) fn run() -> Result<u8, Failure> {
    let corpus: Vec<_> = corpus::cases().filter(|it| it.files.is_empty()).collect();
    let labelled = corpus
        .iter()
        .map(|case| Request::new(shell_of(case), &case.command));
    let mut cases: Vec<Request<'_>> = mutants::cases().collect();
    cases.extend(labelled);

    let mutants = mutants::all();
    let survivors: Vec<&Mutant> = mutants.iter().filter(|it| !is_caught(it, &cases)).collect();
    print(mutants.len(), &survivors).map_err(|error| Failure::Incomplete(error.into()))?;
    Ok(if survivors.is_empty() { 0 } else { FINDINGS })
}

/// The tests assert whether each case passes, so a change of that would fail one. A denial on
/// another ground would not.
fn is_caught(mutant: &Mutant, others: &[Request<'_>]) -> bool {
    let passes = |policy, case| matches!(decide(policy, case), Verdict::Pass(_));
    let others = others.iter().filter(|_| mutant.is_of_never);
    let mut cases = mutant.own_cases.iter().chain(others);
    cases.any(|case| passes(&mutant.whole, case) != passes(&mutant.damaged, case))
}

fn print(mutants: usize, survivors: &[&Mutant]) -> io::Result<()> {
    let mut output = io::stdout().lock();
    let caught = mutants - survivors.len();
    writeln!(output, "{caught} of {mutants} table mutants were caught.")?;
    for survivor in survivors {
        writeln!(output, "survived: {}", survivor.name)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use shellgate::Shell;

    use super::*;

    #[test]
    fn only_a_case_that_flips_catches_a_mutant() {
        let mut mutants = mutants::all().into_iter();
        let mut mutant = mutants
            .find(|it| it.name == "program nice: drop it")
            .unwrap();
        mutant.own_cases.clear();
        let catches = |command| is_caught(&mutant, &[Request::new(Shell::Bash, command)]);
        assert!(catches("nice echo git"));
        assert!(!catches("nice git gc"));
        assert!(!catches("nice ls"));
    }
}
