//! How the fuzzer's bytes stand for a case.

use std::fmt::Write;
use std::sync::LazyLock;

use shellgate_cases::{Case, Shell};
use shellgate_generators::Generator;

use crate::{corpus, options};

/// Its seed chooses which inputs it makes, and has no say in what an input means.
pub(crate) static GENERATOR: LazyLock<Generator> =
    LazyLock::new(|| Generator::new(options::seed(), &corpus::cases().collect::<Vec<_>>()));

/// What the fuzzer's bytes are.
#[derive(Clone, Copy)]
pub enum Form {
    /// The command itself. A line `-- PATH --` ends it, and begins a file.
    Text,
    /// The choices from which the generators make a case.
    Entropy,
}

impl Form {
    pub(crate) fn case(self, shell: Shell, input: &[u8]) -> Case {
        match self {
            Self::Text => from_text(shell, &String::from_utf8_lossy(input)),
            Self::Entropy => GENERATOR.case_from(shell, input),
        }
    }

    /// The input for the generators' case with this number.
    pub(crate) fn generated(self, shell: Shell, index: u64) -> Vec<u8> {
        match self {
            Self::Text => to_text(&GENERATOR.case(shell, index)).into_bytes(),
            Self::Entropy => GENERATOR.entropy(shell, index),
        }
    }
}

pub(crate) fn to_text(case: &Case) -> String {
    let mut text = case.command.clone();
    for (path, content) in &case.files {
        _ = write!(text, "\n-- {path} --\n{content}");
    }
    text
}

fn from_text(shell: Shell, text: &str) -> Case {
    let mut lines = text.split('\n').peekable();
    let mut part = || {
        let body: Vec<_> =
            std::iter::from_fn(|| lines.next_if(|it| path_in(it).is_none())).collect();
        (body.join("\n"), lines.next().and_then(path_in))
    };
    let (command, mut next) = part();
    let mut case = Case::made_up(shell, command);
    while let Some(path) = next {
        let content;
        (content, next) = part();
        case.files.insert(path.to_owned(), content);
    }
    case
}

/// The file that the line begins. With a path that a case file could not hold, it is plain text.
fn path_in(line: &str) -> Option<&str> {
    let path = line.strip_prefix("-- ")?.strip_suffix(" --")?;
    let is_name = |it: &str| !matches!(it, "" | "." | "..") && !it.contains(['\0', '\\', ':']);
    path.split('/').all(is_name).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_keeps_its_files_byte_for_byte() {
        let mut case = Case::made_up(Shell::Bash, "make\n".to_owned());
        let files = [("Makefile", "all:\n\t./a/b\n"), ("a/b", "ls\r"), ("c", "")];
        case.files = files.map(|(path, text)| (path.into(), text.into())).into();
        assert_eq!(from_text(Shell::Bash, &to_text(&case)), case);
    }

    #[test]
    fn text_that_names_no_file_inside_the_folder_is_a_command() {
        for text in [
            "",
            "a\n\nb\n",
            "a -- b --",
            "a\n-- ../b --\nc",
            "a\n-- /b --\nc",
            "a\n--  --\n",
        ] {
            let expected = Case::made_up(Shell::Bash, text.to_owned());
            assert_eq!(from_text(Shell::Bash, text), expected);
        }
    }
}
