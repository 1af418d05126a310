//! Sessions for a client that takes only fixed variables from its settings. Its `BASH_ENV` names one
//! script for all sessions, which reads the *entrance* that the hook has written for this one. The
//! hook runs before each command, and outside the sandbox in which the shell could write nothing.

use std::fmt::Write;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use shellgate::backstop;

use super::session::{self, Origin, Session};
use super::{processes, shells};
use crate::arguments::Rule;
use crate::{hosts, log, places};

pub(crate) const VARIABLE: &str = shells::STARTUP_VARIABLE;
const ENTRANCE: &str = "entrance.sh";

/// What both the hook and the tool's shell know of a session, and so what its entrance is named by.
#[derive(Clone, Copy)]
pub(crate) enum Key {
    /// The payload's `session_id`, which the shell finds in this variable.
    Variable(&'static str),
    /// The id of the client's process, which is the shell's parent.
    Parent,
}

/// The text of the fixed script. `hook` is a line that starts the hook, and `marker` a variable that
/// only the shell tool has, where the client's other children get `BASH_ENV` too.
pub(crate) fn script(agent: &str, key: Key, marker: Option<&str>, hook: &str) -> String {
    let key = match key {
        Key::Variable(name) => format!("${{{name}:-$PPID}}"),
        Key::Parent => "$PPID".to_owned(),
    };
    let guard = marker.map(|it| format!("[ -n \"${{{it}-}}\" ] || return 0\n"));
    let (guard, state) = (guard.unwrap_or_default(), log::STATE_VARIABLE);
    format!(
        r#"# Puts a command behind shellgate's backstop. `shellgate uninstall --agent {agent}` removes it.
{guard}case ${{{state}-}} in /*) _shellgate=${state} ;; *) _shellgate=~/.local/state ;; esac
_shellgate=$_shellgate/shellgate/backstop/{agent}-at-{key}/{ENTRANCE}
# No hook has run before a command that the user types, nor if the hook is off.
[ -r "$_shellgate" ] ||
  printf '{{"hook_event_name":"SessionStart","session_id":"%s"}}' "{key}" | {hook} >/dev/null
if [ ! -r "$_shellgate" ]; then
  echo 'shellgate: the backstop cannot start, so the command is blocked. Ask the user to run `shellgate doctor --agent {agent}`.' >&2
  exit 126
fi
. "$_shellgate"
unset _shellgate
"#
    )
}

/// Where the script looks, from the state folder's `shellgate`.
pub(crate) fn entrance(agent: &str, key: &str) -> PathBuf {
    Path::new("backstop")
        .join(format!("{agent}-at-{key}"))
        .join(ENTRANCE)
}

/// Who asks for a session.
pub(crate) struct Caller<'a> {
    pub(crate) session: &'a str,
    /// `None` for the script, which gives its key as the session.
    pub(crate) key: Option<Key>,
    pub(crate) project: &'a Path,
    pub(crate) script: &'a Path,
}

/// Opens the caller's session for this rule unless it is open, and makes the entrance lead to it.
pub(crate) fn open(caller: &Caller<'_>, rule: &Rule) -> io::Result<()> {
    let (host, client) = (hosts::current(), client());
    let key = match caller.key {
        Some(Key::Parent) => client.unwrap_or_default().to_string(),
        _ => caller.session.to_owned(),
    };
    if !key.chars().all(|it| it.is_alphanumeric() || it == '-') {
        return Err(io::Error::other("the session's id cannot name a folder"));
    }
    let entrance = log::folder()?.join(entrance(host.names().id, &key));
    // A session that is resumed has new variables, and the id of a process is used again.
    let family = session::digest((caller.session, client, caller.key.is_some()));
    let family = format!("{}-{family:016x}-", host.names().id);
    let mut session = Session::new(Origin::Hook, (), caller.project, rule)?;
    session.folder = super::folder()?.join(format!("{family}{}", session.name()));
    if session.is_saved()
        && fs::read_to_string(&entrance).is_ok_and(|it| it.contains(session.name()))
    {
        return Ok(());
    }

    let folder = entrance.parent().unwrap_or(&entrance);
    // The user's hook and a project's run at once, each with its own rule.
    let lock = log::create_folder(folder).and_then(|()| File::open(folder));
    let lock = lock.map_err(places::at(folder))?;
    lock.lock()?;
    session.startup_file.take_if(|it| caller.script == &*it);
    let clients_own = host.git_environment().iter();
    session.clients_own = clients_own.map(|it| (*it).to_owned()).collect();
    // Under a broken policy the backstop refuses, until the user has mended it.
    let policy = session.load(caller.project);
    if !session.is_saved() && !policy.is_ok_and(|it| !backstop::is_on(&it.1)) {
        session.save()?;
    }
    let sessions = Session::among(named(&family)?)?;
    write_entrance(&entrance, &sessions, session.startup_file.as_deref())
        .map_err(places::at(&entrance))
}

/// The process that has started the hook, through a shell and perhaps our own supervisor.
fn client() -> Option<u32> {
    const BETWEEN: &str = "shellgate sh bash dash zsh ksh fish tcsh nu pwsh";
    let is_between = |name: &str| BETWEEN.split(' ').any(|it| it == name);
    let mut above = processes::lineage().skip(1);
    let client = above.find(|it| {
        let name = it.words.first().and_then(|it| it.rsplit('/').next());
        !name.is_some_and(is_between)
    });
    client.map(|it| it.id)
}

/// It gives `BASH_ENV` a session's value, so that no later shell reads the script, and so that the
/// real git gets the user's own back. `earlier` is that one.
fn write_entrance(entrance: &Path, sessions: &[Session], earlier: Option<&str>) -> io::Result<()> {
    let quoted = |text: &str| {
        shlex::try_quote(text)
            .map(String::from)
            .map_err(io::Error::other)
    };
    let mut startup = String::new();
    if let Some(earlier) = earlier.map(|it| it.replace('"', "\\\"")) {
        _ = writeln!(startup, "if [ -e \"{earlier}\" ]; then . \"{earlier}\"; fi");
    }
    // Not only in a login shell: Codex restores a PATH that it has saved, and starts another bash.
    for session in sessions {
        let folder = quoted(places::utf8("the backstop", &session.folder)?)?;
        _ = writeln!(
            startup,
            "{{ if shopt -q login_shell || [[ :$PATH: != *:{folder}:* ]]; then export PATH={folder}:$PATH; fi; }} 2>/dev/null"
        );
    }
    for session in sessions {
        session::write(&shells::startup_file(session), startup.as_bytes())?;
    }
    let value = sessions.first().map(shells::startup_value);
    let assignment = match value.as_deref().or(earlier) {
        Some(value) => format!("export {VARIABLE}={}", quoted(value)?),
        None => format!("unset {VARIABLE}"),
    };
    session::write(entrance, format!("{assignment}\n{startup}").as_bytes())
}

fn named(prefix: &str) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(super::folder()?).into_iter().flatten();
    let entries = entries
        .flatten()
        .filter(|it| it.file_name().to_string_lossy().starts_with(prefix));
    Ok(entries.map(|it| it.path()).collect())
}

/// Removes an agent's sessions and entrances, and the folders that this empties.
pub(crate) fn remove_all(agent: &str) -> io::Result<()> {
    for folder in named(&format!("{agent}-"))? {
        fs::remove_dir_all(&folder).map_err(places::at(&folder))?;
    }
    _ = fs::remove_dir(super::folder()?).and_then(|()| fs::remove_dir(log::folder()?));
    Ok(())
}
