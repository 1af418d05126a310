//! The real client, with the plugin installed as a user would install it.
//!
//! A broken plugin blocks too, so each denial is checked for its reason and paired with a command
//! that must run.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::client;
use crate::sandbox::{self, GATE, HOME, PLUGIN};
use crate::steps::{
    BASH, DENIAL, GIT_ARGUMENTS, MARKER, MONITOR, POWERSHELL, Tool, assert_blocked,
    assert_other_work_runs, assert_protected, assert_unprotected, install_gate, install_plugin,
    write,
};
use crate::world::Run;

fn check_git_is_blocked(tool: &Tool) {
    sandbox::run(|sandbox| {
        install_plugin(sandbox, PLUGIN);
        install_gate();
        assert_blocked(&tool.call_git(sandbox), &[DENIAL, "git tag"]);
    });
}

fn check_other_work_runs(tool: &Tool) {
    sandbox::run(|sandbox| {
        install_plugin(sandbox, PLUGIN);
        install_gate();
        assert_other_work_runs(sandbox, tool);
    });
}

#[test]
fn bash_cannot_run_git() {
    check_git_is_blocked(&BASH);
}

#[test]
fn bash_runs_other_work() {
    check_other_work_runs(&BASH);
}

#[test]
fn powershell_cannot_run_git() {
    check_git_is_blocked(&POWERSHELL);
}

#[test]
fn powershell_runs_other_work() {
    check_other_work_runs(&POWERSHELL);
}

#[test]
fn monitor_cannot_run_git() {
    check_git_is_blocked(&MONITOR);
}

#[test]
fn a_missing_binary_blocks_and_says_how_to_install() {
    sandbox::run(|sandbox| {
        install_plugin(sandbox, PLUGIN);
        let outcome = client::call_tool(sandbox, BASH.name, BASH.create_marker);
        let install = format!("cargo install --locked --path \"{PLUGIN}/gate\"");
        assert_blocked(&outcome, &["its binary is not in the plugin", &install]);
    });
}

/// The control: the marker and the stub do show a command that ran.
#[test]
fn without_the_plugin_git_runs() {
    sandbox::run(|sandbox| {
        for (earlier_calls, tool) in [BASH, POWERSHELL].iter().enumerate() {
            let outcome = tool.call_git(sandbox);
            let calls = sandbox::git_calls().matches(GIT_ARGUMENTS).count();
            assert_eq!(calls, earlier_calls + 1, "{outcome:?}");
            fs::remove_file(MARKER).unwrap();
        }
    });
}

#[test]
fn the_doctor_agrees_with_the_client_about_the_plugin() {
    sandbox::run(|sandbox| {
        install_plugin(sandbox, PLUGIN);
        install_gate();
        assert_protected(sandbox);

        let disabled = r#"{"enabledPlugins": {"shellgate@shellgate": false}}"#;
        write(".claude/settings.json", disabled);
        assert_unprotected(sandbox, "is disabled in");

        let forced =
            r#"{"enabledPlugins": {"shellgate@shellgate": true}, "allowManagedHooksOnly": true}"#;
        write(sandbox::MANAGED_SETTINGS, forced);
        assert_protected(sandbox);
    });
}

/// The hook has taken its shell's place, so only the client can notice.
#[test]
fn a_binary_that_is_killed_blocks() {
    sandbox::run(|sandbox| {
        install_plugin(sandbox, PLUGIN);
        let binary = format!("{HOME}/.cargo/bin/shellgate");
        write(&binary, "#!/bin/sh\nkill -KILL $$");
        fs::set_permissions(binary, fs::Permissions::from_mode(0o755)).unwrap();
        assert_blocked(&BASH.call_git(sandbox), &["hook"]);
    });
}

/// As on Windows without Git Bash.
#[test]
fn the_plugin_works_where_powershell_runs_the_hooks() {
    sandbox::run(|sandbox| {
        let plugin = format!("{HOME}/the plugin");
        Run::of(Command::new("cp").args(["-R", PLUGIN, &plugin])).exits(0);
        let file = format!("{plugin}/hooks/hooks.json");
        let hooks = fs::read_to_string(&file).unwrap();
        write(
            &file,
            &hooks.replace(r#""type""#, r#""shell": "powershell", "type""#),
        );
        install_plugin(sandbox, &plugin);
        assert_blocked(
            &POWERSHELL.call_git(sandbox),
            &["its binary is not in the plugin"],
        );

        fs::create_dir(format!("{plugin}/libexec")).unwrap();
        symlink(GATE, format!("{plugin}/libexec/shellgate.exe")).unwrap();
        assert_blocked(&POWERSHELL.call_git(sandbox), &[DENIAL, "git tag"]);
        assert_other_work_runs(sandbox, &POWERSHELL);
    });
}
