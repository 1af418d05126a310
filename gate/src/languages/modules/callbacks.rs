//! Tells a function that is called, directly or by what it is passed to, from one that is only
//! registered as a handler.

use std::ops::Range;

use super::variables::{Argument, argument};
use super::{Program, Site};
use crate::budget::NODE_COST;
use crate::languages::common::outline::{Function, Outline, Role};
use crate::languages::common::tokens::{Token, split, statement};
use crate::names::Names;

/// How many functions may pass a callback on before one calls it.
const MAX_DEPTH: usize = 4;

impl Program<'_> {
    /// Whether the function that a token names is called there.
    pub(super) fn is_call(&self, site: Site, depth: usize) -> bool {
        let (outline, at) = (self.outline(site.module), site.token);
        match outline.spec.is_bare_call {
            _ if outline.word(at).is_empty() => outline.is(at, ")"),
            Some(is_call) => is_call(outline, at),
            _ if outline.is(at + 1, ",)]") => self.receiver_calls(site, depth),
            _ => outline.is(at + 1, "(<") || matches!(outline.word(at + 2), "call" | "apply"),
        }
    }

    /// Whether a function without a name runs as a part of the expression that holds it.
    pub(super) fn is_called_at_once(
        &self,
        module: usize,
        callback: &Function,
        depth: usize,
    ) -> bool {
        let (outline, token) = (self.outline(module), callback.start);
        let end = callback.body.end + usize::from(outline.is(callback.body.end, "}"));
        let is_invoked = outline.is(end, "(") || (outline.is(end, ")") && outline.is(end + 1, "("));
        (is_invoked
            && matches!(
                enclosing_call(outline, token),
                Some((_, "" | "await" | "void")) | None
            ))
            || self.receiver_calls(Site { module, token }, depth)
    }

    /// Whether the call or the list that has a function among its items calls that function.
    fn receiver_calls(&self, item: Site, depth: usize) -> bool {
        let outline = self.outline(item.module);
        let Some(open) = outline.bracket_around(item.token) else {
            return false;
        };
        let token = open.wrapping_sub(1);
        match outline.word(token) {
            name if outline.spec.higher_order.contains(name) => outline.is(open, "("),
            _ if depth == MAX_DEPTH || outline.is(open, "{") => false,
            "" | "in" | "of" => loops_over(outline, open)
                .into_iter()
                .any(|(name, body)| self.calls_in(item.module, name, body, depth)),
            _ => self.callee_calls(Site { token, ..item }, item.token, depth),
        }
    }

    /// Whether a call is of a function in the program which calls the argument at the token `item`.
    fn callee_calls(&self, call: Site, item: usize, depth: usize) -> bool {
        let items = split(statement(self.arguments(call)), ",");
        let offset = self.outline(call.module).tokens.get(item).map(|it| it.at);
        let holds_item = |it: &&[Token]| it.iter().any(|it| Some(it.at) == offset);
        self.definitions(call).any(|(module, function)| {
            let outline = self.outline(module);
            let mut names = outline
                .slice(function.parameters.clone())
                .iter()
                .map(Token::word);
            names.any(|name| {
                !name.is_empty()
                    && matches!(argument(outline, function, name, &items),
                        Some(Argument::Given(given)) if given.iter().any(holds_item))
                    && self.calls_in(module, name, function.body.clone(), depth)
            })
        })
    }

    /// Whether a variable is called when `body` runs, and not only by a function that it defines.
    fn calls_in(&self, module: usize, name: &str, body: Range<usize>, depth: usize) -> bool {
        let outline = self.outline(module);
        let is_called = |token: usize| {
            let around = outline.outwards(outline.owner(token)).map(|(_, it)| it);
            let mut inner = around.take_while(|it| it.start >= body.start);
            outline.root(token) == token
                && self.is_call(Site { module, token }, depth + 1)
                && inner.all(|it| {
                    it.role == Role::Callback && self.is_called_at_once(module, it, depth + 1)
                })
        };
        self.budget.spend(NODE_COST + body.len()).is_ok()
            && body
                .clone()
                .filter(|it| outline.word(*it) == name)
                .any(is_called)
    }

    /// The functions that a call may mean, each with its module.
    fn definitions(&self, call: Site) -> impl Iterator<Item = (usize, &Function)> {
        let outline = self.outline(call.module);
        let (name, root) = (
            outline.word(call.token),
            outline.word(outline.root(call.token)),
        );
        let mut modules = vec![call.module];
        let mut next = 0;
        while let Some(&importer) = modules.get(next)
            && self.budget.spend(NODE_COST + self.loads.len()).is_ok()
        {
            for &(loaded, _, import) in self.loads.iter().filter(|it| it.1 == importer) {
                let import = self.module(importer).imports.get(import);
                let wanted = if next == 0 { root } else { name };
                let may_bring = import.is_some_and(|it| it.binds(wanted) || it.takes_all());
                if may_bring && !modules.contains(&loaded) {
                    modules.push(loaded);
                }
            }
            next += 1;
        }
        let is_own = [name, "this", "self"].contains(&root);
        let modules = modules.into_iter().skip(usize::from(!is_own));
        modules
            .filter(move |it| self.text(*it).contains(name))
            .flat_map(move |module| {
                let functions = self.outline(module).functions.iter();
                functions
                    .filter(move |it| it.name == name)
                    .map(move |it| (module, it))
            })
    }
}

