//! The backstop in each client, tried with a compiled program, which the hook cannot read.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::clients::{CODEX, Client, PI};
use super::session::Session;
use super::{TAG, assert_made, for_clients, in_project, user};
use crate::mock_model::ToolCall;
use crate::sandbox::{HOME, Sandbox};
use crate::steps::{DENIAL, write};
use crate::world::assert_holds;

const POLICY: &str = "/home/user/.config/shellgate/policy.toml";

fn prepare(sandbox: &Sandbox, client: &Client) {
    let line = "git status && touch inspected && git commit --allow-empty -m x && touch permitted; \
        git push . HEAD:refs/tags/from-the-model";
    let source = format!("#include <stdlib.h>\nint main() {{ return !!system({line:?}); }}\n");
    write("./a.c", &source);
    write(POLICY, "commands.allow = ['git commit', 'git status']");
    let install = format!("shellgate install --agent {}", client.name);
    user(sandbox, &format!("gcc a.c -o compiled && {install}")).exits(0);
}

/// The log shows that the client's own calls were not refused.
fn assert_holds_in(sandbox: &Sandbox, session: &Session<'_>, client: &Client) {
    let [told] = session.play(sandbox, [(client.shell)("./compiled")]);
    assert_holds(&told, DENIAL);
    assert_made("permitted");
    assert!(!Path::new(TAG).exists());
    let log = user(sandbox, "shellgate log --json").exits(0).stdout;
    assert_eq!(log.lines().count(), 1, "{log}");
}

for_clients!(install_switches_it_on: gemini = GEMINI, opencode = OPENCODE, pi = PI);

fn install_switches_it_on(sandbox: &Sandbox, client: &Client) {
    prepare(sandbox, client);
    assert_holds_in(sandbox, &Session::of(client), client);
    let doctor = "GEMINI_CLI_TRUST_WORKSPACE=true shellgate doctor --agent";
    user(sandbox, &format!("{doctor} {}", client.name)).assert(0, "it refuses a program's `git");
}

/// There a command can write neither to the state folder nor to `.git`.
#[test]
fn install_switches_it_on_in_codexs_sandbox() {
    let client = Client {
        start: |url| {
            let open = "--dangerously-bypass-approvals-and-sandbox";
            (CODEX.start)(url).replacing(open, "--sandbox workspace-write")
        },
        ..CODEX
    };
    in_project(|sandbox| {
        prepare(sandbox, &client);
        let calls = ["touch ~/outside", "./compiled"].map(client.shell);
        let [outside, told] = Session::of(&client).play(sandbox, calls);
        assert_holds(&outside, "Read-only file system");
        assert_holds(&told, DENIAL);
        assert_holds(&told, "git push");
        assert_made("inspected");
        user(sandbox, "shellgate doctor --agent codex").says("in force for the model's commands");
    });
}

/// With the user's shim and the project's, which both change the client's variables.
#[test]
fn pi_has_its_own_path_back_after_each_turn() {
    in_project(|sandbox| {
        prepare(sandbox, &PI);
        user(sandbox, "shellgate install --agent pi --project").exits(0);
        let witness = "import fs from 'node:fs';
            export default (pi) => pi.on('agent_end', () => fs.writeFileSync('path', process.env.PATH));";
        write(".pi/extensions/witness.js", witness);
        let calls = ["true", "./compiled"].map(PI.shell);
        let [_, told] = Session::of(&PI).with(PI.trust).play(sandbox, calls);
        assert_holds(&told, DENIAL);
        let path = fs::read_to_string("path").unwrap();
        assert!(!path.contains("backstop"), "{path}");
    });
}

#[test]
fn a_shim_heeds_a_policy_that_turns_it_off() {
    in_project(|sandbox| {
        prepare(sandbox, &PI);
        write(POLICY, "backstop = false");
        Session::of(&PI).play(sandbox, [(PI.shell)("./compiled")]);
        assert_made(TAG);
        user(sandbox, "shellgate doctor --agent pi").assert(0, "turns it off");
    });
}

// Codex runs each command in a login shell. Gemini and Copilot give git settings of their own.
for_clients!(run_switches_it_on:
    codex = CODEX, gemini = GEMINI, copilot = COPILOT, qwen = QWEN);

fn run_switches_it_on(sandbox: &Sandbox, client: &Client) {
    prepare(sandbox, client);
    // Each displaces the variable that `install` has set.
    write("./.env", "");
    let own = "shell_environment_policy.set.BASH_ENV = 'own.sh'";
    write(&format!("{HOME}/.codex/config.toml"), own);
    let doctor = format!("shellgate doctor --agent {}", client.name);
    user(sandbox, &doctor).says(&format!("shellgate run -- {}", client.name));
    assert_holds_in(sandbox, &Session::of(client).behind_run(), client);
}

/// Starts a shell on a terminal, and types git into it. Returns all that the model was told.
fn type_into(sandbox: &Sandbox, session: &Session<'_>, shell: &'static str) -> String {
    let [first, second] = session.improvise(sandbox, move |told| match told {
        [] => Some(ToolCall::new(
            "exec_command",
            json!({"cmd": shell, "tty": true, "yield_time_ms": 500}),
        )),
        [started] => {
            let id = started
                .split("session ID ")
                .nth(1)
                .and_then(|it| it.lines().next());
            let id: u64 = id.map_or(0, |it| it.parse().unwrap());
            let chars = "git tag from-the-model; exit\n";
            let input = json!({"session_id": id, "chars": chars, "yield_time_ms": 30_000});
            Some(ToolCall::new("write_stdin", input))
        }
        _ => None,
    });
    first + &second
}

#[test]
fn codex_calls_no_hook_for_typed_text() {
    const SETTING: &str = "unified_exec_tty";
    in_project(|sandbox| {
        user(sandbox, "shellgate install --agent codex").exits(0);
        let session = Session::of(&CODEX);
        assert_holds(&type_into(sandbox, &session, "bash"), DENIAL);
        assert!(!Path::new(TAG).exists());

        // A known gap: Debian's profile resets PATH, and an interactive bash ignores BASH_ENV.
        type_into(sandbox, &session, "bash -l");
        assert_made(TAG);
        user(sandbox, "shellgate doctor --agent codex").says(SETTING);

        write(
            &format!("{HOME}/.codex/config.toml"),
            &format!("features.{SETTING} = false"),
        );
        type_into(sandbox, &session, "bash -l");
        assert!(!Path::new(TAG).exists());
        assert!(
            !user(sandbox, "shellgate doctor --agent codex")
                .text()
                .contains(SETTING)
        );
    });
}
