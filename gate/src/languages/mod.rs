//! Finds out what inline programs in other languages start. Nothing here knows which programs are
//! guarded.

mod awk;
mod glossary;
mod literal;
pub(crate) mod modules;
mod python;
mod scan;
mod sed;
#[cfg(test)]
mod testing;

use crate::text::{Span, Text};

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
}

/// A reader stops at the first place that it cannot tell, since that settles the verdict.
type Determined<T = ()> = Result<T, Span>;

impl Reading {
    fn reaches(&mut self, reach: Reach) {
        self.reach = self.reach.max(reach);
    }

    /// Records the spawn at `place`, which is `None` if its command is not literal.
    fn start(&mut self, spawn: Option<Spawn>, place: Span) -> Determined {
        let spawn = spawn.filter(|_| self.spawns.len() < MAX_SPAWNS);
        self.spawns.push(spawn.ok_or(place)?);
        self.reaches(Reach::Anything);
        Ok(())
    }
}

/// Reads a program. A hole counts as harmless content, and stays in any command that holds it.
pub(crate) fn read(language: Language, code: &Text) -> Reading {
    let reader = match language {
        Language::Python => python::read,
        Language::JavaScript => scan::javascript::read,
        Language::Perl => scan::perl::read,
        Language::Ruby => scan::ruby::read,
        Language::Php => scan::php::read,
        Language::Lua => scan::lua::read,
        Language::Awk => awk::read,
        Language::Sed => sed::read,
    };
    let mut reading = Reading::default();
    if let Err(place) = reader(code, &mut reading) {
        reading.spawns.push(Spawn::Unknown(place));
        reading.reaches(Reach::Anything);
    }
    reading
}
