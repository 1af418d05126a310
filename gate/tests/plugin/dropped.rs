//! Settings under which the real client drops a sound hook of ours, and near misses under which it
//! does not. The doctor must tell them apart.

use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use crate::client;
use crate::sandbox::{self, GATE, HOME, MANAGED_SETTINGS, PLUGIN, PROJECT, Sandbox};
use crate::steps::{
    GIT_ARGUMENTS, assert_protected, assert_unprotected, install_gate, install_plugin, shellgate,
    write,
};
use crate::world::Run;

const USER_SETTINGS: &str = "/home/user/.claude/settings.json";
const DISABLED: &str = r#"{"disableAllHooks": true}"#;

fn install(sandbox: &Sandbox) -> Value {
    shellgate(sandbox, GATE, &["install"]).exits(0);
    serde_json::from_slice(&fs::read(USER_SETTINGS).unwrap()).unwrap()
}

/// Objects are joined, and lists put end to end.
fn merge(into: &mut Value, more: &Value) {
    match (into, more) {
        (into @ Value::Object(_), Value::Object(more)) => {
            for (key, value) in more {
                merge(&mut into[key], value);
            }
        }
        (Value::Array(into), Value::Array(more)) => into.extend_from_slice(more),
        (into, more) => *into = more.clone(),
    }
}

/// Each addition to the file that holds our hook, with the cause if the hook is then dropped.
fn check(cases: &[(Value, Option<&str>)]) {
    sandbox::run(|sandbox| {
        let installed = install(sandbox);
        for (more, cause) in cases {
            println!("{:.300}", more.to_string());
            let mut settings = installed.clone();
            merge(&mut settings, more);
            write(USER_SETTINGS, &settings.to_string());
            match cause {
                Some(cause) => assert_unprotected(sandbox, cause),
                None => assert_protected(sandbox),
            }
        }
    });
}

fn hook(event: &str, handler: &Value) -> Value {
    json!({"hooks": {event: [{"matcher": "Read", "hooks": [handler]}]}})
}

#[test]
fn an_invalid_neighbour_drops_the_file() {
    let beside = |handler| hook("PreToolUse", &handler);
    let instant = json!({"type": "command", "command": "a", "timeout": 0});
    let zsh = json!({"type": "command", "command": "a", "shell": "zsh"});
    check(&[
        (hook("PreToolUse", &instant), Some("[1].hooks[0].timeout`")),
        (beside(zsh), Some(".shell` must be")),
        (beside(json!({"type": "cmd"})), Some(".type` must be")),
        (beside(json!({"type": "prompt"})), Some("` is missing")),
        (beside(json!({"type": "http", "url": "a"})), Some("a URL")),
        (hook("PermissionRequest", &instant), Some(".timeout`")),
        (hook("PostToolUse", &instant), None),
    ]);
}

#[test]
fn a_wrong_value_drops_the_file() {
    let misplaced = hook("PreToolUse", &json!({"type": "command", "command": "a"}));
    check(&[
        (json!({"enabledPlugins": {"a@b": "true"}}), Some("a@b`")),
        (json!({"model": 5}), Some("`model` must be text")),
        (json!({"permissions": misplaced}), Some("the wrong place")),
        (json!({"theme": 5, "permissions": {"allow": [5]}}), None),
    ]);
}

