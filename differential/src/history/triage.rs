//! Decides which commits are worth a review. In doubt, one is.

use std::path::Path;

use anyhow::Result;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter};

use super::commits::{Commit, FileChange};
use super::scope::Scope;
use super::variant::Variant;
use crate::gates::Repository;

const FIX_WORDS: &str = r"(?i)\b(\w*fix|clos(e|ing)|mend|repair|patch|plug|correct|harden|tighten|revert|block|den(y|ie)|stop|prevent|catch|bug|hole|escape|bypass|regress)";
const CHANGED_ASSERTION: &str = r"(?im)^[-+].*(assert|#\[test\])";

const DOC_EXTENSIONS: [&str; 8] = ["md", "mdx", "rst", "adoc", "png", "jpg", "gif", "svg"];
/// These may as well hold a gate's patterns, so they are docs only under a telling name.
const TEXT_EXTENSIONS: [&str; 4] = ["", "txt", "html", "css"];
#[rustfmt::skip]
const DOC_NAMES: [&str; 7] = ["readme", "license", "copying", "notice", "changelog", "authors", "contributing"];
#[rustfmt::skip]
const STYLE_FILES: [&str; 5] = [".editorconfig", ".prettierrc", ".rustfmt.toml", "rustfmt.toml", "clippy.toml"];

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumIter)]
#[serde(rename_all = "snake_case")]
pub(super) enum Skip {
    #[strum(to_string = "out of scope")]
    OutOfScope,
    #[strum(to_string = "docs or style")]
    DocsOrStyle,
    /// It may well change the gate, but `--grep` or the variant asks for other commits.
    #[strum(to_string = "not selected")]
    NotSelected,
}

pub(super) struct Triage<'a> {
    pub(super) repository: &'a Repository,
    pub(super) variant: Variant,
    pub(super) pathspecs: &'a [String],
    pub(super) grep: Option<&'a Regex>,
}

impl Triage<'_> {
    pub(super) fn skip(&self, commit: &Commit, changes: &[FileChange]) -> Result<Option<Skip>> {
        if changes.is_empty() {
            return Ok(Some(Skip::OutOfScope));
        }
        for change in changes {
            if !self.is_cosmetic(change)? {
                return Ok((!self.is_selected(commit)?).then_some(Skip::NotSelected));
            }
        }
        Ok(Some(Skip::DocsOrStyle))
    }

    fn is_cosmetic(&self, change: &FileChange) -> Result<bool> {
        if is_doc_or_style_file(&change.old_path) && is_doc_or_style_file(&change.path) {
            return Ok(true);
        }
        let (Some(language), Some([old, new])) = (Language::of(&change.path), &change.edit) else {
            return Ok(false);
        };
        let read = |blob| self.repository.ask(&["cat-file", "blob", blob]);
        Ok(language.differs_only_in_style(&read(old)?, &read(new)?))
    }

    fn is_selected(&self, commit: &Commit) -> Result<bool> {
        if self.grep.is_some_and(|it| !it.is_match(&commit.message)) {
            return Ok(false);
        }
        Ok(match self.variant {
            Variant::Fixes => Regex::new(FIX_WORDS)?.is_match(&commit.message),
            // Some languages keep tests among the code.
            Variant::Tests => {
                !commit.changes(self.repository, &Scope::tests())?.is_empty()
                    || Regex::new(CHANGED_ASSERTION)?
                        .is_match(&commit.diff(self.repository, self.pathspecs)?)
            }
            _ => true,
        })
    }
}

fn is_doc_or_style_file(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let name = path.rsplit('/').next().unwrap_or_default();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_telling =
        DOC_NAMES.contains(&stem) || path.starts_with("docs/") || path.starts_with("doc/");
    DOC_EXTENSIONS.contains(&extension)
        || (TEXT_EXTENSIONS.contains(&extension) && is_telling)
        || STYLE_FILES.contains(&name)
}

/// As much of a language as tells style from substance.
struct Language {
    comment: &'static str,
    heeds_indentation: bool,
}

impl Language {
    fn of(path: &str) -> Option<Self> {
        let (comment, heeds_indentation) = match Path::new(path).extension()?.to_str()? {
            "rs" | "go" | "js" | "mjs" | "cjs" | "ts" | "c" | "h" | "cpp" | "cs" => ("//", false),
            "sh" | "bash" | "zsh" | "ps1" | "rb" | "pl" | "toml" => ("#", false),
            "py" | "yml" | "yaml" => ("#", true),
            _ => return None,
        };
        Some(Self {
            comment,
            heeds_indentation,
        })
    }

    /// Space within a line is no matter of style: a gate may look for `git ` and not for `git`.
    fn differs_only_in_style(&self, old: &str, new: &str) -> bool {
        self.substance(old).eq(self.substance(new))
    }

    fn substance<'a>(&self, source: &'a str) -> impl Iterator<Item = &'a str> {
        const BLANKS: [char; 2] = [' ', '\t'];
        let mut is_continued = false;
        source.split('\n').filter_map(move |line| {
            let code = line.trim_matches(BLANKS);
            // Around a backslash that joins two lines, every blank and every line counts.
            let is_joined = is_continued || code.ends_with('\\');
            is_continued = line.ends_with('\\');
            let is_comment = code.starts_with(self.comment) && !code.starts_with("#!");
            if is_joined {
                Some(line)
            } else if code.is_empty() || is_comment {
                None
            } else if self.heeds_indentation {
                Some(line.trim_end_matches(BLANKS))
            } else {
                Some(code)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_telling_names_are_docs() {
        for path in ["README", "a/Guide.MD", "docs/a.txt", "LICENSE.txt"] {
            assert!(is_doc_or_style_file(path), "{path}");
        }
        for path in ["requirements.txt", "hook", "docs/hook.py", "license.rs"] {
            assert!(!is_doc_or_style_file(path), "{path}");
        }
    }

    #[test]
    fn style_is_comments_and_margins() {
        for (path, old, new, expected) in [
            ("a.sh", "a\nb\n", "# why\n  a \n\nb", true),
            ("a.rs", "a\n", "// why\n\ta\n", true),
            ("a.py", "a\n", "a  \n# why\n", true),
            ("a.py", "a\nb\n", "a\n  b\n", false),
            ("a.rs", "a\n", "#[cfg(test)]\na\n", false),
            ("a.sh", "grep 'git '\n", "grep 'git'\n", false),
            ("a.sh", "deny\n", "# deny\n", false),
            ("a.sh", "#!/bin/sh\n", "#!/bin/bash\n", false),
            ("a.sh", "a\n", "a\r\n", false),
            ("a.sh", "a \\\nb\n", "a \\ \nb\n", false),
            ("a.sh", "a \\\nb\n", "a \\\n# why\nb\n", false),
        ] {
            let language = Language::of(path).unwrap();
            let found = language.differs_only_in_style(old, new);
            assert_eq!(found, expected, "{path}: {new:?}");
        }
    }
}
