//! A session's folder, from its start to its removal.

use std::time::{Duration, SystemTime};

use crate::home::REFUSED;
use crate::world::{Run, World};

const SESSIONS: &str = ".local/state/shellgate/backstop";

/// Starts a session in `folder`, and returns the session's own.
fn start(world: &World, folder: &str) -> String {
    let line = format!("cd ~/{folder} && shellgate run -- sh -c 'echo ${{PATH%%:*}}'");
    let run = world.shell(&line).exits(0);
    let name = run.stdout.trim().rsplit('/').next().unwrap();
    format!("{SESSIONS}/{name}")
}

fn inside(world: &World, session: &str, line: &str) -> Run {
    world.shell(&format!("PATH=~/{session}:$PATH; {line}"))
}

#[test]
fn a_session_inside_another_can_only_tighten_the_rule() {
    let world = World::new();
    world.policy("preset = 'everyday'");
    world.check(
        &["shellgate run -- git commit"],
        &[
            "shellgate run --policy never -- git commit",
            "shellgate run --policy any -- git reset --hard",
            "cd ~/other && shellgate run -- git -C ~/project reset --hard",
        ],
    );
}

#[test]
fn the_record_keeps_no_value_of_a_variable() {
    let world = World::new();
    let line = "GIT_ASKPASS=made-up shellgate run -- sh -c 'cp ${PATH%%:*}/session.json ~'";
    world.shell(line).exits(0);
    let record = world.read("session.json");
    assert!(record.contains("GIT_ASKPASS") && !record.contains("made-up"));
}

#[test]
fn a_record_that_cannot_be_used_refuses_every_call() {
    let world = World::new();
    let session = start(&world, "project");
    let file = format!("{session}/session.json");
    let newer = world
        .read(&file)
        .replace(r#""version":1"#, r#""version":2"#);
    for (record, cause) in [(&*newer, "needs a newer shellgate"), ("{", "session.json")] {
        world.write(&file, record);
        inside(&world, &session, "git log")
            .assert(REFUSED, "damaged")
            .says(cause);
    }
}

#[test]
fn a_folder_that_is_gone_is_passed_over() {
    let line = format!("PATH=~/{SESSIONS}/gone:$PATH git log");
    World::new().check(&[&line], &[]);
}

#[test]
fn a_folder_is_removed_after_thirty_days() {
    let world = World::new();
    let session = start(&world, "project");
    for (days, is_left) in [(29, true), (31, false)] {
        world.set_modified(
            &session,
            SystemTime::now() - Duration::from_hours(24 * days),
        );
        start(&world, "project");
        assert_eq!(world.path(&session).exists(), is_left, "after {days} days");
    }
}

#[test]
fn uninstall_removes_the_projects_sessions_or_all() {
    let world = World::new();
    let sessions = ["project", "other"].map(|it| start(&world, it));
    world.shell("shellgate uninstall --project").exits(0);
    assert_eq!(
        sessions.each_ref().map(|it| world.path(it).exists()),
        [false, true]
    );
    world.shell("shellgate uninstall").exits(0);
    assert!(!world.path(".local/state/shellgate").exists());
}

#[test]
fn doctor_knows_whether_it_is_behind_run() {
    let world = World::new();
    world.shell("shellgate install --agent qwen").exits(0);
    let line = "shellgate doctor --agent qwen";
    world
        .behind(line)
        .says("in force, as this process is behind");
    world.shell(line).says("not in force, unless you start");
}
