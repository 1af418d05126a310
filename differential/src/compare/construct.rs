//! Names the construct that hid a call from a gate that does not say why it passes.

use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::Result;
use shellgate_cases::Case;
use shellgate_generators::constructs;

use crate::gates::Gate;
use crate::pool::lock;

/// No construct of the case gets past the gate alone.
const COMBINATION: &str = "a combination";

pub(super) struct Prober<'a> {
    gate: &'a dyn Gate,
    /// Whether the gate denied a probe, by its hash.
    denials: Mutex<HashMap<u64, bool>>,
}

impl<'a> Prober<'a> {
    pub(super) fn new(gate: &'a dyn Gate) -> Self {
        let denials = Mutex::default();
        Self { gate, denials }
    }

    /// The first construct of the case that gets its call past the gate with no other around it.
    pub(super) fn culprit(&self, case: &Case, call: &[String]) -> Result<&'static str> {
        for (name, probe) in constructs(case, call) {
            let known = lock(&self.denials).get(&probe.hash()).copied();
            let denies = known.map_or_else(|| self.ask(&probe), Ok)?;
            if !denies {
                return Ok(name);
            }
        }
        Ok(COMBINATION)
    }

    fn ask(&self, probe: &Case) -> Result<bool> {
        let denies = self.gate.decide(probe)?.denies();
        lock(&self.denials).insert(probe.hash(), denies);
        Ok(denies)
    }
}

/// Whether a shorter case is still an example of its group.
pub(super) fn shows(case: &Case, call: &[String], construct: &str) -> bool {
    construct == COMBINATION || constructs(case, call).iter().any(|it| it.0 == construct)
}
