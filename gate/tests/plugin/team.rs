//! The manual's recipes for a team and for an administrator, and `replay`, with the real client.

use std::os::unix::fs::symlink;
use std::process::Command;
use std::{env, fs};

use crate::client;
use crate::sandbox::{self, GATE, HOME, Sandbox};
use crate::steps::{
    BASH, DENIAL, POWERSHELL, assert_blocked, assert_other_work_runs, assert_protected, shellgate,
    write,
};
use crate::world::Run;

const ON_PATH: &str = "/opt/bin/shellgate";

/// A shell must not expand any of it, and it has a character of two UTF-16 units.
const CLONE: &str = "/home/user/it's $(a) \"clone\" \u{1f600}";

/// Installs in one folder, and goes on in another with the same files.
fn enter_clone(sandbox: &Sandbox) {
    symlink(GATE, ON_PATH).unwrap();
    write("our rule.toml", "message = 'The team says no.'");
    shellgate(
        sandbox,
        GATE,
        &["install", "--project", "--policy", "our rule.toml"],
    )
    .assert(0, "can commit it");
    fs::create_dir(CLONE).unwrap();
    for name in [".claude", "our rule.toml"] {
        fs::rename(name, format!("{CLONE}/{name}")).unwrap();
    }
    env::set_current_dir(CLONE).unwrap();
}

#[test]
fn committed_wiring_works_in_another_clone() {
    sandbox::run(|sandbox| {
        enter_clone(sandbox);
        assert_protected(sandbox);
        assert_blocked(
            &POWERSHELL.call_git(sandbox),
            &[DENIAL, "The team says no."],
        );
        assert_other_work_runs(sandbox, &BASH);
        let outcome = client::call_tool(sandbox, BASH.name, "echo \"$PATH\"");
        assert!(
            outcome.tool_result.contains("/shellgate/"),
            "no backstop: {outcome:?}"
        );

        shellgate(sandbox, GATE, &["replay"])
            .assert(0, "4 calls read: 2 passed, 0 asked, 2 denied");
    });
}

#[test]
fn committed_wiring_blocks_without_the_binary() {
    sandbox::run(|sandbox| {
        enter_clone(sandbox);
        fs::remove_file(ON_PATH).unwrap();
        assert_blocked(&BASH.call_git(sandbox), &["shellgate", "not found"]);
        shellgate(sandbox, GATE, &["doctor"]).assert(1, "missing from PATH");

        // As for a release that does not know the key.
        let settings = fs::read_to_string(".claude/settings.json").unwrap();
        write(
            ".claude/settings.json",
            &settings.replace("onFailure", "unknown"),
        );
        assert_blocked(&BASH.call_git(sandbox), &["not found"]);
    });
}

#[test]
fn a_managed_hook_outlasts_the_users_settings() {
    sandbox::run(|sandbox| {
        write("/etc/shellgate/policy.toml", "preset = 'read-only'");
        let mut install = Command::new(GATE);
        install
            .args(["install", "--policy", "/etc/shellgate/policy.toml"])
            .env_clear();
        Run::of(install.envs([("HOME", HOME), ("CLAUDE_CONFIG_DIR", "draft")])).exits(0);
        let settings = fs::read_to_string("draft/settings.json").unwrap();
        write(
            "/etc/claude-code/managed-settings.d/shellgate.json",
            &settings,
        );
        write(
            "/home/user/.claude/settings.json",
            r#"{"disableAllHooks": true}"#,
        );
        assert_protected(sandbox);
        shellgate(sandbox, GATE, &["check", "git status"]).exits(0);
    });
}
