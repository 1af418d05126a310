//! Puts our hook into a settings file or takes it out, and says what changed.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::settings::file::{MAX_BYTES, SettingsFile};
use super::settings::format::{Event, Hook};
use super::settings::wiring::{NewHook, Wiring};
use super::settings::{self, edit, validity};
use crate::arguments::Target;
use crate::message::escape;
use crate::{places, replace};

/// What it takes for a file to hold just the hooks of ours that are wanted.
struct Plan {
    /// `None` stands for no file.
    content: Option<Vec<u8>>,
    /// The hooks that go and come. Only ours are printed, as the rest of the file can hold keys.
    changes: Vec<String>,
    /// Why Claude Code would ignore the file afterwards.
    flaws: Vec<String>,
}

pub(super) fn install(target: &Target, new: &[NewHook]) -> io::Result<bool> {
    let path = file_of(target)?;
    let plan = apply(target, &path, new)?;
    if plan.changes.is_empty() {
        let path = places::show(&path);
        writeln!(io::stdout(), "The hook is already in {path}")?;
    }
    if !plan.flaws.is_empty() {
        let warning = escape(&validity::explain(&path, &plan.flaws));
        writeln!(
            io::stderr(),
            "warning: {warning}\nThe hook does nothing until that is put right."
        )?;
    }
    Ok(!target.dry_run && !plan.changes.is_empty())
}

pub(super) fn uninstall(target: &Target) -> io::Result<()> {
    let path = file_of(target)?;
    if apply(target, &path, &[])?.changes.is_empty() {
        writeln!(
            io::stdout(),
            "There is no hook to remove in {}\n`shellgate doctor` shows any in other files or in \
             the plugin.",
            places::show(&path)
        )?;
    }
    Ok(())
}

fn file_of(target: &Target) -> io::Result<PathBuf> {
    if target.project {
        Ok(settings::project_file(&env::current_dir()?))
    } else if target.local {
        Ok(settings::local_file(&env::current_dir()?))
    } else {
        settings::user_file()
    }
}

fn apply(target: &Target, path: &Path, new: &[NewHook]) -> io::Result<Plan> {
    let plan = replace::edit(path, MAX_BYTES, |old| {
        let plan = plan(path, old, new)?;
        let content = if target.dry_run {
            old
        } else {
            plan.content.as_deref()
        };
        Ok((content.map(Vec::from), plan))
    })
    .map_err(|error| io::Error::other(format!("{error}\nNothing was changed.")))?;
    if plan.changes.is_empty() {
        return Ok(plan);
    }
    let action = match (target.dry_run, &plan.content) {
        (true, None) => "Would remove",
        (true, Some(_)) => "Would change",
        (false, Some(_)) => "Changed",
        (false, None) => {
            // This fails unless the folder is empty now.
            let folder = path.parent().filter(|it| it.ends_with(".claude"));
            _ = folder.map(fs::remove_dir);
            "Removed"
        }
    };
    let (path, changes) = (places::show(path), plan.changes.join("\n"));
    writeln!(io::stdout(), "{action} {path}\n{changes}")?;
    Ok(plan)
}

fn plan(path: &Path, content: Option<&[u8]>, new: &[NewHook]) -> io::Result<Plan> {
    let file = SettingsFile::of(path, content.unwrap_or_default())?;
    let old = ours(&file);
    let is_same = |(old, new): (&Hook<'_>, &NewHook)| {
        (old.event, old.matcher, old.handler)
            == (new.event, new.matcher.unwrap_or_default(), &new.handler)
    };
    if old.len() == new.len() && old.iter().zip(new).all(is_same) {
        return Ok(Plan {
            content: content.map(Vec::from),
            changes: Vec::new(),
            flaws: file.flaws(),
        });
    }

    let edited = edit::replace(&file.json, &old, new).map_err(places::at(path))?;
    let content = file.encode(&edited.json);
    let removed = old.iter().map(|it| ('-', it.event, it.handler));
    let added = new.iter().map(|it| ('+', it.event, &it.handler));
    let changes = removed.chain(added).map(|(sign, event, handler)| {
        let line = escape(&handler.command_line());
        format!("  {sign} {line}  ({})", event.name())
    });
    Ok(Plan {
        changes: changes.collect(),
        flaws: SettingsFile::of(path, &content)?.flaws(),
        // A link is the user's own work, and must not be left dangling.
        content: (!edited.is_empty || path.is_symlink()).then_some(content),
    })
}

fn ours(file: &SettingsFile) -> Vec<Hook<'_>> {
    Event::ALL
        .into_iter()
        .flat_map(|event| file.settings.hooks(event))
        .filter(|it| Wiring::of(it.handler).is_some())
        .collect()
}
