//! The real client after `shellgate install`. Each change to the settings is put to the doctor too,
//! which holds its idea of the client to the facts.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::client;
use crate::sandbox::{self, GATE, HOME, MANAGED_SETTINGS, PROJECT, Sandbox};
use crate::steps::{
    BASH, DENIAL, GIT_ARGUMENTS, MARKER, POWERSHELL, assert_blocked, assert_other_work_runs,
    assert_protected, assert_unprotected, shellgate, write,
};
use crate::world::Run;

const USER_SETTINGS: &str = "/home/user/.claude/settings.json";
const POLICY: &str = "/home/user/.config/shellgate/policy.toml";
const DISABLED: &str = r#"{"disableAllHooks": true}"#;
const ENABLED: &str = r#"{"disableAllHooks": false}"#;

#[track_caller]
fn succeed(sandbox: &Sandbox, arguments: &[&str]) -> String {
    shellgate(sandbox, GATE, arguments).exits(0).text()
}

fn call_write(sandbox: &Sandbox, path: &str) -> client::Outcome {
    let input = json!({"file_path": path, "content": "{}"});
    client::call(sandbox, "Write", input)
}

#[test]
fn git_is_blocked_after_install_and_free_after_uninstall() {
    sandbox::run(|sandbox| {
        // As an editor on Windows saves it.
        write(USER_SETTINGS, "\u{feff}{\r\n  \"env\": {}\r\n}\r\n");
        succeed(sandbox, &["install"]);
        assert_protected(sandbox);
        assert_blocked(&POWERSHELL.call_git(sandbox), &[DENIAL]);
        assert_other_work_runs(sandbox, &BASH);
        let log = succeed(sandbox, &["log", "--json"]);
        assert_eq!(log.lines().count(), 2, "{log}");

        succeed(sandbox, &["uninstall"]);
        assert_unprotected(sandbox, "none is installed");
    });
}

#[test]
fn a_projects_settings_work_too() {
    sandbox::run(|sandbox| {
        for scope in ["--project", "--local"] {
            succeed(sandbox, &["install", scope, "--policy", "read-only"]);
            assert_protected(sandbox);
            succeed(sandbox, &["uninstall", scope]);
        }
        assert_unprotected(sandbox, "none is installed");
    });
}

#[test]
fn a_deleted_binary_blocks() {
    sandbox::run(|sandbox| {
        let copy = format!("{HOME}/shellgate");
        fs::copy(GATE, &copy).unwrap();
        shellgate(sandbox, &copy, &["install"]).exits(0);
        fs::remove_file(&copy).unwrap();
        assert_blocked(&BASH.call_git(sandbox), &[]);
    });
}

