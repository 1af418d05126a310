//! Finds a project's sessions where an agent keeps those of all projects.

use std::io;
use std::path::{Path, PathBuf};

use shellgate::transcripts;

use super::Agent;
use crate::hosts::Project;
use crate::places;

/// Stands for a project's path, with a dash for each run of other characters than letters and digits.
const PROJECT: &str = "{project}";

pub(super) fn of(agent: &Agent, project: &Project) -> io::Result<Vec<PathBuf>> {
    let (start, stores) = stores(agent)?;
    // Without a last separator, as a variable may name a file.
    let path = |store: &str| start.join(store).components().collect::<PathBuf>();
    let mut logs = Vec::new();
    for store in stores.split(' ') {
        if store.contains(PROJECT) {
            let named = |folder| path(&store.replace(PROJECT, &name_for(folder)));
            let folders = [project.root(), &project.folder].map(named);
            logs.extend(folders.into_iter().filter(|it| it.is_dir()));
        } else {
            logs.extend(transcripts::logs_of(&path(store), &|it| project.holds(it)));
        }
    }
    logs.dedup();
    project.found(
        &path(stores.split([' ', '{']).next().unwrap_or(stores)),
        logs,
    )
}

fn stores(agent: &Agent) -> io::Result<(PathBuf, &'static str)> {
    for &(variable, stores) in agent.logs {
        let start = match variable {
            "" => Some(agent.user_folder()?),
            "HOME" => Some(places::home()?),
            _ => places::folder_in(variable),
        };
        if let Some(start) = start {
            return Ok((start, stores));
        }
    }
    Err(io::Error::other("its logs have no known place"))
}

fn name_for(folder: &Path) -> String {
    let text = folder.to_string_lossy();
    let words = text.split(|it: char| !it.is_ascii_alphanumeric());
    words
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}
