//! What is judged of a call: its folder, its dialect and the files that it writes.

use std::fs;

use serde_json::{Value, json};

use super::{
    CLIENTS, CODEX, COPILOT, COPILOT_AS_CLAUDE, CURSOR, CURSOR_SHELL, GEMINI, OPENCODE, PI, QWEN,
};
use crate::{GATE, POLICY, Run, World, holding, repository};

/// In `sub`, `here.sh` is harmless and `there.sh` runs git. Above it is the other way round.
fn two_folders() -> World {
    let world = World::new();
    for (name, text) in [
        ("here", "git push"),
        ("there", "ls"),
        ("sub/here", "ls"),
        ("sub/there", "git push"),
    ] {
        world.write(&format!("project/{name}.sh"), text);
    }
    world
}

#[test]
fn a_call_is_judged_in_the_payloads_folder() {
    let world = two_folders();
    for client in &CLIENTS {
        for (command, wanted) in [("sh here.sh", "pass"), ("sh there.sh", "deny")] {
            let mut payload = client.shell_payload(&world, command);
            payload["cwd"] = json!(world.path("project/sub"));
            client.expect(&world, &payload, wanted);
        }
    }
}

#[test]
fn only_the_field_that_the_tool_heeds_moves_the_call() {
    let world = two_folders();
    for (client, own) in [
        (GEMINI, "dir_path"),
        (QWEN, "directory"),
        (OPENCODE, "workdir"),
        (CURSOR, "working_directory"),
        (CODEX, ""),
        (COPILOT, ""),
        (PI, ""),
    ] {
        for field in ["dir_path", "directory", "workdir", "working_directory"] {
            let (passes, runs) = if field == own {
                ("here", "there")
            } else {
                ("there", "here")
            };
            for folder in [json!("sub"), json!(world.path("project/sub"))] {
                for (script, wanted) in [(passes, "pass"), (runs, "deny")] {
                    let input = json!({ "command": format!("sh {script}.sh"), field: folder });
                    client.expect(
                        &world,
                        &client.payload(&world, client.shell_tool, input),
                        wanted,
                    );
                }
            }
        }
    }
}

#[test]
fn another_folder_does_not_shed_the_projects_rule() {
    let world = World::new();
    world.write(POLICY, "preset = 'read-only'");
    world.write("project/.shellgate.toml", "preset = 'never'");
    for (client, field) in [
        (GEMINI, "dir_path"),
        (QWEN, "directory"),
        (OPENCODE, "workdir"),
        (CURSOR, "working_directory"),
    ] {
        let input = json!({ "command": "git log", field: world.path("home") });
        client.expect(
            &world,
            &client.payload(&world, client.shell_tool, input),
            "deny",
        );
    }
}

