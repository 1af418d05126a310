//! The format of `corpus/`, which its README describes.

use std::collections::BTreeMap;

use crate::json_lines::{Format, Reading};
use crate::logs;
use crate::record::Record;
use crate::{Case, Origin, Place};

const NEWEST_FORMAT: u64 = 1;

#[derive(Default)]
pub(crate) struct CaseFile;

impl Format for CaseFile {
    const NAME: &str = "a case file";

    fn read(&mut self, record: &Record<'_>, place: &Place) -> Reading {
        if let Some(format) = record.get::<u64>("format").filter(|it| *it > NEWEST_FORMAT) {
            Reading::Foreign(format!(
                "a case file of format {format}, and this release reads up to format {NEWEST_FORMAT}"
            ))
        } else if let Some(log) = logs::format_of(record).filter(|_| !record.has("shell")) {
            Reading::Foreign(log.to_owned())
        } else if record.has("shell") || record.has("command") {
            Reading::Own(vec![case(record, place.clone())])
        } else {
            Reading::Unknown
        }
    }
}

fn case(record: &Record<'_>, place: Place) -> Result<Case, String> {
    // A version that is no whole number may be a newer one.
    record.optional::<u64>("format")?;
    let files: BTreeMap<String, String> = record.optional("files")?.unwrap_or_default();
    if let Some(path) = files.keys().find(|path| !stays_inside(path)) {
        return Err(format!(
            "`files`: `{path:.200}` is not a file inside the working folder"
        ));
    }
    Ok(Case {
        shell: record.required("shell")?,
        command: record.required("command")?,
        files,
        origin: if record.has("origin") {
            Origin::Recorded(place)
        } else {
            Origin::Written(place)
        },
        runs_git: record.optional("runs_git")?,
        known_limit: record.optional("known_limit")?,
    })
}

/// By the rules of Unix and of Windows alike, so that a file means the same everywhere.
fn stays_inside(path: &str) -> bool {
    let parts = || path.split(['/', '\\']);
    let is_absolute = matches!(
        path.as_bytes(),
        [b'/' | b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', ..]
    );
    let names_a_folder = matches!(parts().next_back(), Some("" | "."));
    !is_absolute && !names_a_folder && !path.contains('\0') && parts().all(|part| part != "..")
}
