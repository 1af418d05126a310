//! Tells which parts of a program run.
//!
//! The search goes backwards, from a place that starts something to whatever calls it, so that
//! modules which have no part in that are never parsed. In the first file, a function runs if it is
//! named at all. In an imported one it has to be called.

use std::collections::BTreeSet;
use std::ops::Range;

use super::callbacks::handed_to;
use super::functions::{DEFAULT, Function, Outline, Role};
use super::imports::Import;
use super::tokens::{Token, is_name, statement};
use super::{Program, Site};
use crate::budget::{Limit, NODE_COST};
use crate::languages::Language;
use crate::names::Names;

/// What these are handed runs only when a request comes.
const SERVERS: Names = Names("createServer serve");

/// Methods that the language or a test runner calls on an object.
const IMPLICIT: Names = Names(
    "constructor initialize call to_s each method_missing AUTOLOAD DESTROY new import run setUp
    tearDown",
);

/// A function, or without an index the top of the module.
pub(super) type Part = (usize, Option<usize>);

impl Program<'_> {
    pub(super) fn runs(&self, site: Site) -> Result<bool, Limit> {
        let mut pending = vec![self.part_at(site)];
        let mut seen = BTreeSet::new();
        while let Some(part) = pending.pop() {
            if self.idle.borrow().contains(&part) {
                // An earlier search has been there.
            } else if part == (0, None) || self.running.borrow().contains(&part) {
                self.running.borrow_mut().insert(self.part_at(site));
                return Ok(true);
            } else if seen.insert(part) {
                pending.extend(self.starters(part)?);
            }
        }
        self.idle.borrow_mut().extend(seen);
        Ok(false)
    }

    fn part_at(&self, site: Site) -> Part {
        (site.module, self.outline(site.module).owner(site.token))
    }

    /// The parts whose running makes this one run.
    fn starters(&self, (module, function): Part) -> Result<Vec<Part>, Limit> {
        self.budget.spend(NODE_COST)?;
        let Some(index) = function else {
            let loader = |(importer, import): (usize, &Import)| {
                let owner = || {
                    let outline = self.outline(importer);
                    outline.owner(outline.token_at(import.at))
                };
                (importer, if import.is_at_top { None } else { owner() })
            };
            return Ok(self.importers(module).map(loader).collect());
        };
        let outline = self.outline(module);
        let Some(function) = outline.functions.get(index) else {
            return Ok(Vec::new());
        };
        let is_first = module == 0;
        let class = class_of(outline, function);
        let is_implicit = function.name.starts_with("__") || IMPLICIT.contains(&function.name);
        let runs_in_place = match function.role {
            Role::Class => true,
            Role::Main => is_first,
            _ if is_first && handles_requests(outline, function.start) => false,
            Role::Callback => is_first || self.is_called_at_once(module, function, 0),
            Role::Method if class.is_none() && outline.language == Language::JavaScript => is_first,
            _ => {
                let is_decorated = decorator(outline, function.start).is_some();
                is_first && (is_implicit || is_decorated || function.name.starts_with("test"))
            }
        };
        if runs_in_place {
            return Ok(vec![(module, function.parent)]);
        }
        let mut sites = self.uses(module, function, is_first)?;
        if let Some(class) = class.filter(|_| is_implicit && function.name != "run") {
            sites.extend(self.uses(module, class, false)?);
        }
        Ok(sites.into_iter().map(|it| self.part_at(it)).collect())
    }

    /// The places that call a function, or with `counts_naming` those that name it at all.
    pub(super) fn uses(
        &self,
        module: usize,
        function: &Function,
        counts_naming: bool,
    ) -> Result<Vec<Site>, Limit> {
        if function.name.is_empty() || function.role == Role::Main {
            return Ok(Vec::new());
        }
        let is_method = function.role == Role::Method;
        let mut sites = self.places_naming(module, &function.name, is_method)?;
        let outline = self.outline(module);
        let offsets = memchr::memmem::find_iter(self.text(module).as_bytes(), &function.name);
        let own = offsets.map(|it| outline.token_at(it));
        let own = own
            .filter(|it| outline.word(*it) == function.name)
            .chain([function.start]);
        for name in own
            .filter_map(|it| exported_as(outline, it))
            .collect::<BTreeSet<_>>()
        {
            let imported = self.places_naming(module, name, false)?.into_iter();
            sites.extend(imported.filter(|it| it.module != module));
        }
        sites.retain(|site| {
            let outline = self.outline(site.module);
            let is_use = if counts_naming {
                !is_listed(outline, site.token) && !handles_requests(outline, site.token)
            } else {
                self.is_call(*site, 0)
            };
            is_use && !outline.is_heading(site.token)
        });
        Ok(sites)
    }

    /// The tokens that mean a name of `module`, there and wherever it is imported.
    pub(super) fn places_naming(
        &self,
        module: usize,
        name: &str,
        is_method: bool,
    ) -> Result<Vec<Site>, Limit> {
        let mut sites = Vec::new();
        let mut seen = BTreeSet::new();
        let mut pending = vec![(module, name, None)];
        while let Some((index, name, import)) = pending.pop() {
            let text = self.text(index);
            self.budget.spend(NODE_COST + text.len() / 64)?;
            let offsets = memchr::memmem::find_iter(text.as_bytes(), name);
            // As a keyword, `default` is in most modules.
            let is_member = |at: usize| text.get(..at).is_some_and(|it| it.ends_with('.'));
            let may_name = |at: &usize| !name.is_empty() && (name != DEFAULT || is_member(*at));
            let offsets: Vec<usize> = offsets.filter(may_name).collect();
            for &offset in offsets
                .iter()
                .filter(|it| may_be_use(text, **it..**it + name.len()))
            {
                self.budget.spend(NODE_COST)?;
                let outline = self.outline(index);
                let token = outline.token_at(offset);
                if means(outline, token, name, is_method, import) {
                    sites.push(Site {
                        module: index,
                        token,
                    });
                }
            }
            // Another module can hand the name on only if it spells it, or takes all names.
            let hands_on = import.is_none_or(|it| {
                name != DEFAULT && (!offsets.is_empty() || takes_all(it) || is_method)
            });
            if !hands_on || !seen.insert(index) {
                continue;
            }
            for (module, import) in self.importers(index) {
                pending.push((module, import.local_name(name), Some(import)));
                if name == DEFAULT {
                    pending.push((module, import.default_name(), Some(import)));
                    let close = || self.outline(module).token_at(import.at) + 1;
                    sites.extend(
                        import
                            .is_called
                            .then(close)
                            .map(|token| Site { module, token }),
                    );
                }
            }
        }
        sites.sort_unstable();
        sites.dedup();
        Ok(sites)
    }
}

