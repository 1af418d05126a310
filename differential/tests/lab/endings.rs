//! What a run leaves behind when it fails or is stopped.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::{LAB, Run, World};

const CLEAN: &str = "compare --generate bash=4 --execute 0";

/// Unlike `World::lab`, it leaves `--out` as it is.
fn lab(world: &World, line: &str) -> Run {
    Run::of(&mut world.command(LAB, line))
}

fn names(world: &World, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(world.path(folder)).unwrap().flatten();
    let names = entries.map(|it| it.file_name().into_string().unwrap());
    names.collect()
}

#[test]
fn a_failed_run_leaves_no_earlier_report_and_loses_nothing() {
    let world = World::new();
    lab(&world, &format!("{CLEAN} --shard 1/2 --out half")).exits(0);
    for (line, code) in [
        ("compare --cases absent.jsonl --out out", 2),
        ("compare --shard 0/2 --out=out", 2),
        ("compare --exact --new baseline --out out", 2),
        ("merge half --out out", 3),
        ("merge half out --out out", 2),
        ("walk --gate none --out out", 2),
    ] {
        lab(&world, &format!("{CLEAN} --out out")).prints("Safe to release");
        lab(&world, "compare --out out --help").exits(0);
        assert_eq!(world.count_files("out"), 3);
        let report = world.read("out/report.json");
        lab(&world, line).exits(code);
        assert_eq!(names(&world, "out"), ["report.earlier.json"], "{line}");
        assert_eq!(world.read("out/report.earlier.json"), report);
    }
}

#[test]
fn a_shard_that_is_merged_in_place_and_files_of_others_stay() {
    let world = World::new();
    lab(&world, &format!("{CLEAN} --shard 1/2 --out 1")).exits(0);
    lab(&world, "merge 1 --out 1").exits(3);
    lab(&world, &format!("{CLEAN} --shard 2/2 --out 2")).exits(0);
    lab(&world, "merge 1 2 --out 1").assert(0, "Safe to release");

    world.write("own/report.json", r#"{"format": 1}"#);
    world.write("own/report.md", "My notes");
    lab(&world, "compare --cases absent.jsonl --out own").exits(2);
    assert_eq!(world.count_files("own"), 2);
}

/// A lab whose hook has started a child in a session of its own, and then does `rest`. The pipe
/// ends once neither is left.
fn lab_with_daemon(world: &World, launcher: &str, rest: &str) -> (Child, BufReader<File>) {
    world.write_cases(&["ls"]);
    world.make_fifo("pipe");
    let daemon = "setsid sh -c 'echo up >&3; touch ~/up; exec sleep 600' &";
    let wait = "until [ -e ~/up ]; do sleep 0.01; done; chmod 500 ~";
    world.write("hook.sh", format!("exec 3>pipe\n{daemon}\n{wait}\n{rest}"));
    let line = format!("{launcher} '{LAB}' compare --cases cases.jsonl --old 'cmd:sh hook.sh'");
    let mut command = world.command("env", &format!("{line} --timeout 600 --out out"));
    fs::create_dir(world.path("tmp")).unwrap();
    command.env("TMPDIR", world.path("tmp"));
    let lab = command.stdout(Stdio::null()).spawn().unwrap();
    let mut pipe = BufReader::new(File::open(world.path("pipe")).unwrap());
    pipe.skip_until(b'\n').unwrap();
    (lab, pipe)
}

#[test]
fn a_signal_ends_the_hook_with_its_descendants_and_leaves_no_folder_or_report() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let world = World::new();
        lab(&world, &format!("{CLEAN} --out out")).exits(0);
        // A shell starts background jobs, as the tests may be, with SIGINT ignored.
        let (mut lab, mut pipe) = lab_with_daemon(&world, "--default-signal", "sleep 600");
        assert_ne!(world.count_files("tmp"), 0);
        kill_process(Pid::from_child(&lab), signal).unwrap();
        assert_eq!(lab.wait().unwrap().signal(), Some(signal.as_raw()));
        pipe.read_to_end(&mut Vec::new()).unwrap();
        assert_eq!(world.count_files("tmp"), 0);
        assert_eq!(names(&world, "out"), ["report.earlier.json"]);
    }
}

#[test]
fn under_nohup_a_run_goes_on_and_then_leaves_nothing() {
    let world = World::new();
    let rest = "until [ -e go ]; do sleep 0.01; done; sleep 0.2";
    let (mut lab, mut pipe) = lab_with_daemon(&world, "nohup", rest);
    kill_process(Pid::from_child(&lab), Signal::HUP).unwrap();
    world.write("go", "");
    assert_eq!(lab.wait().unwrap().code(), Some(0));
    pipe.read_to_end(&mut Vec::new()).unwrap();
    assert_eq!(world.count_files("tmp"), 0);
}

#[test]
fn what_one_call_leaves_running_is_ended_while_the_run_goes_on() {
    let world = World::new();
    world.write_cases(&["ls", "pwd"]);
    // The first call's daemon holds the lock, for which the second call waits.
    let daemon = "setsid flock lock sh -c 'touch up; exec sleep 600' &";
    let first = format!("{daemon}\nuntil [ -e up ]; do sleep 0.01; done");
    world.write(
        "hook.sh",
        format!("[ -e up ] && exec flock lock true\n{first}"),
    );
    let run = world.compare_cases("--new 'cmd:sh hook.sh' --jobs 1 --execute 0 --timeout 60");
    assert_eq!(run.exits(0).count("passed"), 2);
}
