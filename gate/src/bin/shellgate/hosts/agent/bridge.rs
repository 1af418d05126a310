//! Switches the backstop on in a client that takes only fixed variables: a script of ours in the
//! user's folder, and a `BASH_ENV` in their settings that names it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use shellgate::backstop;

use super::install::{self, MAX_BYTES};
use super::{Agent, Format, Found, Launch, is_start};
use crate::arguments::{Rule, Target};
use crate::backstop::bridge::{self, Caller, Key, VARIABLE};
use crate::hosts::{Host, Payload};
use crate::machine::Machine;
use crate::{places, replace};

/// The hook protects it by this name.
const SCRIPT: &str = "shellgate-backstop.sh";

pub(crate) struct Bridge {
    /// The settings that hold the variable, from the user's folder.
    pub(crate) file: &'static str,
    pub(crate) format: Format,
    /// What else its shell needs. A value of the user's stays.
    pub(crate) companions: &'static [(&'static str, &'static str)],
    /// One that the client reads only if `file` is missing, from the folder above the user's.
    pub(crate) hides: Option<&'static str>,
    pub(crate) key: Key,
    /// A variable that marks the shell tool, if the client's other children get `BASH_ENV` too.
    pub(crate) marker: Option<&'static str>,
    /// Why the tool's shell would not read the script, though the settings name it.
    pub(crate) obstacle: fn(&Found<'_>) -> Option<String>,
}

impl Bridge {
    fn script(&self, agent: &Agent, launch: &Launch) -> String {
        bridge::script(agent.names.id, self.key, self.marker, &launch.line())
    }

    fn hidden_file(&self, folder: &Path) -> Option<PathBuf> {
        Some(folder.parent()?.join(self.hides?)).filter(|it| it.is_file())
    }

    /// Follows a change of the user's own hook, and says what changed. Returns whether anything did.
    /// A project's files are shared, and cannot name the script.
    pub(super) fn change(
        &self,
        agent: &Agent,
        target: &Target,
        launch: Option<&Launch>,
    ) -> io::Result<bool> {
        if target.project || !cfg!(unix) {
            return Ok(false);
        }
        let (folder, is_dry) = (agent.user_folder()?, target.dry_run);
        let Some(launch) = launch else {
            return self.remove(agent, &folder, is_dry);
        };
        let policy = launch.policy().map(str::to_owned);
        if !backstop::is_on(&Rule { policy }.load(&Machine::at(None)?)?) {
            return self.remove(agent, &folder, is_dry);
        }
        let script = folder.join(SCRIPT);
        let is_set = match self.set(&folder, Some(&script), is_dry) {
            Ok(is_set) => is_set,
            // The hook is in place, and worth having alone.
            Err(error) => {
                let client = agent.names.client;
                writeln!(
                    io::stdout(),
                    "The backstop is not switched on. {error}\nStart `shellgate run -- {client}` to have it."
                )?;
                return Ok(false);
            }
        };
        let is_written = write(&script, Some(&self.script(agent, launch)), is_dry)?;
        Ok((is_set || is_written) && !is_dry)
    }

    fn remove(&self, agent: &Agent, folder: &Path, is_dry: bool) -> io::Result<bool> {
        let was_there = write(&folder.join(SCRIPT), None, is_dry)?;
        if !is_dry {
            bridge::remove_all(agent.names.id)?;
        }
        match self.set(folder, None, is_dry) {
            // Broken settings that we never wrote to are none of our business.
            Err(_) if !was_there => Ok(false),
            is_unset => Ok((is_unset? || was_there) && !is_dry),
        }
    }

