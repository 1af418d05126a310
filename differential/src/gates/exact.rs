//! Gates that give their whole verdict record, as `shellgate check --batch` writes it.

#[allow(dead_code, reason = "the lab needs only a verdict's record")]
#[path = "../../../gate/src/bin/shellgate/record.rs"]
mod record;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use shellgate::{Entry, Files, Policy, Request};
use shellgate_cases::Case;

use super::current::shell_of;
use super::revision::Revision;
use crate::rule::Rule;

/// A verdict's record, or why the gate gave none.
pub(crate) type Record = Result<Value, &'static str>;

pub(crate) trait ExactGate: Sync {
    fn name(&self) -> String;

    /// A case without files of its own is judged on the disk, if the run has a folder.
    fn record(&self, case: &Case) -> Result<Record>;
}

pub(crate) fn open_exact<'a>(
    name: &str,
    rule: &Rule,
    disk: &'a Disk,
    timeout: Duration,
) -> Result<Box<dyn ExactGate + 'a>> {
    let current = |policy| {
        let name = name.to_owned();
        Box::new(InProcess { name, policy, disk })
    };
    // As in the binary, the folder's own policy file tightens the rule.
    let load = || Policy::load(Some(&rule.choice), disk);
    Ok(match (name, name.split_once(':')) {
        ("current", _) => current(load()?),
        (_, Some(("without", launcher))) => current(
            (load()?.without_launcher(launcher))
                .with_context(|| format!("the gate has no launcher `{launcher}`"))?,
        ),
        (_, Some(("rev", revision))) => {
            Box::new(Revision::build(revision, rule, timeout)?.on(disk))
        }
        (_, Some(("bin", path))) => Box::new(Revision::built(path, rule, timeout)?.on(disk)),
        _ => bail!(
            "`{name}` gives no whole verdict records: with --exact, --old and --new are \
             current, rev:REV, bin:PATH or without:LAUNCHER"
        ),
    })
}

struct InProcess<'a> {
    name: String,
    policy: Policy,
    disk: &'a Disk,
}

impl ExactGate for InProcess<'_> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn record(&self, case: &Case) -> Result<Record> {
        let files: &dyn Files = if self.disk.serves(case) {
            self.disk
        } else {
            &case.files
        };
        let request = Request::new(shell_of(case), &case.command).among(files);
        let verdict = shellgate::decide(&self.policy, &request);
        Ok(Ok(record::of_verdict(&verdict, &case.command)))
    }
}

/// The working folder and the home that both gates share, since records hold paths.
#[derive(Clone, Debug)]
pub(crate) struct Disk {
    pub(super) folder: String,
    pub(super) home: String,
}

impl Disk {
    /// `home` is empty, and stands in for the folder if there is none.
    pub(crate) fn new(folder: Option<&Path>, home: &Path) -> Result<Self> {
        let real = |path: &Path| {
            ensure!(path.is_dir(), "{} is not a folder", path.display());
            let real = path.canonicalize()?.into_os_string().into_string().ok();
            real.with_context(|| format!("the path of {} is not UTF-8", path.display()))
        };
        Ok(Self {
            folder: real(folder.unwrap_or(home))?,
            home: real(home)?,
        })
    }

    pub(super) fn serves(&self, case: &Case) -> bool {
        self.folder != self.home && case.files.is_empty()
    }
}

fn names(folder: &str, limit: usize, keeps: fn(&fs::DirEntry) -> bool) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
    let mut names: Vec<String> = entries.filter(keeps).take(limit).map(name).collect();
    names.sort();
    names
}

/// The binary's view, without its cache and its care for names that are not UTF-8.
impl Files for Disk {
    fn working_folder(&self) -> String {
        self.folder.clone()
    }

    fn folder_in(&self, variable: &str) -> Option<String> {
        (variable == "HOME").then(|| self.home.clone())
    }

    fn find(&self, path: &str) -> Option<Entry> {
        let is_folder = fs::metadata(path).ok()?.is_dir();
        let kind = if is_folder {
            Entry::Folder
        } else {
            Entry::File
        };
        Some(kind(fs::canonicalize(path).ok()?.to_str()?.to_owned()))
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let metadata = fs::metadata(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotADirectory => io::ErrorKind::NotFound.into(),
            _ => error,
        })?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::new();
        let length = metadata.len().min(limit as u64);
        File::open(path)?.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &str, limit: usize) -> Vec<String> {
        names(folder, limit, |_| true)
    }

    fn list_folders(&self, folder: &str, limit: usize) -> Vec<String> {
        names(folder, limit, |it| {
            it.file_type().is_ok_and(|it| it.is_dir())
        })
    }
}
