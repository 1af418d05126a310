//! The format of `corpus/`, which its README describes.

use std::collections::BTreeMap;

use shellgate::transcripts::format_of;
use shellgate::transcripts::json_lines::{Format, Reading, Record};
use shellgate_cases::{Case, Origin, Place};

const NEWEST_FORMAT: u64 = 1;

#[derive(Default)]
pub(super) struct CaseFile;

/// A case that does not know its place yet.
pub(super) struct Entry {
    case: Case,
    origin: fn(Place) -> Origin,
}

impl Entry {
    pub(super) fn at(self, place: Place) -> Case {
        Case {
            origin: (self.origin)(place),
            ..self.case
        }
    }
}

impl Format for CaseFile {
    type Value = Entry;

    const NAME: &str = "a case file";
    const ENDINGS: &[&str] = &[".jsonl"];

    fn read(&mut self, record: &Record<'_>) -> Reading<Entry> {
        if let Some(format) = record.get::<u64>("format").filter(|it| *it > NEWEST_FORMAT) {
            Reading::Foreign(format!(
                "a case file of format {format}, and this release reads up to format {NEWEST_FORMAT}"
            ))
        } else if let Some(log) = format_of(record).filter(|_| !record.has("shell")) {
            Reading::Foreign(log.to_owned())
        } else if record.has("shell") || record.has("command") {
            Reading::Own(vec![entry(record)])
        } else {
            Reading::Unknown
        }
    }
}

fn entry(record: &Record<'_>) -> Result<Entry, String> {
    // A version that is no whole number may be a newer one.
    record.optional::<u64>("format")?;
    let files: BTreeMap<String, String> = record.optional("files")?.unwrap_or_default();
    if let Some(path) = files.keys().find(|path| !stays_inside(path)) {
        return Err(format!(
            "`files`: `{path:.200}` is not a file inside the working folder"
        ));
    }
    let case = Case::made_up(record.required("shell")?, record.required("command")?);
    Ok(Entry {
        case: Case {
            files,
            runs_git: record.optional("runs_git")?,
            known_limit: record.optional("known_limit")?,
            ..case
        },
        origin: if record.has("origin") {
            Origin::Recorded
        } else {
            Origin::Written
        },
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
