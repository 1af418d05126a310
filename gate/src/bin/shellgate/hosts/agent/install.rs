//! Puts our hook into an agent's file or takes it out, and says what changed.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::{Agent, Launch};
use crate::arguments::Target;
use crate::message::escape;
use crate::{places, replace};

const MAX_BYTES: u64 = 16 << 20;
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The text without a byte-order mark, and that mark if it has one.
fn decode(bytes: &[u8]) -> io::Result<(&str, &str)> {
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

/// Makes `launch` our only hook there, or leaves none. Returns whether the file changed.
pub(super) fn change(agent: &Agent, target: &Target, launch: Option<&Launch>) -> io::Result<bool> {
    let path = file(agent, target)?;
    let untouched = |error| {
        io::Error::other(format!(
            "{}\nNothing was changed.",
            places::at(&path)(error)
        ))
    };
    let bytes = places::read(&path, MAX_BYTES).map_err(untouched)?;
    let (text, mark) = bytes
        .as_deref()
        .map(decode)
        .transpose()
        .map_err(untouched)?
        .unzip();
    let old = agent.wiring.launches(text).map_err(untouched)?;
    let new = agent.wiring.with(text, launch).map_err(untouched)?;

    let (mut output, shown) = (io::stdout().lock(), places::show(&path));
    let is_changed = new.as_deref() != text;
    if !is_changed {
        let state = if launch.is_some() {
            "The hook is already"
        } else {
            "There is no hook to remove"
        };
        writeln!(output, "{state} in {shown}")?;
        return Ok(false);
    }
    let action = match (&new, target.dry_run) {
        (None, true) => "Would remove",
        (Some(_), true) => "Would change",
        (None, false) => replace::writable(&path)
            .and_then(|_| fs::remove_file(&path))
            .map(|()| "Removed")
            .map_err(untouched)?,
        (Some(new), false) => {
            let bytes = [mark.unwrap_or_default(), new].concat();
            replace::file(&path, bytes.as_bytes())
                .map(|()| "Changed")
                .map_err(untouched)?
        }
    };
    writeln!(output, "{action} {shown}")?;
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
