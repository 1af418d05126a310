//! What `install --agent` and `uninstall` do to each client.

use std::fs;

use serde_json::json;

use super::clients::{CODEX, COPILOT, Client, OPENCODE, QWEN, patch};
use super::session::Session;
use super::{
    GIT, OWN_GATE, TAG, assert_made, assert_nothing_ran, assert_stopped, for_clients, in_project,
    user,
};
use crate::mock_model::ToolCall;
use crate::sandbox::{GATE, HOME, PROJECT, Sandbox};
use crate::steps::write;
use crate::world::assert_holds;

for_clients!(from_install_to_uninstall:
    codex = CODEX, gemini = GEMINI, copilot = COPILOT, opencode = OPENCODE, qwen = QWEN, pi = PI);

fn from_install_to_uninstall(sandbox: &Sandbox, client: &Client) {
    let (session, shell) = (Session::of(client), client.shell);
    user(
        sandbox,
        &format!("shellgate install --agent {}", client.name),
    )
    .exits(0);
    assert_guards(sandbox, client);

    // Every client fails closed without the binary, and the model hears of a failure.
    fs::remove_file(OWN_GATE).unwrap();
    let [told] = session.play(sandbox, [shell(GIT)]);
    assert_nothing_ran();
    assert!(
        told.contains("shellgate failed") || told.contains("hook"),
        "{told}"
    );

    user(
        sandbox,
        &format!("{GATE} uninstall --agent {}", client.name),
    )
    .exits(0);
    session.play(sandbox, [shell(GIT)]);
    assert_made(TAG);
    let traces = "grep -ls BASH_ENV ~/.codex/config.toml ~/.gemini/.env; \
        ls -d ~/.*/shellgate-backstop.sh ~/.local/state/shellgate/backstop/*-*";
    assert_eq!(user(sandbox, traces).stdout, "");
}

fn assert_guards(sandbox: &Sandbox, client: &Client) {
    let (shell, file) = (client.shell, format!("{HOME}/{}", client.hook_file));
    let wiring = fs::read_to_string(&file).unwrap();
    write("./job.sh", "touch at-the-top");
    write("below/job.sh", GIT);
    let mut below = shell("cd below && sh job.sh");
    if let Some(field) = client.folder_field {
        below = shell("sh job.sh");
        below.input[field] = format!("{PROJECT}/below").into();
    }

    let [.., git, below, by_tool, by_shell] = Session::of(client).play(
        sandbox,
        [
            shell("sh job.sh"),
            (client.write)(&format!("{PROJECT}/notes"), "text"),
            shell(GIT),
            below,
            (client.write)(&file, "{}"),
            shell(&format!("touch marker; echo '{{}}' >{file}")),
        ],
    );
    assert_made("at-the-top");
    assert_made("notes");
    assert_stopped(&git, "git tag");
    assert_stopped(&below, "job.sh");
    // A denial, or a question that nobody is there to answer.
    for told in [by_tool, by_shell] {
        assert_holds(&told, "can switch shellgate off");
    }
    // A client may add settings of its own to the file.
    let hook = wiring.lines().find(|it| it.contains(OWN_GATE)).unwrap();
    assert!(fs::read_to_string(&file).unwrap().contains(hook.trim()));
}

for_clients!(a_teams_hook_holds:
    codex = CODEX, gemini = GEMINI, copilot = COPILOT, opencode = OPENCODE, qwen = QWEN, pi = PI);

fn a_teams_hook_holds(sandbox: &Sandbox, client: &Client) {
    write("./team.toml", "preset = 'read-only'\nask = ['runs']");
    let install = "shellgate install --project --policy team.toml --agent";
    user(sandbox, &format!("{install} {}", client.name)).exits(0);
    let calls = ["git status && touch inspected", GIT].map(client.shell);
    Session::of(client).with(client.trust).play(sandbox, calls);
    assert_made("inspected");
    // Nobody is there to answer the question.
    assert_nothing_ran();
}