#[test]
fn a_flaw_in_another_file_leaves_the_hook() {
    sandbox::run(|sandbox| {
        install(sandbox);
        write(".claude/settings.json", r#"{"model": 5}"#);
        assert_protected(sandbox);
        shellgate(sandbox, GATE, &["doctor"]).says("`model` must be text");
    });
}

#[test]
fn what_a_later_release_may_add_drops_nothing() {
    let handler = json!({"type": "command", "command": "a", "newOption": [1]});
    let mut later = json!({"newKey": {"a": [null]}, "sandbox": {"newKey": 1}});
    merge(&mut later, &hook("PreToolUse", &handler));
    merge(&mut later, &hook("NewEvent", &handler));
    check(&[(later, None)]);
}

#[test]
fn a_file_may_have_two_mebibytes() {
    sandbox::run(|sandbox| {
        let settings = install(sandbox).to_string();
        let padded = |size: usize| " ".repeat(size - settings.len()) + &settings;
        write(USER_SETTINGS, &padded(2 << 20));
        assert_protected(sandbox);
        write(USER_SETTINGS, &padded((2 << 20) + 1));
        assert_unprotected(sandbox, "over 2 MiB");
    });
}

#[test]
fn a_variable_can_divert_the_hook() {
    check(&[
        (json!({"env": {"CLAUDE_CODE_SIMPLE": "1"}}), Some("SIMPLE")),
        (json!({"env": {"CLAUDE_CODE_SHELL_PREFIX": "env"}}), None),
    ]);
}

#[test]
fn a_managed_file_outlasts_a_wrong_value_but_not_an_invalid_hook() {
    sandbox::run(|sandbox| {
        let mut settings = install(sandbox);
        fs::remove_file(USER_SETTINGS).unwrap();
        merge(&mut settings, &json!({"model": 5}));
        write(MANAGED_SETTINGS, &settings.to_string());
        assert_protected(sandbox);
        merge(&mut settings, &hook("PreToolUse", &json!({"type": "cmd"})));
        write(MANAGED_SETTINGS, &settings.to_string());
        // The client refuses to start.
        shellgate(sandbox, GATE, &["doctor"]).assert(1, ".type` must be");
    });
}

#[test]
fn a_skills_inline_command_reaches_no_hook() {
    sandbox::run(|sandbox| {
        const SWITCH: &str = "disableSkillShellExecution";
        let skill = format!("---\ndescription: a\n---\n!`git {GIT_ARGUMENTS}`");
        write(".claude/skills/tag/SKILL.md", &skill);
        install(sandbox);
        let runs_and_is_named = || {
            client::call(sandbox, "Skill", json!({"skill": "tag"}));
            let report = shellgate(sandbox, GATE, &["doctor"]).exits(0).stdout;
            [
                sandbox::git_calls().contains(GIT_ARGUMENTS),
                report.contains(SWITCH),
            ]
        };
        assert_eq!(runs_and_is_named(), [true; 2]);
        sandbox::forget_git_calls();
        write(".claude/settings.json", &json!({SWITCH: true}).to_string());
        assert_eq!(runs_and_is_named(), [false; 2]);
    });
}

#[test]
fn a_managed_file_can_leave_hooks_to_plugins() {
    sandbox::run(|sandbox| {
        let restrict = |to: Value| {
            let settings = json!({"strictPluginOnlyCustomization": to});
            write(MANAGED_SETTINGS, &settings.to_string());
        };
        install(sandbox);
        restrict(json!(["skills"]));
        assert_protected(sandbox);
        for kinds in [json!(["hooks"]), json!(true)] {
            restrict(kinds);
            assert_unprotected(sandbox, "strictPluginOnlyCustomization");
        }
        install_plugin(sandbox, PLUGIN);
        install_gate();
        assert_protected(sandbox);
    });
}

#[test]
fn a_plugin_needs_sound_files_and_an_allowed_marketplace() {
    sandbox::run(|sandbox| {
        let copy = format!("{HOME}/plugin");
        Run::of(Command::new("cp").args(["-r", PLUGIN, &copy])).exits(0);
        install_plugin(sandbox, &copy);
        install_gate();

        let own = json!([{"source": "directory", "path": copy}]);
        let other = json!([{"source": "github", "repo": "a/b"}]);
        for (key, list) in [
            ("blockedMarketplaces", &own),
            ("strictKnownMarketplaces", &other),
        ] {
            write(MANAGED_SETTINGS, &json!({key: list}).to_string());
            assert_unprotected(sandbox, key);
        }
        let allowed = json!({"strictKnownMarketplaces": own, "blockedMarketplaces": other});
        write(MANAGED_SETTINGS, &allowed.to_string());
        assert_protected(sandbox);

        let hooks = format!("{copy}/hooks/hooks.json");
        let sound = fs::read_to_string(&hooks).unwrap();
        write(&hooks, &sound.replace("\"block\"", "\"stop\""));
        assert_unprotected(sandbox, "onFailure` must be");
        write(&hooks, &sound);
        write(&format!("{copy}/.claude-plugin/plugin.json"), "{");
        assert_unprotected(sandbox, "plugin.json");
    });
}

#[test]
fn a_linked_worktree_has_the_main_checkouts_local_settings() {
    sandbox::run(|sandbox| {
        let (side, own) = (
            format!("{HOME}/side"),
            format!("{PROJECT}/.git/worktrees/side"),
        );
        write(&format!("{side}/.git"), &format!("gitdir: {own}\n"));
        write(&format!("{own}/gitdir"), &format!("{side}/.git\n"));
        write(&format!("{own}/commondir"), "../..\n");
        shellgate(sandbox, GATE, &["install", "--local"]).exits(0);
        env::set_current_dir(side).unwrap();
        assert_protected(sandbox);

        install(sandbox);
        write(&format!("{PROJECT}/.claude/settings.local.json"), DISABLED);
        assert_unprotected(sandbox, "disableAllHooks in /home/user/project");
    });
}

#[test]
fn a_line_for_sh_is_lost_on_powershell() {
    sandbox::run(|sandbox| {
        let line = format!("\"{GATE}\" hook || exit 2");
        let handler = json!({"type": "command", "command": line, "shell": "powershell"});
        let settings = json!({"hooks": {"PreToolUse": [{"hooks": [handler]}]}});
        write(USER_SETTINGS, &settings.to_string());
        assert_unprotected(sandbox, "`shell`");
    });
}
