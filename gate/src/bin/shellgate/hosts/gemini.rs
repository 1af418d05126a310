//! Gemini CLI. In a folder that is not trusted it runs no hook at all.

use std::env;
use std::path::Path;

use serde_json::{Value, json};

use super::Names;
use super::agent::{Agent, Bridge, Entries, Format, Found, json_at, read_json};
use super::live::{Invocation, KEY, Live, PROMPT};
use super::tools::{Does, SYSTEM, Tool};
use crate::backstop::bridge::{Key, VARIABLE};
use crate::doctor::Report;
use crate::mock::ToolCall;
use crate::places;

const NAME: &str = "shellgate";
const TRUST: &str = "Gemini runs no hook in a folder that you have not trusted: start `gemini` there, and trust it.";

pub(super) static GEMINI: Agent = Agent {
    names: Names {
        id: "gemini",
        agent: "Gemini",
        client: "gemini",
        project_variable: "GEMINI_PROJECT_DIR",
    },
    folders: &[("GEMINI_CLI_HOME", ".gemini"), ("HOME", ".gemini")],
    user_file: "settings.json",
    project_file: ".gemini/settings.json",
    wiring: &Entries {
        events: &["BeforeTool"],
        // The timeout is in milliseconds, and the command runs when it is over.
        entry: |_, launch| json!({ "matcher": ".*", "hooks": [{ "type": "command", "name": NAME, "command": launch.line() + Entries::OR_BLOCK, "timeout": 30_000 }] }),
        ending: Entries::OR_BLOCK,
        version: None,
        allows_comments: true,
    },
    recognizes: |payload| {
        payload
            .first("hook_event_name")
            .is_some_and(|it| it == "BeforeTool")
    },
    project: |_| None,
    tools: &[
        Tool {
            names: "run_shell_command",
            does: Does::RunIn(SYSTEM, "dir_path"),
        },
        Tool {
            names: "write_file replace",
            does: Does::Edit("file_path"),
        },
    ],
    sample: |command, cwd| json!({ "hook_event_name": "BeforeTool", "cwd": cwd, "tool_name": "run_shell_command", "tool_input": { "command": command } }),
    // JSON outranks the exit status, so no other agent's denial would do.
    answer: |decision, reason| json!({ "decision": decision, "reason": reason }),
    // Without a terminal a question hangs, and the payload does not tell whether there is one.
    can_ask: false,
    next_step: Some(TRUST),
    examine,
    git_environment: &[
        "GIT_CONFIG_NOSYSTEM=1",
        "core.editor=",
        "core.fsmonitor=",
        "core.hooksPath=",
        "core.pager=cat",
        "core.sshCommand=",
        "credential.helper=",
        "sequence.editor=",
    ],
    bridge: Some(Bridge {
        file: ".env",
        format: Format::Dotenv,
        companions: &[],
        hides: Some(".env"),
        // Its shell is not told the session's id.
        key: Key::Parent,
        marker: Some("GEMINI_CLI"),
        obstacle,
    }),
    live: Some(Live {
        shell: |command| ToolCall::new("run_shell_command", json!({ "command": command })),
        invocation: |url, _| Ok(invocation(url)),
    }),
    logs: &[("", "tmp")],
};

fn examine(found: &Found<'_>, report: &mut Report) {
    let files = [
        found.project.join(".gemini/settings.json"),
        found.user_folder.join("settings.json"),
    ];
    if let Some((file, Value::Bool(false))) = json_at(&files, "/hooksConfig/enabled") {
        report.problem(&format!(
            "`hooksConfig.enabled` is false in {}",
            file.display()
        ));
    }
    for file in &files {
        let disabled = read_json(file)
            .pointer("/hooksConfig/disabled")
            .and_then(Value::as_array)
            .cloned();
        if disabled.is_some_and(|it| it.contains(&NAME.into())) {
            report.problem(&format!(
                "`hooksConfig.disabled` names it in {}",
                file.display()
            ));
        }
    }
    let needs_trust = !matches!(
        json_at(&files[1..], "/security/folderTrust/enabled"),
        Some((_, Value::Bool(false)))
    );
    if needs_trust
        && env::var("GEMINI_CLI_TRUST_WORKSPACE").as_deref() != Ok("true")
        && !is_trusted(found)
    {
        report.problem(TRUST);
    }
}

fn obstacle(found: &Found<'_>) -> Option<String> {
    if env::var_os(VARIABLE).is_some() {
        return Some(format!(
            "your own {VARIABLE} outranks the one in Gemini's `.env`"
        ));
    }
    let files = [
        found.project.join(".gemini/settings.json"),
        found.user_folder.join("settings.json"),
    ];
    let is_listed = |list| {
        let names = json_at(
            &files,
            &format!("/security/environmentVariableRedaction/{list}"),
        );
        names.is_some_and(|it| {
            it.1.as_array()
                .is_some_and(|it| it.contains(&VARIABLE.into()))
        })
    };
    // In GitHub Actions it passes on only the variables that it knows.
    if is_listed("blocked") || (env::var_os("GITHUB_SHA").is_some() && !is_listed("allowed")) {
        return Some(format!(
            "Gemini redacts {VARIABLE}; see `security.environmentVariableRedaction`"
        ));
    }
    let here = env::current_dir().ok()?;
    let mut nearest = here
        .ancestors()
        .flat_map(|it| [it.join(".gemini/.env"), it.join(".env")]);
    let nearest = nearest.find(|it| it.exists())?;
    (places::real_path(&nearest) != places::real_path(&found.user_folder.join(".env"))).then(|| {
        format!(
            "Gemini reads only the nearest `.env`, {}",
            nearest.display()
        )
    })
}

/// The rule with the longest path holds.
fn is_trusted(found: &Found<'_>) -> bool {
    let rules = read_json(&found.user_folder.join("trustedFolders.json"));
    let fitting = rules
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(folder, level)| {
            let folder = Path::new(folder);
            found.project.starts_with(
                folder
                    .parent()
                    .filter(|_| *level == "TRUST_PARENT")
                    .unwrap_or(folder),
            )
        });
    fitting
        .max_by_key(|it| it.0.len())
        .is_some_and(|it| it.1 != "DO_NOT_TRUST")
}

fn invocation(url: &str) -> Invocation {
    Invocation::new(
        "--model gemini-2.5-pro --approval-mode yolo --allowed-mcp-server-names none --prompt",
    )
    .argument(PROMPT)
    .variable("GOOGLE_GEMINI_BASE_URL", url)
    .variable("GEMINI_API_KEY", KEY)
    // In place of the user's login. A client that starts itself again forgets it.
    .variable("GEMINI_CLI_AUTH_OVERRIDE", "gemini-api-key")
    .variable("GEMINI_CLI_NO_RELAUNCH", "true")
    // A container could not reach the mock.
    .variable("GEMINI_SANDBOX", "false")
}
