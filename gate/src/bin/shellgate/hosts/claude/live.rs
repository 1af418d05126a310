//! Starts Claude Code against the mock model.

use serde_json::json;

use crate::hosts::live::{Invocation, KEY, Live, PROMPT};
use crate::mock::ToolCall;

pub(super) const LIVE: Live = Live {
    shell: |command| ToolCall::new("Bash", json!({"command": command})),
    invocation: |url, _| Ok(invocation(url)),
};

/// Each of these would send the session to another provider.
const PROVIDERS: [&str; 7] = [
    "CLAUDE_CODE_USE_ANTHROPIC_AWS",
    "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_MANTLE",
    "CLAUDE_CODE_USE_VERTEX",
    "ANTHROPIC_UNIX_SOCKET",
];

fn invocation(url: &str) -> Invocation {
    let options = "--no-session-persistence --strict-mcp-config --permission-mode=dontAsk \
                   --allowedTools=Bash --print";
    let invocation = Invocation::new(options).argument(PROMPT);
    let invocation = PROVIDERS
        .iter()
        .fold(invocation, |it, name| it.variable(name, ""));
    invocation
        // Without it, the address and the key in a settings file outrank ours.
        .variable("CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST", "1")
        .variable("ANTHROPIC_BASE_URL", url)
        .variable("ANTHROPIC_API_KEY", KEY)
        .variable("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
        .variable("CLAUDE_CODE_MAX_RETRIES", "0")
}
