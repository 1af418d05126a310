//! The hook with full pipes, a small stack or little memory.

use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use rustix::fs::{OFlags, fcntl_setfl};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::tempdir;

use crate::hook::payload;
use crate::{BINARY, Run, gate, log, outcome};

/// Writes to it block for as long as the reader is kept.
fn full_pipe() -> (PipeReader, PipeWriter) {
    let (reader, mut writer) = io::pipe().unwrap();
    fcntl_setfl(&writer, OFlags::NONBLOCK).unwrap();
    while writer.write(&[0; 4096]).is_ok() {}
    fcntl_setfl(&writer, OFlags::empty()).unwrap();
    (reader, writer)
}

fn answer(home: &Path, command: &str, stdout: Stdio, stderr: Stdio) -> Run {
    let input = home.join("payload");
    fs::write(&input, payload("Bash", command)).unwrap();
    let mut gate = gate(home);
    gate.arg("hook").current_dir(home);
    gate.stdin(File::open(input).unwrap());
    Run::of(gate.stdout(stdout).stderr(stderr))
}

fn limited(limit: &str, home: &Path) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-c", &format!("ulimit {limit} && exec \"$0\" hook"), BINARY])
        .env_clear()
        .env("HOME", home)
        .current_dir(home);
    shell
}

fn under(limit: &str, command: &str) -> Run {
    let home = tempdir().unwrap();
    outcome(&mut limited(limit, home.path()), payload("Bash", command))
}

#[test]
fn a_denial_reaches_whatever_is_not_full() {
    for are_full in [[true, false], [false, true], [true, true]] {
        let (home, (_reader, full)) = (tempdir().unwrap(), full_pipe());
        let [stdout, stderr] = are_full.map(|is_full| {
            if is_full {
                full.try_clone().unwrap().into()
            } else {
                Stdio::piped()
            }
        });
        let output = answer(home.path(), "git push", stdout, stderr).exits(2);
        assert_eq!(
            [output.stdout.is_empty(), output.stderr.is_empty()],
            are_full
        );
        assert!(log(home.path()).contains("git push"));
    }
}

#[test]
fn the_watchdog_does_not_wait_for_full_pipes() {
    let (home, (_reader, full)) = (tempdir().unwrap(), full_pipe());
    let (input, _held_open) = io::pipe().unwrap();
    let mut gate = gate(home.path());
    gate.arg("hook").stdin(input);
    gate.stdout(full.try_clone().unwrap()).stderr(full);
    assert_eq!(gate.status().unwrap().code(), Some(2));
    assert!(log(home.path()).contains("ran out of time"));
}

#[test]
fn a_question_that_cannot_be_written_is_a_denial() {
    let (home, (_reader, full)) = (tempdir().unwrap(), full_pipe());
    let folder = home.path().join(".config/shellgate");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("policy.toml"), "ask = ['runs']").unwrap();
    let ask = |stdout| answer(home.path(), "git push", stdout, Stdio::piped());
    ask(Stdio::piped()).exits(0);

    let unread = io::pipe().unwrap().1;
    let read_only = File::open("/dev/null").unwrap();
    for stdout in [full.into(), unread.into(), read_only.into()] {
        ask(stdout).exits(2).complains("cannot be asked");
    }
}

#[test]
fn a_small_stack_does_not_change_a_verdict() {
    let nested = |inner| format!("{}{inner}{}", "echo \"$(".repeat(64), ")\"".repeat(64));
    for limit in ["-s 64", "-s 256", "-s 1024", "-s 7168"] {
        assert_eq!(under(limit, &nested("ls")).code, 0, "{limit}");
        let denied = under(limit, &nested("git push"));
        assert_eq!(denied.code, 2, "{limit}");
        denied.complains("(runs)");
    }
}

#[test]
fn the_default_size_of_a_stack_is_not_used() {
    for bytes in ["1", "1000000000000000"] {
        let home = tempdir().unwrap();
        let mut gate = gate(home.path());
        gate.arg("hook").env("RUST_MIN_STACK", bytes);
        let denied = outcome(&mut gate, payload("Bash", "git push"));
        denied.complains("(runs)");
        assert!(log(home.path()).contains("git push"));
    }
}

#[test]
fn a_failed_allocation_is_a_denial() {
    // The grammar's scanner copies the delimiter, and does not check that it got the memory.
    let delimiter = "a".repeat(500_000);
    let command = format!("git push <<{delimiter}\n{delimiter}\n");
    for kibibytes in (3000..9000).step_by(250) {
        let limit = format!("-d {kibibytes}");
        assert_eq!(under(&limit, &command).code, 2, "{limit}");
    }
}

#[test]
fn a_generous_memory_limit_does_not_change_a_verdict() {
    assert_eq!(under("-v 4000000", "ls").code, 0);
    let denied = under("-v 4000000", "git push");
    assert_eq!(denied.code, 2);
    assert_eq!(denied.stdout.lines().count(), 1);
    denied.complains("(runs)");
}

#[test]
fn a_crash_under_a_memory_limit_is_a_denial() {
    let home = tempdir().unwrap();
    let (input, _held_open) = io::pipe().unwrap();
    let mut hook = limited("-v 4000000", home.path());
    hook.stdin(input)
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let hook = hook.spawn().unwrap();
    let children = format!("/proc/{0}/task/{0}/children", hook.id());
    let child = (0..5000).find_map(|_| {
        thread::sleep(Duration::from_millis(1));
        Pid::from_raw(fs::read_to_string(&children).ok()?.trim().parse().ok()?)
    });
    kill_process(child.unwrap(), Signal::KILL).unwrap();
    let run = Run::from(hook.wait_with_output().unwrap());
    run.exits(2).complains("under a memory limit");
}
