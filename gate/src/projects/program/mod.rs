//! Finds what a Python, JavaScript, Perl or Ruby program starts, across the files that it loads.

mod launches;
mod regions;
mod tokens;

use std::collections::{BTreeMap, BTreeSet};

use crate::languages::{Language, Spawn};
use crate::names::Names;
use crate::text::Hole;
use launches::Launches;
use regions::{MAIN, Regions};
use tokens::{Kind, Token};

/// How many functions may hand a command on before one starts it.
const MAX_WRAPPERS: usize = 3;

/// One file of a program.
pub(crate) struct Module {
    pub(crate) path: String,
    language: Language,
    tokens: Vec<Token>,
    regions: Regions,
}

impl Module {
    /// `None` for a language whose files are not read.
    pub(crate) fn read(language: Language, path: &str, source: &str) -> Option<Self> {
        use Language::{JavaScript, Perl, Python, Ruby};
        let tokens = matches!(language, Python | JavaScript | Perl | Ruby)
            .then(|| tokens::tokens(language, source))?;
        Some(Self {
            path: path.to_owned(),
            language,
            regions: Regions::new(language, &tokens),
            tokens,
        })
    }

    /// The paths of the files that it may load, from its own folder or from the working folder.
    pub(crate) fn imports(&self) -> BTreeSet<String> {
        let (keywords, endings): (_, &[&str]) = match self.language {
            Language::Python => ("import from", &[".py", "/__init__.py"]),
            Language::JavaScript => ("require import from", &["", ".js", ".ts", "/index.js"]),
            Language::Perl => ("require do use", &["", ".pm"]),
            _ => ("require require_relative load", &["", ".rb"]),
        };
        let mut paths = BTreeSet::new();
        for (at, _) in self
            .tokens
            .iter()
            .enumerate()
            .filter(|(_, it)| Names(keywords).contains(it.word()))
        {
            let rest = self.tokens.get(at..).unwrap_or_default();
            let names = self.loaded_by(rest).into_iter();
            paths.extend(
                names.flat_map(|name| endings.iter().map(move |ending| format!("{name}{ending}"))),
            );
        }
        paths
    }

    fn loaded_by(&self, statement: &[Token]) -> Vec<String> {
        const MAX_TOKENS: usize = 64;
        let line = statement
            .iter()
            .skip(1)
            .take(MAX_TOKENS)
            .take_while(|it| it.indent.is_none() && !it.is(";"));
        let mut names = vec![String::new()];
        let mut package = String::new();
        for token in line {
            let Some(name) = names.last_mut() else { break };
            match &token.kind {
                Kind::Quoted(path)
                    if self.language != Language::JavaScript || path.starts_with(['.', '/']) =>
                {
                    return vec![
                        path.rsplit(Hole::is_marker)
                            .next()
                            .unwrap_or_default()
                            .replace("$FindBin::Bin", "."),
                    ];
                }
                _ if !matches!(self.language, Language::Python | Language::Perl) => {}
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
        if self.language == Language::Perl {
            names.extend(names.first().map(|name| format!("lib/{name}")));
        }
        // A package is loaded before any module in it.
        let packages: Vec<String> = names
            .iter()
            .filter_map(|it| Some(it.split_once('/')?.0.to_owned()))
            .collect();
        [names, packages].concat()
    }
}

/// What the program may start, each with the file that does. The first module is the one that runs.
pub(crate) fn spawns(modules: &[Module]) -> Vec<(&str, Spawn)> {
    let live = live_functions(modules);
    let launches: Vec<_> = modules
        .iter()
        .map(|it| Launches::new(it.language, &it.tokens))
        .collect();
    let mut wrappers = BTreeSet::new();
    let mut spawns = Vec::new();
    for _ in 0..=MAX_WRAPPERS {
        let known = wrappers.clone();
        spawns.clear();
        for (index, (module, launches)) in modules.iter().zip(&launches).enumerate() {
            for at in 0..module.tokens.len() {
                let owner = module.regions.owner(at);
                let can_run = if owner == MAIN {
                    index == 0
                } else {
                    live.contains(owner)
                };
                for spawn in if can_run {
                    launches.at(at, &known)
                } else {
                    Vec::new()
                } {
                    let is_open = matches!(&spawn, Spawn::Program(words) if words.first().is_some_and(|it| it.is(Hole::Computed)));
                    wrappers.extend((is_open && !owner.is_empty()).then_some(owner));
                    spawns.push((module.path.as_str(), spawn));
                }
            }
        }
        if wrappers == known {
            break;
        }
    }
    spawns
}

fn live_functions(modules: &[Module]) -> BTreeSet<&str> {
    let mut uses = BTreeMap::new();
    for module in modules.iter().rev() {
        // Only the first file's main block counts, and that file comes last here.
        uses.remove(MAIN);
        module.regions.uses(&module.tokens, &mut uses);
    }
    let mut live = BTreeSet::new();
    let mut pending = vec!["", MAIN];
    while let Some(name) = pending.pop() {
        if live.insert(name) {
            pending.extend(uses.remove(name).unwrap_or_default());
        }
    }
    live
}

#[cfg(test)]
mod tests;
