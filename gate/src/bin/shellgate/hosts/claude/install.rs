//! Puts our hook into a settings file or takes it out, and says what changed.

use std::env;
use std::io::{self, Write};

use super::settings::file::SettingsFile;
use super::settings::format::{Event, Hook};
use super::settings::wiring::{NewHook, Wiring};
use super::settings::{self, edit};
use crate::arguments::Target;
use crate::message::escape;
use crate::places;

pub(super) fn install(target: &Target, new: &[NewHook]) -> io::Result<bool> {
    let file = read(target)?;
    let (old, path) = (ours(&file), places::show(&file.path));
    let mut output = io::stdout().lock();
    let is_same = |(old, new): (&Hook<'_>, &NewHook)| {
        (old.event, old.matcher, old.handler)
            == (new.event, new.matcher.unwrap_or_default(), &new.handler)
    };
    if old.len() == new.len() && old.iter().zip(new).all(is_same) {
        writeln!(output, "The hook is already in {path}")?;
        return Ok(false);
    }
    apply(target, &file, &old, new, &mut output)?;
    Ok(!target.dry_run)
}

pub(super) fn uninstall(target: &Target) -> io::Result<()> {
    let file = read(target)?;
    let old = ours(&file);
    let mut output = io::stdout().lock();
    if old.is_empty() {
        writeln!(
            output,
            "There is no hook to remove in {}\n`shellgate doctor` shows any in other files or in \
             the plugin.",
            places::show(&file.path)
        )?;
    } else {
        apply(target, &file, &old, &[], &mut output)?;
    }
    Ok(())
}

fn read(target: &Target) -> io::Result<SettingsFile> {
    let path = if target.project {
        settings::project_file(&env::current_dir()?)
    } else if target.local {
        settings::local_file(&env::current_dir()?)
    } else {
        settings::user_file()?
    };
    SettingsFile::read(&path).map_err(|error| untouched(&error))
}

fn untouched(error: &io::Error) -> io::Error {
    io::Error::other(format!("{error}\nNothing was changed."))
}

fn ours(file: &SettingsFile) -> Vec<Hook<'_>> {
    Event::ALL
        .into_iter()
        .flat_map(|event| file.settings.hooks(event))
        .filter(|it| Wiring::of(it.handler).is_some())
        .collect()
}

/// Prints only our own hooks, as the rest of the file can hold keys.
fn apply(
    target: &Target,
    file: &SettingsFile,
    old: &[Hook<'_>],
    new: &[NewHook],
    output: &mut impl Write,
) -> io::Result<()> {
    let failure = |error| untouched(&places::at(&file.path)(error));
    let edited = edit::replace(&file.json, old, new).map_err(failure)?;
    // A link is the user's own work, and must not be left dangling.
    let is_husk = edited.is_empty && !file.path.is_symlink();
    let action = match (target.dry_run, is_husk) {
        (true, true) => "Would remove",
        (true, false) => "Would change",
        (false, true) => file.remove().map(|()| "Removed").map_err(failure)?,
        (false, false) => file
            .write(&edited.json)
            .map(|()| "Changed")
            .map_err(failure)?,
    };
    writeln!(output, "{action} {}", places::show(&file.path))?;
    let removed = old.iter().map(|it| ('-', it.event, it.handler));
    let added = new.iter().map(|it| ('+', it.event, &it.handler));
    for (sign, event, handler) in removed.chain(added) {
        let line = escape(&handler.command_line());
        writeln!(output, "  {sign} {line}  ({})", event.name())?;
    }
    Ok(())
}
