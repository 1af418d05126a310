//! JavaScript and TypeScript.

mod child_process;
mod functions;
mod imports;
mod inline;

use super::common::lexer::{Quoting, Syntax};
use super::spec::{FileSpec, LanguageSpec};
use crate::names::Names;

pub(super) const SPEC: LanguageSpec = LanguageSpec {
    read: inline::read,
    files: Some(&FileSpec {
        extensions: Names("js mjs cjs ts mts"),
        tokenize: |source| SYNTAX.tokenize(source),
        imports: imports::imports,
        function_at: functions::function_at,
        exported_as: imports::exported_as,
        has_object_methods: true,
        inert_lines: &["import ", "export {", "// ", "* "],
        main_tests: &[&["require", "main"], &["import", "meta", "main"], &["import", "meta", "url"]],
        declarations: Names("const let var"),
        listings: Names("import module exports"),
        libraries: Names("child_process cross-spawn execa shelljs zx $` Bun.spawn"),
        spawning: &[child_process::SPAWNING, Names("execAsync execa execaSync execaCommand")],
        higher_order: Names(
            "forEach map flatMap filter reduce find some every then catch finally Promise setTimeout
            setImmediate nextTick queueMicrotask describe it test before after beforeAll beforeEach
            afterAll afterEach run exec execFile readFile writeFile appendFile copyFile readdir
            mkdir rm rename unlink stat access",
        ),
        implicit_methods: Names("constructor initialize call run"),
        constants: &[("null", ""), ("undefined", ""), ("execPath", "node")],
        temporary_folders: Names("mkdtemp mkdtempSync tmpdir tempdir makeTempDir"),
        own_paths: Names("__dirname __filename meta pwd"),
        path_functions: Names("join resolve String realpath realpathSync normalize dirname fileURLToPath"),
        preserving: Names("split trim filter toString slice name path dirname dir url"),
        namespaces: Names("path posix fs os"),
        ..FileSpec::DEFAULT
    }),
};

const SYNTAX: Syntax = Syntax {
    comments: &[("//", "\n"), ("#!", "\n"), ("/*", "*/")],
    documentation_end: None,
    strings: &[
        ("", "'\"", Quoting::Plain),
        ("", "`", Quoting::Interpolating),
    ],
    one_line: "'\"",
    command_tags: Names("$ execa"),
    interpolation: ("${", ""),
    sigils: "$",
};
