//! Writes a report's three files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::{Report, html, markdown, text};

/// Writes `report.json`, `report.md` and `report.html`. A reader never sees half of one.
pub(crate) fn write(report: &Report, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    for (name, content) in [
        ("report.json", json(report)?),
        ("report.md", markdown::render(report)?),
        ("report.html", html::render(report)?),
    ] {
        replace(folder, name, &content)?;
    }
    Ok(())
}

/// Hidden characters become escapes, which keep their value and are safe on a terminal.
pub(crate) fn json(report: &impl Serialize) -> Result<String> {
    use std::fmt::Write;

    let mut json = String::new();
    for character in serde_json::to_string_pretty(report)?.chars() {
        if character != '\n' && text::is_hidden(character) {
            for unit in character.encode_utf16(&mut [0; 2]) {
                write!(json, "\\u{unit:04x}")?;
            }
        } else {
            json.push(character);
        }
    }
    Ok(json + "\n")
}

/// Writes a file in one step.
pub(crate) fn replace(folder: &Path, name: &str, content: &str) -> Result<()> {
    let path = folder.join(name);
    let write = || {
        // An ordinary temporary file could be read by its owner alone.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(content.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&path)?;
        io::Result::Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
