//! A session's folder: the links that stand in for the guarded programs, and a record of how the
//! agent started. It is found through PATH, which even tools that clear the environment pass on.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use serde::{Deserialize, Serialize};
use shellgate::{Policy, backstop};

use super::{git, processes, real, shells, system};
use crate::arguments::Rule;
use crate::machine::{Folders, Machine};
use crate::{log, places};

const VERSION: u64 = 1;
const RECORD: &str = "session.json";

/// Nothing tells when a session ends, as what it started may outlive the agent.
const MAX_AGE: Duration = Duration::from_hours(30 * 24);

/// What started a session.
#[derive(Clone, Copy, Deserialize, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Origin {
    /// The hook, which sees each command of the session.
    Hook,
    /// `shellgate run`, with a known agent's client or with any other command.
    Client,
    Command,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Session {
    version: u64,
    #[serde(skip)]
    pub(super) folder: PathBuf,
    pub(super) origin: Origin,
    pub(super) started: SystemTime,
    /// The process that started it, and then those above that one.
    pub(super) processes: Vec<u32>,
    /// The real paths of the agent's first folder, and of the files of the repository there.
    pub(super) project: PathBuf,
    pub(super) repository: Option<PathBuf>,
    policy: Option<String>,
    pub(super) folders: Folders,
    /// git's home folder, if that is not ours, as it may be on Windows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) git_home: Option<PathBuf>,
    /// A digest of each watched variable, since a value may be a secret.
    variables: BTreeMap<String, u64>,
    /// What the agent's client will add to those, by no choice of the model's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) clients_own: Vec<String>,
    pub(super) search_path: String,
    pub(super) startup_file: Option<String>,
}

