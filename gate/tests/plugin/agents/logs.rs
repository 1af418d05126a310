//! `replay` on the logs that each client has just written.

use std::{env, fs};

use super::clients::Client;
use super::session::Session;
use super::{GIT, for_clients, user};
use crate::sandbox::{PROJECT, Sandbox};

for_clients!(replay_finds_the_projects_calls:
    codex = CODEX, gemini = GEMINI, copilot = COPILOT, opencode = OPENCODE, qwen = QWEN, pi = PI);

fn replay_finds_the_projects_calls(sandbox: &Sandbox, client: &Client) {
    let agent = format!("--agent {}", client.name);
    user(sandbox, &format!("shellgate install {agent}")).exits(0);
    Session::of(client).play(sandbox, ["ls", GIT, "ls"].map(client.shell));
    let replay = || user(sandbox, &format!("shellgate replay {agent}"));
    let run = replay().assert(0, "3 calls read: 2 passed, 0 asked, 1 denied; 0 damaged");
    assert!(run.stderr.is_empty() && !run.stdout.contains("stood in"));

    let other = format!("{PROJECT}-old");
    fs::create_dir(&other).unwrap();
    env::set_current_dir(other).unwrap();
    replay().assert(2, "holds no session of");
}
