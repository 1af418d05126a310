//! What the lab says about the programs that it lacks.

use crate::{LAB, Run, World};

fn without_programs(line: &str) -> Run {
    let world = World::new();
    world.write("cases.jsonl", r#"{"shell": "powershell", "command": "ls"}"#);
    Run::of(world.command(LAB, line).env("PATH", world.path("empty")))
}

#[test]
fn the_doctor_names_each_missing_program_with_its_remedy() {
    without_programs("doctor")
        .exits(3)
        .prints("MISSING  bwrap")
        .prints("apt-get install bubblewrap")
        .prints("conda-forge powershell")
        .prints("ok       /bin/bash")
        .prints("absent   cargo-mutants");
}

#[test]
fn the_doctor_starts_the_sandbox() {
    Run::of(&mut World::new().command(LAB, "doctor")).assert(0, "the sandbox starts");
}

#[test]
fn an_incomplete_comparison_says_what_to_install() {
    without_programs("compare --cases cases.jsonl --out out")
        .exits(3)
        .complains("conda-forge powershell");
}
