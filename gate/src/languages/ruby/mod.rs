//! Ruby.

mod blocks;
mod inline;

use super::common::imports::{ImportSyntax, quoted_path};
use super::common::lexer::{Quoting, Syntax};
use super::spec::{FileSpec, LanguageSpec};
use crate::names::Names;

pub(super) const SPEC: LanguageSpec = LanguageSpec {
    read: inline::read,
    files: Some(&FileSpec {
        extensions: Names("rb"),
        tokenize: IMPORTS.tokenize,
        imports: |source| IMPORTS.find(source),
        block_end: blocks::block_end,
        // `:name` is a symbol, and `A::name` a call.
        is_bare_call: Some(|outline, at| !outline.follows(at, ":") || outline.follows(at - 1, ":")),
        main_tests: &[&["__FILE__"], &["$0"], &["$PROGRAM_NAME"]],
        listings: Names("module"),
        spawning: &[inline::SPAWNING, Names("open")],
        command: super::perl::command,
        implicit_methods: Names("initialize call to_s each method_missing new run"),
        constants: &[("nil", "")],
        temporary_folders: Names("mktmpdir tmpdir tempdir"),
        own_paths: Names("__dir__ __FILE__ pwd"),
        path_functions: Names("join String realpath dirname expand_path"),
        preserving: Names("split strip filter slice parent name path dirname dir"),
        namespaces: Names("File"),
        ..FileSpec::DEFAULT
    }),
};

const SYNTAX: Syntax = Syntax {
    comments: &[("#", "\n")],
    documentation_end: Some("=end"),
    strings: &[
        ("", "'", Quoting::Plain),
        ("", "\"", Quoting::Interpolating),
        ("", "`", Quoting::Command),
        ("%q %r", "([{|", Quoting::Plain),
        ("%Q %", "([{|", Quoting::Interpolating),
        ("%x", "([{|", Quoting::Command),
        ("%w %W", "([{|", Quoting::List),
    ],
    one_line: "",
    command_tags: Names::NONE,
    interpolation: ("#{", ""),
    sigils: "$@",
};

const IMPORTS: ImportSyntax = ImportSyntax {
    markers: &["require", "load"],
    keywords: &["require", "require_relative", "load"],
    tokenize: |source| SYNTAX.tokenize(source),
    modules: |tokens| quoted_path(tokens).map(str::to_owned).into_iter().collect(),
    endings: &["", ".rb"],
};
