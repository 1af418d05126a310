//! The backstop as `git.exe`.

use std::fs;
use std::io::{Seek, Write};
use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use crate::machine::{DENIAL, GATE};
use crate::world::{Run, World};

const SESSIONS: &str = "home/.local/state/shellgate/backstop";
const REFUSED: i32 = 128;

/// A session that has ended, whose stand-in still judges.
struct Session {
    world: World,
    folder: PathBuf,
}

impl Session {
    fn under(preset: &str) -> Self {
        let world = World::new();
        let arguments = ["run", "--policy", preset, "--", "git", "--version"];
        world.shellgate(&arguments).exits(0);
        assert_eq!(world.git_calls(), ["--version"]);
        let first = fs::read_dir(world.path(SESSIONS)).unwrap().next();
        let folder = first.unwrap().unwrap().path();
        Self { world, folder }
    }

    /// The stand-in gets exactly this text after its name.
    fn git(&self, line: &str) -> Command {
        let mut git = self.world.command(self.folder.join("git.exe"), &[]);
        git.raw_arg(line);
        git
    }

    #[track_caller]
    fn refuses(&self, git: &mut Command) {
        Run::of(git).exits(REFUSED).complains(DENIAL);
        let calls = self.world.git_calls();
        assert!(calls.iter().all(|it| it.ends_with("--list")), "{calls:?}");
    }

    /// Returns the line that the real git got.
    #[track_caller]
    fn passes(&self, git: &mut Command) -> String {
        Run::of(git).exits(0);
        self.world.git_calls().pop().unwrap()
    }
}

#[test]
fn a_script_is_stopped_however_it_spells_the_name() {
    let world = World::new();
    for name in ["git", "git.exe", "GIT.EXE", "\"Git\""] {
        let script = format!("@echo off\r\n{name} status\r\n{name} push\r\nexit %errorlevel%\r\n");
        world.write("project/job.cmd", script);
        let run = world.shellgate(&["run", "--", r".\job.cmd"]);
        run.exits(REFUSED).complains(DENIAL);
        assert_eq!(world.git_calls(), ["status"], "{name}");
    }
    world.shellgate(&["log"]).assert(0, "git push");
}

#[test]
fn the_command_line_arrives_unchanged() {
    let session = Session::under("never");
    for line in [
        r#"log   "--grep=a b"  -- "c"d"#,
        r#"log --grep=\"a\" -- dir\ "dir\\" *.rs"#,
        r#"log "--grep=a""b" -- """#,
        "log --format=%H^&|<>!\t-- é😀 'a' ",
        r#"log "--grep=never closed"#,
    ] {
        assert_eq!(session.passes(&mut session.git(line)), line);
    }
}

#[test]
fn a_line_with_two_readings_must_pass_in_both() {
    let session = Session::under("never");
    session.passes(&mut session.git(r#"log "--grep=a\" --output=file""#));
    session.refuses(&mut session.git(r#"log "--grep=a"" --output=file"#));
}

#[test]
fn the_real_git_gives_the_status_and_has_no_backstop_on_its_path() {
    let world = World::new();
    let mut gate = world.command(GATE, &[]);
    gate.args(["run", "--", "git", "--exec-path"]);
    let run = Run::of(gate.env("STUB_STATUS", "300")).exits(300);
    assert!(!run.prints("stub").stdout.contains("backstop"));
}

#[test]
fn a_missing_git_is_reported() {
    let world = World::new();
    fs::remove_file(world.path("stub/git.exe")).unwrap();
    let run = world.shellgate(&["run", "--", "git", "status"]);
    run.exits(127).complains("not on PATH");
}

#[test]
fn variables_count_in_any_case_and_the_home_by_any_name() {
    let session = Session::under("everyday");
    let commit = || session.git("commit -m text");
    let [home, other] = ["home", "temp"].map(|it| session.world.path(it));
    session.passes(&mut commit());
    session.passes(commit().env("HOME", &home));
    session.refuses(commit().env("husky", "0"));
    session.refuses(commit().env("HOME", &other));
    session.refuses(commit().env("USERPROFILE", &other));
}

#[test]
fn only_the_users_own_global_settings_are_guarded() {
    let session = Session::under("never");
    let temp = session.world.path("temp");
    let set = || session.git("config --global user.name me");
    session.refuses(set().current_dir(&temp));
    session.passes(set().current_dir(&temp).env("USERPROFILE", &temp));
}

#[test]
fn another_repository_is_free_unless_it_pushes_to_the_project() {
    let session = Session::under("never");
    let world = &session.world;
    world.add_repository("temp/one");
    world.add_repository("temp/two");
    let push = |address: &str| session.git(&format!(r#"-C ..\temp\one push "{address}""#));
    let [project, scratch] = ["project", "temp/two"].map(|it| world.path(it).display().to_string());
    session.passes(&mut push(&scratch));
    let address = format!("file:///{}", project.replace('\\', "/"));
    for address in [&project, &project.to_uppercase(), &address] {
        session.refuses(&mut push(address));
    }
}

#[test]
fn a_client_in_a_batch_file_is_found_and_only_its_own_calls_pass() {
    let world = World::new();
    // The inner cmd plays the client, and the innermost its tool.
    world.write("stub/claude.cmd", "@cmd /c client.cmd\r\n");
    world.write(
        "stub/client.cmd",
        "@git tag own\r\n@cmd /c git tag tool\r\n",
    );
    world.shellgate(&["run", "--", "claude"]).complains(DENIAL);
    assert_eq!(world.git_calls(), ["tag own"]);
}

#[test]
fn git_bash_is_given_the_folder_in_its_own_form() {
    let world = World::new();
    let mut payload = tempfile::tempfile().unwrap();
    write!(payload, "{}", json!({"hook_event_name": "SessionStart"})).unwrap();
    payload.rewind().unwrap();
    let mut hook = world.command(GATE, &[]);
    hook.arg("hook").stdin(payload);
    Run::of(hook.env("CLAUDE_ENV_FILE", world.path("temp/env.sh"))).exits(0);

    let folder = world.path(SESSIONS).display().to_string();
    let (drive, rest) = folder.split_once(':').unwrap();
    let expected = format!(
        "PATH='/{}{}/",
        drive.to_lowercase(),
        rest.replace('\\', "/")
    );
    let script = world.read("temp/env.sh");
    assert!(script.contains(&expected), "{script}");
}

#[test]
fn the_doctor_tries_it_and_uninstall_removes_it() {
    let Session { world, folder } = Session::under("never");
    world.shellgate(&["install"]).exits(0);
    let report = world.shellgate(&["doctor"]).assert(0, "it refuses");
    report.says("it hands `git --version` to the real one");
    world.shellgate(&["uninstall"]).exits(0);
    assert!(!folder.exists());
}
