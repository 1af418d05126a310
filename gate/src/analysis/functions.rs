//! The functions that a command defines, and those that come from files on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::facts::Facts;
use super::paths::Folders;
use super::script::Script;
use super::values::Stream;
use crate::path::Path;
use crate::source::SourceFile;
use crate::syntax::{Dialect, Node};
use crate::text::Text;

#[derive(Default)]
pub(super) struct Functions {
    pub(super) names: Facts<String, ()>,
    /// The ones that are walked only where they are called.
    pub(super) definitions: Facts<String, Definition>,
    /// The files on disk that are sourced, whose functions may be called.
    pub(super) libraries: Facts<(), Library>,
}

impl Functions {
    pub(super) fn settle(&mut self) -> bool {
        self.names.settle() & self.definitions.settle() & self.libraries.settle()
    }
}

/// What one walk has seen of the calls in a file, so that none is walked twice.
#[derive(Default)]
pub(super) struct Calls {
    /// By the function's name, its arguments, the folders that it starts in, and whether its output
    /// is used.
    pub(super) walked: BTreeMap<(String, Vec<Text>, Folders, bool), Called>,
    pub(super) included: BTreeSet<(Path, Vec<Text>, Folders)>,
    /// How many calls have led somewhere, and the functions in which none did.
    pub(super) leads: usize,
    pub(super) idle: BTreeSet<String>,
    /// Whether the function that is being walked has started what it was handed.
    pub(super) runs_arguments: bool,
}

/// What the walk of a function came to.
#[derive(Clone)]
pub(super) struct Called {
    pub(super) printed: Stream,
    pub(super) folders: Folders,
}

/// A function in a file on disk.
#[derive(Clone)]
pub(super) struct Definition {
    /// The part of a file that defines it.
    pub(super) script: Script,
    pub(super) at: usize,
    pub(super) dialect: Dialect,
    pub(super) body: Rc<[Node]>,
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        let place = |it: &Self| (it.at, it.script.offset);
        place(self) == place(other) && self.script.file.path == other.script.file.path
    }
}

/// A file that the command has sourced.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Library {
    pub(super) file: Rc<SourceFile>,
    pub(super) dialect: Dialect,
    pub(super) functions: Vec<String>,
}