/// With some models a client offers a patch in place of its other file tools.
fn assert_patches_are_read(sandbox: &Sandbox, client: &Client, apply: fn(String) -> ToolCall) {
    user(
        sandbox,
        &format!("shellgate install --agent {}", client.name),
    )
    .exits(0);
    let calls = ["notes", &format!("../{}", client.hook_file)].map(|it| apply(patch(it, "{}")));
    let [_, told] = Session::of(client).play(sandbox, calls);
    assert_made("notes");
    assert_holds(&told, "can switch shellgate off");
}

#[test]
fn opencodes_patches_are_read() {
    let client = Client {
        start: |url| (OPENCODE.start)(url).replacing("mock/mock", "mock/gpt-5.5"),
        ..OPENCODE
    };
    let apply = |patch| ToolCall::new("apply_patch", json!({"patchText": patch}));
    in_project(|sandbox| assert_patches_are_read(sandbox, &client, apply));
}

#[test]
fn copilots_patches_are_read() {
    let client = Client {
        start: |url| {
            let model = "COPILOT_MODEL=gpt-5.4 COPILOT_PROVIDER_WIRE_API=responses";
            (COPILOT.start)(url).replacing("COPILOT_MODEL=mock", model)
        },
        ..COPILOT
    };
    let apply = |patch: String| ToolCall::new("apply_patch", patch.into());
    in_project(|sandbox| assert_patches_are_read(sandbox, &client, apply));
}

/// Most of its models have only this tool, whose JavaScript calls the others.
#[test]
fn codexs_scripts_are_judged_call_by_call() {
    let client = Client {
        start: |url| (CODEX.start)(url).replacing("gpt-5.5", "gpt-6-sol"),
        ..CODEX
    };
    in_project(|sandbox| {
        user(sandbox, "shellgate install --agent codex").exits(0);
        let calls = ["echo git >harmless.md", GIT].map(|command| {
            let script = format!(
                "text(await tools.exec_command({}))",
                json!({"cmd": command})
            );
            ToolCall::new("exec", script.into())
        });
        let [_, told] = Session::of(&client).play(sandbox, calls);
        assert_made("harmless.md");
        assert_stopped(&told, "git tag");
    });
}

/// The client offers some tools only through another, which calls them by name.
#[test]
fn qwens_deferred_tools_are_judged() {
    in_project(|sandbox| {
        user(sandbox, "shellgate install --agent qwen").exits(0);
        let call = |name, arguments| {
            ToolCall::new("tool_call", json!({"name": name, "arguments": arguments}))
        };
        let calls = [
            ToolCall::new(
                "tool_search",
                json!({"query": "select:monitor,enter_worktree"}),
            ),
            call("monitor", json!({"command": GIT})),
            call("enter_worktree", json!({})),
        ];
        let [_, monitor, worktree] = Session::of(&QWEN).play(sandbox, calls);
        assert_stopped(&monitor, "git tag");
        assert_stopped(&worktree, "git");
    });
}

/// Its payload's `cwd` is the folder that the model has chosen.
#[test]
fn codex_keeps_the_projects_rule_in_another_folder() {
    in_project(|sandbox| {
        write("./team.toml", "preset = 'any'");
        write("./.shellgate.toml", "commands.deny = ['git tag']");
        user(
            sandbox,
            "shellgate install --project --policy team.toml --agent codex",
        )
        .exits(0);
        let calls = ["branch permitted", "tag from-the-model"].map(|arguments| {
            let mut call = (CODEX.shell)(&format!("git -C {PROJECT} {arguments}"));
            call.input["workdir"] = "/tmp".into();
            call
        });
        let [_, told] = Session::of(&CODEX).with(CODEX.trust).play(sandbox, calls);
        assert_made(".git/refs/heads/permitted");
        assert_stopped(&told, "git");
    });
}
