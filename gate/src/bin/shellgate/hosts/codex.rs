//! Codex. Its hooks follow Claude Code's, but each needs the user's trust.

use std::env;

use serde_json::{Value, json};

use super::agent::{Agent, Entries, Found, read_json, read_toml};
use super::live::{Invocation, Live, PROMPT};
use super::tools::{Dialect, Does, Tool};
use super::{Names, claude};
use crate::doctor::Report;
use crate::mock::ToolCall;

const TRUST: &str = "Codex skips a hook without a word until you trust it: start `codex`, and accept it under /hooks.";

pub(super) static CODEX: Agent = Agent {
    names: Names {
        id: "codex",
        agent: "Codex",
        client: "codex",
        project_variable: "",
    },
    folders: &[("CODEX_HOME", ""), ("HOME", ".codex")],
    user_file: "hooks.json",
    project_file: ".codex/hooks.json",
    wiring: &Entries {
        events: &["PreToolUse"],
        entry: |_, launch| json!({ "hooks": [{ "type": "command", "command": launch.line(), "timeout": 30, "onFailure": "block" }] }),
        ending: "",
        version: None,
        allows_comments: false,
    },
    recognizes: |payload| payload.has("turn_id"),
    // `cwd` follows the model's choice of folder, and the hook's own does not.
    project: |_| env::current_dir().ok(),
    tools: &[
        // The model may choose any shell, and the payload keeps no trace of that.
        Tool {
            names: "Bash",
            does: Does::Run(Dialect::Hidden),
        },
        Tool {
            names: "apply_patch",
            does: Does::Edit("file_path"),
        },
    ],
    sample: claude::sample,
    // It refuses an answer with any further field.
    answer: claude::answer,
    can_ask: false,
    next_step: Some(TRUST),
    examine,
    git_environment: &[],
    live: Some(Live {
        shell: |command| {
            ToolCall::new(
                "exec_command",
                json!({ "cmd": command, "yield_time_ms": 30_000 }),
            )
        },
        invocation: |url, _| Ok(invocation(url)),
    }),
    logs: &[("", "sessions archived_sessions")],
};

fn examine(found: &Found<'_>, report: &mut Report) {
    let files = [
        found.project.join(".codex/config.toml"),
        found.user_folder.join("config.toml"),
    ];
    let [project, user] = files.each_ref().map(|it| read_toml(it));
    for (file, settings) in files.iter().zip([&project, &user]) {
        if settings.pointer("/features/hooks") == Some(&Value::Bool(false)) {
            report.problem(&format!("`features.hooks` is false in {}", file.display()));
        }
    }
    let hooks = read_json(found.file);
    let mut groups = hooks
        .pointer("/hooks/PreToolUse")
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    let group = groups
        .position(|it| it.to_string().contains(" hook --agent codex"))
        .unwrap_or_default();
    let key = format!("{}:pre_tool_use:{group}:0", found.file.display());
    let state = user.pointer("/hooks/state").and_then(|it| it.get(key));
    if state.and_then(|it| it.get("enabled")) == Some(&Value::Bool(false)) {
        report.problem("it is switched off in Codex; switch it on under /hooks");
    } else if state.is_none_or(|it| it.get("trusted_hash").is_none()) {
        report.problem(TRUST);
    } else {
        report.fact("Codex has trusted a hook in this place; --live shows whether it was this one");
    }
    let tty = [&project, &user]
        .into_iter()
        .find_map(|it| it.pointer("/features/unified_exec_tty"));
    if tty != Some(&Value::Bool(false)) {
        report.warning(&format!(
            "no hook sees what the model types into a live shell; to close that route, set \
             `features.unified_exec_tty = false` in {}",
            files[1].display()
        ));
    }
}

/// Given a sandbox in which it may write, the client would store its trust in the project.
fn invocation(url: &str) -> Invocation {
    let provider = format!("{{name='mock',base_url='{url}/v1',wire_api='responses'}}");
    Invocation::new(&format!(
        "exec --skip-git-repo-check --ephemeral --sandbox read-only --model gpt-5.5 \
         --config model_provider=shellgate --config model_providers.shellgate={provider}"
    ))
    .argument(PROMPT)
}
