//! The two ways to start a session: `shellgate run`, and the agent's own start.

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process;
use std::time::SystemTime;

use shellgate::backstop;

use super::session::{Origin, Session};
use super::{real, shells, system};
use crate::arguments::{Rule, RunOptions};
use crate::hosts::{self, Entrance, Start};
use crate::machine::Machine;
use crate::places;

pub(crate) fn run(options: &RunOptions) -> io::Result<u8> {
    let mut words = options.words.iter();
    let name = words.next().cloned().unwrap_or_default();
    let is_on = backstop::is_on(&options.rule.load(&Machine::at(None)?)?);
    let session = is_on
        .then(|| start(name.as_ref(), &options.rule))
        .transpose()?;
    let own = session.iter().map(|it| it.folder.clone());
    let folders: Vec<PathBuf> = own.chain(real::search_path()).collect();
    let mut command = system::command(&name, &folders);
    command.args(words);
    if let Some(session) = session {
        command.env("PATH", env::join_paths(folders).map_err(io::Error::other)?);
        command.env(shells::STARTUP_VARIABLE, shells::startup_value(&session));
    }
    Ok(real::become_process(command))
}

fn start(program: &Path, rule: &Rule) -> io::Result<Session> {
    let origin = if system::is_named(program, hosts::DEFAULT.names().client) {
        Origin::Client
    } else {
        Origin::Command
    };
    let key = (process::id(), SystemTime::now());
    let mut session = Session::new(origin, key, &env::current_dir()?, rule)?;
    let host = hosts::ALL
        .iter()
        .find(|it| system::is_named(program, it.names().client));
    let clients_own = host.into_iter().flat_map(|it| it.git_environment());
    session
        .clients_own
        .extend(clients_own.map(|it| (*it).to_owned()));
    session.save()?;
    Ok(session)
}

/// Puts the shell of the agent's tool behind the backstop.
pub(crate) fn for_agent(start: &Start, rule: &Rule) -> io::Result<()> {
    let project = places::folder_in(hosts::current().names().project_variable);
    let project = project.or(start.folder.as_ref().map(PathBuf::from));
    let project = project.map_or_else(env::current_dir, Ok)?;
    let session = Session::new(Origin::Hook, &start.session, &project, rule)?;
    // Under a broken policy the backstop refuses, until the user has mended it.
    let is_off = session
        .load(&project)
        .is_ok_and(|it| !backstop::is_on(&it.1));
    if is_off {
        return Ok(());
    }
    let script = match &start.entrance {
        Entrance::Script(Some(script)) => script,
        // Without Git Bash there is no tool that would read it.
        Entrance::Script(None) if cfg!(windows) => return Ok(()),
        Entrance::Script(None) => {
            return Err(io::Error::other("the agent names no file for its shell"));
        }
        Entrance::Variables => {
            session.save()?;
            let variables = shells::Variables::of(&session);
            return Ok(serde_json::to_writer(io::stdout(), &variables)?);
        }
    };
    if !(start.is_continued && session.is_saved()) {
        session.save()?;
    }
    let text = shells::for_tool(&session)?;
    let file = File::options().append(true).create(true).open(script);
    let written = file.and_then(|mut it| it.write_all(text.as_bytes()));
    written.map_err(places::at(script))
}
