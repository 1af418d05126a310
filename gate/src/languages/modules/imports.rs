//! Finds the files that a module loads. Most modules are needed for nothing else, so only the
//! statements that hold a keyword are cut into tokens.

use memchr::memmem;

use super::tokens::{Kind, Token, is_name, statement, tokens};
use crate::languages::Language;
use crate::text::Hole;

/// How far a statement that imports is read.
const MAX_STATEMENT_BYTES: usize = 4096;

/// One module that a statement may load.
pub(crate) struct Import {
    name: String,
    endings: &'static [&'static str],
    /// Where the statement begins.
    pub(super) at: usize,
    /// Whether it stands in no block, and so runs whenever its module is loaded.
    pub(super) is_at_top: bool,
    /// Whether what it loads is called at once, as in `require("./module")()`.
    pub(super) is_called: bool,
    /// The statement, which holds the names that it binds.
    pub(super) statement: String,
}

impl Import {
    /// The paths that the module may have, of which the first that exists counts.
    pub(crate) fn paths(&self) -> impl Iterator<Item = String> {
        self.endings
            .iter()
            .map(|ending| [&self.name, *ending].concat())
    }

    pub(super) fn binds(&self, name: &str) -> bool {
        self.statement.split(|it| !is_name(it)).any(|it| it == name)
    }

    /// The name under which the statement takes `name`.
    pub(super) fn local_name<'a>(&'a self, name: &'a str) -> &'a str {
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
    pub(super) fn default_name(&self) -> &str {
        let word = self.statement.split([' ', ',', '=']).nth(1);
        word.filter(|it| it.chars().all(is_name))
            .unwrap_or_default()
    }
}

pub(super) fn imports(language: Language, source: &str) -> Vec<Import> {
    let keywords: &[&str] = match language {
        Language::Python => &["import"],
        Language::JavaScript => &["'.", "\".", "'/", "\"/"],
        Language::Perl => &["require", "do ", "use "],
        _ => &["require", "load"],
    };
    let mut imports = Vec::new();
    for keyword in keywords {
        for at in memmem::find_iter(source.as_bytes(), keyword) {
            let (before, after) = source.split_at(at);
            imports.extend(if language == Language::JavaScript {
                Vec::from_iter(by_path(before, after))
            } else {
                by_keyword(language, source, at)
            });
        }
    }
    imports.sort_by_key(|it| it.at);
    imports
}

/// Where the line or the statement begins in which `before` ends.
fn statement_start(before: &str) -> usize {
    let near = before.ceil_char_boundary(before.len().saturating_sub(MAX_STATEMENT_BYTES));
    let end = before.get(near..).and_then(|it| it.rfind(['\n', ';']));
    end.map_or(near, |at| near + at + 1)
}

/// JavaScript's import, if `after` begins with the quoted path of one.
fn by_path(before: &str, after: &str) -> Option<Import> {
    let keyword = before.trim_end_matches([' ', '(']);
    ["from", "import", "require"]
        .iter()
        .find(|it| keyword.ends_with(*it))?;
    let mut at = statement_start(before);
    // A list of names may take several lines.
    if before.get(at..)?.trim_start().starts_with('}') {
        at = statement_start(before.get(..before.rfind('{')?)?);
    }
    let line = before.get(at..)?;
    let is_code = !["//", "/*", "*", "import type", "export type"]
        .iter()
        .any(|it| line.trim_start().starts_with(it));
    let path = after.get(1..)?.split(['\'', '"', '\n']).next()?;
    // TypeScript's imports name the file that the compiler would make.
    let (name, endings): (_, &[&str]) = match path.strip_suffix(".js") {
        Some(stem) => (stem, &[".js", ".ts"]),
        None if path.rsplit('/').next()?.contains('.') => (path, &["", ".ts", ".js", "/index.js"]),
        None => (path, &[".ts", ".js", "/index.ts", "/index.js", ""]),
    };
    is_code.then(|| Import {
        name: name.to_owned(),
        endings,
        at: before.len(),
        is_at_top: line.starts_with("import ") || keyword.ends_with("from"),
        is_called: after
            .get(path.len() + 2..)
            .is_some_and(|it| it.starts_with(")(")),
        statement: line.trim().to_owned(),
    })
}

fn by_keyword(language: Language, source: &str, keyword: usize) -> Vec<Import> {
    let start = statement_start(source.split_at(keyword).0);
    let near = source.floor_char_boundary(keyword + MAX_STATEMENT_BYTES);
    let text = source.get(start..near).unwrap_or_default();
    let line = text.lines().next().unwrap_or_default();
    let is_open = line.contains('(') && !line.contains(')');
    let text = if is_open {
        text.split(')').next().unwrap_or(line)
    } else {
        line
    };
    let tokens = tokens(language, text);
    let (keywords, endings): (&[&str], &'static [&str]) = match language {
        Language::Python => (&["import", "from"], &[".py", "/__init__.py"]),
        Language::Perl => (&["require", "do", "use"], &["", ".pm"]),
        _ => (&["require", "require_relative", "load"], &["", ".rb"]),
    };
    let mut rest = tokens.as_slice();
    while rest
        .split_off_first()
        .is_some_and(|it| !keywords.contains(&it.word()))
    {}
    let import = |name: String| Import {
        name,
        endings,
        at: keyword,
        is_at_top: keywords.iter().any(|it| line.starts_with(it)),
        is_called: false,
        statement: text.trim().to_owned(),
    };
    module_names(language, statement(rest))
        .into_iter()
        .map(import)
        .collect()
}

/// The modules that the tokens after a keyword name, as paths without an extension.
fn module_names(language: Language, tokens: &[Token]) -> Vec<String> {
    let mut names = vec![String::new()];
    let mut package = String::new();
    for token in tokens {
        let Some(name) = names.last_mut() else { break };
        match &token.kind {
            Kind::Quoted(path) if language != Language::Python => {
                let known = path.rsplit(Hole::is_marker).next().unwrap_or_default();
                return vec![known.replace("$FindBin::Bin", ".")];
            }
            _ if language == Language::Ruby => {}
            // In `from a import b`, `b` may be a module in `a`.
            Kind::Word(word) if word == "import" => {
                package = format!("{}/", name.trim_end_matches('/'));
                names.push(package.clone());
            }
            Kind::Word(word) if word == "as" => names.push(String::new()),
            Kind::Word(word) => name.push_str(word),
            Kind::Sign('.') if name.is_empty() => name.push_str("./"),
            Kind::Sign('.') if name.ends_with("./") => name.push_str("../"),
            Kind::Sign('.' | ':') => name.push('/'),
            Kind::Sign(',') => names.push(package.clone()),
            _ => {}
        }
    }
    names.retain(|name| !name.is_empty());
    if language == Language::Perl {
        names.extend(names.first().map(|name| format!("lib/{name}")));
    }
    // A package is loaded before any module in it.
    let packages = names.iter().filter_map(|it| it.split_once('/'));
    let mut packages: Vec<String> = packages.map(|it| it.0.to_owned()).collect();
    packages.dedup();
    [names, packages].concat()
}
