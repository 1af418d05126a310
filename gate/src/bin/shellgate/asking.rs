//! Whether a question would reach the user.
//!
//! In the mode `bypassPermissions`, Claude Code 2.1.358 drops a hook's `ask` and runs the call if
//! it touches a path that Claude Code itself guards in other modes, such as `.claude/` or
//! `.bashrc`. Any command can be made to touch one, so no question is safe there.

use serde::Deserialize;

/// What the agent is told after the reason for the denial.
pub(crate) const WHY_NOT: &str = "The user would be asked about this, but Claude Code can skip the \
                                  question while permissions are bypassed. They can do it \
                                  themselves, or switch to another permission mode.";

#[derive(Deserialize)]
struct Session {
    permission_mode: Option<String>,
}

pub(crate) fn is_reliable(payload: &str) -> bool {
    serde_json::from_str::<Session>(payload)
        .is_ok_and(|it| it.permission_mode.as_deref() != Some("bypassPermissions"))
}