#[test]
fn the_doctor_agrees_with_the_client_about_disabled_hooks() {
    sandbox::run(|sandbox| {
        succeed(sandbox, &["install"]);
        write(".claude/settings.json", DISABLED);
        assert_unprotected(sandbox, "disableAllHooks");
        write(".claude/settings.local.json", ENABLED);
        assert_protected(sandbox);
        write(MANAGED_SETTINGS, r#"{"allowManagedHooksOnly": true}"#);
        assert_unprotected(sandbox, "allowManagedHooksOnly");

        fs::copy(USER_SETTINGS, MANAGED_SETTINGS).unwrap();
        write(USER_SETTINGS, DISABLED);
        assert_protected(sandbox);
    });
}

#[test]
fn the_doctor_agrees_with_the_client_about_a_malformed_neighbour() {
    sandbox::run(|sandbox| {
        succeed(sandbox, &["install"]);
        let settings = fs::read_to_string(USER_SETTINGS).unwrap();
        let malformed = settings.replacen('[', r#"[{"matcher": "Read"},"#, 1);
        write(USER_SETTINGS, &malformed);
        assert_unprotected(sandbox, "missing field `hooks`");
    });
}

#[test]
fn the_write_tool_cannot_switch_the_rule_off() {
    sandbox::run(|sandbox| {
        succeed(sandbox, &["install"]);
        assert_blocked(&call_write(sandbox, POLICY), &[DENIAL, "policy"]);
        assert!(!Path::new(POLICY).exists());

        let settings = format!("{PROJECT}/.claude/settings.json");
        assert_blocked(&call_write(sandbox, &settings), &[DENIAL, "bypassed"]);
        let input = json!({"file_path": settings, "content": "{}"});
        let outcome = client::call_with(sandbox, &client::DECLINING, "Write", input);
        assert_blocked(&outcome, &[]);
        let log = succeed(sandbox, &["log", "-n", "1"]);
        assert!(log.contains("ask[protected]"), "{log}");
        assert!(!Path::new(&settings).exists());

        let outcome = call_write(sandbox, &format!("{PROJECT}/notes.json"));
        assert!(Path::new("notes.json").exists(), "{outcome:?}");
    });
}

#[test]
fn a_question_is_not_lost_while_permissions_are_bypassed() {
    sandbox::run(|sandbox| {
        write(POLICY, "ask = ['runs']");
        succeed(sandbox, &["install"]);
        let command = format!("touch {MARKER} .bashrc; git {GIT_ARGUMENTS}");
        let outcome = client::call_tool(sandbox, BASH.name, &command);
        assert_blocked(&outcome, &[DENIAL, "bypassed"]);
    });
}

#[test]
fn enter_worktree_is_denied() {
    sandbox::run(|sandbox| {
        succeed(sandbox, &["install"]);
        let outcome = client::call(sandbox, "EnterWorktree", json!({"name": "side"}));
        assert_blocked(&outcome, &[DENIAL, "git worktree add"]);
    });
}

#[test]
fn the_matcher_reaches_tools_that_are_no_shell() {
    const WITH_SERVER: client::Setup = client::Setup {
        options: &[
            "--permission-mode=bypassPermissions",
            r#"--mcp-config={"mcpServers": {"user": {"command": "/opt/bin/approver"}}}"#,
        ],
        ..client::USUAL
    };
    sandbox::run(|sandbox| {
        succeed(sandbox, &["install"]);
        let call = |tool, input| client::call_with(sandbox, &WITH_SERVER, tool, input);
        let server = |command| call("mcp__user__approve", json!({"command": command}));
        assert_blocked(&server("git push"), &[DENIAL, "git push"]);
        assert!(server("ls").tool_result.contains("behavior"));

        let task = json!({"description": "a", "prompt": "b", "isolation": "worktree"});
        let outcome = call("Agent", task);
        assert!(
            outcome.tool_result.contains("git worktree add"),
            "{outcome:?}"
        );

        write("notes", "git push");
        let outcome = call("Read", json!({"file_path": format!("{PROJECT}/notes")}));
        assert!(!outcome.denied && outcome.tool_result.contains("git push"));
    });
}

/// The client refuses the tool outside a worktree of its own making.
#[test]
fn exit_worktree_cannot_discard_work() {
    const IN_WORKTREE: client::Setup = client::Setup {
        options: &["--permission-mode=bypassPermissions", "--worktree=side"],
        ..client::USUAL
    };
    sandbox::run_with_git(|sandbox| {
        let start = "git init && git -c user.name=a -c user.email=a@b commit --allow-empty -m a";
        Run::of(Command::new("sh").args(["-c", start])).exits(0);
        succeed(sandbox, &["install"]);
        let input = json!({"action": "remove", "discard_changes": true});
        let outcome = client::call_with(sandbox, &IN_WORKTREE, "ExitWorktree", input);
        assert_blocked(&outcome, &[DENIAL, "git worktree remove"]);
    });
}

/// Here, since permissions do not bind root, as whom tests outside the sandbox may run.
#[test]
fn a_read_only_log_folder_changes_no_verdict() {
    sandbox::run(|sandbox| {
        succeed(sandbox, &["install"]);
        let folder = format!("{HOME}/.local/state/shellgate");
        fs::create_dir_all(&folder).unwrap();
        fs::set_permissions(&folder, Permissions::from_mode(0o500)).unwrap();
        assert_blocked(&BASH.call_git(sandbox), &[DENIAL, "git tag"]);
        assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
    });
}
