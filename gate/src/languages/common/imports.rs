//! Finds the files that a module loads. Most modules are needed for nothing else, so only the
//! statements that hold a keyword are cut into tokens.

use memchr::memmem;

use super::tokens::{Token, is_name, statement};
use crate::text::Hole;

/// How far a statement that imports is read.
const MAX_STATEMENT_BYTES: usize = 4096;

/// One module that a statement may load.
pub(crate) struct Import {
    pub(crate) name: String,
    pub(crate) endings: &'static [&'static str],
    /// Where the statement begins.
    pub(crate) at: usize,
    /// Whether it stands in no block, and so runs whenever its module is loaded.
    pub(crate) is_at_top: bool,
    /// Whether what it loads is called at once, as in `require("./module")()`.
    pub(crate) is_called: bool,
    /// The statement, which holds the names that it binds.
    pub(crate) statement: String,
}

impl Import {
    /// The paths that the module may have, of which the first that exists counts.
    pub(crate) fn paths(&self) -> impl Iterator<Item = String> {
        self.endings
            .iter()
            .map(|ending| [&self.name, *ending].concat())
    }

    pub(crate) fn binds(&self, name: &str) -> bool {
        !name.is_empty() && self.statement.split(|it| !is_name(it)).any(|it| it == name)
    }

    /// Whether it brings in names that it does not spell.
    pub(crate) fn takes_all(&self) -> bool {
        self.binds("require") && !self.statement.contains('=') || self.statement.contains('*')
    }

    /// The name under which the statement takes `name`.
    pub(crate) fn local_name<'a>(&'a self, name: &'a str) -> &'a str {
        let renamed = self.statement.match_indices(name).find_map(|(at, _)| {
            let (before, after) = self.statement.split_at(at);
            let after = after.strip_prefix(name)?;
            let new = after.strip_prefix(':').or(after.strip_prefix(" as "))?;
            let new = new.trim_start().split(|it| !is_name(it)).next();
            new.filter(|it| !it.is_empty() && !before.ends_with(is_name))
        });
        renamed.unwrap_or(name)
    }

    /// The name that it gives to the module, or to what that exports by default.
    pub(crate) fn default_name(&self) -> &str {
        let word = self.statement.split([' ', ',', '=']).nth(1);
        word.filter(|it| it.chars().all(is_name))
            .unwrap_or_default()
    }
}

/// Where the line or the statement begins in which `before` ends.
pub(crate) fn statement_start(before: &str) -> usize {
    let near = before.ceil_char_boundary(before.len().saturating_sub(MAX_STATEMENT_BYTES));
    let end = before.get(near..).and_then(|it| it.rfind(['\n', ';']));
    end.map_or(near, |at| near + at + 1)
}

/// Imports that begin with a keyword.
pub(crate) struct ImportSyntax {
    /// Every such statement holds one of these strings.
    pub(crate) markers: &'static [&'static str],
    pub(crate) keywords: &'static [&'static str],
    pub(crate) tokenize: fn(&str) -> Vec<Token>,
    /// The modules that the tokens after a keyword name, as paths without an ending.
    pub(crate) modules: fn(&[Token]) -> Vec<String>,
    pub(crate) endings: &'static [&'static str],
}

impl ImportSyntax {
    pub(crate) fn find(&self, source: &str) -> Vec<Import> {
        offsets(source, self.markers)
            .flat_map(|at| self.read(source, at))
            .collect()
    }

    fn read(&self, source: &str, at: usize) -> Vec<Import> {
        let start = statement_start(source.split_at(at).0);
        let near = source.floor_char_boundary(at + MAX_STATEMENT_BYTES);
        let text = source.get(start..near).unwrap_or_default();
        let line = text.lines().next().unwrap_or_default();
        let is_open = line.contains('(') && !line.contains(')');
        let text = text.split(')').next().filter(|_| is_open).unwrap_or(line);
        let tokens = (self.tokenize)(text);
        let mut parts = tokens.splitn(2, |it| self.keywords.contains(&it.word()));
        let import = |name: String| Import {
            name,
            endings: self.endings,
            at,
            is_at_top: self.keywords.iter().any(|it| line.starts_with(it)),
            is_called: false,
            statement: text.trim().to_owned(),
        };
        let names = (self.modules)(statement(parts.nth(1).unwrap_or_default()));
        names.into_iter().map(import).collect()
    }
}

/// Where each of the strings occurs.
pub(crate) fn offsets(source: &str, strings: &[&str]) -> impl Iterator<Item = usize> {
    strings
        .iter()
        .flat_map(|it| memmem::find_iter(source.as_bytes(), it))
}

/// The first string among the tokens, from its last interpolation on.
pub(crate) fn quoted_path(tokens: &[Token]) -> Option<&str> {
    let path = tokens.iter().find_map(Token::quoted)?;
    path.rsplit(Hole::is_marker).next()
}
