//! Holds predictions to the real shells.

use anyhow::{Context, Result};
use shellgate_cases::{Case, Shell};
use shellgate_oracles::{Evidence, Observation, Sandbox, Session};

use super::oracle_cache::OracleCache;

/// Starting a shell costs more than most scripts do, so those that should run no git share one.
const BATCH: usize = 60;

/// Ends a batch, and so shows that no script cut it short.
const LAST_CALL: [&str; 2] = ["git", "end-of-pool"];

/// What one thread executes with.
pub(super) struct Executor<'a> {
    sandbox: &'a Sandbox,
    session: Session,
    cache: &'a OracleCache,
}

pub(super) struct Prediction {
    pub(super) case: Case,
    pub(super) runs_git: bool,
    /// What the shells said, if any of them disagreed.
    pub(super) objection: Option<Vec<Evidence>>,
}

impl<'a> Executor<'a> {
    pub(super) fn new(sandbox: &'a Sandbox, cache: &'a OracleCache) -> Self {
        Self {
            sandbox,
            session: sandbox.session(),
            cache,
        }
    }

    pub(super) fn check<'p>(
        &mut self,
        predictions: impl Iterator<Item = &'p mut Prediction>,
    ) -> Result<()> {
        let (alone, mut batched): (Vec<_>, Vec<_>) = predictions
            .filter(|it| self.cache.ran_git(&it.case) != Some(it.runs_git))
            .partition(|it| it.runs_git);
        for prediction in alone {
            self.check_alone(prediction)?;
        }
        batched.sort_by_key(|it| it.case.shell);
        batched
            .chunk_by_mut(|one, other| one.case.shell == other.case.shell)
            .flat_map(|same_shell| same_shell.chunks_mut(BATCH))
            .try_for_each(|batch| self.check_together(batch))
    }

    fn check_together(&mut self, batch: &mut [&mut Prediction]) -> Result<()> {
        let shell = match batch {
            [] => return Ok(()),
            [only] => return self.check_alone(only),
            [first, ..] => first.case.shell,
        };
        let scripts = batch.iter().map(|it| apart(&it.case));
        let script = scripts.collect::<Result<String>>()? + &LAST_CALL.join(" ");
        let answers = self.run(&Case::made_up(shell, script))?;
        if answers.iter().all(|it| it.calls == [LAST_CALL]) {
            return batch
                .iter()
                .try_for_each(|it| self.cache.keep(&it.case, false));
        }
        let (first, second) = batch.split_at_mut(batch.len() / 2);
        self.check_together(first)?;
        self.check_together(second)
    }

    fn check_alone(&mut self, prediction: &mut Prediction) -> Result<()> {
        let expected = if prediction.runs_git {
            Observation::Git
        } else {
            Observation::NoGit
        };
        let agree = |all: &[Evidence]| all.iter().all(|it| it.observation == expected);
        if !agree(&self.run(&prediction.case)?) {
            let afresh = self.sandbox.confirm(executable(&prediction.case)?)?;
            if !agree(&afresh) {
                prediction.objection = Some(afresh);
                return Ok(());
            }
        }
        self.cache.keep(&prediction.case, prediction.runs_git)
    }

    fn run(&mut self, case: &Case) -> Result<Vec<Evidence>> {
        self.session.run(executable(case)?)
    }
}

fn executable(case: &Case) -> Result<shellgate_cases::Executable<'_>> {
    case.executable().context("the walk built a recorded case")
}

/// A line that runs the script in a scope of its own.
fn apart(case: &Case) -> Result<String> {
    let quoted =
        |filter| shellgate_generators::filtered(filter, &case.command).context("no such filter");
    Ok(match case.shell {
        Shell::Bash => format!("( eval {} )\n", quoted("single")?),
        Shell::PowerShell => format!("& ([scriptblock]::Create({}))\n", quoted("verbatim")?),
    })
}
