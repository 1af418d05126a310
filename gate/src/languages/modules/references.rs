//! Finds the places that name a function, in its own module and in those that import it.

use std::collections::BTreeSet;
use std::ops::Range;

use super::callbacks::handles_requests;
use super::{Program, Site};
use crate::budget::{Limit, NODE_COST};
use crate::languages::common::imports::{Import, offsets};
use crate::languages::common::outline::{DEFAULT, Function, Outline, Role};
use crate::languages::common::tokens::{Token, is_name, statement};

impl Program<'_> {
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
        let names = [function.name.as_str()];
        let own = offsets(self.text(module), &names).map(|it| outline.token_at(it));
        let own = own.filter(|it| outline.word(*it) == function.name);
        let own = own.chain([function.start]);
        for name in own
            .filter_map(|it| (outline.spec.exported_as)(outline, it))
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
        let (mut seen, inert_lines) = (BTreeSet::new(), self.first.spec.inert_lines);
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
                .filter(|it| may_be_use(text, **it..**it + name.len(), inert_lines))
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
                name != DEFAULT && (!offsets.is_empty() || it.takes_all() || is_method)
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

/// Whether a name is a whole word, in a line that is no comment and does not only hand names on.
/// A module with no other mention of it need not be parsed.
fn may_be_use(text: &str, name: Range<usize>, inert_lines: &[&str]) -> bool {
    let (before, after) = (
        text.get(..name.start).unwrap_or_default(),
        text.get(name.end..).unwrap_or_default(),
    );
    let line = before
        .get(before.floor_char_boundary(before.len().saturating_sub(200))..)
        .unwrap_or_default();
    let line = line.rsplit('\n').next().unwrap_or_default().trim_start();
    let is_inert = !line.contains(';') && inert_lines.iter().any(|it| line.starts_with(it));
    !(before.ends_with(is_name) || after.starts_with(is_name) || is_inert)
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
    } else if outline.spec.is_bare_call.is_some() {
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
        Some(import) => import.binds(outline.word(root)) || (root == at && import.takes_all()),
    }
}

/// Whether a token only stands in a list of what is imported or exported, or names a declaration.
fn is_listed(outline: &Outline, at: usize) -> bool {
    let list = outline
        .bracket_around(at)
        .filter(|it| outline.is(*it, "{["));
    let first = outline.statement_start(list.unwrap_or(at));
    let is_bare = outline.word(first) == "export" && list == Some(first + 1);
    let is_listing = outline.spec.listings.contains(outline.word(first));
    let is_declared = outline
        .spec
        .declarations
        .contains(outline.word_before(at, 1));
    is_declared || ((is_bare || is_listing) && !outline.is(at + 1, "("))
}
