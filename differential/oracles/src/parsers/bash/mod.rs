//! Reads bash with brush-parser, in process.

mod commands;
mod guards;
mod words;

use std::panic::AssertUnwindSafe;
use std::sync::Once;
use std::{panic, thread};

use anyhow::{Context, Result, anyhow};
use brush_parser::ParserOptions;

use super::reading::Reading;
use crate::{Evidence, Rule};

const ORACLE: &str = "brush-parser";

/// Enough for the deepest text that the guards let through, even in a debug build.
const STACK_SIZE: usize = 256 << 20;

/// A walk over one text and all that is nested in it.
struct Walk<'a> {
    rule: &'a Rule,
    options: ParserOptions,
    reading: Reading,
    /// How many substitutions and operands enclose the current text.
    depth: usize,
}

pub(super) fn read(rule: &Rule, texts: &[&str]) -> Result<Vec<Evidence>> {
    if texts.is_empty() {
        return Ok(Vec::new());
    }
    silence_parser_panics();
    thread::scope(|scope| {
        thread::Builder::new()
            .name(ORACLE.to_owned())
            .stack_size(STACK_SIZE)
            .spawn_scoped(scope, || {
                texts.iter().map(|text| read_one(rule, text)).collect()
            })
            .context("cannot start a thread for brush-parser")?
            .join()
            .map_err(|_| anyhow!("the thread of brush-parser panicked"))
    })
}

fn read_one(rule: &Rule, text: &str) -> Evidence {
    let evidence = panic::catch_unwind(AssertUnwindSafe(|| {
        let mut walk = Walk {
            rule,
            options: ParserOptions {
                // As under Claude Code.
                enable_extended_globbing: false,
                ..ParserOptions::default()
            },
            reading: Reading::default(),
            depth: 0,
        };
        walk.script(text);
        walk.reading.into_evidence(ORACLE)
    }));
    evidence.unwrap_or_else(|_| Evidence::abstains(ORACLE, "the parser crashed"))
}

/// Panics on other threads are still printed.
fn silence_parser_panics() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if thread::current().name() != Some(ORACLE) {
                print(panic);
            }
        }));
    });
}
