//! A client that takes only a fixed `BASH_ENV` enters the session that its hook has opened. Here the
//! hook's rule is stricter than the user's, which a session that the shell opens itself would have.

use std::fs;

use serde_json::json;

use crate::world::World;

fn installed(agent: &str) -> World {
    let world = World::new();
    world.policy("preset = 'everyday'");
    world
        .shell(&format!("shellgate install --agent {agent}"))
        .exits(0);
    world
}

/// Writes the payload for a command of this session, and returns a line that shows it to the hook.
fn hook(world: &World, agent: &str, tool: &str, session: &str) -> String {
    let input = json!({ "command": "ls" });
    let (file, folder) = (format!("{agent}.json"), world.path("project"));
    let call =
        json!({ "session_id": session, "cwd": folder, "tool_name": tool, "tool_input": input });
    world.write(&file, call.to_string());
    format!("shellgate hook --agent {agent} --policy never <~/{file}")
}

#[test]
fn geminis_shell_finds_the_session_by_the_clients_process() {
    let world = installed("gemini");
    world.link("bin/gemini", "bash");
    let hook = hook(&world, "gemini", "run_shell_command", "a");
    world.write("hook.sh", format!("{hook}\nexit\n"));
    let commit = "GEMINI_CLI=1 BASH_ENV=~/.gemini/shellgate-backstop.sh bash -c \"git commit\"";
    world.check_outside(
        &[&format!("gemini -c '{commit}; exit'")],
        &[&format!("gemini -c 'sh ~/hook.sh; {commit}; exit'")],
    );
}

#[test]
fn codexs_shell_finds_the_session_by_its_id_even_if_the_entrance_was_lost() {
    let world = installed("codex");
    let hook = hook(&world, "codex", "Bash", "a-1");
    world.shell(&hook).exits(0);
    fs::remove_dir_all(world.path(".local/state/shellgate/backstop/codex-at-a-1")).unwrap();
    world.shell(&hook).exits(0);
    let commit = "BASH_ENV=~/.codex/shellgate-backstop.sh bash -c 'git commit'";
    world.check_outside(
        &[&format!("CODEX_SESSION_ID=b {commit}")],
        &[&format!("CODEX_SESSION_ID=a-1 {commit}")],
    );
}

#[test]
fn a_second_hook_adds_its_rule_to_the_first() {
    let world = installed("codex");
    let hook = hook(&world, "codex", "Bash", "a");
    world.shell(&hook.replace("never", "everyday")).exits(0);
    world.shell(&hook).exits(0);
    let line = "CODEX_SESSION_ID=a BASH_ENV=~/.codex/shellgate-backstop.sh bash -c 'git commit'";
    world.check_outside(&[], &[line]);
}

#[test]
fn an_id_that_is_a_path_opens_no_session() {
    let world = installed("codex");
    let run = world.shell(&hook(&world, "codex", "Bash", "a/../b"));
    run.says("cannot name a folder");
}
