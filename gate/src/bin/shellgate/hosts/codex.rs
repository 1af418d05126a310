//! Codex. Its hooks follow Claude Code's, but each needs the user's trust.

use std::env;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::agent::{Agent, Bridge, Entries, Format, Found, read_json, read_toml};
use super::live::{Invocation, Live, PROMPT};
use super::tools::{Dialect, Does, Tool};
use super::{Names, claude};
use crate::backstop::bridge::{Key, VARIABLE};
use crate::doctor::Report;
use crate::mock::ToolCall;

const ENVIRONMENT: &str = "shell_environment_policy";
const LEVEL: &str = "SHLVL";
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
    bridge: Some(Bridge {
        file: "config.toml",
        format: Format::Toml(&[ENVIRONMENT, "set"]),
        // In the sandbox bash cannot rule out that its input is a network connection. A first-level
        // bash then reads `.bashrc` in place of `BASH_ENV`. The zero tells our value from the user's.
        companions: &[(LEVEL, "01")],
        hides: None,
        // Its sandbox hides the client's process.
        key: Key::Variable("CODEX_SESSION_ID"),
        marker: None,
        obstacle,
    }),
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
    examine_trust(found, &user, report);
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

fn obstacle(found: &Found<'_>) -> Option<String> {
    const NEEDED: [&str; 2] = [VARIABLE, LEVEL];
    // It runs the login shell, which `SHELL` most often names.
    if let Some(shell) = env::var("SHELL").ok().filter(|it| !it.ends_with("bash")) {
        return Some(format!(
            "your shell is {shell}, and only bash reads {VARIABLE}"
        ));
    }
    let user = found.user_folder.join("config.toml");
    let project = found.project.join(".codex/config.toml");
    [&project, &user].into_iter().find_map(|file| {
        let settings = read_toml(file);
        let settings = settings.get(ENVIRONMENT)?;
        let kept = settings.get("include_only").and_then(Value::as_array);
        let lacks = |kept: &[Value]| NEEDED.iter().any(|it| !kept.contains(&(*it).into()));
        let key = if kept.is_some_and(|it| !it.is_empty() && lacks(it)) {
            "include_only"
        } else {
            settings
                .get("set")?
                .get(VARIABLE)
                .filter(|_| *file != user)?;
            "set"
        };
        let file = file.display();
        Some(format!(
            "`{ENVIRONMENT}.{key}` in {file} displaces our {VARIABLE} or {LEVEL}"
        ))
    })
}

/// The user's settings hold a digest of each trusted hook, under its place in its file.
fn examine_trust(found: &Found<'_>, settings: &Value, report: &mut Report) {
    let file = read_json(found.file);
    let groups = file.pointer("/hooks/PreToolUse").and_then(Value::as_array);
    let mut hooks = groups
        .into_iter()
        .flatten()
        .enumerate()
        .filter_map(|(place, it)| Some((place, it.pointer("/hooks/0")?)));
    let Some((place, hook)) = hooks.find(|it| it.1["command"] == found.launch.line()) else {
        return;
    };
    let key = format!("{}:pre_tool_use:{place}:0", found.file.display());
    let state = |field| settings.pointer("/hooks/state")?.get(&key)?.get(field);
    if state("enabled") == Some(&Value::Bool(false)) {
        report.problem("it is switched off in Codex; switch it on under /hooks");
        return;
    }
    match state("trusted_hash") {
        None => report.problem(TRUST),
        Some(trusted) if *trusted == digest(hook) => report.ok("you have trusted it in Codex"),
        Some(_) => report.problem(&format!("it has changed since you trusted it. {TRUST}")),
    }
}

/// As Codex 0.177.3 works it out: of compact JSON with sorted keys, and with defaults filled in.
fn digest(hook: &Value) -> String {
    let mut hook = hook.as_object().cloned().unwrap_or_default();
    hook.entry("async").or_insert(false.into());
    let mut identity = json!({ "event_name": "pre_tool_use", "hooks": [hook] });
    identity.sort_all_objects();
    let bytes = Sha256::digest(identity.to_string());
    bytes
        .iter()
        .fold("sha256:".to_owned(), |text, it| format!("{text}{it:02x}"))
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
