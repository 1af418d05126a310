//! The JavaScript of Codex's `exec` tool, of which only literals are read.

use serde_json::json;

use crate::{codex, log};

const COMPUTED: &str = "line 1: a call of exec cannot be read: its `cmd` is not a literal string";

/// In a script, `RUN` stands for `tools.exec_command`.
#[track_caller]
fn check(script: &str, expected: &[&str]) {
    let input = script.replace("RUN", "tools.exec_command");
    let call = codex(&json!({"type": "custom_tool_call", "name": "exec", "input": input}));
    assert_eq!(log(call), expected, "{script}");
}

#[test]
fn an_escape_means_what_it_does_in_javascript() {
    check(
        r"RUN({cmd: '\0\b\t\v\f\r\q'})",
        &["bash: \0\u{8}\t\u{b}\u{c}\rq"],
    );
    check("RUN({cmd: 'a\\\nb'})", &["bash: ab"]);
    check(r"RUN({cmd: '\101'})", &[COMPUTED]);
    check(r"RUN({cmd: '\xZZ\n'})", &[COMPUTED]);
}

#[test]
fn only_a_template_has_substitutions_and_several_lines() {
    check("RUN({cmd: '${a}'})", &["bash: ${a}"]);
    check("RUN({cmd: `a\nb`})", &["bash: a\nb"]);
    check("'unclosed\nRUN({cmd: 'a'})", &["bash: a"]);
}

#[test]
fn a_comment_or_a_regular_expression_hides_only_its_own_text() {
    for before in [
        "/* \n RUN({cmd: 'b'}) */",
        "x = /RUN({cmd: 'b'})/;",
        r"x = /\/'/;",
        "x = /[/]'/;",
        "x = /[a]/;",
        "x = /unclosed\n",
        "x = a / 2;",
        "x = (a) / 2;",
        "x = a[0] / 2;",
    ] {
        check(&format!("{before} RUN({{cmd: 'a'}})"), &["bash: a"]);
    }
}

#[test]
fn only_the_tools_own_method_counts() {
    for callee in ["other.exec_command", "tools.other", "my_RUN", "$RUN"] {
        check(&format!("{callee}({{cmd: 'a'}})"), &[]);
    }
}

#[test]
fn only_the_outermost_object_of_the_call_is_read() {
    for script in [
        "RUN({cmd: 'a', env: {cmd: 'b'}})",
        "RUN({list: [1, 2], size: f(1, 2), cmd: 'a'})",
        "RUN({cmd: 'a'}, {cmd: 'b'})",
        "RUN({cmd: 'a'}); x = {cmd: 'b'}",
        "RUN({tools: 1, size: limits.size, cmd: 'a'})",
    ] {
        check(script, &["bash: a"]);
    }
    check("RUN(f({cmd: 'a'}))", &[COMPUTED]);
}

#[test]
fn a_call_among_the_arguments_of_another_counts_too() {
    check(
        "RUN({cmd: 'a', after: RUN({cmd: 'b'})})",
        &["bash: a", "bash: b"],
    );
}
