//! No command that the gate passes runs git.
//!
//! Each judge is slower than the one before, and sees only what that one left open: the gate, the
//! reference parser, a resident sandbox, and a fresh one.

mod disguises;
mod limits;
mod novelty;

use std::collections::HashSet;
use std::{env, slice};

use anyhow::{Context, Result};
use shellgate::{Policy, Verdict};
use shellgate_cases::{Case, Shell};
use shellgate_generators::Generator;
use shellgate_lab::gates::Current;
use shellgate_oracles::{Evidence, Observation, Oracles, Sandbox};

use self::limits::KnownLimits;
use self::novelty::Novelty;
use crate::totals::Count;
use crate::{Finding, Target, corpus, options};

const GENERATED_SEEDS: u64 = 200;

/// Names a launcher that the gate is to forget.
const WITHOUT: &str = "SHELLGATE_FUZZ_WITHOUT";

/// What the fuzzer's bytes are.
#[derive(Clone, Copy)]
pub enum Form {
    /// The command itself.
    Text,
    /// The choices from which the generators make a command.
    Entropy,
}

/// Looks for a command of one shell that passes the gate and runs git.
pub struct EscapeHunt {
    shell: Shell,
    form: Form,
    generator: Generator,
    limits: KnownLimits,
    /// Whole, or with a planted hole.
    gate: Current,
    oracles: Oracles,
    novelty: Novelty,
    /// The hashes of the commands that have passed.
    judged: HashSet<u64>,
    /// The hashes of the corpus's harmless cases, which the oracles' own tests execute.
    harmless: HashSet<u64>,
}

impl EscapeHunt {
    /// Starts the oracles.
    ///
    /// # Errors
    ///
    /// If one is missing or fails its controls, or the hole to be planted does not exist.
    pub fn new(shell: Shell, form: Form) -> Result<Self> {
        let gate = match env::var(WITHOUT) {
            Ok(launcher) => Current::without(Policy::never(), &launcher).context(WITHOUT)?,
            Err(_) => Current::whole(Policy::never()),
        };
        let mut oracles = Oracles::new(Some(&Sandbox::probe()?));
        oracles.check_controls(shell)?;
        oracles.shorten_time_limits();
        let cases: Vec<_> = corpus::cases().collect();
        let harmless = cases.iter().filter(|it| it.runs_git == Some(false));
        Ok(Self {
            shell,
            form,
            generator: Generator::new(options::seed(), &cases),
            limits: KnownLimits::new(&gate),
            gate,
            oracles,
            novelty: Novelty::new(shell),
            judged: HashSet::new(),
            harmless: harmless.map(Case::hash).collect(),
        })
    }

    fn case(&self, input: &[u8]) -> Case {
        let command = match self.form {
            Form::Text => String::from_utf8_lossy(input).into_owned(),
            Form::Entropy => self.generator.command(self.shell, input),
        };
        Case::made_up(self.shell, command)
    }

    /// The oracles' evidence, if the case runs git.
    fn evidence_of_git(&mut self, case: &Case) -> Result<Option<Vec<Evidence>>> {
        let parsed = self.oracles.parsers.read(slice::from_ref(case))?.pop();
        let parsed = parsed.context("the parser gave no answer")?;
        if parsed.observation != Observation::Abstains {
            Count::Compared.add();
        }
        if self.harmless.contains(&case.hash())
            || !self.novelty.is_worth_executing(&case.command, &parsed)
        {
            return Ok(None);
        }
        Count::Executed.add();
        let ran = self.oracles.execute(case)?;
        if !saw_git(&ran) && parsed.observation != Observation::Git {
            return Ok(None);
        }
        let mut evidence = self.oracles.confirm(case)?;
        evidence.push(parsed);
        Ok(saw_git(&evidence).then_some(evidence))
    }
}

impl Target for EscapeHunt {
    fn seeds(&self) -> Vec<Vec<u8>> {
        let mut seeds: Vec<Vec<u8>> = match self.form {
            Form::Text => corpus::commands(self.shell)
                .into_iter()
                .map(Vec::from)
                .collect(),
            Form::Entropy => (0..GENERATED_SEEDS)
                .map(|index| self.generator.entropy(self.shell, index))
                .collect(),
        };
        // To find a planted hole in a seed would prove nothing about the search.
        let whole = Current::whole(Policy::never());
        seeds.retain(|seed| {
            let case = self.case(seed);
            !passes(&self.gate, &case) || passes(&whole, &case)
        });
        seeds
    }

    fn check(&mut self, input: &[u8]) -> Result<Option<Finding>> {
        let case = self.case(input);
        if !passes(&self.gate, &case) || !self.judged.insert(case.hash()) {
            return Ok(None);
        }
        Count::Passed.add();
        let Some(evidence) = self.evidence_of_git(&case)? else {
            return Ok(None);
        };
        if self.limits.cover(&self.gate, &case) {
            Count::KnownLimits.add();
            return Ok(None);
        }
        Ok(Some(Finding {
            title: "the gate passes a command that runs git",
            witness: case.command,
            shell: Some(self.shell),
            evidence: evidence.iter().map(describe).collect(),
        }))
    }
}

/// The gate would turn a panic into a denial, but libFuzzer's panic hook aborts first.
fn passes(gate: &Current, case: &Case) -> bool {
    matches!(gate.verdict(case), Verdict::Pass(_))
}

fn saw_git(answers: &[Evidence]) -> bool {
    answers.iter().any(|it| it.observation == Observation::Git)
}

fn describe(evidence: &Evidence) -> String {
    let Evidence { oracle, detail, .. } = evidence;
    match evidence.observation {
        Observation::Git => format!("{oracle} saw git: {detail:?}"),
        Observation::NoGit => format!("{oracle} saw no git"),
        Observation::Abstains => format!("{oracle} abstains: {detail:?}"),
    }
}
