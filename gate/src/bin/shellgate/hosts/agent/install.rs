//! Puts our hook into an agent's file or takes it out, and says what changed.

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Agent, Launch};
use crate::arguments::Target;
use crate::message::escape;
use crate::{places, replace};

pub(super) const MAX_BYTES: u64 = 16 << 20;
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The text without a byte-order mark, and that mark if it has one.
pub(super) fn decode(bytes: &[u8]) -> io::Result<(&str, &str)> {
    let text = str::from_utf8(bytes)
        .map_err(|_| io::Error::other("it is not UTF-8; save it in that encoding"))?;
    Ok(text
        .strip_prefix(BYTE_ORDER_MARK)
        .map_or((text, ""), |it| (it, BYTE_ORDER_MARK)))
}

pub(super) fn read(path: &Path) -> io::Result<Option<String>> {
    let bytes = places::read(path, MAX_BYTES)?;
    bytes.map(|it| Ok(decode(&it)?.0.to_owned())).transpose()
}

fn file(agent: &Agent, target: &Target) -> io::Result<PathBuf> {
    if target.local {
        let name = agent.names.agent;
        Err(io::Error::other(format!(
            "{name} has no file for one person in a project; use --project, or neither"
        )))
    } else if target.project {
        Ok(env::current_dir()?.join(agent.project_file))
    } else {
        Ok(agent.user_folder()?.join(agent.user_file))
    }
}

pub(super) fn action(remains: bool, is_dry: bool) -> &'static str {
    match (remains, is_dry) {
        (false, true) => "Would remove",
        (true, true) => "Would change",
        (false, false) => "Removed",
        (true, false) => "Changed",
    }
}

/// Makes `launch` our only hook there, or leaves none. Returns whether a file changed.
pub(super) fn change(agent: &Agent, target: &Target, launch: Option<&Launch>) -> io::Result<bool> {
    let is_changed = change_hook(agent, target, launch)?;
    let bridge = agent.bridge.as_ref();
    Ok(bridge.map_or(Ok(false), |it| it.change(agent, target, launch))? || is_changed)
}

fn change_hook(agent: &Agent, target: &Target, launch: Option<&Launch>) -> io::Result<bool> {
    let path = file(agent, target)?;
    let plan = |bytes: Option<&[u8]>| {
        let (text, mark) = bytes.map(decode).transpose()?.unzip();
        let old = agent.wiring.launches(text)?;
        let new = agent.wiring.with(text, launch)?;
        let new = new.map(|it| [mark.unwrap_or_default(), &it].concat().into_bytes());
        let found = (old, new.as_deref() != bytes, new.is_some());
        let kept = || bytes.map(Vec::from);
        Ok((if target.dry_run { kept() } else { new }, found))
    };
    let (old, is_changed, remains) =
        replace::edit(&path, MAX_BYTES, |it| plan(it).map_err(places::at(&path)))
            .map_err(|error| io::Error::other(format!("{error}\nNothing was changed.")))?;

    let (mut output, shown) = (io::stdout().lock(), places::show(&path));
    if !is_changed {
        let state = if launch.is_some() {
            "The hook is already"
        } else {
            "There is no hook to remove"
        };
        writeln!(output, "{state} in {shown}")?;
        return Ok(false);
    }
    writeln!(output, "{} {shown}", action(remains, target.dry_run))?;
    for (sign, launch) in old
        .iter()
        .map(|it| ('-', it))
        .chain(launch.map(|it| ('+', it)))
    {
        writeln!(output, "  {sign} {}", escape(&launch.line()))?;
    }
    if let Some(step) = agent.next_step.filter(|_| launch.is_some()) {
        writeln!(output, "{step}")?;
    }
    Ok(!target.dry_run)
}
