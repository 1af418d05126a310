//! A throw-away folder, and what a program did in it. The other suites that run a program use it
//! too, and each adds the methods for its own subject.

#![allow(dead_code, reason = "no suite needs all of it")]

use std::ffi::OsStr;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

/// Keeps the gate away from this machine's managed settings.
pub(crate) const MANAGED_VARIABLE: &str = "SHELLGATE_MANAGED_SETTINGS";

/// Windows ignores `HOME`, and without this variable a program finds the user's real profile.
pub(crate) const HOME_VARIABLE: &str = if cfg!(windows) { "USERPROFILE" } else { "HOME" };

/// A command with a throw-away home, and no other variable than the system insists on.
pub(crate) fn at_home(program: impl AsRef<OsStr>, home: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env(HOME_VARIABLE, home.as_ref());
    command.envs(env::var_os("SystemRoot").map(|it| ("SystemRoot", it)));
    command
}

/// The real path as a user would write it.
pub(crate) fn real_path(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref().canonicalize().unwrap();
    let plain = path.to_str().and_then(|it| it.strip_prefix(r"\\?\"));
    plain.map_or_else(|| path.clone(), Into::into)
}

pub(crate) struct World {
    /// By its real path.
    pub(crate) root: PathBuf,
    _folder: TempDir,
}

impl World {
    /// It holds these empty folders, under a name that starts with `prefix`.
    pub(crate) fn named(prefix: &str, folders: &[&str]) -> Self {
        let folder = TempDir::with_prefix(prefix).unwrap();
        let root = real_path(&folder);
        for name in folders {
            fs::create_dir(root.join(name)).unwrap();
        }
        Self {
            root,
            _folder: folder,
        }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.join(name.replace('/', MAIN_SEPARATOR_STR))
    }

    /// The path, once its folder is there.
    pub(crate) fn prepare(&self, name: &str) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        self.path(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.prepare(name), content).unwrap();
    }

    pub(crate) fn write_read_only(&self, name: &str, content: &str) {
        self.write(name, content);
        let mut permissions = fs::metadata(self.path(name)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(self.path(name), permissions).unwrap();
    }

    #[cfg(unix)]
    pub(crate) fn write_with_mode(&self, name: &str, content: &str, mode: u32) {
        self.write(name, content);
        self.set_mode(name, mode);
    }

    #[cfg(unix)]
    pub(crate) fn set_mode(&self, name: &str, mode: u32) {
        let permissions = std::os::unix::fs::PermissionsExt::from_mode(mode);
        fs::set_permissions(self.path(name), permissions).unwrap();
    }

    #[cfg(unix)]
    pub(crate) fn link(&self, name: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.prepare(name)).unwrap();
    }

    #[cfg(unix)]
    pub(crate) fn make_fifo(&self, name: &str) {
        Run::of(Command::new("mkfifo").arg(self.prepare(name))).exits(0);
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub(crate) fn count_files(&self, folder: &str) -> usize {
        fs::read_dir(self.path(folder)).unwrap().count()
    }

    /// It starts at the root, and gets no variable of ours but `PATH`.
    pub(crate) fn isolated(&self, program: &str) -> Command {
        let mut command = at_home(program, self.path("home"));
        command.current_dir(&self.root);
        command.env("PATH", env::var_os("PATH").unwrap());
        command
    }

    pub(crate) fn git_command(&self) -> Command {
        let mut git = self.isolated("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        git
    }

    /// What git prints. It must succeed.
    pub(crate) fn git(&self, arguments: &[&str]) -> String {
        let run = Run::of(self.git_command().args(arguments)).exits(0);
        run.stdout.trim().to_owned()
    }

    /// Commits all files, in a new repository if there is none.
    pub(crate) fn commit_all(&self) {
        self.git(&["init"]);
        self.git(&["add", "."]);
        self.git(&["commit", "--allow-empty", "--message", "Change"]);
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    /// `Null` unless [`Run::writing`] found one.
    pub(crate) report: Value,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
            report: Value::Null,
        }
    }
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    /// With the JSON that is at `report` once it has ended.
    pub(crate) fn writing(report: &Path, command: &mut Command) -> Self {
        let mut run = Self::of(command);
        if let Ok(bytes) = fs::read(report) {
            run.report = serde_json::from_slice(&bytes).unwrap();
        }
        run
    }

    /// Standard output, and then standard error.
    pub(crate) fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.text());
        self
    }

    /// On either stream.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert_holds(&self.text(), text);
        self
    }

    #[track_caller]
    pub(crate) fn prints(self, text: &str) -> Self {
        assert_holds(&self.stdout, text);
        self
    }

    #[track_caller]
    pub(crate) fn complains(self, text: &str) -> Self {
        assert_holds(&self.stderr, text);
        self
    }

    #[track_caller]
    pub(crate) fn assert(self, code: i32, text: &str) -> Self {
        self.exits(code).says(text)
    }
}

/// The text with `/` in its paths, as on Linux.
pub(crate) fn with_slashes(text: &str) -> String {
    text.replace(MAIN_SEPARATOR_STR, "/")
}

#[track_caller]
pub(crate) fn assert_holds(text: &str, part: &str) {
    let holds = with_slashes(text).contains(&with_slashes(part));
    assert!(holds, "no {part:?} in:\n{text}");
}
