//! Puts our hook into a settings file or takes it out, and says what changed.

use std::env;
use std::io::{self, Write};

use super::settings::file::SettingsFile;
use super::settings::format::{Handler, Hook};
use super::settings::wiring::{MATCHER, Wiring};
use super::settings::{self, edit};
use crate::arguments::Target;
use crate::message::escape;
use crate::places;

pub(super) fn install(target: &Target, new: &Handler) -> io::Result<()> {
    let file = read(target)?;
    let (old, path) = (ours(&file), places::show(&file.path));
    let mut output = io::stdout().lock();
    if matches!(old.as_slice(), [only] if only.matcher == MATCHER && only.handler == new) {
        writeln!(output, "The hook is already in {path}")?;
        return Ok(());
    }
    apply(target, &file, &old, Some(new), &mut output)?;
    if target.project {
        writeln!(
            output,
            "This file is usually shared, and the hook names a path on this machine. With --local \
             it is yours alone."
        )?;
    }
    if !target.dry_run {
        writeln!(output, "Run `shellgate doctor` to see that it works.")?;
    }
    Ok(())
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
        apply(target, &file, &old, None, &mut output)?;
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
    let hooks = file.settings.hooks();
    hooks
        .filter(|it| Wiring::of(it.handler).is_some())
        .collect()
}

/// Prints only our own hooks, as the rest of the file can hold keys.
fn apply(
    target: &Target,
    file: &SettingsFile,
    old: &[Hook<'_>],
    new: Option<&Handler>,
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
    let removed = old.iter().map(|hook| ('-', hook.handler));
    for (sign, handler) in removed.chain(new.map(|handler| ('+', handler))) {
        writeln!(output, "  {sign} {}", escape(&handler.command_line()))?;
    }
    Ok(())
}
