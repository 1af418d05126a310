//! Finds out what programs in other languages start. Each language has one module, whose `SPEC`
//! holds what is known of it. Nothing here knows which programs are guarded.

mod awk;
mod common;
mod javascript;
mod libraries;
mod lua;
pub(crate) mod modules;
mod perl;
mod php;
mod python;
mod quoted_paths;
mod ruby;
mod sed;
mod spec;
#[cfg(test)]
mod tests;

use crate::program_name::extension;
use crate::text::{Span, Text};
pub(crate) use libraries::uses_library;
pub(crate) use quoted_paths::{QuotedPath, changes_folders, quoted_paths};
use spec::LanguageSpec;

/// Each spawn may cost a pass over the program, so their number is bounded.
const MAX_SPAWNS: usize = 64;

/// A language whose programs are often written inside a shell command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Language {
    Python,
    JavaScript,
    Perl,
    Ruby,
    Php,
    Lua,
    Awk,
    Sed,
}

impl Language {
    const ALL: &[Self] = {
        use Language::{Awk, JavaScript, Lua, Perl, Php, Python, Ruby, Sed};
        &[Python, JavaScript, Perl, Ruby, Php, Lua, Awk, Sed]
    };

    fn spec(self) -> &'static LanguageSpec {
        match self {
            Self::Python => &python::SPEC,
            Self::JavaScript => &javascript::SPEC,
            Self::Perl => &perl::SPEC,
            Self::Ruby => &ruby::SPEC,
            Self::Php => &php::SPEC,
            Self::Lua => &lua::SPEC,
            Self::Awk => &awk::SPEC,
            Self::Sed => &sed::SPEC,
        }
    }

    /// The language that a file's name shows, among those whose files are read.
    pub(crate) fn of_file(path: &str) -> Option<Self> {
        let extension = extension(path);
        Self::ALL.iter().copied().find(|language| {
            let files = language.spec().files;
            files.is_some_and(|it| it.extensions.contains(&extension))
        })
    }
}

/// A place where a program starts another.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Spawn {
    /// It hands this text to the system's shell.
    Shell(Text),
    /// It starts this program with these arguments.
    Program(Vec<Text>),
    /// It starts or evaluates something that cannot be told from its text.
    Unknown(Span),
}

/// What a program can do with the text in it, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    /// It computes, reads and prints.
    #[default]
    Prints,
    /// It may also write files.
    Writes,
    /// It uses something that is not known to be harmless, such as a third-party module.
    Anything,
}

#[derive(Debug, Default)]
pub(crate) struct Reading {
    pub(crate) spawns: Vec<Spawn>,
    pub(crate) reach: Reach,
    /// The files that it writes and names outside any string.
    pub(crate) written: Vec<Text>,
    /// Further code that it may evaluate, and whose imports count as its own.
    pub(crate) evaluated: Vec<Text>,
}

/// A strict reader fails at the first place that it cannot follow, since that settles the verdict.
type ReadResult<T = ()> = Result<T, Span>;

impl Reading {
    fn reaches(&mut self, reach: Reach) {
        self.reach = self.reach.max(reach);
    }

    /// Records the spawn at `place`, which is `None` if its command is not literal.
    fn start(&mut self, spawn: Option<Spawn>, place: Span) -> ReadResult {
        let spawn = spawn.filter(|_| self.spawns.len() < MAX_SPAWNS);
        self.spawns.push(spawn.ok_or(place)?);
        self.reaches(Reach::Anything);
        Ok(())
    }
}

/// Reads a program. A hole counts as harmless content, and stays in any command that holds it.
pub(crate) fn read(language: Language, code: &Text) -> Reading {
    let mut reading = Reading::default();
    if let Err(place) = (language.spec().read)(code, &mut reading) {
        reading.spawns.push(Spawn::Unknown(place));
        reading.reaches(Reach::Anything);
    }
    reading
}
