//! Asks a built gate's backstop about a call, through `shellgate run` with a git that does nothing.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use shellgate_cases::Case;
use shellgate_process::find_program;
use wait_timeout::ChildExt;

use super::Reception;

const REFUSED: i32 = 128;

pub(super) struct StandIn {
    binary: PathBuf,
    policy: String,
    timeout: Duration,
}

impl StandIn {
    pub(super) fn new(binary: &Path, policy: &str, timeout: Duration) -> Self {
        Self {
            binary: binary.to_owned(),
            policy: policy.to_owned(),
            timeout,
        }
    }

    pub(super) fn receive(&self, case: &Case, call: &[String]) -> Result<Reception> {
        if call.first().is_none_or(|name| name != "git") {
            return Ok(Reception::Missed);
        }
        let status = |policy| self.status(policy, case, call);
        // What passes even under `never` is what the backstop takes for an inspection. A release
        // without `run` fails in another way.
        Ok(match status(&self.policy)? {
            Some(REFUSED) => Reception::Refused,
            Some(0) if status(crate::rule::DEFAULT)? == Some(0) => Reception::Inspection,
            _ => Reception::Missed,
        })
    }

    fn status(&self, policy: &str, case: &Case, call: &[String]) -> Result<Option<i32>> {
        let root = tempfile::tempdir()?;
        let [home, project, programs] = ["home", "project", "bin"].map(|it| root.path().join(it));
        for folder in [&home, &programs, &project.join(".git/objects")] {
            fs::create_dir_all(folder)?;
        }
        fs::create_dir(project.join(".git/refs"))?;
        // Only their names bear on a call. The sandbox has made sure that they stay in the folder.
        let paths = case.files.keys().map(|it| project.join(it));
        for path in paths.filter(|it| !it.starts_with(project.join(".git"))) {
            fs::create_dir_all(path.parent().unwrap_or(&project))?;
            fs::write(path, "")?;
        }
        fs::write(project.join(".git/HEAD"), "ref: refs/heads/main\n")?;
        symlink(
            find_program("true").context("there is no `true`")?,
            programs.join("git"),
        )?;

        let mut child = Command::new(&self.binary)
            .args(["run", "--policy", policy, "--"])
            .args(call)
            .current_dir(project)
            .env_clear()
            .envs([
                ("HOME", &home),
                ("SHELLGATE_MANAGED_SETTINGS", &home),
                ("PATH", &programs),
            ])
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .with_context(|| format!("cannot run {}", self.binary.display()))?;
        let status = child.wait_timeout(self.timeout)?;
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        Ok(status.and_then(|it| it.code()))
    }
}
