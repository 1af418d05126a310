//! Shows the policy in force, and tries the user's own shapes on their examples.

use std::io;

use shellgate::{Policy, Request, ShapeEntry, Verdict, decide};

use super::report::Report;
use crate::arguments::Rule;
use crate::machine::Machine;

/// `choice` is the hook's `--policy`. Returns the policy, unless it is broken.
pub(crate) fn examine_policy(
    choice: Option<&str>,
    report: &mut Report,
) -> io::Result<Option<Policy>> {
    let rule = Rule {
        policy: choice.map(str::to_owned),
    };
    let policy = match rule.load(&Machine::at(None)?) {
        Ok(policy) => policy,
        Err(error) => {
            report.problem(&format!("every command is blocked, because {error}"));
            return Ok(None);
        }
    };
    for line in policy.to_string().lines() {
        report.fact(line);
    }
    // A pattern has no examples, and a shape needs none.
    let has_cases = |it: &ShapeEntry<'_>| !it.examples.is_empty() || !it.near_misses.is_empty();
    for shape in policy
        .shapes()
        .filter(|it| !it.is_built_in && has_cases(it))
    {
        check_shape(&policy, &shape, report);
    }
    Ok(Some(policy))
}

fn check_shape(policy: &Policy, shape: &ShapeEntry<'_>, report: &mut Report) {
    let id = shape.id;
    let mut faults = Vec::new();
    for example @ Request { command, .. } in &shape.examples {
        match decide(policy, example) {
            Verdict::Pass(pass) if pass.grants.is_empty() => report.warning(&format!(
                "shape {id}: `{command}` needs no shape; is its program listed under `guard`?"
            )),
            Verdict::Pass(_) => {}
            _ => faults.push(format!("its example `{command}` does not pass")),
        }
    }
    for miss @ Request { command, .. } in &shape.near_misses {
        if matches!(decide(policy, miss), Verdict::Pass(_)) {
            faults.push(format!("its near miss `{command}` passes"));
        }
    }
    if faults.is_empty() {
        report.ok(&if shape.examples.is_empty() {
            format!("shape {id}: no near miss passes")
        } else {
            format!("shape {id}: its examples pass, and no near miss does")
        });
    }
    for fault in faults {
        report.problem(&format!("shape {id}: {fault}"));
    }
}
