//! The decision: a pure function from a policy and a command to a verdict.
//!
//! The [`interpreter`] goes over the script and follows text to wherever it is run. It does not follow
//! the order of events. What the command assigns, writes or renames anywhere is a [fact](facts)
//! that holds everywhere, and the walk is repeated until it learns nothing new.

mod agents;
#[cfg(test)]
mod cost_tests;
mod disk;
mod facts;
mod finder;
mod functions;
mod globs;
mod handed_files;
mod interpreter;
mod ledger;
mod own_repository;
mod paths;
mod protection;
mod pushes;
mod refs;
pub(crate) mod repositories;
mod script;
mod steering;
mod values;
mod variables;
mod written;

use std::panic::{self, AssertUnwindSafe};

use crate::budget::{Budget, Limit, MAX_COMMAND_BYTES};
use crate::cause::Cause;
use crate::rules::policy::Policy;
use crate::verdict::{Denial, Ground, Request, Verdict};

/// A step of the walk. Findings go to the ledger, so only a limit ends it.
type Limited<T> = Result<T, Limit>;

/// Decides whether a command may run. It reads nothing but its arguments, and every failure denies.
#[must_use]
pub fn decide(policy: &Policy, request: &Request<'_>) -> Verdict {
    if request.command.len() > MAX_COMMAND_BYTES {
        return input_denial(Limit::Size.into());
    }
    deny_on_failure(|| interpreter::judge(policy, request, &Budget::default()))
}

fn deny_on_failure(decide: impl FnOnce() -> Limited<Verdict>) -> Verdict {
    // Nothing that the closure changes outlives it.
    match panic::catch_unwind(AssertUnwindSafe(decide)) {
        Ok(Ok(verdict)) => verdict,
        Ok(Err(limit)) => input_denial(limit.into()),
        Err(_) => input_denial(Cause::Panic),
    }
}

fn input_denial(cause: Cause) -> Verdict {
    Verdict::Deny(denial(Ground::Input, cause, ""))
}

/// One that points at no place.
pub(crate) fn denial(ground: Ground, cause: Cause, subject: &str) -> Denial {
    Denial {
        ground,
        span: None,
        cause: cause.phrase(subject, ""),
        nearest: None,
        pattern: None,
        cause_id: cause.id(),
        program: None,
        file: None,
        chain: Vec::new(),
        call: None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_denies() {
        let Verdict::Deny(denial) = deny_on_failure(|| panic!("a fault")) else {
            panic!("a panic passed");
        };
        assert_eq!((denial.ground, denial.cause_id), (Ground::Input, "panic"));
    }
}
