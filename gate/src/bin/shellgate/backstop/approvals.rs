//! The commands that the user was asked about. The hook never hears the answer, but a command that
//! it asked about runs only if the answer was yes.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::processes::{self, Process};
use super::session::{self, Session};
use crate::log;

const FOLDER: &str = "asked";
const MAX_AGE: Duration = Duration::from_hours(24);

#[derive(Deserialize, Serialize)]
struct Question {
    /// The command's [`letters`].
    command: String,
    /// The hook and the processes above it, of which one is the agent's client.
    processes: Vec<u32>,
}

/// What is left of a command however a client has quoted it for its shell.
fn letters(command: &str) -> String {
    let is_quoting = |it: char| it.is_whitespace() || "'\"\\".contains(it);
    command.replace(is_quoting, "").replace("</dev/null", "")
}

fn questions(folder: &Path) -> impl Iterator<Item = (PathBuf, Question)> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| {
        let question = serde_json::from_slice(&fs::read(entry.path()).ok()?).ok()?;
        Some((entry.path(), question))
    })
}

/// Does nothing where no session has ever started.
pub(crate) fn note(command: &str) -> io::Result<()> {
    let (folder, command) = (super::folder()?, letters(command));
    if !folder.is_dir() || command.is_empty() {
        return Ok(());
    }
    log::create_folder(&folder.join(FOLDER))?;
    let processes: Vec<u32> = processes::lineage().map(|it| it.id).collect();
    let name = format!("{:016x}.json", session::digest((&command, &processes)));
    let question = serde_json::to_vec(&Question { command, processes })?;
    session::write(&folder.join(FOLDER).join(name), &question)
}

/// For a command that passes unasked. Its shell must not be taken for that of a command which it
/// only quotes, and which the user may have declined.
pub(crate) fn forget_quoted_in(command: &str) -> io::Result<()> {
    let Ok(folder) = super::folder() else {
        return Ok(());
    };
    for (path, question) in questions(&folder.join(FOLDER)) {
        if letters(command).contains(&question.command) || session::is_older(&path, MAX_AGE) {
            match fs::remove_file(path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }
    Ok(())
}

/// Whether the client has started `shell` for a command that the user was asked about.
pub(super) fn covers(session: &Session, shell: &Process) -> bool {
    let text = letters(&shell.words.concat());
    questions(&session.folder.with_file_name(FOLDER)).any(|(_, it)| {
        shell.parent.is_some_and(|id| it.processes.contains(&id))
            && !it.processes.contains(&shell.id)
            && text.contains(&it.command)
    })
}
