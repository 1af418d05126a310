//! Shapes in which the guarded name's letters are part of another word. They hold everywhere, even
//! among the arguments of a program that the gate has never heard of.

use std::ops::Range;

use super::{Matcher, Shape};
use crate::program_name::program_name;
use crate::rules::guard::Guard;
use crate::verdict::{bash, pwsh};

/// How far a shape looks to each side, so that its cost does not grow with the text.
const REACH: usize = 100;

/// A mention, seen as what surrounds it.
pub(crate) struct Mention<'a> {
    guard: &'a Guard,
    before: &'a str,
    name: &'a str,
    after: &'a str,
}

impl<'a> Mention<'a> {
    pub(crate) fn new(guard: &'a Guard, text: &'a str, at: Range<usize>) -> Self {
        let start = text.ceil_char_boundary(at.start.saturating_sub(REACH));
        let end = text.floor_char_boundary(at.end + REACH);
        Self {
            guard,
            before: text.get(start..at.start).unwrap_or_default(),
            name: text.get(at.clone()).unwrap_or_default(),
            after: text.get(at.end..end).unwrap_or_default(),
        }
    }

    /// Whether a name that begins at the mention is not a guarded one.
    fn begins_another_name(&self) -> bool {
        let end = self
            .after
            .bytes()
            .position(|next| !is_name(next.into()) && next != b'.');
        let rest = self
            .after
            .split_at(end.unwrap_or(self.after.len()))
            .0
            .trim_end_matches('-');
        !self
            .guard
            .covers(&program_name(&[self.name, rest].concat()))
    }

    /// Whether `before` ends in a word of its own: not an escape such as `\n` or `%20`, and not a
    /// short option, to which `-cgit` gives a value.
    fn ends_in_word(before: &str) -> bool {
        let outside = before.trim_end_matches(is_word);
        let is_option = outside
            .strip_suffix('-')
            .is_some_and(|it| !it.ends_with(is_name));
        outside.len() < before.len() && !is_option && !outside.ends_with(['\\', '`', '%', '$', '{'])
    }
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn is_name(character: char) -> bool {
    is_word(character) || character == '-'
}

fn is_in_longer_word(mention: &Mention<'_>) -> bool {
    (mention.after.starts_with(is_word) && mention.begins_another_name())
        || Mention::ends_in_word(mention.before)
}

fn is_in_hyphenated_name(mention: &Mention<'_>) -> bool {
    (mention.after.starts_with('-') && mention.begins_another_name())
        || mention
            .before
            .strip_suffix('-')
            .is_some_and(Mention::ends_in_word)
}

fn is_option_name(mention: &Mention<'_>) -> bool {
    let outside = mention.before.trim_end_matches('-');
    // Inside a text one dash is not enough: make runs `-git` as git.
    let dashes = mention.before.len() - outside.len();
    (dashes > 0 && outside.is_empty()) || (dashes == 2 && outside.ends_with(' '))
}

fn is_dot_git(mention: &Mention<'_>) -> bool {
    mention.before.ends_with('.')
}

fn has_extension(mention: &Mention<'_>) -> bool {
    mention.after.starts_with('.') && mention.begins_another_name()
}

fn is_folder(mention: &Mention<'_>) -> bool {
    let inside = match mention.after.strip_prefix('\\') {
        // Elsewhere than in a path, a backslash begins an escape.
        Some(inside) if mention.before.ends_with('\\') && !inside.starts_with(' ') => inside,
        _ => match mention.after.strip_prefix('/') {
            Some(inside) => inside,
            None => return false,
        },
    };
    // A program that tidies paths turns `git/.` and `git/x/..` back into `git`.
    let path = inside.split(char::is_whitespace).next().unwrap_or_default();
    !path
        .split(['/', '\\'])
        .any(|part| matches!(part, "." | ".."))
}

fn is_in_address(mention: &Mention<'_>) -> bool {
    let is_address = |character: char| is_name(character) || "./:@~".contains(character);
    let start = mention.before.trim_end_matches(is_address).len();
    let word = mention.before.get(start..).unwrap_or_default();
    let starts = |prefix: &str| mention.after.starts_with(prefix);
    ["@", "://", "+http", "+ssh", "+file"]
        .into_iter()
        .any(starts)
        || ((word.starts_with("https://") || word.starts_with("http://")) && !word.contains(".."))
}

pub(super) const SHAPES: &[Shape] = &[
    Shape {
        id: "longer-word",
        reason: "The letters are part of a longer word, which names something else.",
        matcher: Matcher::Spelling(is_in_longer_word),
        examples: &[
            bash("lint gitlab-ci.yml"),
            bash("make digit test_git"),
            pwsh("Import-Tool PoshGit"),
        ],
        near_misses: &[
            bash("launch gitk"),
            bash("launch -cgit"),
            bash(r"launch 'ls\ngit'"),
        ],
    },
    Shape {
        id: "hyphenated-name",
        reason: "A hyphen joins it to the name of a project that is not one of git's own helpers.",
        matcher: Matcher::Spelling(is_in_hyphenated_name),
        examples: &[
            bash("git-cliff --latest"),
            bash("go get example.com/go-git"),
        ],
        near_misses: &[bash("launch git-upload-pack ."), bash("launch '${x-git}'")],
    },
    Shape {
        id: "option-name",
        reason: "It is the name of an option, not a value.",
        matcher: Matcher::Spelling(is_option_name),
        examples: &[
            bash("cargo install --git \"$url\""),
            pwsh("./build.ps1 -Git"),
        ],
        near_misses: &[
            bash("launch --with=git"),
            bash("launch -- git"),
            bash("make --eval='a: ; -git push'"),
        ],
    },
    Shape {
        id: "dot-git",
        reason: "After a dot it is a repository's folder or address.",
        matcher: Matcher::Spelling(is_dot_git),
        examples: &[
            bash("rsync -a --exclude .git src/ out/"),
            bash("backup demo.git"),
        ],
        near_misses: &[bash("launch ./git")],
    },
    Shape {
        id: "file-extension",
        reason: "With an extension that no system adds by itself, it is another file.",
        matcher: Matcher::Spelling(has_extension),
        examples: &[bash("rustfmt src/git.rs"), pwsh("code git.md")],
        near_misses: &[
            bash("launch git.exe"),
            pwsh("launch GIT.CMD"),
            bash("launch git."),
        ],
    },
    Shape {
        id: "folder",
        reason: "A path goes through a folder of that name.",
        matcher: Matcher::Spelling(is_folder),
        examples: &[bash("./git/build.sh"), pwsh(r"dotnet build C:\git\app")],
        near_misses: &[
            bash("launch git/bin/git"),
            bash(r"launch 'git\tpush'"),
            bash("launch /usr/bin/git/."),
        ],
    },
    Shape {
        id: "address",
        reason: "It is the scheme or the user of an address, or part of a web address.",
        matcher: Matcher::Spelling(is_in_address),
        examples: &[
            bash("pip download git+https://example.com/x"),
            bash("open https://example.com/git"),
            bash("ssh -T git@example.com"),
        ],
        near_misses: &[
            bash("launch 'https://example.com;git'"),
            bash("launch file:///usr/bin/git"),
        ],
    },
];
