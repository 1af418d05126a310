//! Tells which program a word names, on any system.

use crate::names::Names;
use crate::text::{Hole, Text};

/// Endings that Windows adds to a name by itself.
pub(crate) const EXECUTABLE_EXTENSIONS: Names = Names("exe com cmd bat");

/// Folders in which a well-known name means the well-known program.
const SYSTEM_FOLDERS: Names = Names(
    "/bin/ /sbin/ /usr/bin/ /usr/sbin/ /usr/local/bin/ /opt/homebrew/bin/ c:/windows/system32/",
);

/// A word that names a program.
#[derive(Debug)]
pub(crate) struct Program {
    /// The last part of the path, in lower case and without an executable's extension.
    pub(crate) name: String,
    /// Whether the name stands alone or in a system folder. `./ls` is not `ls`.
    pub(crate) is_standard: bool,
}

impl Program {
    /// The program that `word` names, or `None` if that cannot be told.
    pub(crate) fn named_by(word: &Text) -> Option<Self> {
        let (folder, last) = split_path(word.as_str());
        // These mean that a shell will do more with the word: match it, assign it or expand it.
        let is_special = |character: char| {
            Hole::is_marker(character) || matches!(character, '*' | '?' | '[' | '=' | '$' | '`')
        };
        let is_plain = matches!(word.as_str(), "" | "[" | "?" | "." | ":") || {
            // PowerShell tidies a path before it runs it, so `git/.` is git.
            (folder.is_empty() || !last.trim_end_matches(is_padding).is_empty())
                && !last.contains(is_special)
        };
        is_plain.then(|| Self {
            name: match word.as_str() {
                builtin @ ("." | ":") => builtin.to_owned(),
                path => program_name(path),
            },
            is_standard: folder.is_empty()
                || word.as_str() == ":"
                || SYSTEM_FOLDERS.contains(&folder.to_ascii_lowercase().replace('\\', "/")),
        })
    }

    /// The name without a version, as `python` for `python3.12`.
    pub(crate) fn unversioned(&self) -> &str {
        self.name
            .trim_end_matches(|last: char| last.is_ascii_digit() || last == '.')
    }
}

/// The folder with its last separator, and the rest. A colon ends a drive or a PowerShell scope.
pub(crate) fn split_path(path: &str) -> (&str, &str) {
    let separator = path
        .bytes()
        .rposition(|it| matches!(it, b'/' | b'\\' | b':'));
    path.split_at(separator.map_or(0, |at| at + 1))
}

pub(crate) fn extension(path: &str) -> String {
    let name = file_name(path);
    name.rsplit_once('.').map_or("", |it| it.1).to_owned()
}

/// Windows drops dots and spaces from the end of a name, and PowerShell drops other blanks too.
fn is_padding(character: char) -> bool {
    character == '.' || character.is_whitespace()
}

/// The last part of a path, in the form in which file systems that ignore case compare it.
pub(crate) fn file_name(path: &str) -> String {
    let last = split_path(path).1.trim_end_matches(is_padding);
    if last.bytes().all(|it| it.is_ascii() && it != b'\r') {
        return last.to_ascii_lowercase();
    }
    // macOS skips invisible characters, and Git Bash can be told to skip carriage returns.
    let is_skipped = |character: char| matches!(character, '\r' | '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
    // By way of upper case, a dotless `ı` becomes an `i`.
    let upper = last
        .chars()
        .filter(|it| !is_skipped(*it))
        .flat_map(char::to_uppercase);
    upper.flat_map(char::to_lowercase).collect()
}

/// [`file_name`] without an executable's extension.
pub(crate) fn program_name(path: &str) -> String {
    let mut name = file_name(path);
    if let Some(dot) = name.bytes().rposition(|it| it == b'.')
        && name
            .get(dot + 1..)
            .is_some_and(|it| EXECUTABLE_EXTENSIONS.contains(it))
    {
        name.truncate(dot);
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(word: &str) -> Option<String> {
        Program::named_by(&Text::new(word, 0)).map(|program| program.name)
    }

    #[test]
    fn every_spelling_of_a_program_has_one_name() {
        for word in [
            "git",
            "/usr/bin/Git",
            r"C:\Git\cmd\GIT.EXE",
            "C:git.exe. ",
            "git.exe\t\u{a0}\n",
            "gıt",
            "g\u{200c}it",
        ] {
            assert_eq!(name(word).as_deref(), Some("git"), "{word}");
        }
    }

    #[test]
    fn a_word_that_a_shell_would_change_names_nothing() {
        for word in ["gi?", "=git", "git/", "git/.", "git/x/..", "$x", "a/\u{11}"] {
            assert_eq!(name(word), None, "{word}");
        }
    }
}
