//! The ways in which one launcher row can be wrong.

use super::interpreters::Runtime;
use super::options::Options;
use super::wrapper::{Rest, Wrapper};
use super::{Action, Launcher, Method};
use crate::lab::mutants::{Variants, without_word};
use crate::names::Names;

const EVERY_LETTER: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

impl Launcher {
    pub(crate) fn damaged(&self) -> Variants<Self> {
        let trusted = Method::Custom(|call| Ok(vec![Action::Keep(call.arguments.to_vec())]));
        let mut methods = Variants::of(self.method);
        methods.add("trust it", |it| *it = trusted);
        match self.method {
            Method::Wraps(wrapper) => methods.include(wrapper.damaged(), |_, it| Method::Wraps(it)),
            Method::Interprets(interpreter) => {
                methods.include(interpreter.damaged(), |_, it| Method::Interprets(it));
            }
            Method::RunsOptions(options) => {
                for option in options.iter() {
                    let others = Method::RunsOptions(Names(without_word(options.0, option)));
                    methods.add(&format!("drop {option}"), |it| *it = others);
                }
            }
            Method::Shell(..) | Method::Custom(_) => {}
        }
        let mut rows = Variants::of(*self);
        rows.include(methods, |row, method| Self { method, ..row });
        rows
    }
}

impl Wrapper {
    fn damaged(self) -> Variants<Self> {
        let mut variants = Variants::of(self);
        variants.empty("subcommands", |it| &mut it.subcommands.0);
        variants.empty("queries", |it| &mut it.queries.0);
        variants.empty("scripts", |it| &mut it.scripts.0);
        variants.empty("settings", |it| &mut it.settings.0);
        variants.empty("shells", |it| &mut it.shells.0);
        if self.own_operands > 0 {
            variants.add("drop its own operands", |it| it.own_operands = 0);
        }
        if self.rest != Rest::Command {
            variants.add("take the rest for a command", |it| it.rest = Rest::Command);
        }
        variants.include(self.options.damaged(), |it, options| Self { options, ..it });
        variants
    }
}

impl Runtime {
    fn damaged(self) -> Variants<Self> {
        let mut variants = Variants::of(self);
        variants.empty("code", |it| &mut it.code.0);
        variants.empty("files", |it| &mut it.files.0);
        variants.empty("loads", |it| &mut it.loads.0);
        variants.empty("edits", |it| &mut it.edits.0);
        variants.empty("queries", |it| &mut it.queries.0);
        variants.include(self.options.damaged(), |it, options| Self { options, ..it });
        variants
    }
}

impl Options {
    fn damaged(self) -> Variants<Self> {
        let mut variants = Variants::of(self);
        variants.empty("short options", |it| &mut it.short);
        variants.empty("long options", |it| &mut it.long.0);
        variants.add("take any letter for a switch", |it| it.short = EVERY_LETTER);
        if self.permutes {
            variants.add("end the options at an operand", |it| it.permutes = false);
        }
        variants
    }
}
