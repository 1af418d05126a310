//! The copy of the binary that hooks name when it comes from npm or a Python environment. Those
//! folders go with a cleared cache, an upgrade, or a switch to another Node.js or Python.

use std::env::consts::EXE_SUFFIX;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use tempfile::NamedTempFile;

use crate::doctor::Report;
use crate::places;

/// Whether a package manager may take this folder of programs away without a word to the user.
pub(crate) fn is_transient(folder: &Path) -> bool {
    folder.iter().any(|it| it == "node_modules") || folder.with_file_name("pyvenv.cfg").is_file()
}

pub(crate) fn is_needed_for(program: &Path) -> bool {
    places::real_path(program)
        .parent()
        .is_some_and(is_transient)
}

/// It ends in `bin/shellgate`, which the gate protects by that name.
pub(crate) fn path() -> io::Result<PathBuf> {
    let data = match places::folder_in("XDG_DATA_HOME") {
        Some(folder) => folder,
        None => places::home()?.join(".local").join("share"),
    };
    let name = format!("shellgate{EXE_SUFFIX}");
    Ok(data.join("shellgate").join("bin").join(name))
}

/// Makes `copy` the same as `program`, and says so if it was not.
pub(crate) fn refresh(program: &Path, copy: &Path, dry_run: bool) -> io::Result<()> {
    if is_same(program, copy) {
        return Ok(());
    }
    if !dry_run {
        replace(program, copy).map_err(places::at(copy))?;
    }
    let action = if dry_run { "Would copy" } else { "Copied" };
    writeln!(
        io::stdout(),
        "{action} the binary to {}",
        places::show(copy)
    )
}

/// An upgrade of the package leaves the copy as it was.
pub(crate) fn examine(report: &mut Report) {
    if let (Ok(program), Ok(copy)) = (env::current_exe(), path())
        && is_needed_for(&program)
        && copy.exists()
        && !is_same(&program, &copy)
    {
        report.heading("Binary");
        report.warning(&format!(
            "{} is another build than this one; run `shellgate install` again, with the same \
             options, to replace it",
            copy.display()
        ));
    }
}

fn is_same(program: &Path, copy: &Path) -> bool {
    matches!((fs::read(program), fs::read(copy)), (Ok(new), Ok(old)) if new == old)
}

/// In one step, as a hook may start at any moment.
fn replace(program: &Path, copy: &Path) -> io::Result<()> {
    let folder = copy.parent().unwrap_or(copy);
    fs::create_dir_all(folder)?;
    let new = NamedTempFile::new_in(folder)?.into_temp_path();
    fs::copy(program, &new)?;
    match new.persist(copy) {
        // Windows lets a running program be renamed, but not replaced.
        Err(refused) if cfg!(windows) && copy.is_file() => {
            fs::rename(copy, copy.with_extension("old"))?;
            Ok(refused.path.persist(copy)?)
        }
        outcome => Ok(outcome?),
    }
}
