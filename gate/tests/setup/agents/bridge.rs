//! The backstop of the clients that take only a fixed `BASH_ENV`. A plain bash stands for their tool.

use std::process::Command;

use serde_json::json;

use super::{CODEX, COPILOT, GEMINI};
use crate::world::assert_holds;
use crate::{GATE, Run, World};

const CONFIG: &str = "home/.codex/config.toml";
const DOTENV: &str = "home/.gemini/.env";
const POLICY: &str = "home/.config/shellgate/policy.toml";
const STATE: &str = "home/.local/state/shellgate";
const REFUSED: i32 = 128;
const PUSH: &str = "sh -c 'git push'";

fn script(agent: &str) -> String {
    format!("home/.{agent}/shellgate-backstop.sh")
}

fn installed(agent: &str) -> World {
    let world = World::new();
    world.git(&["init", "project"]);
    world.install(&["--agent", agent]);
    world
}

fn shell(world: &World, agent: &str, line: &str) -> Command {
    let mut bash = world.command("bash", &["-uc", line]);
    bash.env("BASH_ENV", world.path(&script(agent)));
    bash.envs([("CODEX_SESSION_ID", "S"), ("GEMINI_CLI", "1")]);
    bash
}

fn doctor(world: &World, agent: &str) -> Run {
    world.run(&["doctor", "--agent", agent])
}

#[test]
fn uninstalling_gives_the_users_settings_their_bytes_back() {
    for (agent, file, text) in [
        (
            "codex",
            CONFIG,
            "# Mine.\nmodel='a'\n\n[tui]\nx = 1.50\n# End.\n",
        ),
        ("codex", CONFIG, "\u{feff}model = 'a'\r\n[tui]\r\n"),
        (
            "codex",
            CONFIG,
            "[shell_environment_policy]\ninherit = 'core'\n[tui]\n",
        ),
        (
            "codex",
            CONFIG,
            "[shell_environment_policy]\nset = { A = 'b' }\n",
        ),
        (
            "codex",
            CONFIG,
            "shell_environment_policy = { inherit = 'all' }\n",
        ),
        (
            "codex",
            CONFIG,
            "shell_environment_policy.set.SHLVL = '1'\n",
        ),
        ("codex", CONFIG, "# Mine.\n[shell_environment_policy.set]\n"),
        (
            "gemini",
            DOTENV,
            "# BASH_ENV=old\r\nBASH_ENVY=1\r\nKEY=made-up",
        ),
    ] {
        let world = World::new();
        world.write_with_mode(file, text, 0o600);
        world.install(&["--agent", agent]);
        doctor(&world, agent).says("in force for the model's commands");
        world.run(&["uninstall", "--agent", agent]).exits(0);
        assert_eq!((world.read(file).as_str(), world.mode(file)), (text, 0o600));
    }
}

#[test]
fn what_is_the_users_own_or_broken_is_left_and_run_is_named() {
    for (agent, file, text) in [
        (
            "codex",
            CONFIG,
            "shell_environment_policy.set.BASH_ENV = ''",
        ),
        ("codex", CONFIG, "shell_environment_policy = 1"),
        ("codex", CONFIG, "model = "),
        ("gemini", DOTENV, "export BASH_ENV = ~/own.sh"),
        // Gemini would no longer read it.
        ("gemini", "home/.env", "GEMINI_API_KEY=made-up"),
    ] {
        let (world, advice) = (World::new(), format!("shellgate run -- {agent}"));
        world.write(file, text);
        world.run(&["install", "--agent", agent]).assert(0, &advice);
        doctor(&world, agent).says(&advice);
        assert!(!world.path(&script(agent)).exists());
        assert_eq!(world.path(DOTENV).exists(), file == DOTENV);
        world.run(&["uninstall", "--agent", agent]).exits(0);
        assert_eq!(world.read(file), text);
    }
}

#[test]
fn only_the_users_install_writes_it_and_uninstall_leaves_nothing() {
    for client in [CODEX, GEMINI] {
        let (world, agent) = (World::new(), client.agent);
        world.install(&["--agent", agent, "--project"]);
        world
            .run(&["install", "--agent", agent, "--dry-run"])
            .exits(0);
        assert_eq!(world.count_files(&format!("project/.{agent}")), 1);
        assert_eq!(world.count_files("home"), 0);
        doctor(&world, agent).says("without --project");

        world.install(&["--agent", agent]);
        client.expect(&world, &client.shell_payload(&world, "ls"), "pass");
        assert_eq!(world.count_files(&format!("{STATE}/backstop")), 2);
        world.run(&["uninstall", "--agent", agent]).exits(0);
        assert_eq!(world.count_files(&format!("home/.{agent}")), 0);
        assert!(!world.path(STATE).exists());

        world.install(&["--agent", agent]);
        let edit = json!({ "path": world.path(&script(agent)) });
        COPILOT.expect(&world, &COPILOT.payload(&world, "edit", edit), "ask");
    }
}

