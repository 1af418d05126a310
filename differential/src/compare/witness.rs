//! Turns each group's best inputs into witnesses: shrunk, confirmed and reproducible.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::json;
use shellgate_cases::{Case, Origin};
use shellgate_oracles::Observation;

use super::construct;
use super::tally::Candidates;
use super::worker::{Judged, Worker};
use crate::gates::Answer;
use crate::outcome::Outcome;
use crate::pool::Pool;
use crate::report::{Group, Run, Witness};
use crate::rule;
use crate::save::case_line;
use crate::shrink::shrink;

/// How many shorter commands are tried for one witness, with fast gates and with slow ones.
const ATTEMPTS: usize = 1500;
const SLOW_ATTEMPTS: usize = 40;

/// How many of those may be executed, for a finding and for any other result.
const EXECUTIONS: usize = 80;
const MINOR_EXECUTIONS: usize = 15;

/// A longer command is shown as it is.
const MAX_SHRUNK_BYTES: usize = 20_000;

pub(super) fn groups(
    workers: &Pool<Worker<'_>>,
    candidates: BTreeMap<(Outcome, String), Candidates>,
    run: &Run,
) -> Result<Vec<Group>> {
    let mut groups = Vec::new();
    let mut inputs = Vec::new();
    for ((result, label), Candidates { count, best }) in candidates {
        inputs.extend(best.into_iter().map(|judged| (groups.len(), judged)));
        groups.push(Group {
            result,
            label,
            count,
            witnesses: Vec::new(),
        });
    }
    let bar = crate::progress::bar("shrinking", Some(inputs.len() as u64));
    let witnesses = workers.map(inputs.into_iter(), |worker, (group, original)| {
        let witness = witness(&smallest(worker, &original)?, &original.case, run);
        bar.inc(1);
        Ok((group, witness))
    })?;
    for (group, witness) in witnesses {
        if let Some(group) = groups.get_mut(group) {
            group.witnesses.push(witness);
        }
    }
    Ok(groups)
}

/// The shortest command found with the same outcome for the same reason.
fn smallest(worker: &mut Worker<'_>, original: &Judged) -> Result<Judged> {
    let outcome = original.outcome();
    let was_executed = !original.ran.is_empty();
    let needs_shells = original.observation() == Observation::Git
        && original.parsed.observation != Observation::Git;
    // A limit is listed word for word, a label does not carry over, and a hang is slow to repeat.
    let is_fixed = outcome == Outcome::KnownLimit
        || (!was_executed && original.observation() != original.parsed.observation)
        || original.new == Answer::failed("timed out")
        || original.old == Answer::failed("timed out")
        || original.case.command.len() > MAX_SHRUNK_BYTES;
    let attempts = match (is_fixed, worker.new.is_slow() || worker.old.is_slow()) {
        (true, _) => 0,
        (false, true) => SLOW_ATTEMPTS,
        (false, false) => ATTEMPTS,
    };
    let mut executions = if outcome.is_finding() {
        EXECUTIONS
    } else {
        MINOR_EXECUTIONS
    };
    let mut best = original.clone();
    shrink(&original.case.command, attempts, |command| {
        let case = original.case.with_command(command.to_owned());
        let Some(mut shorter) = worker
            .judge(vec![case])?
            .pop()
            .filter(|it| is_alike(it, original))
        else {
            return Ok::<_, anyhow::Error>(false);
        };
        if needs_shells && shorter.parsed.observation != Observation::Git && executions > 0 {
            executions -= 1;
            worker.execute(&mut shorter)?;
        }
        let has_outcome = shorter.outcome() == outcome
            || (was_executed && !needs_shells && shorter.parsed == original.parsed);
        let holds = has_outcome && keeps_call(&shorter, original);
        if holds {
            best = shorter;
        }
        Ok(holds)
    })?;

    if was_executed && outcome.is_finding() {
        worker.confirm(&mut best)?;
    } else if was_executed && best.ran.is_empty() {
        worker.execute(&mut best)?;
    }
    Ok(if best.outcome() == outcome {
        best
    } else {
        original.clone()
    })
}

/// Whether the gates answer for the same reasons, and the parser has no new objection. Without the
/// last, a false alarm would shrink to a lone quote.
fn is_alike(shorter: &Judged, original: &Judged) -> bool {
    let is_same = |one: &Answer, other: &Answer| match (one, other) {
        (Answer::Pass { .. }, Answer::Pass { .. }) => one.label() == other.label(),
        _ => one == other,
    };
    let sees_git = original.observation() == Observation::Git;
    is_same(&shorter.new, &original.new)
        && shorter.old.denies() == original.old.denies()
        && (sees_git || shorter.parsed == original.parsed)
}

/// A call may lose words, and must make no new one, as `-forigin` would be from `-f origin`.
fn keeps_call(shorter: &Judged, original: &Judged) -> bool {
    let (Some(call), Some(whole)) = (shorter.call(), original.call()) else {
        return true;
    };
    call.iter().skip(1).all(|word| whole.contains(word))
        && (original.construct).is_none_or(|it| construct::shows(&shorter.case, call, it))
}

fn witness(judged: &Judged, original: &Case, run: &Run) -> Witness {
    let recorded = matches!(original.origin, Origin::Recorded(_));
    Witness {
        shell: judged.case.shell,
        command: judged.case.command.clone(),
        files: judged.case.files.clone(),
        original: original.command.clone(),
        origin: original.origin.to_string(),
        recorded,
        executed: !judged.ran.is_empty(),
        new: judged.new.clone(),
        old: judged.old.clone(),
        evidence: judged.evidence(),
        reproduce: reproduction(&judged.case, recorded, run),
    }
}

fn reproduction(case: &Case, is_recorded: bool, run: &Run) -> String {
    let labels = [
        ("runs_git", json!(case.runs_git)),
        ("known_limit", json!(case.known_limit)),
    ];
    let labels = labels.into_iter().filter(|(_, value)| !value.is_null());
    let is_implied = [(rule::DEFAULT, true), (rule::OF_PATTERNS, false)]
        .contains(&(&run.policy, run.forbid.is_empty()));
    let policy = (!is_implied).then(|| format!(" --policy {}", quote(&run.policy)));
    let forbid = (run.forbid.iter()).map(|it| format!(" --forbid {}", quote(&it.to_string())));
    let rule: String = policy.into_iter().chain(forbid).collect();
    format!(
        "printf '%s\\n' {} | shellgate-lab compare --old {} --new {}{rule} --cases /dev/stdin --out reproduced",
        quote(&case_line(case, is_recorded, labels)),
        quote(&run.old),
        quote(&run.new),
    )
}

/// One word for a POSIX shell.
fn quote(text: &str) -> String {
    if !text.is_empty()
        && text
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == ':')
    {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