#[test]
fn a_hidden_dialect_lets_no_git_pass_and_stops_no_plain_command() {
    let world = World::new();
    for (wanted, command) in [
        ("pass", "for f in *.md; do wc -l \"$f\"; done"),
        ("pass", "LANG=C sort notes | xargs -I{} basename {}"),
        ("pass", "cat > notes.md <<'EOF'\ngit push comes later\nEOF"),
        ("pass", "$env:CI = 'true'; npm test"),
        ("pass", "Get-ChildItem | Where-Object { $_.Length -gt 1kb }"),
        ("pass", "if (Test-Path out) { Remove-Item out -Recurse }"),
        ("deny", "echo \"`git push` \""),
        ("deny", r#"echo "\"; git push #""#),
        // One reader passes each of these, and the other is at a loss.
        ("deny", r#"echo "\"; & ('gi' + $t) push #""#),
        ("deny", r#"a=$b; echo "\"; git push #""#),
        ("deny", "Get-Date; $(cat name)"),
        ("deny", "g\\it push\nGet-Item (pwd)"),
        ("deny", "Get-Date; gi{t..t} push"),
    ] {
        for client in [CODEX, OPENCODE, CURSOR, CURSOR_SHELL] {
            client.expect(&world, &client.shell_payload(&world, command), wanted);
        }
    }
}

#[test]
fn no_case_that_runs_git_passes_for_want_of_its_dialect() {
    let world = World::new();
    for file in ["bash", "zsh", "powershell", "findings", "fuzz"] {
        let cases = fs::read_to_string(repository().join(format!("corpus/{file}.jsonl"))).unwrap();
        for case in cases
            .lines()
            .map(|it| serde_json::from_str::<Value>(it).unwrap())
        {
            if case["runs_git"] == true && case["files"].is_null() && case["known_limit"].is_null()
            {
                let payload = CODEX.shell_payload(&world, case["command"].as_str().unwrap());
                CODEX.expect(&world, &payload, "deny");
            }
        }
    }
}

#[test]
fn a_shell_that_the_client_names_is_believed_and_one_that_the_model_names_is_not() {
    let world = World::new();
    let (command, input) = (
        "$(cat name)",
        json!({ "command": "$(cat name)", "shell": "pwsh" }),
    );
    OPENCODE.expect(&world, &OPENCODE.payload(&world, "bash", input), "deny");
    for (shell, wanted) in [
        ("/usr/bin/pwsh", "pass"),
        ("/bin/zsh", "deny"),
        ("/opt/pwsh/fish", "deny"),
    ] {
        let mut payload = OPENCODE.shell_payload(&world, command);
        payload["shell"] = json!(shell);
        OPENCODE.expect(&world, &payload, wanted);
    }
    for (client, tool) in [
        (COPILOT, "powershell"),
        (PI, "powershell"),
        (QWEN, "monitor"),
    ] {
        let wanted = if tool == "monitor" { "deny" } else { "pass" };
        client.expect(
            &world,
            &client.payload(&world, tool, json!({ "command": command })),
            wanted,
        );
    }
}

const FILES: [(&str, &str); 12] = [
    ("src/git.rs", "pass"),
    (".codex/skills/a/SKILL.md", "pass"),
    (".git/hooks/pre-commit", "deny"),
    ("../home/.config/shellgate/policy.toml", "deny"),
    (".claude/settings.json", "ask"),
    ("../home/.codex/hooks.json", "ask"),
    (".gemini/settings.json", "ask"),
    (".github/hooks/shellgate.json", "ask"),
    (".opencode/plugins/shellgate.js", "ask"),
    (".qwen/settings.json", "ask"),
    ("~/.pi/agent/extensions/shellgate.js", "ask"),
    (".cursor/hooks.json", "ask"),
];

#[test]
fn an_edit_counts_as_a_write_to_its_file() {
    let world = World::new();
    let others = [
        (GEMINI, "replace"),
        (COPILOT, "edit"),
        (COPILOT_AS_CLAUDE, "Edit"),
        (OPENCODE, "edit"),
        (QWEN, "edit"),
        (PI, "edit"),
    ];
    let writers = CLIENTS[1..8].iter().map(|it| (it, it.editor.0));
    for (client, tool) in writers.chain(others.iter().map(|it| (&it.0, it.1))) {
        for (path, wanted) in FILES {
            let input = json!({ client.editor.1: path, "content": "git push" });
            client.expect(&world, &client.payload(&world, tool, input), wanted);
        }
        client.expect(&world, &client.payload(&world, tool, json!({})), "deny");
    }
}

#[test]
fn a_patch_counts_as_a_write_to_each_file_that_it_names() {
    let world = World::new();
    for (client, tool, field) in [
        (CODEX, "apply_patch", Some("command")),
        (OPENCODE, "apply_patch", Some("patchText")),
        (COPILOT, "apply_patch", None),
        (COPILOT_AS_CLAUDE, "Edit", None),
    ] {
        let expect = |lines: &str, wanted| {
            let patch = format!("*** Begin Patch\n{lines}\n*** End Patch");
            // The tool has no field for a path, and ignores one.
            let input = field.map_or(
                json!(patch),
                |it| json!({ it: patch, "file_path": "a", "filePath": "a" }),
            );
            client.expect(&world, &client.payload(&world, tool, input), wanted);
        };
        for (header, (path, wanted)) in ["Add File", "Update File", "Delete File", "Move to"]
            .iter()
            .cycle()
            .zip(FILES)
        {
            expect(
                &format!("*** Update File: notes\n+git push\n*** {header}: {path}"),
                wanted,
            );
        }
        let nameless = field.map_or(json!("nothing"), |it| json!({ it: "nothing" }));
        client.expect(&world, &client.payload(&world, tool, nameless), "deny");
    }
}

#[test]
fn settings_are_protected_where_a_variable_has_moved_them() {
    let world = World::new();
    for (variable, value, file) in [
        ("CLAUDE_CONFIG_DIR", "moved", "moved/settings.json"),
        ("CODEX_HOME", "moved/", "moved/hooks.json"),
        (
            "GEMINI_CLI_HOME",
            "moved",
            "moved/.gemini/trustedFolders.json",
        ),
        (
            "GEMINI_CLI_SYSTEM_SETTINGS_PATH",
            "moved/a.json",
            "moved/a.json",
        ),
        ("COPILOT_HOME", "moved", "moved/hooks/shellgate.json"),
        (
            "XDG_CONFIG_HOME",
            "moved",
            "moved/opencode/plugins/shellgate.js",
        ),
        ("OPENCODE_CONFIG", "moved/a.json", "moved/a.json"),
        ("QWEN_HOME", "moved", "moved/settings.json"),
        (
            "PI_CODING_AGENT_DIR",
            "moved",
            "moved/extensions/shellgate.js",
        ),
    ] {
        for (file, wanted) in [(file, "ask"), ("moved/AGENTS.md", "pass")] {
            let payload = COPILOT.payload(&world, "create", json!({ "path": world.path(file) }));
            let mut hook = world.command(GATE, &["hook"]);
            hook.env(variable, world.path(value));
            let run = Run::of(hook.stdin(holding(&payload.to_string())));
            assert_eq!(COPILOT.read(&run), wanted, "{variable}: {file}");
        }
    }
}
