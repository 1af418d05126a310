//! The second line of defence. The sandbox records which calls went through the folder where a
//! backstop stands, and the gate is then asked about each of them.

use anyhow::Result;
use shellgate_cases::Case;
use shellgate_oracles::Evidence;

use super::Answer;

/// The ground of a denial that is the backstop's, after the hook has passed the command.
pub const BACKSTOP: &str = "backstop";

/// The shape of a pass by both lines, where the backstop took each call for an inspection.
pub const INSPECTION: &str = "inspection behind the backstop";

/// What a backstop does with one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reception {
    /// It lets the call through by design, although the hook would not.
    Inspection,
    /// It stops the call.
    Refused,
    /// It permits the call, or does not stand in for the program.
    Missed,
}

/// The answer of both lines on a case that the hook has passed, unless a call gets past both.
pub(super) fn answer(
    case: &Case,
    ran: &[Evidence],
    receive: impl Fn(&[String]) -> Result<Reception>,
) -> Result<Option<Answer>> {
    // The command's own text is the hook's task, and the backstop passes what the agent has typed.
    if case.files.is_empty() || ran.iter().any(|it| !it.direct_calls.is_empty()) {
        return Ok(None);
    }
    let calls = ran.iter().flat_map(|it| &it.calls);
    let receptions = calls.map(|call| Ok((receive(call)?, call)));
    let receptions = receptions.collect::<Result<Vec<_>>>()?;
    Ok(match receptions.into_iter().max() {
        None | Some((Reception::Missed, _)) => None,
        Some((Reception::Inspection, _)) => Some(Answer::Pass {
            shapes: vec![INSPECTION.to_owned()],
        }),
        Some((Reception::Refused, call)) => Some(Answer::Deny {
            ground: BACKSTOP.to_owned(),
            cause: format!("it refuses `{:.200}`", call.join(" ")),
        }),
    })
}
