//! Tells which functions of a program run.
//!
//! The search goes backwards, from a place that starts something to whatever calls it, so that
//! modules which have no part in that are never parsed. In the first file, a function runs if it is
//! named at all. In an imported one it has to be called.

use std::collections::BTreeSet;

use super::callbacks::{decorator, handles_requests};
use super::{Import, Program, Site};
use crate::budget::{Limit, NODE_COST};
use crate::languages::common::outline::Role;

/// A function, or without an index the top of the module.
pub(super) type Body = (usize, Option<usize>);

impl Program<'_> {
    pub(super) fn is_reachable(&self, site: Site) -> Result<bool, Limit> {
        let mut pending = vec![self.body_at(site)];
        let mut seen = BTreeSet::new();
        while let Some(body) = pending.pop() {
            if self.unreachable.borrow().contains(&body) {
                // An earlier search has been there.
            } else if body == (0, None) || self.reachable.borrow().contains(&body) {
                self.reachable.borrow_mut().insert(self.body_at(site));
                return Ok(true);
            } else if seen.insert(body) {
                pending.extend(self.callers(body)?);
            }
        }
        self.unreachable.borrow_mut().extend(seen);
        Ok(false)
    }

    fn body_at(&self, site: Site) -> Body {
        (site.module, self.outline(site.module).owner(site.token))
    }

    /// The bodies whose running makes this one run.
    fn callers(&self, (module, function): Body) -> Result<Vec<Body>, Limit> {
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
        let parent = function.parent.and_then(|it| outline.functions.get(it));
        let class = parent.filter(|it| it.role == Role::Class);
        let is_implicit = function.name.starts_with("__")
            || outline.spec.implicit_methods.contains(&function.name);
        let runs_in_place = match function.role {
            Role::Class => true,
            Role::Main => is_first,
            _ if is_first && handles_requests(outline, function.start) => false,
            Role::Callback => is_first || self.is_called_at_once(module, function, 0),
            Role::Method if class.is_none() && outline.spec.has_object_methods => is_first,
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
        Ok(sites.into_iter().map(|it| self.body_at(it)).collect())
    }
}
