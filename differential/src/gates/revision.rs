//! The gate as it was at a git revision. It is built outside the work tree, cached, and asked
//! through `shellgate check --batch`.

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
use serde_json::json;
use shellgate_cases::Case;

use super::Gate;
use super::repository::{Repository, output};
use crate::bench::lock;
use crate::rule::Rule;
use crate::vocabulary::Answer;

pub(super) struct Revision {
    commit: String,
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
        Ok(Self {
            commit,
            binary,
            policy: rule.choice.clone(),
            timeout,
            idle: Mutex::default(),
        })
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
        format!("rev:{}", self.commit)
    }

    fn decide(&self, case: &Case) -> Result<Answer> {
        let waiting = lock(&self.idle).pop();
        let resident = waiting.map_or_else(|| Resident::start(&self.binary, &self.policy), Ok)?;
        let request = json!({ "shell": case.shell, "command": case.command, "files": case.files });
        // If the process is gone, no answer comes, and that is reported below.
        _ = resident.requests.send(format!("{request}\n"));
        Ok(match resident.answers.recv_timeout(self.timeout) {
            Ok(line) => {
                lock(&self.idle).push(resident);
                serde_json::from_str(&line)
                    .map_or_else(|_| Answer::failed("printed bad JSON"), Record::into_answer)
            }
            Err(RecvTimeoutError::Timeout) => Answer::failed("timed out"),
            Err(RecvTimeoutError::Disconnected) => Answer::failed("crashed"),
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
    fn start(binary: &Path, policy: &str) -> Result<Self> {
        let home = tempfile::tempdir()?;
        let mut command = Command::new(binary);
        command
            .args(["check", "--batch", "--policy", policy])
            .current_dir(&home)
            .env_clear()
            .env("HOME", home.path());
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
