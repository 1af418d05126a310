//! The `shellgate` command, as a user or a host sees it.

#![allow(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    reason = "a test fails by panicking"
)]

mod advice;
mod bounds;
mod check;
mod help;
mod hook;
#[cfg(target_os = "linux")]
mod odd_paths;
#[cfg(target_os = "linux")]
mod scarcity;
mod underlining;
#[path = "../setup/world.rs"]
mod world;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, thread};

use world::Run;

fn shellgate(arguments: &[&str], input: impl Into<Vec<u8>>) -> Run {
    // Without a home, the command would look up the real one, for its policy and its log.
    let home = tempfile::tempdir().unwrap();
    outcome(gate(home.path()).args(arguments), input)
}

const BINARY: &str = env!("CARGO_BIN_EXE_shellgate");

fn gate(home: &Path) -> Command {
    let mut command = world::at_home(BINARY, home);
    // The checkout may hold a developer's own settings.
    command.current_dir(home);
    command.env(world::MANAGED_VARIABLE, home.join("managed"));
    command
}

fn outcome(command: &mut Command, input: impl Into<Vec<u8>>) -> Run {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.into());
    // The command may rightly exit before it has read everything.
    thread::spawn(move || _ = stdin.write_all(&input));
    child.wait_with_output().unwrap().into()
}

fn log(home: &Path) -> String {
    fs::read_to_string(home.join(".local/state/shellgate/denials.jsonl")).unwrap()
}
