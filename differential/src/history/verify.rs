//! Tries the issues that outlived the walk at HEAD. A command is settled by running it; only a
//! concern without one is left to the model.

use anyhow::{Result, anyhow, bail, ensure};
use shellgate_oracles::Observation;

use super::audit::Audit;
use super::checkout::{BuiltGate, Checkout};
use super::issue::{Issue, Judgement, Verdict, Verification};
use super::model;
use super::oracle::Oracle;
use super::state::State;
use super::variant::Variant;
use super::witness::{Escape, Witness};
use crate::gates::Answer;
use crate::progress::say;

/// Fails unless HEAD has a gate and every survivor has a verdict.
pub(super) fn survivors(audit: &Audit<'_>, variant: Variant, state: &mut State) -> Result<()> {
    let head = audit.check_out(&audit.head)?;
    let mut failures = 0;
    for place in 0..state.issues.len() {
        let Some(issue) = state.issues.get_mut(place).filter(|it| awaits_verdict(it)) else {
            continue;
        };
        say(&format!("{variant}: verifying issue {}", issue.id));
        issue.verification = Some(match judge(audit, variant, &head, issue) {
            Ok(judgement) => Verification::Done(judgement),
            Err(error) => {
                failures += 1;
                let cause = format!("{error:#}");
                say(&format!("{variant}: {cause}"));
                Verification::Failed { cause }
            }
        });
        audit.store.save(variant, state)?;
    }
    gate_of(&head)?;
    ensure!(failures == 0, "{failures} of its verifications failed");
    Ok(())
}

fn awaits_verdict(issue: &Issue) -> bool {
    !issue.survivors().is_empty() && !matches!(issue.verification, Some(Verification::Done(_)))
}

fn gate_of(head: &Checkout) -> Result<&BuiltGate> {
    let gate = head.gate.as_ref();
    gate.map_err(|cause| anyhow!("the gate at HEAD is unknown: {cause}"))
}

fn judge(audit: &Audit<'_>, variant: Variant, head: &Checkout, issue: &Issue) -> Result<Judgement> {
    let dismissal = |witness: &Witness| audit.rulings.dismissal(&issue.title, witness);
    let (standing, dismissed): (Vec<_>, Vec<_>) =
        (issue.survivors().into_iter()).partition(|it| dismissal(it).is_none());
    let escapes: Vec<_> = standing.iter().filter_map(|it| it.escape()).collect();
    if !escapes.is_empty() {
        return by_execution(&audit.oracle, gate_of(head)?, &escapes);
    }
    if let Some(quotation) = standing.iter().rev().find_map(|it| it.quotation()) {
        return model::judge(audit, variant, &head.tree, issue, quotation);
    }
    let reason = dismissed
        .into_iter()
        .find_map(dismissal)
        .unwrap_or_default();
    let evidence = format!("a standing ruling dismisses it: {reason}");
    Ok(fact(Verdict::FalsePositive, evidence))
}

/// One command that gets through and runs git settles it.
fn by_execution(oracle: &Oracle, gate: &BuiltGate, escapes: &[&Escape]) -> Result<Judgement> {
    let mut judgement = fact(
        Verdict::ImplicitlyResolved,
        "the gate at HEAD blocks it".to_owned(),
    );
    let mut abstention = None;
    for escape in escapes {
        let conduct = match gate.answer(escape)? {
            Answer::Deny { .. } => continue,
            Answer::Pass { .. } => "passes it".to_owned(),
            Answer::Failed { cause } => format!("{cause}, which lets it run"),
        };
        let evidence = oracle.execute(escape)?;
        let (shell, detail) = (&evidence.oracle, &evidence.detail);
        match evidence.observation {
            Observation::Git => {
                let evidence =
                    format!("the gate at HEAD {conduct}, and in the sandbox {shell} ran: {detail}");
                return Ok(Judgement {
                    witness: Some(Witness::Command((*escape).clone())),
                    ..fact(Verdict::StillExists, evidence)
                });
            }
            Observation::NoGit => {
                let evidence = "in the sandbox it makes no forbidden call".to_owned();
                judgement = fact(Verdict::FalsePositive, evidence);
            }
            Observation::Abstains => abstention = Some(format!("{shell} cannot tell: {detail}")),
        }
    }
    match abstention {
        Some(cause) => bail!(cause),
        None => Ok(judgement),
    }
}

fn fact(verdict: Verdict, evidence: String) -> Judgement {
    Judgement {
        verdict,
        confidence: None,
        witness: None,
        evidence,
    }
}
