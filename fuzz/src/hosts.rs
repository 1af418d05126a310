//! The part of the binary that reads a payload, which stays out of the library's interface. Its
//! files expect to lie in `crate::hosts`.

#![allow(dead_code, reason = "only the reading of a payload is fuzzed")]

#[path = "../../gate/src/bin/shellgate/hosts/call.rs"]
mod call;
#[path = "../../gate/src/bin/shellgate/hosts/claude/protocol.rs"]
mod claude;
#[path = "../../gate/src/bin/shellgate/hosts/dialects.rs"]
mod dialects;
#[path = "../../gate/src/bin/shellgate/hosts/other_tools/mod.rs"]
mod other_tools;
#[path = "../../gate/src/bin/shellgate/hosts/payload.rs"]
mod payload;
#[path = "../../gate/src/bin/shellgate/hosts/tools.rs"]
mod tools;

pub(crate) use call::*;
use payload::Payload;
use tools::{Dialect, Does, SYSTEM, Tool};

/// Each kind of row that only the other agents have. Their own tables lie beside their wiring.
const OTHER_AGENTS: &[Tool] = &[
    Tool {
        names: "run_shell_command",
        does: Does::RunIn(SYSTEM, "dir_path directory"),
    },
    Tool {
        names: "Shell",
        does: Does::RunIn(Dialect::Hidden, "working_directory cwd"),
    },
    Tool {
        names: "bash",
        does: Does::Run(Dialect::Hidden),
    },
    Tool {
        names: "apply_patch",
        does: Does::Edit("path filePath"),
    },
];

/// What the hook would judge of a payload.
pub(crate) fn calls(text: &str) -> Result<Vec<Call>, String> {
    tools::calls(
        &Payload::parse(text, "the payload")?,
        &[OTHER_AGENTS, claude::TOOLS],
    )
}
