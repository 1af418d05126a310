//! `shellgate doctor`. The tests of the plugin hold its findings to the real client.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::world::{real_path, with_slashes};
use crate::{GATE, LOCAL, POLICY, PROJECT, Run, USER, World, settings};

pub(crate) const MANAGED: &str = "managed/managed-settings.json";
pub(crate) const PROTECTED: &str = "is protected";

impl World {
    pub(crate) fn installed() -> Self {
        let world = Self::new();
        world.install(&[]);
        world
    }

    /// Never with this machine's managed settings.
    pub(crate) fn doctor_command(&self) -> Command {
        let mut command = self.command(GATE, &["doctor", "--managed"]);
        command.arg(self.path("managed"));
        command
    }

    pub(crate) fn doctor(&self) -> Run {
        Run::of(&mut self.doctor_command())
    }

    /// Puts a program at `name` that runs `behaviour`, and returns a hook that calls it.
    #[cfg(unix)]
    pub(crate) fn fake_gate(&self, name: &str, behaviour: &str) -> Value {
        self.link(name, crate::repository().join("gate/tests/setup/fake-gate"));
        self.write("home/behaviour", behaviour);
        json!({ "type": "command", "command": self.path(name), "args": ["hook"] })
    }

    #[cfg(unix)]
    pub(crate) fn add_plugin(&self, root: &str) {
        self.link(&format!("{root}/hooks"), crate::repository().join("hooks"));
        self.link(&format!("{root}/libexec/shellgate"), GATE);
        self.write(USER, r#"{"enabledPlugins": {"shellgate@team": true}}"#);
    }
}

pub(crate) fn real_hook() -> Value {
    json!({ "type": "command", "command": real_path(GATE), "args": ["hook"], "onFailure": "block" })
}

#[test]
fn a_healthy_hook_is_tried_and_leaves_no_log() {
    let world = World::installed();
    world.write(POLICY, "preset = 'everyday'");
    world.write("project/.shellgate.toml", "preset = 'read-only'");
    let mut doctor = world.doctor_command();
    // Without PATH, Windows has no folder in which to look for git.
    if cfg!(windows) {
        let stub = real_path(GATE).with_file_name("examples/stub_git.exe");
        fs::copy(stub, world.prepare("bin/git.exe")).unwrap();
        doctor.env("PATH", world.path("bin"));
    }
    let [gate, root] = [&real_path(GATE), &world.root].map(|it| with_slashes(it.to_str().unwrap()));
    let text = with_slashes(&Run::of(&mut doctor).assert(0, PROTECTED).stdout)
        .replace(&gate, "/bin/shellgate")
        .replace(&root, "");
    insta::assert_snapshot!(text);
    assert!(!world.path("home/.local").exists());
}

#[test]
fn each_scope_and_preset_is_found() {
    for (file, preset) in [
        (PROJECT, "never"),
        (LOCAL, "read-only"),
        (MANAGED, "everyday"),
        ("managed/managed-settings.d/gate.json", "everyday"),
    ] {
        let world = World::new();
        world
            .doctor()
            .assert(1, "none is installed")
            .says("preset: never");
        world.install(&["--policy", preset]);
        fs::rename(world.path(USER), world.prepare(file)).unwrap();
        world
            .doctor()
            .assert(0, file)
            .says(&format!("preset: {preset}"));
    }
}

#[test]
fn below_a_repositorys_root_only_its_local_settings_count() {
    let world = World::new();
    world.write("project/.git", "");
    world.write("project/src/file", "");
    let below = world.path("project/src");
    let doctor = || Run::of(world.doctor_command().current_dir(&below));
    world.install(&["--project"]);
    doctor().assert(1, "none is installed");
    world.install(&["--local"]);
    doctor().assert(0, PROTECTED);
}

#[cfg(unix)]
#[test]
fn a_hook_in_shell_form_is_tried() {
    let world = World::new();
    world.link("home/bin/shellgate", GATE);
    world.write("home/rule.toml", "preset = 'read-only'");
    for line in [
        r#""$HOME/bin/shellgate" hook --policy=read-only || exit 2"#,
        "~/bin/shellgate hook --policy read-only",
        r#"shellgate hook --policy "$HOME/rule.toml""#,
    ] {
        let hook = json!({ "type": "command", "command": line });
        world.write(USER, settings("", &json!([hook])));
        Run::of(world.doctor_command().env("PATH", world.path("home/bin")))
            .assert(0, "preset: read-only")
            .says("if the hook times out");
    }
}

#[test]
fn a_policy_may_ask_in_place_of_denying() {
    let world = World::installed();
    world.write(POLICY, "ask = ['runs', 'mention', 'opaque']");
    world.doctor().assert(0, "as the policy says");
}

#[test]
fn a_broken_policy_is_a_problem() {
    let world = World::installed();
    world.write(POLICY, "\npreset = 'sometimes'");
    world.doctor().assert(1, "policy.toml, line 2");
}

#[test]
fn the_users_shapes_are_tried_on_their_cases() {
    let world = World::installed();
    let (view, merge) = ("gh pr view 1", "gh pr merge");
    for (guard, example, miss, code, finding) in [
        ("gh", view, merge, 0, "its examples pass"),
        ("gh", "gh pr list", merge, 1, "`gh pr list` does not pass"),
        ("gh", view, "gh pr view 2", 1, "`gh pr view 2` passes"),
        ("hub", view, merge, 1, "listed under `guard`"),
    ] {
        let shape = "[[shape]]\nid = 'view'\ncommand = 'gh pr view'";
        let cases = format!("examples = ['{example}']\nnear_misses = ['{miss}']");
        world.write(POLICY, format!("guard = ['{guard}']\n{shape}\n{cases}"));
        world.doctor().assert(code, finding);
    }
}

#[test]
fn text_from_files_stays_text() {
    let world = World::installed();
    world.write(POLICY, r#"message = "\u001b[2J\u009b""#);
    let hook = json!({ "type": "command", "command": "shellgate \u{1b}[2J" });
    world.write(PROJECT, settings("", &json!([hook])));
    let report = world.doctor();
    report
        .assert(0, r"message: \u{1b}[2J\u{9b}")
        .says(r"shellgate \u{1b}[2J");
}

#[test]
fn switches_and_broken_settings_are_noticed() {
    let disabled = r#"{"disableAllHooks": true}"#;
    let managed_only = r#"{"allowManagedHooksOnly": true}"#;
    let safe_mode = r#"{"env": {"CLAUDE_CODE_SAFE_MODE": 1}}"#;
    let moved_policy = r#"{"env": {"XDG_CONFIG_HOME": "/a"}}"#;
    for (file, content, finding) in [
        (PROJECT, disabled, "disableAllHooks in"),
        (MANAGED, disabled, "disableAllHooks in"),
        (MANAGED, managed_only, "allowManagedHooksOnly in"),
        (MANAGED, safe_mode, "SAFE_MODE in"),
        (PROJECT, moved_policy, "another policy"),
        (LOCAL, r#"{"disableAllHooks": 1}"#, "true or false"),
        (USER, "{,}", "not JSON"),
        (LOCAL, "{,}", "not JSON"),
    ] {
        let world = World::installed();
        world.write(file, content);
        world.doctor().assert(1, finding);
    }
    let world = World::installed();
    let doctor = |value| Run::of(world.doctor_command().env("CLAUDE_CODE_SIMPLE", value));
    doctor("1").assert(1, "CLAUDE_CODE_SIMPLE in the environment");
    doctor("0").assert(0, PROTECTED);
}

#[cfg(unix)]
#[test]
fn a_variable_that_diverts_the_hook_is_noticed() {
    let world = World::new();
    world.link("home/bin/shellgate", GATE);
    let hook = json!({ "type": "command", "command": "shellgate hook" });
    world.write(USER, settings("*", &json!([hook])));
    for (file, name, code, finding) in [
        (LOCAL, "CLAUDE_CODE_SHELL_PREFIX", 1, "runs through"),
        (LOCAL, "PATH", 1, "does not lead to"),
        (LOCAL, "CLAUDE_CODE_SIMPLE", 0, PROTECTED),
        ("home/.claude.json", "CLAUDE_CODE_SIMPLE", 1, ".claude.json"),
        (MANAGED, "CLAUDE_CONFIG_DIR", 1, "your hooks from there"),
    ] {
        world.write(file, json!({ "env": { name: "1" } }).to_string());
        Run::of(world.doctor_command().env("PATH", world.path("home/bin"))).assert(code, finding);
        world.write(file, "{}");
    }
}

#[test]
fn a_flaw_is_named_without_its_value_and_install_warns_of_it() {
    let world = World::new();
    world.write(USER, r#"{"apiKeyHelper": ["secret"]}"#);
    let flaw = "`apiKeyHelper` must be text";
    for run in [world.install(&[]), world.doctor().exits(1)] {
        assert!(!run.says(flaw).text().contains("secret"));
    }
    world.run(&["uninstall"]).assert(0, "Changed");
}

#[test]
fn a_project_can_neither_restrict_hooks_nor_bring_them_back() {
    let world = World::installed();
    world.write(
        PROJECT,
        r#"{"allowManagedHooksOnly": true, "disableAllHooks": false}"#,
    );
    world.doctor().assert(0, PROTECTED);
    let mut disabled = world.json(USER);
    disabled["disableAllHooks"] = json!(true);
    world.write(USER, disabled.to_string());
    world.doctor().assert(1, "disableAllHooks in");
}

#[test]
fn a_matcher_must_take_in_every_shell_tool() {
    let world = World::new();
    for (matcher, code, finding) in [
        ("Bash", 1, "takes in PowerShell;"),
        ("bash|Shell", 1, "takes in Bash, PowerShell, Monitor;"),
        ("(", 1, "takes in Bash, PowerShell, Monitor;"),
        ("Bash, PowerShell", 0, "takes in Write,"),
        ("^Bash$|Shell|Mon", 0, "takes in Write,"),
        ("(?i)bash|shell", 1, "takes in Bash, PowerShell, Monitor;"),
        ("^[A-Z]", 0, "takes in MCP tools;"),
        ("*", 0, "ok       every tool"),
    ] {
        world.write(USER, settings(matcher, &json!([real_hook()])));
        world.doctor().assert(code, finding);
    }
    world.write(USER, settings("Bash", &json!([real_hook()])));
    world.write(LOCAL, settings("PowerShell", &json!([real_hook()])));
    world.doctor().assert(0, PROTECTED);
}

#[test]
fn a_hook_that_the_host_cannot_heed_does_not_count() {
    let world = World::new();
    for (key, value, finding) in [
        ("async", json!(true), "`async`"),
        ("asyncRewake", json!(true), "`asyncRewake`"),
        ("if", json!("Bash(git *)"), "`if`"),
        ("command", json!(world.path("gone/shellgate")), "is missing"),
        ("args", json!(["hook", "--no-such-option"]), "blocks even"),
    ] {
        let mut hook = real_hook();
        hook[key] = value;
        world.write(USER, settings("*", &json!([hook])));
        world.doctor().assert(1, finding);
    }
}

/// A line of shell that prints this decision.
#[cfg(unix)]
fn answer(decision: &str) -> String {
    let fields = json!({ "hookEventName": "PreToolUse", "permissionDecision": decision });
    format!("echo '{}'", json!({ "hookSpecificOutput": fields }))
}

#[cfg(unix)]
#[test]
fn a_denial_counts_whatever_the_exit_code_but_only_with_its_event() {
    let denial = answer("deny");
    for (behaviour, code, finding) in [
        (denial.clone(), 0, PROTECTED),
        (format!("{denial}; exit 1"), 0, PROTECTED),
        (format!("{denial}; kill -KILL $$"), 1, "fails (signal"),
        (format!("echo note; {denial}"), 1, "no answer of ours"),
        (denial.replace("hookEventName", "a"), 1, "without its event"),
        (denial.replace("PreToolUse", "Stop"), 1, "without its event"),
    ] {
        let world = World::new();
        let behaviour = format!("read -r call; case $call in *doctor-probe*) {behaviour} ;; esac");
        let hook = world.fake_gate("bin/shellgate", &behaviour);
        world.write(USER, settings("*", &json!([hook])));
        world.doctor().assert(code, finding);
    }
}

#[cfg(unix)]
#[test]
fn a_gate_that_answers_wrongly_is_a_problem() {
    for (behaviour, finding) in [
        ("exit 0", "lets `git doctor-probe` run"),
        ("echo no >&2; exit 2", "blocks even `echo hello`: no"),
        ("exit 101", "fails (exit status: 101)"),
        (&answer("ask"), "only asks"),
        (&answer("allow"), "no answer of ours"),
    ] {
        let world = World::new();
        let hook = world.fake_gate("bin/shellgate", behaviour);
        // The healthy hook beside it does not make up for it.
        world.write(USER, settings("*", &json!([hook, real_hook()])));
        world.doctor().assert(1, finding);
    }
}

#[cfg(unix)]
#[test]
fn a_gate_that_hangs_is_given_up() {
    let world = World::new();
    world.make_fifo("home/silent");
    let mut hook = world.fake_gate("bin/shellgate", r#"read -r line <"$HOME/silent""#);
    hook["timeout"] = json!(0.1);
    world.write(USER, settings("*", &json!([hook])));
    world.doctor().assert(1, "gives no answer in 0.1 s");
}

#[cfg(unix)]
#[test]
fn other_peoples_programs_are_not_run() {
    let world = World::installed();
    let mark = r#": >"$HOME/ran""#;
    let linter = world.fake_gate("bin/linter", mark);
    let impostor = world.fake_gate("project/shellgate", mark);
    let chained = json!({ "type": "command", "command": format!("{mark}; shellgate hook") });
    world.write(PROJECT, settings("*", &json!([linter, chained])));
    world.doctor().assert(0, "more than a plain call");
    world.write(PROJECT, settings("*", &json!([impostor])));
    world.doctor().assert(1, "comes with the project");
    // In single quotes this is a path in the project, though it reads like the user's own gate.
    world.link("home/shellgate", GATE);
    world.fake_gate("project/$HOME/shellgate", mark);
    let quoted = json!({ "type": "command", "command": "'$HOME/shellgate' hook" });
    world.write(LOCAL, settings("*", &json!([quoted])));
    world.doctor().assert(1, "comes with the project");
    assert!(!world.path("home/ran").exists());

    // The control: the user's own settings may name it.
    fs::rename(world.path(PROJECT), world.path(USER)).unwrap();
    world.doctor().assert(1, "lets");
    assert!(world.path("home/ran").exists());
}

#[cfg(unix)]
#[test]
fn a_downloaded_plugin_is_tried_in_its_copy() {
    let world = World::new();
    world.add_plugin("copy");
    world.doctor().assert(1, "it is not installed");

    let copies = json!([
        { "installPath": world.path("other"), "projectPath": world.path("elsewhere") },
        { "installPath": world.path("copy") },
    ]);
    let records = json!({ "version": 2, "plugins": { "shellgate@team": copies } });
    world.write(
        "home/.claude/plugins/installed_plugins.json",
        records.to_string(),
    );
    world.doctor().assert(0, "copy/hooks/hooks.json");

    fs::remove_file(world.path("copy/libexec/shellgate")).unwrap();
    let mut command = world.doctor_command();
    Run::of(command.env("PATH", world.path("empty"))).assert(1, "its binary is not in the plugin");
    world.write(LOCAL, r#"{"enabledPlugins": {"shellgate@team": false}}"#);
    world.doctor().assert(1, "is disabled in");
}

#[cfg(unix)]
#[test]
fn a_policy_that_lets_git_run_is_tried_on_something_else() {
    let world = World::installed();
    world.write(POLICY, "preset = 'any'\ncommands.deny = ['git push']");
    let report = world.doctor().assert(0, "it denies `shellgate uninstall`");
    report
        .says("it is the `git` that programs find")
        .says("Bash, Monitor: in force");

    let hook = world.fake_gate("home/bin/shellgate", "exit 0");
    world.write(USER, settings("*", &json!([hook])));
    world
        .doctor()
        .assert(1, "it lets `shellgate uninstall` run");
}

#[test]
fn nothing_is_claimed_of_a_pattern_without_examples() {
    let world = World::installed();
    world.write(POLICY, "commands.allow = ['git log']");
    assert!(
        !world
            .doctor()
            .assert(0, "git log")
            .stdout
            .contains("examples")
    );
}
