//! A throw-away home with the repositories `project` and `other`, and a stub for the real git.

use std::env;
use std::fs::{self, File};
use std::process::Command;
use std::time::SystemTime;

use crate::check_groups;
use crate::world::{self, Run, World};

/// The status of a refusal.
pub(crate) const REFUSED: i32 = 128;

/// Lists the lines of `~/settings` and each `-c` as its settings. For any other call it says that
/// it ran, and then runs `$HOOK`.
const GIT: &str = r#"#!/bin/sh
list() { printf '%s\n%s\000' "${1%%=*}" "${1#*=}"; }
case $* in
*'config --null --list')
  while read -r line; do list "$line"; done <~/settings
  while [ "$1" = -c ]; do list "$2"; shift 2; done ;;
*) echo "real git $*"; eval "${HOOK-}" ;;
esac
"#;

/// Shows the hook a command, as Claude Code does before it runs one.
const PROPOSE: &str = r#"#!/bin/sh
printf '{"tool_name":"Bash","tool_input":{"command":"%s"}}' "$1" | shellgate hook >/dev/null
"#;

impl World {
    pub(crate) fn new() -> Self {
        Self::under("backstop")
    }

    /// Its root is the home. `bin` is all of PATH, so that no line finds this machine's git there.
    pub(crate) fn under(prefix: &str) -> Self {
        let world = Self::named(prefix, &[]);
        world.program("bin/git", GIT);
        world.program("bin/propose", PROPOSE);
        world.link("bin/shellgate", env!("CARGO_BIN_EXE_shellgate"));
        let path = env::var_os("PATH").unwrap();
        for name in ["bash", "cp", "env", "ln", "sh"] {
            let mut files = env::split_paths(&path).map(|it| it.join(name));
            world.link(
                &format!("bin/{name}"),
                files.find(|it| it.exists()).unwrap(),
            );
        }
        world.write("settings", "");
        world.repository("project/.git");
        world.repository("other/.git");
        world
    }

    pub(crate) fn program(&self, name: &str, text: &str) {
        self.write_with_mode(name, text, 0o755);
    }

    pub(crate) fn policy(&self, text: &str) {
        self.write(".config/shellgate/policy.toml", text);
    }

    pub(crate) fn folder(&self, name: &str) {
        fs::create_dir_all(self.path(name)).unwrap();
    }

    /// The least that git takes for a repository's own folder.
    pub(crate) fn repository(&self, name: &str) {
        self.write(&format!("{name}/HEAD"), "ref: refs/heads/main\n");
        self.folder(&format!("{name}/objects"));
        self.folder(&format!("{name}/refs"));
    }

    /// A linked worktree at `name`, of the repository with the own folder `of`.
    pub(crate) fn worktree(&self, name: &str, of: &str) {
        let own = format!("{of}/worktrees/{name}");
        self.write(&format!("{own}/HEAD"), "ref: refs/heads/topic\n");
        self.write(&format!("{own}/commondir"), "../..\n");
        self.write(&format!("{name}/.git"), format!("gitdir: ../{own}\n"));
    }

    pub(crate) fn set_modified(&self, name: &str, time: SystemTime) {
        File::open(self.path(name))
            .unwrap()
            .set_modified(time)
            .unwrap();
    }

    fn command(&self, program: &str) -> Command {
        let mut command = world::at_home(self.path("bin").join(program), &self.root);
        command.current_dir(self.path("project"));
        command.env("PATH", self.path("bin"));
        command.env(world::MANAGED_VARIABLE, self.path("managed"));
        command
    }

    /// Runs a line in the project, as the user would.
    pub(crate) fn shell(&self, line: &str) -> Run {
        Run::of(self.command("sh").args(["-c", line]))
    }

    /// The same behind the backstop.
    pub(crate) fn behind(&self, line: &str) -> Run {
        Run::of(
            self.command("shellgate")
                .args(["run", "--", "sh", "-c", line]),
        )
    }

    /// Runs each line in a session of its own.
    #[track_caller]
    pub(crate) fn check(&self, passing: &[&str], refused: &[&str]) {
        check_runs(|line| self.behind(line), passing, refused);
    }

    /// For lines that start their session themselves.
    #[track_caller]
    pub(crate) fn check_outside(&self, passing: &[&str], refused: &[&str]) {
        check_runs(|line| self.shell(line), passing, refused);
    }
}

#[track_caller]
pub(crate) fn check_runs(run: impl Fn(&str) -> Run, passing: &[&str], refused: &[&str]) {
    let outcome = |line: &str| match run(line) {
        it if it.code == 0 && it.stdout.contains("real git") => "passed".to_owned(),
        it if it.code == REFUSED && it.stderr.contains("on purpose. ") => "refused".to_owned(),
        it => format!("{it:?}"),
    };
    check_groups(outcome, &[("passed", passing), ("refused", refused)]);
}