#[test]
fn doctor_names_what_keeps_the_script_from_the_shell() {
    let policy = "[shell_environment_policy]\ninclude_only = ['PATH']";
    for (agent, file, text, variable, cause) in [
        (
            "codex",
            "project/.codex/config.toml",
            policy,
            "A",
            "include_only",
        ),
        ("codex", "project/a", "", "SHELL", "only bash reads"),
        (
            "codex",
            &script("codex"),
            "",
            "A",
            "it needs `shellgate install",
        ),
        ("gemini", "project/.env", "", "A", "the nearest `.env`"),
        ("gemini", "project/a", "", "BASH_ENV", "outranks"),
        ("gemini", "project/a", "", "GITHUB_SHA", "redacts"),
    ] {
        let world = installed(agent);
        world.write(file, text);
        let mut doctor = world.command(GATE, &["doctor", "--agent", agent]);
        let run = Run::of(doctor.env(variable, "/missing/zsh"));
        run.says("not in force").says(cause);
    }
}

#[test]
fn the_hooks_session_is_entered_once_and_reads_the_users_own_file() {
    let world = installed("codex");
    world.write("own.sh", "echo own");
    let payload = CODEX.shell_payload(&world, "ls").to_string();
    let send = [
        "-c",
        r#"echo "$1" | "$0" hook --agent codex"#,
        GATE,
        &payload,
    ];
    for _ in 0..2 {
        Run::of(
            world
                .command("sh", &send)
                .env("BASH_ENV", world.path("own.sh")),
        )
        .exits(0);
    }
    // The project is the hook's, wherever the command starts.
    let line = format!("bash -c 'echo $PATH'; cd project && {PUSH}");
    let run = Run::of(shell(&world, "codex", &line).current_dir(&world.root)).exits(REFUSED);
    assert!(run.stdout.starts_with("own\nown\n"), "{}", run.stdout);
    assert_eq!(run.stdout.matches("/backstop/").count(), 1);
    assert_eq!(world.count_files(&format!("{STATE}/backstop")), 2);
}

#[test]
fn each_hooks_rule_holds() {
    let world = installed("codex");
    world.write("open.toml", "commands.allow = ['git tag']");
    let (open, payload) = (world.path("open.toml"), CODEX.shell_payload(&world, "ls"));
    let hook = [
        "hook",
        "--agent",
        "codex",
        "--policy",
        open.to_str().unwrap(),
    ];
    let tag = || Run::of(&mut shell(&world, "codex", "git tag new"));
    world.git(&["-C", "project", "commit", "--allow-empty", "-m", "first"]);
    world.answer(&hook, &payload.to_string()).exits(0);
    tag().exits(0);
    CODEX.expect(&world, &payload, "pass");
    tag().assert(REFUSED, "shellgate");
}

#[test]
fn what_the_real_git_starts_is_not_behind_it() {
    let world = installed("codex");
    world.write(POLICY, "commands.allow = ['git commit']");
    let hook = "#!/usr/bin/env bash\ngit branch --show-current && git config a.b c";
    world.write_with_mode("project/.git/hooks/pre-commit", hook, 0o755);
    world.write("home/.gitconfig", "[user]\nname = a\nemail = a@example.com");
    Run::of(&mut shell(&world, "codex", "git commit --allow-empty -m x")).exits(0);
    assert_holds(&world.read("project/.git/config"), "b = c");
}

#[test]
fn without_a_hook_the_script_opens_a_session_or_ends_the_shell() {
    for agent in ["codex", "gemini"] {
        let world = installed(agent);
        world.write(STATE, "");
        let run = Run::of(&mut shell(&world, agent, "echo ran")).exits(126);
        assert_eq!(run.complains("the command is blocked").stdout, "");
        std::fs::remove_file(world.path(STATE)).unwrap();
        Run::of(&mut shell(&world, agent, PUSH)).assert(REFUSED, "shellgate");
    }
}

#[test]
fn a_hook_that_cannot_open_the_session_denies() {
    let world = installed("codex");
    world.write(STATE, "");
    let run = CODEX.expect(&world, &CODEX.shell_payload(&world, "ls"), "deny");
    run.complains("the backstop cannot start");
}

#[test]
fn geminis_other_children_are_left_alone() {
    let world = installed("gemini");
    let run = Run::of(shell(&world, "gemini", "echo $PATH").env_remove("GEMINI_CLI"));
    assert!(!run.exits(0).stdout.contains("/backstop/"));
}

#[test]
fn a_policy_turns_it_off_before_or_after_install() {
    let world = installed("codex");
    world.write(POLICY, "backstop = false");
    CODEX.expect(&world, &CODEX.shell_payload(&world, "ls"), "pass");
    let run = Run::of(&mut shell(&world, "codex", "echo $PATH"));
    assert!(!run.exits(0).stdout.contains("/backstop/"));
    world
        .run(&["install", "--agent", "codex"])
        .assert(0, "Removed");
    assert_eq!(world.count_files("home/.codex"), 1);
}