/// The variable and the body of each loop over the list that begins at `open`, or over its name.
fn loops_over(outline: &Outline, open: usize) -> Vec<(&str, Range<usize>)> {
    let loop_at = |first: usize, last: usize| {
        if matches!(outline.word_before(first, 1), "in" | "of") {
            return Some((
                outline.word_before(first, 2),
                last..outline.block_end(first),
            ));
        }
        // As in `list.forEach(item => …)`.
        outline
            .spec
            .higher_order
            .contains(outline.word(last + 2))
            .then_some(())?;
        let callback = outline.functions.iter().find(|it| it.start == last + 4)?;
        Some((
            outline.word(callback.parameters.start),
            callback.body.clone(),
        ))
    };
    let name = outline.word_before(open, 2);
    if name.is_empty() || !outline.is(open - 1, "=") {
        return Vec::from_iter(outline.partner(open).and_then(|close| loop_at(open, close)));
    }
    let uses = (open..outline.tokens.len()).filter(|at| outline.word(*at) == name);
    uses.filter_map(|at| loop_at(at, at)).collect()
}

/// The opening bracket and the name of the call that has the token among its arguments.
fn enclosing_call(outline: &Outline, at: usize) -> Option<(usize, &str)> {
    let open = outline
        .bracket_around(at)
        .filter(|it| outline.is(*it, "("))?;
    Some((open, outline.word(open.checked_sub(1)?)))
}

/// The first token after the `@` of the decorator above a function.
pub(super) fn decorator(outline: &Outline, start: usize) -> Option<usize> {
    let line = outline.statement_start(start);
    let above = outline.statement_start(line.checked_sub(1)?);
    outline.is(above, "@").then_some(above + 1)
}

/// Whether the function at a token is registered with a server, or for a route such as `/deploy`.
pub(super) fn handles_requests(outline: &Outline, at: usize) -> bool {
    let is_route = |open: usize| {
        let first = outline.tokens.get(open + 1).and_then(Token::quoted);
        let method = outline.word_before(open, 1);
        first.is_some_and(|it| it.starts_with('/'))
            && Names("all delete get patch post put route use").contains(method)
    };
    let call = enclosing_call(outline, at);
    call.is_some_and(|(open, name)| is_route(open) || matches!(name, "createServer" | "serve"))
        || decorator(outline, at).is_some_and(|it| is_route(it + 3))
}
