//! One running sandbox: bubblewrap around `supervisor.sh`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use shellgate_process::{NoAnswer, Resident};
use tempfile::TempDir;

use super::Sandbox;
use super::image::OWN_FILES;
use crate::{Call, Evidence};

const SCRATCH_BYTES: &str = "67108864";

const ENVIRONMENT: [(&str, &str); 6] = [
    ("HOME", "/home/user"),
    ("LANG", "C.UTF-8"),
    (
        "PATH",
        "/usr/local/first:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin",
    ),
    ("SHELL", "/bin/bash"),
    ("USER", "user"),
    // npm would retry the missing network until the case times out.
    ("npm_config_offline", "true"),
];

/// What to run, and as whose evidence.
pub(super) struct Job<'a> {
    pub(super) oracle: &'static str,
    pub(super) files: &'a BTreeMap<String, String>,
    /// A command line, or for a resident shell the one text.
    pub(super) words: &'a [&'a str],
    pub(super) time_limit: Duration,
}

/// Dropping it kills all that runs inside.
pub(super) struct Container {
    supervisor: Resident,
    /// Holds the stub's record, on the host so that it outlives a timeout.
    folder: TempDir,
}

impl Container {
    /// Starts a sandbox, with a resident shell if `runner` is its command line.
    pub(super) fn start(sandbox: &Sandbox, runner: &[&str]) -> Result<Self> {
        let folder = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o700))
            .tempdir()
            .context("cannot create a temporary folder")?;
        let record = record_in(&folder);
        clear(&record)?;

        let mut command = Command::new(&sandbox.bubblewrap);
        command
            .env_clear()
            .envs(ENVIRONMENT)
            .args([
                "--unshare-net",
                "--unshare-pid",
                "--unshare-ipc",
                "--unshare-uts",
            ])
            .args(["--unshare-cgroup-try", "--hostname", "sandbox"])
            .args(["--die-with-parent", "--new-session", "--as-pid-1"])
            .args(sandbox.image.mounts())
            .args([
                "--proc", "/proc", "--dev", "/dev", "--dir", "/run", "--bind",
            ])
            .args([&record, Path::new("/run/git-calls")]);
        command.args(["--dir", "/home"]);
        for scratch in ["/project", "/home/user", "/tmp", "/dev/shm"] {
            command.args([
                "--perms",
                "1777",
                "--size",
                SCRATCH_BYTES,
                "--tmpfs",
                scratch,
            ]);
        }
        command.args(["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]);
        let is_root = fs::metadata(&record)?.uid() == 0;
        become_user(&mut command, is_root);
        command
            .args(["/bin/bash", &format!("{OWN_FILES}/supervisor.sh")])
            .args(runner);

        let supervisor = Resident::start(&mut command)?;
        Ok(Self { supervisor, folder })
    }

    /// Runs a job, and hands the container back if it is fit for another.
    pub(super) fn run(self, job: &Job<'_>) -> Result<(Evidence, Option<Self>)> {
        let answer = self.supervisor.ask(request(job), job.time_limit);
        let record = record_in(&self.folder);
        let calls = take_calls(&record)?;

        let (calls, direct_calls) = parse_calls(&calls);
        let evidence = match answer.as_deref() {
            _ if !calls.is_empty() => Evidence::recorded(job.oracle, calls, direct_calls),
            Ok("clean" | "spent") => Evidence::no_git(job.oracle),
            Ok("unlaid") => Evidence::abstains(job.oracle, "its files cannot be laid out"),
            Err(NoAnswer::TimedOut) => Evidence::abstains(job.oracle, "it timed out"),
            _ => Evidence::abstains(job.oracle, "it broke the sandbox"),
        };
        let is_clean = matches!(answer.as_deref(), Ok("clean"));
        Ok((evidence, is_clean.then_some(self)))
    }
}

/// Ends bubblewrap's options with the switch to an ordinary user in a namespace of its own, where
/// the process limit counts this sandbox alone.
fn become_user(command: &mut Command, is_root: bool) {
    if is_root {
        // A process limit does not bind root, even under another id in a namespace. The switch
        // comes after the mounts, as their sources may be closed to other users.
        command
            .args([
                "--cap-drop",
                "ALL",
                "--cap-add",
                "CAP_SETUID",
                "--cap-add",
                "CAP_SETGID",
            ])
            .args([
                "setpriv",
                "--reuid=65534",
                "--regid=65534",
                "--clear-groups",
            ])
            .args(["--inh-caps=-all", "--pdeathsig=keep"])
            .args(["unshare", "--map-user=1000", "--map-group=1000"]);
    } else {
        command.args(["--unshare-user", "--uid", "1000", "--gid", "1000"]);
    }
}

fn request(job: &Job<'_>) -> Vec<u8> {
    let files = job
        .files
        .iter()
        .flat_map(|(path, text)| [path.as_str(), text]);
    let mut request = Vec::new();
    for fields in [&files.collect::<Vec<_>>(), job.words] {
        let count = fields.len().to_string();
        for field in [count.as_str()].iter().chain(fields) {
            request.extend(field.as_bytes());
            request.push(0);
        }
    }
    request
}

/// All calls, and those that did not come through the first folder on `PATH`. They are sorted, as
/// calls in a pipeline come in any order.
fn parse_calls(record: &str) -> (Vec<Call>, Vec<Call>) {
    let (mut all, mut direct) = (BTreeSet::new(), BTreeSet::new());
    for entry in record.split_terminator('\0') {
        let mut fields = entry.split('\u{1f}');
        let route = fields.next();
        let call: Call = fields.map(str::to_owned).collect();
        if route != Some("first") {
            direct.insert(call.clone());
        }
        all.insert(call);
    }
    (Vec::from_iter(all), Vec::from_iter(direct))
}

fn record_in(folder: &TempDir) -> PathBuf {
    folder.path().join("git-calls")
}

fn take_calls(record: &Path) -> Result<String> {
    // A case that owns the file may have changed its mode.
    open_to_all(record)?;
    let calls = fs::read(record).context("cannot read the stub's record")?;
    if !calls.is_empty() {
        clear(record)?;
    }
    Ok(String::from_utf8_lossy(&calls).into_owned())
}

fn clear(record: &Path) -> Result<()> {
    fs::write(record, "").context("cannot write the stub's record")?;
    open_to_all(record)
}

/// The case may run as another user. The folder around the file keeps out the host's users.
fn open_to_all(record: &Path) -> Result<()> {
    Ok(fs::set_permissions(record, Permissions::from_mode(0o666))?)
}
