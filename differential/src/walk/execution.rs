//! Holds predictions to the real shells.

use anyhow::Result;
use shellgate_cases::Case;
use shellgate_oracles::{Evidence, Observation, Oracles};

pub(super) struct Prediction {
    pub(super) case: Case,
    pub(super) runs_git: bool,
    /// What the shells said, if any of them disagreed.
    pub(super) objection: Option<Vec<Evidence>>,
}

impl Prediction {
    /// An objection counts only if a fresh sandbox repeats it.
    pub(super) fn check(&mut self, oracles: &mut Oracles) -> Result<()> {
        let expected = if self.runs_git {
            Observation::Git
        } else {
            Observation::NoGit
        };
        let objects = |all: &Vec<Evidence>| all.iter().any(|it| it.observation != expected);
        if objects(&oracles.execute(&self.case)?) {
            self.objection = Some(oracles.confirm(&self.case)?).filter(objects);
        }
        Ok(())
    }
}