pub(super) fn digest(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// The watched variables of this process.
fn watched() -> impl Iterator<Item = (String, String)> {
    system::variables().filter_map(|(name, value)| {
        let name = name.into_string().ok()?;
        backstop::is_watched(&name).then(|| (name, value.to_string_lossy().into_owned()))
    })
}

pub(super) fn is_session_folder(folder: &Path) -> bool {
    // On Windows and macOS, any letter case leads there.
    let mut above = folder.iter().rev().skip(1);
    ["backstop", "shellgate"]
        .iter()
        .all(|name| above.next().is_some_and(|it| it.eq_ignore_ascii_case(name)))
}

impl Session {
    /// One that starts now, in `project`. Sessions with the same `key` and rule share a folder.
    pub(super) fn new(
        origin: Origin,
        key: impl Hash,
        project: &Path,
        rule: &Rule,
    ) -> io::Result<Self> {
        let project = fs::canonicalize(project).map_err(places::at(project))?;
        let policy = rule.lasting()?.policy;
        let name = format!("{:016x}", digest((key, &policy, &project)));
        let variable = |name| env::var_os(name).map(|it| it.to_string_lossy().into_owned());
        Ok(Self {
            version: VERSION,
            folder: super::folder()?.join(name),
            origin,
            started: SystemTime::now(),
            processes: processes::lineage().map(|it| it.id).collect(),
            repository: git::repository_at(&project),
            folders: Folders::given().with_project(&project),
            git_home: system::git_home().filter(|it| places::home().ok().as_ref() != Some(it)),
            project,
            policy,
            variables: watched().map(|it| (it.0, digest(it.1))).collect(),
            clients_own: Vec::new(),
            search_path: variable("PATH").unwrap_or_default(),
            startup_file: variable(shells::STARTUP_VARIABLE).filter(|it| !it.is_empty()),
        })
    }

    pub(super) fn is_saved(&self) -> bool {
        self.folder.join(RECORD).exists()
    }

    /// The links come last, so that no call meets a folder without a record.
    pub(super) fn save(&self) -> io::Result<()> {
        // Another session may be removing the same folders.
        _ = remove(|folder| is_older(folder, MAX_AGE));
        let save = || {
            log::create_folder(&self.folder)?;
            write(&self.folder.join(RECORD), &serde_json::to_vec(self)?)?;
            write(
                &shells::startup_file(self),
                shells::startup(self)?.as_bytes(),
            )?;
            backstop::programs().try_for_each(|name| {
                system::link_to_self(&self.folder, &self.folder.join(real::file_name(name)))
            })
        };
        save().map_err(places::at(&self.folder))
    }

    /// Those with a folder among these, the innermost first.
    pub(crate) fn among(folders: impl IntoIterator<Item = PathBuf>) -> io::Result<Vec<Self>> {
        let mut sessions: Vec<Self> = Vec::new();
        for folder in folders.into_iter().filter(|it| is_session_folder(it)) {
            if sessions.iter().all(|it| it.folder != folder) {
                match Self::read(&folder) {
                    Ok(session) => sessions.push(session),
                    Err(_) if !folder.exists() => {}
                    Err(error) => return Err(places::at(&folder.join(RECORD))(error)),
                }
            }
        }
        Ok(sessions)
    }

    fn read(folder: &Path) -> io::Result<Self> {
        let mut session: Self = serde_json::from_slice(&fs::read(folder.join(RECORD))?)?;
        if session.version != VERSION {
            return Err(io::Error::other("it needs a newer shellgate"));
        }
        folder.clone_into(&mut session.folder);
        Ok(session)
    }

    pub(crate) fn is_from_run(&self) -> bool {
        self.origin != Origin::Hook
    }

    pub(super) fn name(&self) -> &str {
        let name = self.folder.file_name();
        name.and_then(|it| it.to_str()).unwrap_or_default()
    }

    /// The folder of the log, wherever the caller has moved its own home.
    pub(super) fn log_folder(&self) -> &Path {
        self.folder.ancestors().nth(2).unwrap_or(&self.folder)
    }

    /// The machine as a process in `folder` sees it, and the policy in force there.
    pub(super) fn load(&self, folder: &Path) -> io::Result<(Machine, Policy)> {
        let machine = Machine::with(self.folders.clone(), folder.to_str())?;
        let policy = self.policy.clone();
        let policy = Rule { policy }.load(&machine)?;
        Ok((machine, policy))
    }

    pub(super) fn has_rule_of(&self, other: &Self) -> bool {
        (&self.policy, &self.folders) == (&other.policy, &other.folders)
    }

    pub(super) fn changed_variables(&self) -> Vec<(String, String)> {
        let is_changed = |it: &(String, String)| self.variables.get(&it.0) != Some(&digest(&it.1));
        let is_clients =
            |it: &(String, String)| self.clients_own.contains(&git::assignment(&it.0, &it.1));
        watched()
            .filter(|it| is_changed(it) && !is_clients(it))
            .collect()
    }
}

/// A reader sees all of the file or none, and only its owner can be one.
pub(super) fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(content)?;
    Ok(file.into_temp_path().persist(path)?)
}

pub(super) fn is_older(path: &Path, age: Duration) -> bool {
    let time = fs::symlink_metadata(path).and_then(|it| it.modified());
    time.is_ok_and(|it| it.elapsed().is_ok_and(|it| it > age))
}

/// Removes the sessions that began in `project` or else all, and the folders that this empties.
pub(crate) fn remove_all(project: Option<&Path>) -> io::Result<()> {
    let began_in =
        |folder: &Path, project| Session::read(folder).is_ok_and(|it| it.project == project);
    remove(|folder| project.is_none_or(|it| began_in(folder, it)))?;
    _ = fs::remove_dir(super::folder()?).and_then(|()| fs::remove_dir(log::folder()?));
    Ok(())
}

fn remove(is_due: impl Fn(&Path) -> bool) -> io::Result<()> {
    let entries = fs::read_dir(super::folder()?).into_iter().flatten();
    let mut due = entries
        .flatten()
        .map(|it| it.path())
        .filter(|it| is_due(it));
    due.try_for_each(|it| fs::remove_dir_all(&it).map_err(places::at(&it)))
}
