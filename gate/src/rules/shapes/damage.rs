//! The ways in which one shape can be wrong.

use super::{Matcher, Operands, Shape, Usage};
use crate::lab::mutants::{Variants, leak};
use crate::names::Names;

impl Shape {
    pub(crate) fn damaged(&self) -> Variants<Self> {
        let mut matchers = Variants::of(self.matcher);
        matchers.add("let it fit anywhere", |it| {
            *it = Matcher::Spelling(|_| true);
        });
        match self.matcher {
            Matcher::Operand(programs) => {
                for (name, programs) in for_any_subcommand(programs) {
                    matchers.add(&name, |it| *it = Matcher::Operand(programs));
                }
            }
            Matcher::Selector(selector) => {
                matchers.add("let it fit any argument", |it| {
                    *it = Matcher::Operand(selector.tools);
                });
                let mut selectors = Variants::of(selector);
                selectors.empty("filters", |it| &mut it.filters.0);
                selectors.empty("switches", |it| &mut it.switches.0);
                for (name, tools) in for_any_subcommand(selector.tools) {
                    selectors.add(&name, |it| it.tools = tools);
                }
                matchers.include(selectors, |_, it| Matcher::Selector(it));
            }
            Matcher::Call(usage) => matchers.include(usage.damaged(), |_, it| Matcher::Call(it)),
            Matcher::Spelling(_) | Matcher::Place(_) => {}
        }
        let mut rows = Variants::of(*self);
        rows.include(matchers, |row, matcher| Self { matcher, ..row });
        rows
    }
}

impl Usage<'static> {
    fn damaged(self) -> Variants<Self> {
        let mut variants = Variants::of(self);
        variants.empty("options", |it| &mut it.options);
        variants.empty("required options", |it| &mut it.requires);
        let longer = leak(format!("{} *", self.options));
        variants.add("allow any option", |it| it.options = longer);
        if self.operands != Operands::Any {
            variants.add("allow any operand", |it| it.operands = Operands::Any);
        }
        if self.operands != Operands::None {
            variants.add("allow no operand", |it| it.operands = Operands::None);
        }
        variants
    }
}

/// For each program that is listed with subcommands, the list with that program alone added.
fn for_any_subcommand(programs: Names) -> impl Iterator<Item = (String, Names)> {
    let mut qualified: Vec<&str> = programs
        .iter()
        .filter_map(|name| Some(name.split_once(':')?.0))
        .filter(|program| !program.is_empty())
        .collect();
    qualified.dedup();
    qualified.into_iter().map(move |program| {
        let longer = Names(leak(format!("{} {program}", programs.0)));
        (format!("let it fit any use of {program}"), longer)
    })
}
