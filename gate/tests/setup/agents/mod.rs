//! The agents other than Claude Code, on payloads in the forms that their clients send. No client runs.

mod answers;
#[cfg(unix)]
mod bridge;
mod calls;
mod doctor;
mod install;
mod projects;
#[cfg(unix)]
mod switching_on;

use serde_json::{Value, json};

use crate::{Run, World};

/// One form in which a client asks about a tool call.
struct Client {
    agent: &'static str,
    /// The payload for a tool and its input, without `cwd`.
    envelope: fn(&str, Value) -> Value,
    shell_tool: &'static str,
    /// A tool that writes a file, and its field for the path.
    editor: (&'static str, &'static str),
    /// The answer for a decision and its reason.
    answer: fn(&str, &str) -> Value,
    can_ask: bool,
}

fn claudes(decision: &str, reason: &str) -> Value {
    json!({ "hookSpecificOutput": {
        "hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason,
    }})
}

fn from_shim(tool: &str, input: Value) -> Value {
    Value::from_iter([("tool_name", tool.into()), ("tool_input", input)])
}

const CODEX: Client = Client {
    agent: "codex",
    envelope: |tool, input| {
        json!({ "session_id": "S", "turn_id": "T", "transcript_path": "F", "hook_event_name": "PreToolUse",
            "permission_mode": "default", "tool_name": tool, "tool_input": input })
    },
    shell_tool: "Bash",
    editor: ("apply_patch", "command"),
    answer: claudes,
    can_ask: false,
};

const GEMINI: Client = Client {
    agent: "gemini",
    envelope: |tool, input| {
        json!({ "session_id": "S", "transcript_path": "F", "timestamp": "2026-01-01T00:00:00Z",
            "hook_event_name": "BeforeTool", "tool_name": tool, "tool_input": input })
    },
    shell_tool: "run_shell_command",
    editor: ("write_file", "file_path"),
    answer: |decision, reason| json!({ "decision": decision, "reason": reason }),
    can_ask: false,
};

const COPILOT: Client = Client {
    agent: "copilot",
    envelope: |tool, input| json!({ "sessionId": "S", "timestamp": 1, "toolName": tool, "toolArgs": input }),
    shell_tool: "bash",
    editor: ("create", "path"),
    answer: |decision, reason| json!({ "permissionDecision": decision, "permissionDecisionReason": reason }),
    can_ask: true,
};

/// Through Claude Code's settings or plugin.
const COPILOT_AS_CLAUDE: Client = Client {
    envelope: |tool, input| {
        json!({ "session_id": "S", "timestamp": "2026-01-01T00:00:00Z", "hook_event_name": "PreToolUse",
            "tool_name": tool, "tool_input": input })
    },
    shell_tool: "Bash",
    editor: ("Write", "path"),
    ..COPILOT
};

const OPENCODE: Client = Client {
    agent: "opencode",
    envelope: from_shim,
    shell_tool: "bash",
    editor: ("write", "filePath"),
    answer: claudes,
    can_ask: false,
};

const QWEN: Client = Client {
    agent: "qwen",
    envelope: |tool, input| {
        json!({ "session_id": "S", "transcript_path": "F", "timestamp": "2026-01-01T00:00:00Z",
            "hook_event_name": "PreToolUse", "permission_mode": "default", "tool_name": tool, "tool_input": input })
    },
    answer: claudes,
    can_ask: true,
    ..GEMINI
};

const PI: Client = Client {
    agent: "pi",
    editor: ("write", "path"),
    ..OPENCODE
};

const CURSOR: Client = Client {
    agent: "cursor",
    envelope: |tool, input| json!({ "conversation_id": "C", "hook_event_name": "preToolUse", "tool_name": tool, "tool_input": input }),
    shell_tool: "Shell",
    editor: ("Write", "file_path"),
    answer: |decision, reason| json!({ "permission": decision, "user_message": reason, "agent_message": reason }),
    can_ask: false,
};

/// Its event for shell commands alone.
const CURSOR_SHELL: Client = Client {
    envelope: |_, input| json!({ "hook_event_name": "beforeShellExecution", "command": input["command"] }),
    ..CURSOR
};

/// The last knows no other tool than the shell.
const CLIENTS: [Client; 9] = [
    CODEX,
    GEMINI,
    COPILOT,
    COPILOT_AS_CLAUDE,
    OPENCODE,
    QWEN,
    PI,
    CURSOR,
    CURSOR_SHELL,
];

impl Client {
    fn payload(&self, world: &World, tool: &str, input: Value) -> Value {
        let mut payload = (self.envelope)(tool, input);
        payload["cwd"] = json!(world.path("project"));
        payload
    }

    fn shell_payload(&self, world: &World, command: &str) -> Value {
        self.payload(world, self.shell_tool, json!({ "command": command }))
    }

    fn send(&self, world: &World, payload: &str) -> Run {
        world.answer(&["hook", "--agent", self.agent], payload)
    }

    /// `pass`, `deny` or `ask`, once the answer is seen to be just what the client needs.
    #[track_caller]
    fn read(&self, run: &Run) -> &'static str {
        if run.code == 0 && run.text().is_empty() {
            return "pass";
        }
        let answer: Value = serde_json::from_str(&run.stdout).unwrap();
        if run.code == 0 {
            let inner = answer.get("hookSpecificOutput").unwrap_or(&answer);
            let reason = inner["permissionDecisionReason"].as_str().unwrap();
            assert_eq!(answer, (self.answer)("ask", reason), "{}", self.agent);
            return "ask";
        }
        let reason = run.stderr.trim_end();
        assert!(
            run.code == 2 && !reason.is_empty(),
            "{}: {run:?}",
            self.agent
        );
        assert_eq!(answer, (self.answer)("deny", reason), "{}", self.agent);
        "deny"
    }

    /// Where `ask` is wanted of a client that cannot, it must deny.
    #[track_caller]
    fn expect(&self, world: &World, payload: &Value, wanted: &str) -> Run {
        let run = self.send(world, &payload.to_string());
        let wanted = if wanted == "ask" && !self.can_ask {
            "deny"
        } else {
            wanted
        };
        assert_eq!(
            self.read(&run),
            wanted,
            "{}: {payload}\n{}",
            self.agent,
            run.stderr
        );
        run
    }
}
