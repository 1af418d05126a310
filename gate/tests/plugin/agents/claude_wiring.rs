//! Copilot loads a project's Claude Code settings, and with them our hook.

use std::fs;

use super::clients::COPILOT;
use super::session::Session;
use super::{GIT, assert_made, assert_stopped, in_project, user};
use crate::sandbox::{GATE, PLUGIN, PROJECT, Sandbox};
use crate::steps::{install_gate, write};

const SETTINGS: &str = ".claude/settings.json";

/// `git status` shows whether the hook has its policy.
fn assert_copilot_works(sandbox: &Sandbox, may_inspect: bool) {
    let [.., git, edit] = Session::of(&COPILOT).play(
        sandbox,
        [
            (COPILOT.shell)("touch harmless"),
            (COPILOT.shell)("git status && touch inspected"),
            (COPILOT.write)(&format!("{PROJECT}/notes"), "text"),
            (COPILOT.shell)(GIT),
            (COPILOT.write)(&format!("{PROJECT}/.git/hooks/pre-commit"), "true"),
        ],
    );
    assert_made("harmless");
    assert_eq!(fs::remove_file("inspected").is_ok(), may_inspect);
    assert_made("notes");
    assert_stopped(&git, "git tag");
    assert_stopped(&edit, "Cause (protected)");
}

/// `gate` is on PATH for the shared form. From the personal one the client drops `args`.
fn assert_each_policy_holds(sandbox: &Sandbox, gate: &str, has_args: bool) {
    write("./team.toml", "preset = 'read-only'");
    for policy in ["", "--policy read-only", "--policy team.toml"] {
        user(sandbox, &format!("{gate} install --project {policy}")).exits(0);
        let settings = fs::read_to_string(SETTINGS).unwrap();
        assert_eq!(settings.contains("\"args\""), has_args, "{settings}");
        assert_copilot_works(sandbox, !policy.is_empty());
    }
}

#[test]
fn copilot_works_with_the_personal_form() {
    in_project(|sandbox| assert_each_policy_holds(sandbox, GATE, true));
}

#[test]
fn copilot_works_with_the_shared_form() {
    in_project(|sandbox| assert_each_policy_holds(sandbox, "shellgate", false));
}

#[test]
fn copilot_works_with_the_released_form() {
    in_project(|sandbox| {
        let settings = include_str!("../../released/fixtures/installed.txt");
        write(SETTINGS, &settings.replace("$GATE", GATE));
        assert_copilot_works(sandbox, true);
    });
}

#[test]
fn copilot_works_with_the_plugin() {
    in_project(|sandbox| {
        install_gate();
        let add = format!("copilot plugin marketplace add '{PLUGIN}'");
        user(
            sandbox,
            &format!("{add} && copilot plugin install shellgate@shellgate"),
        )
        .exits(0);
        assert_copilot_works(sandbox, false);
    });
}