/// The other name under which a module exports the function at a token.
fn exported_as(outline: &Outline, at: usize) -> Option<&str> {
    let before = |at: usize, steps: usize| outline.word(at.wrapping_sub(steps));
    let is_whole = |at: usize| {
        before(at, 1) == DEFAULT || (before(at, 2) == "exports" && outline.is(at - 1, "="))
    };
    let list = outline.bracket_around(at).filter(|it| outline.is(*it, "{"));
    let first = outline.word(outline.statement_start(at));
    if is_whole(at) {
        Some(DEFAULT)
    } else if outline.word(at + 1) == "as" {
        list.filter(|it| before(*it, 1) == "export")
            .map(|_| outline.word(at + 2))
    } else {
        // As in `module.exports = { name: f }` and `exports.name = f`.
        let is_entry = outline.is(at.wrapping_sub(1), ":") && list.is_some_and(is_whole);
        let is_assigned =
            outline.is(at.wrapping_sub(1), "=") && matches!(first, "export" | "exports" | "module");
        ((is_entry || is_assigned) && !outline.is(at + 1, "(.")).then(|| before(at, 2))
    }
}

/// Whether a name is a whole word, in a line that is no comment and does not only hand names on.
/// A module with no other mention of it need not be parsed.
fn may_be_use(text: &str, name: Range<usize>) -> bool {
    let (before, after) = (
        text.get(..name.start).unwrap_or_default(),
        text.get(name.end..).unwrap_or_default(),
    );
    let line = before
        .get(before.floor_char_boundary(before.len().saturating_sub(200))..)
        .unwrap_or_default();
    let line = line.rsplit('\n').next().unwrap_or_default().trim_start();
    let is_idle = !line.contains(';')
        && ["import ", "export {", "// ", "* "]
            .iter()
            .any(|it| line.starts_with(it));
    !(before.ends_with(is_name) || after.starts_with(is_name) || is_idle)
}

