//! A throw-away profile and a repository, with a stub for git on PATH.

#![allow(dead_code, reason = "no suite needs all of it")]

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::world::{self, Run, World};

pub(crate) const GATE: &str = env!("CARGO_BIN_EXE_shellgate");
pub(crate) const DENIAL: &str = "shellgate blocked";

pub(crate) fn system_folder() -> PathBuf {
    Path::new(&env::var_os("SystemRoot").unwrap()).join("System32")
}

impl World {
    /// Its name needs quoting on a command line.
    pub(crate) fn new() -> Self {
        Self::called("a b é ")
    }

    pub(crate) fn called(prefix: &str) -> Self {
        let world = Self::named(prefix, &["home", "stub", "temp"]);
        world.add_repository("project");
        let stub = Path::new(GATE).with_file_name("examples/stub_git.exe");
        assert!(stub.exists(), "run `cargo build --example stub_git`");
        fs::copy(stub, world.path("stub/git.exe")).unwrap();
        world
    }

    pub(crate) fn add_repository(&self, folder: &str) {
        self.write(&format!("{folder}/.git/HEAD"), "ref: refs/heads/main\n");
        for name in ["objects", "refs"] {
            fs::create_dir(self.path(&format!("{folder}/.git/{name}"))).unwrap();
        }
    }

    /// It starts in the project, with `more` on its PATH.
    pub(crate) fn command(&self, program: impl AsRef<OsStr>, more: &[PathBuf]) -> Command {
        let folders = [&[self.path("stub"), system_folder()], more].concat();
        let mut command = world::at_home(program, self.path("home"));
        command
            .current_dir(self.path("project"))
            .env("PATH", env::join_paths(folders).unwrap())
            .env("PATHEXT", ".COM;.EXE;.BAT;.CMD")
            .env("ComSpec", system_folder().join("cmd.exe"))
            .envs(["TEMP", "TMP"].map(|it| (it, self.path("temp"))))
            .envs(["APPDATA", "LOCALAPPDATA"].map(|it| (it, self.path("home/AppData"))))
            .env(world::MANAGED_VARIABLE, self.path("managed"));
        command
    }

    pub(crate) fn shellgate(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(GATE, &[]).args(arguments))
    }

    /// What followed the program's name in each call of the stub since the last look.
    pub(crate) fn git_calls(&self) -> Vec<String> {
        let calls = fs::read_to_string(self.path("stub/calls")).unwrap_or_default();
        self.write("stub/calls", "");
        let arguments = |line: &str| {
            let parts = match line.strip_prefix('"') {
                Some(quoted) => quoted.split_once('"'),
                None => line.split_once(' '),
            };
            parts.unwrap_or_default().1.trim_start().to_owned()
        };
        calls.lines().map(arguments).collect()
    }
}
