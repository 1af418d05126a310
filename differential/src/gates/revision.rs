//! The gate as it was at a git revision, built outside the work tree and cached, or as a given
//! binary. It is asked through `shellgate check --batch`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use shellgate_cases::Case;
use shellgate_process::{NoAnswer, Resident, output};
use tempfile::TempDir;

use super::stand_in::StandIn;
use super::{Answer, Disk, Gate, Reception, Record, Repository};
use crate::pool::lock;
use crate::rule::Rule;

const BAD_JSON: &str = "printed bad JSON";

pub(super) struct Revision {
    name: String,
    disk: Option<Disk>,
    binary: PathBuf,
    policy: String,
    timeout: Duration,
    idle: Mutex<Vec<(Resident, TempDir)>>,
    stand_in: StandIn,
}

impl Revision {
    pub(super) fn new(
        name: String,
        binary: PathBuf,
        rule: &Rule,
        disk: Option<&Disk>,
        timeout: Duration,
    ) -> Self {
        Self {
            name,
            disk: disk.cloned(),
            stand_in: StandIn::new(&binary, &rule.choice, timeout),
            binary,
            policy: rule.choice.clone(),
            timeout,
            idle: Mutex::default(),
        }
    }

    /// A running gate, and its throw-away home.
    fn start(&self) -> Result<(Resident, TempDir)> {
        let home = tempfile::tempdir()?;
        let disk = self.disk.clone();
        let disk = disk.map_or_else(|| Disk::new(None, home.path()), Ok)?;
        let mut command = Command::new(&self.binary);
        command
            .args(["check", "--batch", "--policy", &self.policy])
            .current_dir(disk.folder)
            .env_clear()
            .env("HOME", disk.home)
            .env("SHELLGATE_MANAGED_SETTINGS", home.path())
            .stderr(Stdio::null());
        Ok((Resident::spawn(&mut command)?, home))
    }
}

/// The commit that `revision` names in the repository of the working folder, and its gate.
pub(super) fn build(revision: &str) -> Result<(String, PathBuf)> {
    let found = Repository::open(Path::new(".")).and_then(|it| Ok((it.resolve(revision)?, it)));
    let (commit, repository) =
        found.with_context(|| format!("cannot find the revision `{revision}`"))?;
    let cache = crate::cache::folder()?;
    let binary = cache.join("gates").join(&commit);
    fs::create_dir_all(cache.join("gates"))?;
    // Shards on one machine would otherwise build the same gate over each other.
    let lock = File::create(cache.join("lock"))?;
    lock.lock()?;
    if !binary.exists() {
        _ = writeln!(io::stderr(), "building the gate at {commit}");
        compile(&repository, &commit, &cache, &binary)
            .with_context(|| format!("cannot build the gate at `{revision}`"))?;
    }
    Ok((commit, binary))
}

fn compile(repository: &Repository, commit: &str, cache: &Path, binary: &Path) -> Result<()> {
    let source = tempfile::tempdir()?;
    repository.export(commit, source.path())?;
    let target = cache.join("target");
    let mut cargo = Command::new("cargo");
    cargo
        .current_dir(&source)
        .args(["build", "--quiet", "--release", "--package", "shellgate"]);
    output(cargo.arg("--target-dir").arg(&target))?;
    let unfinished = binary.with_extension("part");
    fs::copy(target.join("release/shellgate"), &unfinished)?;
    Ok(fs::rename(unfinished, binary)?)
}

impl Gate for Revision {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn decide(&self, case: &Case) -> Result<Answer> {
        let record = self.record(case)?;
        let record = record.and_then(|it| serde_json::from_value(it).map_err(|_| BAD_JSON));
        Ok(record.map_or_else(Answer::failed, Summary::into_answer))
    }

    fn receive(&self, case: &Case, call: &[String]) -> Result<Reception> {
        self.stand_in.receive(case, call)
    }

    fn record(&self, case: &Case) -> Result<Record> {
        let waiting = lock(&self.idle).pop();
        let (resident, home) = waiting.map_or_else(|| self.start(), Ok)?;
        let is_on_disk = self.disk.as_ref().is_some_and(|it| it.serves(case));
        let files = (!is_on_disk).then_some(&case.files);
        let request = json!({ "shell": case.shell, "command": case.command, "files": files });
        let line = match resident.ask(format!("{request}\n").into(), self.timeout) {
            Ok(line) => line,
            Err(NoAnswer::TimedOut) => return Ok(Err("timed out")),
            Err(NoAnswer::Died) => return Ok(Err("crashed")),
        };
        lock(&self.idle).push((resident, home));
        let record = serde_json::from_str::<Value>(&line).ok();
        let record = record.filter(|it| it.get("verdict").is_some());
        Ok(record.ok_or(BAD_JSON))
    }
}

/// What an ordinary comparison reads of a record.
#[derive(Deserialize)]
struct Summary {
    verdict: String,
    #[serde(default)]
    mentions: Vec<Mention>,
    ground: Option<String>,
    #[serde(default)]
    cause: String,
}

#[derive(Deserialize)]
struct Mention {
    shape: String,
}

impl Summary {
    fn into_answer(self) -> Answer {
        if self.verdict == "pass" {
            return Answer::passed_by(self.mentions.into_iter().map(|mention| mention.shape));
        }
        Answer::Deny {
            ground: self.ground.unwrap_or(self.verdict),
            cause: self.cause,
        }
    }
}
