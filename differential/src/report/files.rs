//! Writes a report's three files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::{Report, earlier, html, markdown, text};

pub(crate) const JSON: &str = "report.json";
pub(crate) const MARKDOWN: &str = "report.md";
pub(super) const HTML: &str = "report.html";

pub(crate) fn write(report: &Report, folder: &Path) -> Result<()> {
    let (comment, page) = (markdown::render(report)?, html::render(report)?);
    publish(folder, report, &[(MARKDOWN, &comment), (HTML, &page)])
}

/// Writes a report and its pages. A reader never sees half a file, and no page is left of a report
/// that could not be written whole.
pub(crate) fn publish(
    folder: &Path,
    report: &impl Serialize,
    pages: &[(&str, &str)],
) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let json = json(report)?;
    let write_page = |(name, page): &(&str, &str)| replace(folder, name, page);
    let written = pages
        .iter()
        .chain([&(JSON, &*json)])
        .try_for_each(write_page);
    let outdated = match written {
        Ok(()) => vec![earlier::EARLIER],
        Err(_) => pages.iter().map(|(name, _)| *name).collect(),
    };
    for name in outdated {
        _ = fs::remove_file(folder.join(name));
    }
    written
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
