//! Finds what a Python, JavaScript, Perl or Ruby program starts, across the files that it loads.

mod launches;
mod regions;
mod tokens;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use crate::budget::{Budget, Limit};
use crate::languages::Language;
use crate::names::Names;
use crate::text::{Hole, Text};
use launches::{Helpers, Launches, Words, known_start};
use regions::{MAIN, Regions};
use tokens::{Kind, Token};

/// How many functions may hand a command on before one starts it.
const MAX_HELPERS: usize = 3;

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

    /// Python and JavaScript need a module for that, so that `run` is otherwise just a name.
    fn can_launch(&self) -> bool {
        let names = match self.language {
            Language::Python => Names("subprocess os asyncio pty pexpect"),
            Language::JavaScript => {
                Names("child_process node:child_process cross-spawn execa shelljs zx $ Bun")
            }
            _ => return true,
        };
        self.tokens
            .iter()
            .any(|it| names.contains(it.quoted().unwrap_or(it.word())))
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

/// Something that a program may start.
pub(crate) struct Launch<'m> {
    pub(crate) file: &'m str,
    /// A program with its arguments, or one command line.
    pub(crate) words: Vec<Text>,
    /// Whether it is only a literal in a program that starts something unknown.
    pub(crate) is_guess: bool,
}

/// What the program may start. The first module is the one that runs.
pub(crate) fn launches<'m>(
    modules: &'m [Module],
    budget: &'m Budget,
) -> Result<Vec<Launch<'m>>, Limit> {
    if !modules.iter().any(Module::can_launch) {
        return Ok(Vec::new());
    }
    let live = live_functions(modules);
    let finders: Vec<_> = modules
        .iter()
        .map(|it| Launches::new(it.language, &it.tokens, budget))
        .collect();
    let mut places = Vec::new();
    for (index, (module, finder)) in modules.iter().zip(&finders).enumerate() {
        let can_run = |owner| {
            if owner == MAIN {
                index == 0
            } else {
                live.contains(owner)
            }
        };
        let tokens = (0..module.tokens.len()).filter(|at| can_run(module.regions.owner(*at)));
        places.extend(tokens.map(|at| (module, finder, at)));
    }

    let mut helpers = Helpers::new();
    let mut found: Vec<(&Module, usize, Words)> = Vec::new();
    for _ in 0..=MAX_HELPERS {
        let known = helpers.clone();
        found.clear();
        for &(module, finder, at) in &places {
            budget.spend(8)?;
            found.extend(
                finder
                    .at(at, &known)
                    .into_iter()
                    .map(|words| (module, at, words)),
            );
        }
        for (module, at, words) in &found {
            let owner = Some(module.regions.owner(*at)).filter(|it| !it.is_empty());
            if let Some((owner, start)) = owner.zip(known_start(words)) {
                helpers.entry(owner).or_default().insert(start);
            }
        }
        if helpers == known {
            break;
        }
    }

    let is_open = found
        .iter()
        .any(|(.., words)| known_start(words).is_some_and(|it| it.is_empty()));
    // The calls of a helper say what it starts.
    let called: BTreeSet<&str> = found
        .iter()
        .filter_map(|(module, at, _)| Some(module.tokens.get(*at)?.word()))
        .collect();
    found.retain(|(module, at, words)| {
        let owner = module.regions.owner(*at);
        !(helpers.contains_key(owner)
            && called.contains(owner)
            && known_start(words).is_some_and(|it| !it.is_empty()))
    });
    let guesses = places
        .iter()
        .filter(|_| is_open)
        .filter_map(|&(module, finder, at)| Some((module, finder.literal_at(at)?, true)));
    let all = found
        .into_iter()
        .map(|(module, _, words)| (module, words, false))
        .chain(guesses);
    let launch = |(module, words, is_guess): (&'m Module, Words, bool)| Launch {
        file: &module.path,
        words: words.iter().map(|word| Text::new(word, 0)).collect(),
        is_guess,
    };
    Ok(all.map(launch).collect())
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
