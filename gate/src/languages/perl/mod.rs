//! Perl.

mod inline;

use std::ops::Range;

use super::common::imports::{ImportSyntax, quoted_path};
use super::common::lexer::{Quoting, Syntax};
use super::common::outline::{Function, Outline, Role};
use super::common::tokens::Token;
use super::spec::{FileSpec, LanguageSpec};
use crate::names::Names;

pub(super) const SPEC: LanguageSpec = LanguageSpec {
    read: inline::read,
    files: Some(&FileSpec {
        extensions: Names("pl"),
        tokenize: IMPORTS.tokenize,
        imports: |source| IMPORTS.find(source),
        function_at: |outline, at| match outline.word(at) {
            "sub" => outline.braced_function(at, Role::Named),
            _ => None,
        },
        // `\&name` is a reference.
        is_bare_call: Some(|outline, at| !outline.is(at.wrapping_sub(2), "\\")),
        implicit_parameter,
        concatenation: ".",
        declarations: Names("my"),
        spawning: &[inline::SPAWNING, Names("open open2 open3")],
        command,
        implicit_methods: Names("AUTOLOAD DESTROY new import call run"),
        temporary_folders: Names("tempdir tmpdir mkdtemp"),
        own_paths: Names("__FILE__ getcwd $FindBin"),
        path_functions: Names("join realpath dirname"),
        ..FileSpec::DEFAULT
    }),
};

const DELIMITERS: &str = "([{/|!'\"";

const SYNTAX: Syntax = Syntax {
    comments: &[("#", "\n")],
    documentation_end: Some("=cut"),
    strings: &[
        ("", "'", Quoting::Plain),
        ("", "\"", Quoting::Interpolating),
        ("", "`", Quoting::Command),
        ("q qr m", DELIMITERS, Quoting::Plain),
        ("qq", DELIMITERS, Quoting::Interpolating),
        ("qx", DELIMITERS, Quoting::Command),
        ("qw", DELIMITERS, Quoting::List),
        ("s tr", DELIMITERS, Quoting::Substitution),
    ],
    one_line: "/",
    command_tags: Names::NONE,
    interpolation: ("${", "$"),
    sigils: "$@",
};

const IMPORTS: ImportSyntax = ImportSyntax {
    markers: &["require", "do ", "use "],
    keywords: &["require", "do", "use"],
    tokenize: |source| SYNTAX.tokenize(source),
    modules,
    endings: &["", ".pm"],
};

fn modules(tokens: &[Token]) -> Vec<String> {
    let name = tokens.iter().map(Token::word).filter(|it| !it.is_empty());
    let name = name.collect::<Vec<_>>().join("/");
    match quoted_path(tokens) {
        Some(path) => vec![path.replace("$FindBin::Bin", ".")],
        None if name.is_empty() => Vec::new(),
        None => vec![format!("lib/{name}"), name],
    }
}

/// `shift` takes the next argument, and `@_` holds those that are left.
fn implicit_parameter(
    outline: &Outline,
    sub: &Function,
    name: &str,
    at: usize,
) -> Option<Range<usize>> {
    let count = [("shift", 1), ("@_", usize::MAX)]
        .iter()
        .find(|it| it.0 == name)?
        .1;
    let earlier = outline.slice(sub.body.start..at).iter();
    let first = earlier.filter(|it| it.word() == "shift").count();
    Some(first..first.saturating_add(count))
}

/// `open` starts a command only if its arguments ask for a pipe.
pub(super) fn command(function: &str, words: Vec<String>) -> Vec<String> {
    if function != "open" {
        return words;
    }
    let mut rest = words
        .into_iter()
        .skip_while(|it| !it.starts_with('|') && !it.ends_with('|'));
    match rest.next() {
        Some(line) if line.len() > 2 => vec![line.trim_matches('|').to_owned()],
        _ => rest.collect(),
    }
}
