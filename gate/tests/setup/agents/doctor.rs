//! What `shellgate doctor --agent` finds in the settings of each client.

use serde_json::{Value, json};

use crate::{GATE, Run, World};

const CODEX_CONFIG: &str = "home/.codex/config.toml";

/// The backstop is off, as trying it takes most of the doctor's time.
fn installed(agent: &str, options: &[&str]) -> World {
    let world = World::new();
    world.write(crate::POLICY, "backstop = false");
    world.install(&[&["--agent", agent], options].concat());
    world
}

fn doctor(world: &World, agent: &str) -> Run {
    world.run(&["doctor", "--agent", agent])
}

/// The doctor must report `finding` for the first text of the file, and not for the second.
#[track_caller]
fn check(agent: &str, file: &str, texts: [&str; 2], finding: &str) {
    let world = installed(agent, &[]);
    world.write(file, texts[0]);
    doctor(&world, agent).says(finding);
    world.write(file, texts[1]);
    let report = doctor(&world, agent).stdout;
    assert!(!report.contains(finding), "{report}");
}

#[test]
fn codex_can_switch_hooks_off_or_leave_a_live_shell_open() {
    let hooks = ["features.hooks = false", "features.hooks = true"];
    check(
        "codex",
        CODEX_CONFIG,
        hooks,
        "PROBLEM  `features.hooks` is false",
    );
    let tty = ["", "features.unified_exec_tty = false"];
    check("codex", CODEX_CONFIG, tty, "warning  no hook sees");
}

#[test]
fn gemini_can_switch_off_all_hooks_or_ours() {
    let file = "project/.gemini/settings.json";
    let all = [
        r#"{"hooksConfig": {"enabled": false}}"#,
        r#"{"hooksConfig": {"enabled": true}}"#,
    ];
    check("gemini", file, all, "PROBLEM  `hooksConfig.enabled`");
    let ours = [
        r#"{"hooksConfig": {"disabled": ["shellgate"]}}"#,
        r#"{"hooksConfig": {"disabled": ["audit"]}}"#,
    ];
    check("gemini", file, ours, "PROBLEM  `hooksConfig.disabled`");
}

#[test]
fn copilot_heeds_claude_codes_switch() {
    let texts = [
        r#"{"disableAllHooks": true}"#,
        r#"{"disableAllHooks": false}"#,
    ];
    check("copilot", crate::LOCAL, texts, "PROBLEM  `disableAllHooks`");
}

#[test]
fn pi_can_exclude_the_extension_by_name_or_by_a_wildcard() {
    for entries in [["-extensions/shellgate.js", "-other.js"], ["!*.js", "*.js"]] {
        let [excluding, other] = entries.map(|it| json!({ "extensions": [it] }).to_string());
        check(
            "pi",
            "project/.pi/settings.json",
            [&excluding, &other],
            "PROBLEM  `extensions`",
        );
    }
}

#[test]
fn only_a_projects_hook_needs_its_folder_trusted() {
    for agent in ["copilot", "pi"] {
        let warns = |options| {
            let report = doctor(&installed(agent, options), agent).exits(0);
            report.stdout.contains("until you trust")
        };
        assert!(warns(&["--project"]) && !warns(&[]), "{agent}");
    }
}

#[test]
fn codex_must_trust_the_hook_as_it_is_now() {
    // Of `{"event_name":"pre_tool_use","hooks":[{"async":false,"command":…}]}`, with sorted keys.
    const DIGEST: &str = "sha256:b1c5a931d30894e5057f15edbb711decf71c8f7a52a61b69ef9c53ce5b6b3c8b";
    let world = World::new();
    let ours = json!({ "type": "command", "command": "shellgate hook --agent codex", "timeout": 30, "onFailure": "block" });
    let groups = json!([{ "hooks": [{ "command": "audit" }] }, { "hooks": [ours] }]);
    let file = "home/.codex/hooks.json";
    world.write(
        file,
        json!({ "hooks": { "PreToolUse": groups } }).to_string(),
    );
    for (place, state, finding) in [
        (
            1,
            format!("trusted_hash = '{DIGEST}'"),
            "ok       you have trusted it",
        ),
        (
            0,
            format!("trusted_hash = '{DIGEST}'"),
            "PROBLEM  Codex skips a hook",
        ),
        (
            1,
            "trusted_hash = 'sha256:0'".to_owned(),
            "PROBLEM  it has changed",
        ),
        (
            1,
            "enabled = false".to_owned(),
            "PROBLEM  it is switched off",
        ),
    ] {
        let key = format!("{}:pre_tool_use:{place}:0", world.path(file).display());
        world.write(CODEX_CONFIG, format!("[hooks.state.'{key}']\n{state}"));
        let mut doctor = world.command(GATE, &["doctor", "--agent", "codex"]);
        Run::of(doctor.env("PATH", world.path("empty"))).says(finding);
    }
}

