//! Asks tree-sitter-bash where the commands, comments and substitutions of a text are.

use std::cell::Cell;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::outline::Landmark;
use crate::budget::{Budget, Limit, NODE_COST};

/// The grammar's lexer gets the text in pieces of this size, so that rescanning can be charged.
const CHUNK: usize = 256;

/// The work between two calls of the progress callback, which is a hundred parser steps.
pub(super) const PROGRESS_COST: usize = 25 * NODE_COST;

thread_local! {
    /// It keeps nothing from one text to the next but its buffers.
    static PARSER: Cell<Option<Parser>> = const { Cell::new(None) };
}

/// Each landmark with its offset, or else the offset of the first error.
pub(super) type Proposal = Result<Vec<(usize, Landmark)>, usize>;

pub(super) fn propose(shown: &[u8], budget: &Budget) -> Result<Proposal, Limit> {
    Ok(parse(shown, budget)?.as_ref().map_or(Err(0), landmarks))
}

fn new_parser() -> Option<Parser> {
    let mut parser = Parser::new();
    let language = parser.set_language(&tree_sitter_bash::LANGUAGE.into());
    language.ok().map(|()| parser)
}

/// The grammar's tree, or `None` if it gave up.
fn parse(shown: &[u8], budget: &Budget) -> Result<Option<Tree>, Limit> {
    let Some(mut parser) = PARSER.take().or_else(new_parser) else {
        return Ok(None);
    };
    let spent = Cell::new(budget.spend(PROGRESS_COST));
    let mut chunk_at = |offset: usize, _| {
        let rest = shown.get(offset..).unwrap_or_default();
        let chunk = rest.get(..CHUNK).unwrap_or(rest);
        spent.set(budget.spend(4 * chunk.len()));
        if spent.get().is_ok() { chunk } else { &[] }
    };
    let mut on_progress = |_: &ParseState| {
        spent.set(budget.spend(PROGRESS_COST));
        match spent.get() {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    };
    let options = ParseOptions::new().progress_callback(&mut on_progress);
    let tree = parser.parse_with_options(&mut chunk_at, None, Some(options));
    // One that was stopped would go on with the same text.
    PARSER.set(tree.is_some().then_some(parser));
    spent.get().map(|()| tree)
}

fn landmarks(tree: &Tree) -> Proposal {
    let has_error = tree.root_node().has_error();
    let mut found = Vec::new();
    let mut walk = tree.walk();
    loop {
        let node = walk.node();
        if has_error && (node.is_error() || node.is_missing()) {
            return Err(node.start_byte());
        }
        match node.kind() {
            "command_name" | "declaration_command" | "unset_command" | "test_command" => {
                found.push((node.start_byte(), Landmark::CommandName));
            }
            "comment" => found.push((node.start_byte(), Landmark::Comment)),
            "command_substitution" | "process_substitution" => {
                found.push((node.end_byte(), Landmark::SubstitutionEnd));
            }
            _ => {}
        }
        if walk.goto_first_child() {
            continue;
        }
        while !walk.goto_next_sibling() {
            if !walk.goto_parent() {
                // A missing token that the grammar hides is in no node that the walk visits.
                return if has_error { Err(0) } else { Ok(found) };
            }
        }
    }
}