pub(super) fn takes_all(import: &Import) -> bool {
    import.binds("require") && !import.statement.contains('=') || import.statement.contains('*')
}

/// Whether a token is `name` as `import` brought it, or without one as the module itself has it.
fn means(
    outline: &Outline,
    at: usize,
    name: &str,
    is_method: bool,
    import: Option<&Import>,
) -> bool {
    let spells = |it: &Token| it.quoted().unwrap_or(it.word()) == name;
    if !outline.tokens.get(at).is_some_and(spells) {
        return false;
    } else if matches!(outline.language, Language::Perl | Language::Ruby) {
        return true;
    }
    let root = outline.root(at);
    // As in `import("./module").then(it => it.name())`.
    let is_chained = |import: &Import| {
        let after = outline.token_at(import.at) + 1;
        let first = after
            + outline
                .tail(after)
                .iter()
                .take_while(|it| it.is(")"))
                .count();
        outline.is(first, ".")
            && (first..first + statement(outline.tail(first)).len()).contains(&at)
    };
    match import {
        _ if is_method => root != at || outline.word(at).is_empty(),
        None => root == at || matches!(outline.word(root), "exports" | "module" | "this"),
        // As in `require("./module").name()`.
        Some(_) if outline.is(root, ")") && name != DEFAULT => true,
        Some(import) if root != at && is_chained(import) => true,
        Some(import) => import.binds(outline.word(root)) || (root == at && takes_all(import)),
    }
}

fn class_of<'o>(outline: &'o Outline, function: &Function) -> Option<&'o Function> {
    let parent = outline.functions.get(function.parent?);
    parent.filter(|it| it.role == Role::Class)
}

/// The first token after the `@` of the decorator above a function.
fn decorator(outline: &Outline, start: usize) -> Option<usize> {
    let line = outline.statement_start(start);
    let above = outline.statement_start(line.checked_sub(1)?);
    outline.is(above, "@").then_some(above + 1)
}

/// Whether the function at a token is registered with a server, or for a route such as `/deploy`.
fn handles_requests(outline: &Outline, at: usize) -> bool {
    let is_route = |open: usize| {
        let first = outline.tokens.get(open + 1).and_then(Token::quoted);
        let method = outline.word(open.wrapping_sub(1));
        first.is_some_and(|it| it.starts_with('/'))
            && Names("all delete get patch post put route use").contains(method)
    };
    let handed = handed_to(outline, at);
    handed.is_some_and(|(open, name)| is_route(open) || SERVERS.contains(name))
        || decorator(outline, at).is_some_and(|it| is_route(it + 3))
}

/// Whether a token only stands in a list of what is imported or exported, or names a declaration.
fn is_listed(outline: &Outline, at: usize) -> bool {
    let list = outline
        .bracket_around(at)
        .filter(|it| outline.is(*it, "{["));
    let first = outline.statement_start(list.unwrap_or(at));
    let is_bare = outline.word(first) == "export" && list == Some(first + 1);
    let is_listing = Names("from import module exports __all__").contains(outline.word(first));
    let is_declared = matches!(outline.word(at.wrapping_sub(1)), "const" | "let" | "var");
    is_declared || ((is_bare || is_listing) && !outline.is(at + 1, "("))
}
