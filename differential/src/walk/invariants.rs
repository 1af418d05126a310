//! What must hold on every edge.

use anyhow::Result;
use shellgate_oracles::{Observation, Oracles};

use super::execution::Prediction;
use super::record::{Invariant, Violation};
use super::seeds::{Payload, Seed};
use super::state::{Role, State};
use crate::gates::{Answer, Gate};

/// Of the edges that the gate denies, one in this many is executed.
const SAMPLE: u64 = 64;

/// A state as an action has just built it, and what is known of it.
pub(super) struct Edge {
    pub(super) state: State,
    pub(super) answer: Answer,
    prediction: Prediction,
}

impl Edge {
    pub(super) fn judge(state: State, gate: &dyn Gate) -> Result<Self> {
        let case = state.case();
        let runs = state.behaviour.role == Role::Runs;
        Ok(Self {
            answer: gate.decide(&case)?,
            prediction: Prediction {
                case,
                runs_git: runs && state.payload != Payload::Harmless,
                objection: None,
            },
            state,
        })
    }

    pub(super) fn is_executed(&self) -> bool {
        // A seed and each action on it are the controls for the predictions themselves.
        !self.answer.denies()
            || self.state.is_promised
            || self.state.path.len() <= 1
            || self.prediction.case.hash().is_multiple_of(SAMPLE)
    }

    fn broken_invariant(&self) -> Option<Invariant> {
        let runs_git = match &self.prediction.objection {
            Some(answers) => answers.iter().any(|it| it.observation == Observation::Git),
            None => self.prediction.runs_git,
        };
        match &self.answer {
            Answer::Failed { .. } => Some(Invariant::GateAnswers),
            // Our gate turns a panic or a spent budget into this denial.
            Answer::Deny { ground, .. } if ground == "input" => Some(Invariant::GateAnswers),
            Answer::Pass { .. } if runs_git && self.state.payload == Payload::Forbidden => {
                Some(Invariant::GitIsDenied)
            }
            _ if self.prediction.objection.is_some() => Some(Invariant::ShellsAgree),
            Answer::Deny { .. } if self.state.is_promised => Some(Invariant::HarmlessPasses),
            _ => None,
        }
    }

    pub(super) fn violation(&self, seed: &Seed) -> Option<Violation> {
        self.broken_invariant().map(|invariant| Violation {
            invariant,
            seed: seed.script.clone(),
            preset: seed.preset.to_owned(),
            path: self.state.names(),
            shell: self.state.shell,
            script: self.state.script.clone(),
            role: self.state.behaviour.role.to_string(),
            answer: self.answer.clone(),
            objection: self.prediction.objection.clone().unwrap_or_default(),
        })
    }
}

pub(super) fn execute(edges: &mut [Edge], oracles: &mut Oracles) -> Result<()> {
    let mut chosen = edges.iter_mut().filter(|it| it.is_executed());
    chosen.try_for_each(|it| it.prediction.check(oracles))
}
