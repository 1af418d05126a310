//! The gate as it was at a git revision, built outside the work tree and cached, or as a given
//! binary. It is asked through `shellgate check --batch`.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use shellgate_cases::Case;

use super::repository::{Repository, output};
use super::{Disk, ExactGate, Gate};
use crate::rule::Rule;
use crate::vocabulary::Answer;
use crate::worker::lock;

const BAD_JSON: &str = "printed bad JSON";

pub(super) struct Revision {
    name: String,
    disk: Option<Disk>,
    binary: PathBuf,
    policy: String,
    timeout: Duration,
    idle: Mutex<Vec<Resident>>,
}

impl Revision {
    /// The revision is looked up in the repository of the working folder.
    pub(super) fn build(revision: &str, rule: &Rule, timeout: Duration) -> Result<Self> {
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
        Ok(Self::new(format!("rev:{commit}"), binary, rule, timeout))
    }

    pub(super) fn built(path: &str, rule: &Rule, timeout: Duration) -> Result<Self> {
        let binary = fs::canonicalize(path).with_context(|| format!("cannot find {path}"))?;
        Ok(Self::new(format!("bin:{path}"), binary, rule, timeout))
    }

    fn new(name: String, binary: PathBuf, rule: &Rule, timeout: Duration) -> Self {
        Self {
            name,
            disk: None,
            binary,
            policy: rule.choice.clone(),
            timeout,
            idle: Mutex::default(),
        }
    }

    pub(super) fn on(self, disk: &Disk) -> Self {
        Self {
            disk: Some(disk.clone()),
            ..self
        }
    }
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
        Ok(record.map_or_else(Answer::failed, Record::into_answer))
    }
}

impl ExactGate for Revision {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn record(&self, case: &Case) -> Result<super::Record> {
        let waiting = lock(&self.idle).pop();
        let resident = waiting.map_or_else(|| Resident::start(self), Ok)?;
        let is_on_disk = self.disk.as_ref().is_some_and(|it| it.serves(case));
        let files = (!is_on_disk).then_some(&case.files);
        let request = json!({ "shell": case.shell, "command": case.command, "files": files });
        // If the process is gone, no answer comes, and that is reported below.
        _ = resident.requests.send(format!("{request}\n"));
        Ok(match resident.answers.recv_timeout(self.timeout) {
            Ok(line) => {
                lock(&self.idle).push(resident);
                let record = serde_json::from_str::<Value>(&line).ok();
                record
                    .filter(|it| it.get("verdict").is_some())
                    .ok_or(BAD_JSON)
            }
            Err(RecvTimeoutError::Timeout) => Err("timed out"),
            Err(RecvTimeoutError::Disconnected) => Err("crashed"),
        })
    }
}

/// A running gate. A thread talks to it, so that waiting for it can time out.
struct Resident {
    child: Child,
    requests: Sender<String>,
    answers: Receiver<String>,
    _home: tempfile::TempDir,
}

impl Resident {
    fn start(gate: &Revision) -> Result<Self> {
        let (binary, home) = (&gate.binary, tempfile::tempdir()?);
        let disk = gate.disk.clone();
        let disk = disk.map_or_else(|| Disk::new(None, home.path()), Ok)?;
        let mut command = Command::new(binary);
        command
            .args(["check", "--batch", "--policy", &gate.policy])
            .current_dir(disk.folder)
            .env_clear()
            .env("HOME", disk.home);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command
            .spawn()
            .with_context(|| format!("cannot run {}", binary.display()))?;
        let (mut stdin, stdout) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .context("no pipes")?;
        let ((requests, to_send), (received, answers)) =
            (mpsc::channel::<String>(), mpsc::channel());
        thread::spawn(move || {
            let mut lines = BufReader::new(stdout).lines();
            to_send.into_iter().try_for_each(|request| {
                stdin.write_all(request.as_bytes()).ok()?;
                received.send(lines.next()?.ok()?).ok()
            })
        });
        Ok(Self {
            child,
            requests,
            answers,
            _home: home,
        })
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// One line of `check --batch`.
#[derive(Deserialize)]
struct Record {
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

impl Record {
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
