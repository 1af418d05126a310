//! `shellgate install` from a folder that a package manager may remove.

#![cfg(unix)]

use std::fs;
use std::process::Command;

use crate::{GATE, PROJECT, Run, USER, World};

const COPY: &str = "home/.local/share/shellgate/bin/shellgate";
const IN_NPM: &str = "cache/node_modules/shellgate-linux-x86_64/bin/shellgate";
const IN_PYTHON: &str = "cache/environment/bin/shellgate";

fn world_with(binary: &str) -> World {
    let world = World::new();
    world.write("cache/environment/pyvenv.cfg", "");
    // A copy made here could not be run while another test's child has it open.
    Run::of(Command::new("cp").arg(GATE).arg(world.prepare(binary))).exits(0);
    world
}

fn command(world: &World, binary: &str, arguments: &[&str]) -> Command {
    world.command(world.path(binary).to_str().unwrap(), arguments)
}

fn run(world: &World, binary: &str, arguments: &[&str]) -> Run {
    Run::of(&mut command(world, binary, arguments))
}

#[test]
fn every_agents_hook_outlasts_the_cache() {
    let agents = [
        "claude", "codex", "copilot", "cursor", "gemini", "opencode", "pi", "qwen",
    ];
    for binary in [IN_NPM, IN_PYTHON] {
        let world = world_with(binary);
        let copy = world.path(COPY).display().to_string();
        for agent in agents {
            run(&world, binary, &["install", "--agent", agent]).assert(0, &copy);
        }
        fs::remove_dir_all(world.path("cache")).unwrap();
        for agent in agents {
            run(&world, COPY, &["doctor", "--agent", agent]).says("it denies `git doctor-probe`");
        }
    }
}

#[test]
fn after_an_upgrade_the_doctor_warns_until_install_replaces_the_copy() {
    let world = world_with(IN_NPM);
    run(&world, IN_NPM, &["install"]).assert(0, "Copied");
    let mut upgrade = Command::new("truncate");
    Run::of(upgrade.args(["-s", "+1"]).arg(world.path(IN_NPM))).exits(0);
    run(&world, IN_NPM, &["doctor"]).assert(0, "another build");

    let again = run(&world, IN_NPM, &["install"]);
    again.assert(0, "Copied").says("The hook is already");
    let report = run(&world, IN_NPM, &["doctor"]).exits(0);
    assert!(!report.text().contains("another build"));
    assert_eq!(world.count_files("home/.local/share/shellgate/bin"), 1);
}

#[test]
fn a_dry_run_copies_nothing() {
    let world = world_with(IN_NPM);
    run(&world, IN_NPM, &["install", "--dry-run"]).assert(0, "Would copy");
    assert_eq!(world.count_files("home"), 0);
}

#[test]
fn without_a_copy_no_hook_is_written() {
    let world = world_with(IN_NPM);
    world.write("home/.local/share/shellgate", "");
    run(&world, IN_NPM, &["install"]).assert(2, COPY);
    assert!(!world.path(USER).exists());
}

#[test]
fn the_copy_lies_in_the_users_data_folder() {
    let world = world_with(IN_NPM);
    let mut install = command(&world, IN_NPM, &["install"]);
    Run::of(install.env("XDG_DATA_HOME", world.path("data"))).exits(0);
    let hook = &world.json(USER)["hooks"]["PreToolUse"][0]["hooks"][0];
    assert_eq!(
        hook["command"].as_str(),
        world.path("data/shellgate/bin/shellgate").to_str()
    );
}

#[test]
fn the_copy_is_protected() {
    let call = World::new().hook("echo > ~/.local/share/shellgate/bin/shellgate");
    call.prints(r#""permissionDecision":"ask""#);
}

/// `uvx` puts its environment on PATH for one run, and `uv tool install` links to it for good.
#[test]
fn a_teams_hook_needs_a_lasting_place_on_path() {
    let world = world_with(IN_PYTHON);
    world.link("bin/shellgate", world.path(IN_PYTHON));
    for (folder, hook) in [
        ("cache/environment/bin", COPY),
        ("bin", "\"shellgate hook ||"),
    ] {
        let mut install = command(&world, IN_PYTHON, &["install", "--project"]);
        Run::of(install.env("PATH", world.path(folder))).exits(0);
        assert!(world.read(PROJECT).contains(hook), "{folder}");
    }
}
