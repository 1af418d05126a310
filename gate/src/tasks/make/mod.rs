//! What a call of `make` runs.

mod expand;
mod makefile;

pub(crate) use expand::UNDEFINED;
pub(crate) use makefile::Makefile;

use crate::text::Text;

/// The files that make looks for, in this order.
pub(crate) const DEFAULT_FILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];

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
    pub(crate) fn new(arguments: &[Text]) -> Self {
        let mut call = Self::default();
        let mut rest = arguments.iter();
        while let Some(word) = rest.next() {
            let text = word.as_str();
            let (name, attached) = if text.starts_with("--") {
                word.split_once('=')
                    .unwrap_or_else(|| (word.clone(), Text::default()))
            } else if text.starts_with('-') {
                let valued = text.find(['C', 'f', 'E', 'I', 'o', 'W']);
                call.is_dry |= text
                    .get(..valued.unwrap_or(text.len()))
                    .is_some_and(|it| it.contains('n'));
                let Some(at) = valued else { continue };
                (word.slice(at..at + 1), word.tail(at + 1))
            } else if text.contains('=') {
                call.lines.push(format!("override {text}"));
                continue;
            } else {
                // The number belongs to `-j` or `-l`.
                call.targets
                    .extend(text.parse::<f32>().is_err().then(|| text.to_owned()));
                continue;
            };
            let mut value = || {
                Some(attached.clone())
                    .filter(|it| !it.is_empty())
                    .or_else(|| rest.next().cloned())
            };
            match name.as_str() {
                "C" | "--directory" => match value() {
                    Some(folder) => call.folders.push(folder),
                    None => call.is_query = true,
                },
                "f" | "--file" | "--makefile" => call.files.extend(value()),
                "E" | "--eval" => call.lines.extend(value().map(|it| it.as_str().to_owned())),
                "I" | "o" | "W" => _ = value(),
                "--help" | "--version" => call.is_query = true,
                "--dry-run" | "--just-print" | "--recon" => call.is_dry = true,
                _ => {}
            }
        }
        call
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
