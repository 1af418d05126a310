//! What a call of `make` runs.

mod expand;
mod makefile;

pub(crate) use expand::UNDEFINED;
pub(crate) use makefile::Makefile;

use std::convert::Infallible;

use crate::names::Names;
use crate::options::{self, Given, Takes};
use crate::text::Text;

/// The files that make looks for, in this order.
pub(crate) const DEFAULT_FILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];

const VALUED: Names = Names(
    "-C -E -f -I -o -W --assume-new --assume-old --directory --eval --file --include-dir --makefile
    --new-file --old-file --what-if",
);

/// Letters whose value can only be attached.
const OPTIONALLY_VALUED: Names = Names("-j -l -O");

/// The long option that a word abbreviates, among those that take a value, or else the word.
fn in_full(name: &str) -> &str {
    // make refuses a start that several options share, so the first will do.
    let mut options = VALUED.iter().filter(|_| name.len() > "--".len());
    options.find(|it| it.starts_with(name)).unwrap_or(name)
}

fn takes(name: &str) -> Option<Takes> {
    let optional = OPTIONALLY_VALUED
        .contains(name)
        .then_some(Takes::AttachedValue);
    VALUED
        .contains(in_full(name))
        .then_some(Takes::Value)
        .or(optional)
}

/// The arguments of one call.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Call {
    /// The folders that it enters, in order.
    pub(crate) folders: Vec<Text>,
    pub(crate) files: Vec<Text>,
    pub(crate) targets: Vec<String>,
    /// Assignments, and lines given with `--eval`.
    pub(crate) lines: Vec<String>,
    /// Whether it only prints the recipes.
    pub(crate) is_dry: bool,
    /// Whether it reads no makefile at all, as it only asks for help or is misspelled.
    pub(crate) is_query: bool,
}

impl Call {
    pub(crate) fn new(mut rest: &[Text]) -> Self {
        let mut call = Self::default();
        while let Some(word) = rest.split_off_first() {
            let text = word.as_str();
            if text.starts_with('-') {
                let Ok(()) = options::read::<Infallible>(word, &mut rest, takes, |option| {
                    call.add(option);
                    Ok(())
                });
            } else if text.contains('=') {
                call.lines.push(format!("override {text}"));
            } else if text.parse::<f32>().is_err() {
                // A number belongs to `-j` or `-l`.
                call.targets.push(text.to_owned());
            }
        }
        call
    }

    fn add(&mut self, option: Given<'_, '_>) {
        match (in_full(option.name), option.value()) {
            ("-C" | "--directory", Some(folder)) => self.folders.push(folder),
            ("-f" | "--file" | "--makefile", file) => self.files.extend(file),
            ("-E" | "--eval", Some(line)) => self.lines.push(line.as_str().to_owned()),
            ("-C" | "--directory" | "-h" | "--help" | "-v" | "--version", _) => {
                self.is_query = true;
            }
            ("-n" | "--dry-run" | "--just-print" | "--recon", _) => self.is_dry = true,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::source::SourceFile;

    /// The commands that `make ARGUMENTS` runs, with `?` for what is unknown.
    fn commands(makefile: &str, arguments: &str) -> String {
        let words = arguments.split_whitespace().map(|it| Text::new(it, 0));
        let call = Call::new(&words.collect::<Vec<_>>());
        let budget = Budget::default();
        let included = |name: &str| SourceFile::new(name, &format!("included:\n\tfrom {name}"));
        let mut file = Makefile::new(&budget, &call);
        let source = SourceFile::new("Makefile", makefile);
        file.read(&source, &call, &mut |name| Ok(vec![included(name)]))
            .unwrap();
        let commands = file.commands(&call).unwrap().into_iter().map(|it| it.0);
        commands
            .collect::<Vec<_>>()
            .join(" | ")
            .replace("${1}", "?")
            .replace(UNDEFINED, "_")
    }

    #[test]
    fn only_the_targets_that_are_reached_count() {
        let makefile = ".PHONY: a\na: b\n\t@-one\nb c:; two $@\nd:\n\tthree";
        assert_eq!(commands(makefile, ""), "one | two b");
        assert_eq!(commands(makefile, "-sj 4 c"), "two c");
        assert_eq!(commands(makefile, "-n d"), "");
        assert_eq!(commands(makefile, "-Oline --incl c d"), "three");
        assert_eq!(commands(".DEFAULT_GOAL := b\na:;one\nb:;two", ""), "two");
        assert_eq!(commands("%.o: %.c\n\tcc $<\nall: a.o", ""), "cc a.c");
        assert_eq!(commands("include x.mk", "included"), "from x.mk");
    }

    #[test]
    fn variables_and_functions_are_expanded() {
        assert_eq!(
            commands("A ?= x\nA += y\nall:\n\t$(A) ${B} $$c", ""),
            "x y _ $c"
        );
        assert_eq!(commands("A = x\nall:\n\t$(A)", "A=z"), "z");
        assert_eq!(
            commands("ifdef X\nA = x\nelse\nA = y\nendif\nall:\n\t$(A)", ""),
            "x | y"
        );
        assert_eq!(
            commands("define f\n\t@go $(1)\nendef\nall:\n\t$(call f,up)", ""),
            "go up"
        );
        assert_eq!(commands("all:\n\t$(MAKE) \\\n\tsub", ""), "make \\\n\tsub");
        assert_eq!(commands("A = $(A) x\nall:\n\t$(A)", ""), "_ x");
        assert_eq!(
            commands("A := $(shell which x)\nall:\n\t$(A) y", ""),
            "which x | x y"
        );
    }

    #[test]
    fn a_shell_function_counts_when_it_is_expanded() {
        let makefile = "A := $(shell now)\nB = $(shell late)\nC != bang\na:;one\nb:;$(B)";
        assert_eq!(commands(makefile, "a"), "now | bang | one");
        assert_eq!(commands(makefile, "b"), "now | bang | late | ?");
    }
}