#[test]
fn gemini_trusts_a_folder_by_the_rule_with_the_longest_path() {
    let world = installed("gemini", &[]);
    for (rules, code) in [
        (&[("project", "TRUST_FOLDER")][..], 0),
        (&[("other", "TRUST_FOLDER")], 1),
        (&[("other", "TRUST_PARENT")], 0),
        (&[("", "TRUST_FOLDER"), ("project", "DO_NOT_TRUST")], 1),
    ] {
        let rule = |(folder, level): &(&str, &str)| {
            (world.path(folder).display().to_string(), json!(level))
        };
        let rules: Value = rules.iter().map(rule).collect();
        world.write("home/.gemini/trustedFolders.json", rules.to_string());
        doctor(&world, "gemini").exits(code);
    }
}

#[test]
fn only_the_user_can_do_without_geminis_trust() {
    let world = installed("gemini", &[]);
    let mut trusting = world.command(GATE, &["doctor", "--agent", "gemini"]);
    Run::of(trusting.env("GEMINI_CLI_TRUST_WORKSPACE", "true")).exits(0);
    for (folder, code) in [("project", 1), ("home", 0)] {
        let text = r#"{"security": {"folderTrust": {"enabled": false}}}"#;
        let file = format!("{folder}/.gemini/settings.json");
        world.write(&file, text);
        world.run(&["install", "--agent", "gemini"]).exits(0);
        doctor(&world, "gemini").exits(code);
    }
}

#[test]
fn a_hook_that_was_changed_by_hand_is_a_problem() {
    let (world, file) = (installed("qwen", &[]), "home/.qwen/settings.json");
    world.write(file, world.read(file).replace(".*", "edit"));
    doctor(&world, "qwen").assert(1, "it is not as `shellgate install --agent qwen` writes it");
}

#[test]
fn agents_get_headings_only_if_there_are_several() {
    let world = installed("qwen", &[]);
    assert!(doctor(&world, "qwen").stdout.starts_with("Hook in"));
    world.write("home/.cursor/rules", "");
    doctor(&world, "all")
        .prints("# Qwen\n")
        .prints("# Cursor\n");
}

#[cfg(unix)]
fn wire_qwen(world: &World, folder: &str, program: &str, behaviour: &str) {
    world.write_with_mode(program, &format!("#!/bin/sh\n{behaviour}"), 0o755);
    let program = world.path(program);
    let line = shlex::try_join([program.to_str().unwrap(), "hook", "--agent", "qwen"]).unwrap();
    let hooks = json!([{ "type": "command", "command": line }]);
    world.write(
        &format!("{folder}/.qwen/settings.json"),
        crate::settings(".*", &hooks),
    );
}

#[cfg(unix)]
#[test]
fn a_gate_that_answers_wrongly_is_a_problem() {
    for (behaviour, finding) in [
        ("exit 0", "it lets `git doctor-probe` run"),
        ("echo {}", "it only asks about `git doctor-probe`"),
        (
            "exit 1",
            "on `git doctor-probe` it ends with exit status: 1",
        ),
    ] {
        let world = World::new();
        wire_qwen(&world, "home", "bin/shellgate", behaviour);
        doctor(&world, "qwen").assert(1, finding);
    }
}

#[cfg(unix)]
#[test]
fn a_program_in_the_project_is_not_run_unless_that_is_the_home() {
    for (folder, runs) in [("project", false), ("home", true)] {
        let world = World::new();
        wire_qwen(
            &world,
            folder,
            &format!("{folder}/shellgate"),
            r#": >"$HOME/ran""#,
        );
        let mut doctor = world.command(GATE, &["doctor", "--agent", "qwen"]);
        let report = Run::of(doctor.current_dir(world.path(folder))).stdout;
        assert_eq!(world.path("home/ran").exists(), runs);
        assert_eq!(report.contains("lies in the project"), !runs);
    }
}

#[cfg(unix)]
#[test]
fn a_project_cannot_lend_the_gates_name_to_a_shell_or_to_a_script_above_it() {
    for (folder, program) in [
        ("project", "./shellgate"),
        ("project/sub", "../tools/shellgate"),
    ] {
        let (world, behaviour) = (World::new(), r#": >"$HOME/ran""#);
        world.write("project/.git/HEAD", "");
        world.write("project/hook", behaviour);
        world.fake_gate("project/tools/shellgate", behaviour);
        std::os::unix::fs::symlink("/bin/sh", world.path("project/shellgate")).unwrap();
        let line = format!("{program} hook --agent qwen");
        let hooks = json!([{ "type": "command", "command": line }]);
        let file = format!("{folder}/.qwen/settings.json");
        world.write(&file, crate::settings(".*", &hooks));
        let mut doctor = world.command(GATE, &["doctor", "--agent", "qwen"]);
        Run::of(doctor.current_dir(world.path(folder))).assert(1, "so it is not tried");
        assert!(!world.path("home/ran").exists());
    }
}
