//! The ways in which one shape can be wrong.

use super::{Matcher, Operands, Shape, Usage};
use crate::variants::Variants;

impl Shape {
    pub(crate) fn damaged(&self) -> Variants<Self> {
        let mut matchers = Variants::of(self.matcher);
        matchers.add("let it fit anywhere", |it| {
            *it = Matcher::Spelling(|_| true);
        });
        match self.matcher {
            Matcher::Selector(selector) => {
                matchers.add("let it fit any argument", |it| {
                    *it = Matcher::Operand;
                });
                let mut selectors = Variants::of(selector);
                selectors.empty("filters", |it| &mut it.filters.0);
                selectors.empty("switches", |it| &mut it.switches.0);
                matchers.include(selectors, |_, it| Matcher::Selector(it));
            }
            Matcher::Call(usage) => matchers.include(usage.damaged(), |_, it| Matcher::Call(it)),
            Matcher::Spelling(_) | Matcher::Operand | Matcher::Place(_) => {}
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
        if self.takes("*").is_none() {
            let longer = format!("{} *", self.options).leak();
            variants.add("allow any option", |it| it.options = longer);
        }
        if self.operands != Operands::Any {
            variants.add("allow any operand", |it| it.operands = Operands::Any);
        }
        if self.operands != Operands::None {
            variants.add("allow no operand", |it| it.operands = Operands::None);
        }
        variants
    }
}
