//! Where Claude Code keeps a project's transcripts: in a folder named after the one in which a
//! session began, with those of its subagents below.

use std::path::{Path, PathBuf};
use std::{fs, io};

use shellgate::transcripts::SessionLog;
use shellgate::transcripts::json_lines::{self, Item};

use super::settings;
use crate::hosts::Project;

/// A longer name is cut here, and gets a hash.
const MAX_NAME: usize = 200;

pub(super) fn of(project: &Project) -> io::Result<Vec<PathBuf>> {
    let store = settings::user_folder()?.join("projects");
    let (own, start) = (name_for(&project.folder), name_for(project.root()));
    let start = start.get(..MAX_NAME).unwrap_or(&start);

    let is_wanted = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name == own || name == start {
            return has_logs(&entry.path());
        }
        // `app/web` and its neighbour `app-web` get the same name, so only the logs can tell.
        name.starts_with(start) && began_in(&entry.path()).is_some_and(|it| project.holds(&it))
    };
    let entries = fs::read_dir(&store).into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> = entries.filter(is_wanted).map(|it| it.path()).collect();
    folders.sort();
    project.found(&store, folders)
}

/// Claude Code goes by the units of UTF-16.
fn name_for(folder: &Path) -> String {
    let plain = |unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric);
    let text = folder.to_string_lossy();
    let units = text.strip_prefix(r"\\?\").unwrap_or(&text).encode_utf16();
    units.map(|it| plain(it).map_or('-', char::from)).collect()
}

/// The folder outlasts its transcripts, as it also holds the agent's memory.
fn has_logs(folder: &Path) -> bool {
    let first = json_lines::read::<SessionLog>(folder).next();
    !matches!(first, Some(Item::UnusableFile(path, _)) if *path == *folder)
}

fn began_in(folder: &Path) -> Option<String> {
    json_lines::read::<SessionLog>(folder).find_map(|item| match item {
        Item::Value(_, call) => call.project,
        _ => None,
    })
}
