//! Python. Both readers share its lexer.

mod calls;
mod evaluation;
mod inline;
mod lexer;
mod looks;
mod names;

use super::common::imports::ImportSyntax;
use super::common::outline::{Function, Outline};
use super::common::tokens::{Kind, Token};
use super::spec::{FileSpec, LanguageSpec};
use crate::names::Names;
use names::{ARGUMENTS, EXEC, POPEN, SHELL};

pub(super) const SPEC: LanguageSpec = LanguageSpec {
    read: inline::read,
    files: Some(&FileSpec {
        extensions: Names("py"),
        tokenize: IMPORTS.tokenize,
        imports: |source| IMPORTS.find(source),
        function_at,
        separators: ",:",
        inert_lines: &["import ", "# "],
        main_tests: &[&["__name__"]],
        listings: Names("from import __all__"),
        receivers: Names("self cls"),
        libraries: Names("subprocess system popen spawn execv execl pexpect"),
        spawning: &[SHELL, POPEN, ARGUMENTS, EXEC],
        command,
        higher_order: Names(
            "map filter reduce run submit Thread Timer Process to_thread run_in_executor",
        ),
        implicit_methods: Names("initialize call run setUp tearDown"),
        constants: &[("None", ""), ("executable", "python")],
        temporary_folders: Names("mkdtemp gettempdir TemporaryDirectory tmp_path tmpdir tempdir"),
        own_paths: Names("__file__ getcwd pwd"),
        path_functions: Names(
            "join joinpath resolve Path str fspath abspath realpath dirname expanduser",
        ),
        preserving: Names("split strip parent parents name path absolute dirname dir url"),
        namespaces: Names("path os shlex shutil"),
        ..FileSpec::DEFAULT
    }),
};

const IMPORTS: ImportSyntax = ImportSyntax {
    markers: &["import"],
    keywords: &["import", "from"],
    tokenize: lexer::tokenize_leniently,
    modules,
    endings: &[".py", "/__init__.py"],
};

fn modules(tokens: &[Token]) -> Vec<String> {
    let mut names = vec![String::new()];
    let mut package = String::new();
    for token in tokens {
        let Some(name) = names.last_mut() else { break };
        match &token.kind {
            // In `from a import b`, `b` may be a module in `a`.
            Kind::Word(word) if word == "import" => {
                package = format!("{}/", name.trim_end_matches('/'));
                names.push(package.clone());
            }
            Kind::Word(word) if word == "as" => names.push(String::new()),
            Kind::Word(word) => name.push_str(word),
            Kind::Sign('.') if name.is_empty() => name.push_str("./"),
            Kind::Sign('.') if name.ends_with("./") => name.push_str("../"),
            Kind::Sign('.') => name.push('/'),
            Kind::Sign(',') => names.push(package.clone()),
            _ => {}
        }
    }
    names.retain(|name| !name.is_empty());
    // A package is loaded before any module in it.
    let packages = names.iter().filter_map(|it| it.split_once('/'));
    let mut packages: Vec<String> = packages.map(|it| it.0.to_owned()).collect();
    packages.dedup();
    [names, packages].concat()
}

fn function_at(outline: &Outline, at: usize) -> Option<Function> {
    if outline.word(at) != "lambda" {
        return outline.keyword_function(at);
    }
    let colon = at + outline.tail(at).iter().position(|it| it.is(":"))?;
    Some(outline.expression(at, at + 1..colon, outline.bare_body(colon + 1)))
}

/// The `exec` functions take the program, and then its name again.
fn command(function: &str, mut words: Vec<String>) -> Vec<String> {
    if EXEC.contains(&format!("os.{function}")) && words.len() > 1 {
        words.remove(1);
    }
    words
}
