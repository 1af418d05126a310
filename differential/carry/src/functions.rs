//! Which functions an edit of a Rust file lies in.

use std::ops::{Range, RangeInclusive};

use anyhow::{Context, Result, ensure};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::Visit;
use syn::{Attribute, Block, ImplItemFn, ItemFn, Signature, TraitItemFn};

/// What one of these words declares can take effect though the body around it never runs.
const DECLARING: [&str; 7] = [
    "const",
    "extern",
    "fn",
    "impl",
    "macro_rules",
    "mod",
    "static",
];

/// Macros that expand to an expression and declare nothing that can be seen from outside it.
const PLAIN_MACROS: [&str; 12] = [
    "anyhow", "assert", "bail", "ensure", "eprintln", "format", "json", "matches", "println",
    "vec", "write", "writeln",
];

/// Keywords that may stand before a negation, which then looks like a macro's name.
const BEFORE_NEGATION: [&str; 5] = ["break", "if", "match", "return", "while"];

/// Any other attribute may be a macro that uses the body elsewhere.
const PLAIN_ATTRIBUTES: [&str; 6] = ["allow", "cold", "doc", "expect", "inline", "must_use"];

pub(crate) struct Function {
    pub(crate) name: String,
    /// From `fn` to the closing brace.
    pub(crate) lines: RangeInclusive<usize>,
    body: Range<usize>,
    /// Its body matters only when it is called at run time.
    is_self_contained: bool,
}

/// The functions of `old` that have another body in `new`. Any other difference is an error.
pub(crate) fn edited(old: &str, new: &str) -> Result<Vec<Function>> {
    let (before, after) = (functions(old)?, functions(new)?);
    ensure!(
        around_bodies(old, &before) == around_bodies(new, &after),
        "the change is not inside a function"
    );
    let pairs = before.into_iter().zip(after);
    let edited =
        pairs.filter(|(before, after)| old.get(before.body.clone()) != new.get(after.body.clone()));
    let checked = edited.map(|(before, after)| {
        ensure!(
            before.is_self_contained && after.is_self_contained,
            "`{}` can take effect without being called",
            before.name
        );
        Ok(before)
    });
    checked.collect()
}

fn around_bodies<'a>(text: &'a str, functions: &[Function]) -> Vec<Option<&'a str>> {
    let starts = [0]
        .into_iter()
        .chain(functions.iter().map(|it| it.body.end));
    let ends = functions.iter().map(|it| it.body.start).chain([text.len()]);
    starts
        .zip(ends)
        .map(|(start, end)| text.get(start..end))
        .collect()
}

/// The outermost functions, in order.
fn functions(text: &str) -> Result<Vec<Function>> {
    let file: syn::File = syn::parse_str(text).context("it is not Rust")?;
    let mut collector = Collector(Vec::new());
    collector.visit_file(&file);
    Ok(collector.0)
}

struct Collector(Vec<Function>);

impl Collector {
    fn add(&mut self, attributes: &[Attribute], signature: &Signature, body: &Block) {
        let braces = body.brace_token.span;
        let is_plain =
            |it: &Attribute| PLAIN_ATTRIBUTES.iter().any(|name| it.path().is_ident(name));
        self.0.push(Function {
            name: signature.ident.to_string(),
            lines: signature.fn_token.span.start().line..=braces.close().end().line,
            body: braces.join().byte_range(),
            is_self_contained: attributes.iter().all(is_plain)
                // The compiler calls it, and counts nothing.
                && signature.constness.is_none()
                // With `async` or `-> impl`, the body decides a type.
                && signature.asyncness.is_none()
                && !may_declare(signature.output.to_token_stream())
                && !may_declare(body.to_token_stream()),
        });
    }
}

impl Visit<'_> for Collector {
    fn visit_item_fn(&mut self, function: &ItemFn) {
        self.add(&function.attrs, &function.sig, &function.block);
    }

    fn visit_impl_item_fn(&mut self, function: &ImplItemFn) {
        self.add(&function.attrs, &function.sig, &function.block);
    }

    fn visit_trait_item_fn(&mut self, function: &TraitItemFn) {
        if let Some(body) = &function.default {
            self.add(&function.attrs, &function.sig, body);
        }
    }
}

/// It goes by tokens, since the arguments of a macro have no syntax tree.
fn may_declare(tokens: TokenStream) -> bool {
    use TokenTree::{Group, Ident, Punct};

    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
    // The word after a tick is a lifetime or a label, as in `'static`.
    tokens.dedup_by(
        |next, tick| matches!((next, tick), (Ident(_), Punct(it)) if it.as_char() == '\''),
    );
    let mut tails = (0..tokens.len()).filter_map(|start| tokens.get(start..));
    tails.any(|tail| match tail {
        [Group(group), ..] => may_declare(group.stream()),
        [Ident(word), ..] if DECLARING.iter().any(|it| word == it) => true,
        [Ident(name), Punct(bang), Group(_), ..] if bang.as_char() == '!' => !PLAIN_MACROS
            .iter()
            .chain(&BEFORE_NEGATION)
            .any(|it| name == it),
        // An attribute, such as `derive`.
        [Punct(hash), ..] => hash.as_char() == '#',
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What becomes of `text` when its `1` turns into `new`.
    fn outcome(text: &str, new: &str) -> String {
        match edited(text, &text.replace('1', new)) {
            Ok(functions) => functions
                .iter()
                .map(|it| format!("{} {:?}", it.name, it.lines))
                .collect::<Vec<_>>()
                .join(", "),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn an_edit_is_found_in_its_function() {
        for (text, expected) in [
            ("fn a() {}\nfn b() {\n1;\n}", "b 2..=4"),
            (
                "// é\nimpl T { #[inline] fn m(&self) { vec![1]; } }",
                "m 2..=2",
            ),
            ("trait T { fn r(); fn d() { if !(1 != 0) {} } }", "d 1..=1"),
        ] {
            assert_eq!(outcome(text, "22"), expected);
        }
    }

    #[test]
    fn an_edit_between_bodies_is_refused() {
        for text in [
            "const A: u8 = 1; fn a() {}",
            "static A: fn() -> u8 = || { 1 };",
            "fn a(_: [u8; 1]) {}",
            "struct S([u8; 1]);",
            "macro_rules! m { () => { fn a() { 1 } } }",
            "/// 1\nfn a() {}",
        ] {
            assert_eq!(
                outcome(text, "2"),
                "the change is not inside a function",
                "{text}"
            );
        }
        assert_eq!(
            outcome("fn a() { 1 }", "1 } fn b() {"),
            "the change is not inside a function"
        );
    }

    #[test]
    fn a_body_that_acts_uncalled_is_refused() {
        for (text, new) in [
            ("const fn a() { 1 }", "2"),
            ("async fn a() { 1 }", "2"),
            ("fn a() -> impl Sized { 1 }", "2"),
            ("#[register] fn a() { 1 }", "2"),
            ("fn a() { 1 }", "impl Drop for S { }"),
            ("fn a() { 1 }", "vec![{ impl Drop for S { } }]"),
            ("fn a() { 1 }", "implement!(S);"),
            ("fn a() { 1 }", "#[derive(Plugin)] struct S;"),
            ("fn a() { impl T for [u8; 1] { } }", "2"),
        ] {
            assert_eq!(
                outcome(text, new),
                "`a` can take effect without being called",
                "{text}"
            );
        }
    }
}
