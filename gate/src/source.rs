//! The text of a file that a command runs, and places in it.

use std::rc::Rc;

use crate::path::Path;
use crate::text::{Hole, Text};

/// Begins the paths that stand for a folder whose own is not known.
pub(crate) const STAND_IN: &str = "/_";

/// Stands for a temporary folder that a file makes. Nothing is there, and it lies in no project.
pub(crate) const SCRATCH_FOLDER: &str = "/_scratch";

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SourceFile {
    pub(crate) path: Path,
    pub(crate) text: String,
    /// Whether the text comes from the command, and not from the disk.
    pub(crate) is_supplied: bool,
}

impl SourceFile {
    pub(crate) fn new(path: &str, text: &str) -> Rc<Self> {
        Rc::new(Self {
            path: Path::new(path),
            text: text.to_owned(),
            is_supplied: false,
        })
    }

    pub(crate) fn supplied(path: &str, text: &str) -> Rc<Self> {
        Rc::new(Self {
            path: Path::new(path),
            text: text.to_owned(),
            is_supplied: true,
        })
    }

    /// The text as shell code or an inline program. A shell drops a NUL, and no file may forge a hole.
    pub(crate) fn code(&self) -> Text {
        if !self
            .text
            .bytes()
            .any(|it| it == 0 || Hole::is_marker(it.into()))
        {
            return Text::new(&self.text, 0);
        }
        Text::new(&self.text.replace(Hole::is_marker, "_"), 0).replace("\0", &Text::default())
    }

    pub(crate) fn at(self: &Rc<Self>, offset: usize) -> Location {
        Location {
            file: self.clone(),
            offset,
        }
    }
}

/// A byte in a file. Its line is counted only for a denial.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    pub(crate) file: Rc<SourceFile>,
    pub(crate) offset: usize,
}

impl Location {
    pub(crate) fn line(&self) -> usize {
        let before = self.file.text.bytes().take(self.offset);
        1 + before.filter(|byte| *byte == b'\n').count()
    }
}
