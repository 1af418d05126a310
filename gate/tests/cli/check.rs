//! `shellgate check` and `shellgate shapes`.

use serde_json::{Value, json};

use crate::shellgate;

fn json_lines(output: &str) -> Vec<Value> {
    output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn the_deciding_text_is_underlined() {
    let calls: [(&[&str], i32); 5] = [
        (&["check", "cd app\nsh -c 'make && git push'"], 1),
        (&["check", "--shell", "powershell", "& $tool status"], 1),
        (&["check", "grep -rn 'git push' .github # no git"], 0),
        (&["check", "ls"], 0),
        (&["check", &"( ".repeat(65)], 2),
    ];
    let outputs = calls.map(|(arguments, code)| shellgate(arguments, "").exits(code).stdout);
    insta::assert_snapshot!(outputs.join("\n"));
}

#[test]
fn the_command_may_come_from_standard_input() {
    assert_eq!(shellgate(&["check"], "git push\n").code, 1);
    assert_eq!(shellgate(&["check"], "echo git push\n").code, 0);
    let outcome = shellgate(&["check"], b"\xff".to_vec());
    assert!(outcome.code == 2 && outcome.stderr.contains("not UTF-8"));
}

#[test]
fn nothing_in_a_command_reaches_the_terminal_as_a_control() {
    let outcome = shellgate(
        &["check", "git '\u{1b}]0;title\u{7}\u{9b}2J\r\u{202e}é'"],
        "",
    );
    let shown = outcome.prints("title").stdout;
    let is_control = |it: char| it != '\n' && (it.is_control() || it == '\u{202e}');
    assert!(!shown.contains(is_control), "{shown:?}");
}

#[test]
fn json_has_the_ground_or_the_shapes() {
    let verdict = |command| json_lines(&shellgate(&["check", "--json", command], "").stdout);
    let denial = json!({
        "verdict": "deny", "ground": "runs", "cause": "it runs git", "file": null,
        "cause_id": "guarded-call", "span": { "start": 4, "end": 12, "text": "git push" },
        "pattern": "git push",
    });
    assert_eq!(verdict("é; git push"), [denial]);
    let mention = json!({ "shape": "comment", "span": { "start": 2, "end": 5, "text": "Git" } });
    assert_eq!(
        verdict("# Git"),
        [json!({ "verdict": "pass", "mentions": [mention] })]
    );
}

#[test]
fn a_batch_answers_each_line_in_order() {
    let input = concat!(
        "\u{feff}{\"shell\":\"powershell\",\"command\":\"'git'\",\"id\":7}\r\n\n",
        "{\"shell\":\"zsh\",\"command\":\"'git'\"}",
    );
    let outcome = shellgate(&["check", "--batch"], input);
    let answers = json_lines(&outcome.stdout);
    assert_eq!((outcome.code, answers.len()), (0, 2));
    assert_eq!(
        [&answers[0]["verdict"], &answers[1]["verdict"]],
        ["pass", "deny"]
    );
    assert_eq!(answers[0]["id"], 7);
}

#[test]
fn a_bad_batch_line_is_denied_and_named_and_the_rest_go_on() {
    let input = "{\"shell\":\"fish\",\"command\":\"ls\"}\nbroken\n{\"command\":\"ls\"}\n";
    let outcome = shellgate(&["check", "--batch"], input);
    let verdicts: Vec<Value> = json_lines(&outcome.stdout)
        .iter()
        .map(|it| it["verdict"].clone())
        .collect();
    assert_eq!(verdicts, ["deny", "deny", "pass"]);
    outcome.exits(2).complains("line 1").complains("fish");
}

#[test]
fn misuse_exits_2() {
    for arguments in [
        &["check", "--shell", "fish", "ls"][..],
        &["check", "--batch", "ls"],
        &["check", "a", "b"],
        &[],
    ] {
        assert_eq!(shellgate(arguments, "").code, 2, "{arguments:?}");
    }
}

#[test]
fn shapes_lists_every_shape_in_both_forms() {
    let listing = shellgate(&["shapes"], "").stdout;
    let records = json_lines(&shellgate(&["shapes", "--json"], "").stdout);
    let policy = ::shellgate::Policy::never();
    assert_eq!(records.len(), policy.shapes().count());
    for (shape, record) in policy.shapes().zip(records) {
        assert_eq!(record["id"], shape.id);
        assert!(listing.contains(&format!("{}\n  {}\n    pass", shape.id, shape.reason)));
    }
}