    /// Makes the settings name `script`, or no script of ours. Returns whether they change.
    fn set(&self, folder: &Path, script: Option<&Path>, is_dry: bool) -> io::Result<bool> {
        let path = folder.join(self.file);
        let value = script.map(plain).transpose()?;
        let plan = |bytes: Option<&[u8]>| {
            let kept = bytes.map(Vec::from);
            let (text, mark) = install::decode(bytes.unwrap_or_default())?;
            let old = self.format.get(text, VARIABLE)?;
            let is_theirs = old.as_ref().is_some_and(|it| !it.ends_with(SCRIPT));
            let is_hiding = bytes.is_none() && value.is_some();
            if is_theirs && value.is_some() {
                return Err(io::Error::other(format!("it sets {VARIABLE} already")));
            } else if let Some(file) = self.hidden_file(folder).filter(|_| is_hiding) {
                let file = file.display();
                return Err(io::Error::other(format!(
                    "a new file here would hide {file}"
                )));
            }
            let mut new = text.to_owned();
            if !is_theirs && old.as_deref() != value {
                new = self.format.with(&new, VARIABLE, value)?;
            }
            for (name, ours) in self.companions {
                let wanted = value.and(Some(*ours));
                let old = self.format.get(&new, name)?;
                if old.as_deref() != wanted && old.is_none_or(|it| it == *ours) {
                    new = self.format.with(&new, name, wanted)?;
                }
            }
            if new == text {
                return Ok((kept, false));
            }
            new.insert_str(0, mark);
            let new = (!new.is_empty()).then(|| new.into_bytes());
            Ok((if is_dry { kept } else { new }, true))
        };
        let is_changed = replace::edit(&path, MAX_BYTES, |it| plan(it).map_err(places::at(&path)))?;
        if is_changed {
            let action = install::action(is_dry || path.exists(), is_dry);
            let sign = if value.is_some() { '+' } else { '-' };
            let path = places::show(&path);
            writeln!(
                io::stdout(),
                "{action} {path}\n  {sign} {VARIABLE}, for the backstop"
            )?;
        }
        Ok(is_changed)
    }

    /// Opens the session in which the payload's command will run, or that the script asks for.
    pub(super) fn open(&self, agent: &Agent, payload: &Payload<'_>, rule: &Rule) -> io::Result<()> {
        let script = agent.user_folder().unwrap_or_default().join(SCRIPT);
        let key = (!is_start(payload)).then_some(self.key);
        let is_wanted = cfg!(unix) && (key.is_none() || (script.is_absolute() && script.exists()));
        // Should no entrance be written, the script asks for one itself.
        let Some(session) = payload.first("session_id").filter(|_| is_wanted) else {
            return Ok(());
        };
        let caller = Caller {
            session: &session,
            key,
            project: &agent.project(payload).map_or_else(env::current_dir, Ok)?,
            script: &script,
        };
        bridge::open(&caller, rule)
    }

    /// Why the shell tool of a session that starts here would not be behind the backstop.
    pub(super) fn why_not(&self, agent: &Agent, found: &Found<'_>) -> Option<String> {
        if !cfg!(unix) {
            return Some(format!("{VARIABLE} does not reach the shell on Windows"));
        }
        let folder = &found.user_folder;
        let (path, script) = (folder.join(self.file), folder.join(SCRIPT));
        let text = install::read(&path).map(Option::unwrap_or_default);
        let (value, settings) = match text.and_then(|it| Ok((self.format.get(&it, VARIABLE)?, it)))
        {
            Ok(read) => read,
            Err(error) => return Some(format!("{}: {error}", path.display())),
        };
        if value.as_ref().is_some_and(|it| !it.ends_with(SCRIPT)) {
            return Some(format!("{} has a {VARIABLE} of your own", path.display()));
        } else if let Some(file) = self.hidden_file(folder).filter(|_| !path.exists()) {
            return Some(format!(
                "a new {} would hide {}",
                path.display(),
                file.display()
            ));
        }
        let hooks = install::read(&folder.join(agent.user_file));
        let launches = hooks.and_then(|it| agent.wiring.launches(it.as_deref()));
        let text = fs::read_to_string(&script).unwrap_or_default();
        let mut launches = launches.into_iter().flatten();
        let lacks = |name| !matches!(self.format.get(&settings, name), Ok(Some(_)));
        if value.is_none_or(|it| script != Path::new(&it))
            || self.companions.iter().any(|it| lacks(it.0))
            || !launches.any(|it| self.script(agent, &it) == text)
        {
            let id = agent.names.id;
            return Some(format!(
                "it needs `shellgate install --agent {id}`, without --project"
            ));
        }
        (self.obstacle)(found)
    }
}

/// A path that means itself in each format, and to bash, which expands the variable's value.
fn plain(script: &Path) -> io::Result<&str> {
    let text = places::utf8("the script", script)?;
    if text.contains(|it: char| it.is_control() || "'\"\\$`".contains(it)) {
        let error = io::Error::other(format!("{VARIABLE} cannot hold this path"));
        return Err(places::at(script)(error));
    }
    Ok(text)
}

/// Gives the script this text, or removes it. Returns whether it changes.
fn write(script: &Path, text: Option<&str>, is_dry: bool) -> io::Result<bool> {
    let new = text.map(str::as_bytes);
    let is_changed = replace::edit(script, MAX_BYTES, |old| {
        Ok((if is_dry { old } else { new }.map(Vec::from), old != new))
    })?;
    if is_changed {
        let action = install::action(text.is_some(), is_dry);
        writeln!(io::stdout(), "{action} {}", places::show(script))?;
    }
    Ok(is_changed)
}
