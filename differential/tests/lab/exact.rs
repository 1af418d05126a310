//! `compare --exact`.

use serde_json::{Value, json};

use crate::{Run, World};

/// Compares two gates that answer with these records in turn.
fn compare_records(old: &[&Value], new: &[&Value]) -> Run {
    let world = World::new();
    world.write_cases(&vec!["git push"; old.len()]);
    for (name, records) in [("old", old), ("new", new)] {
        let answers = records.iter().map(|it| format!("read -r _; echo '{it}'"));
        let answers = answers.collect::<Vec<_>>().join("\n");
        world.write_with_mode(name, &format!("#!/bin/sh\n{answers}\n"), 0o755);
    }
    exact(&world, "--old bin:old --new bin:new --jobs 1")
}

fn exact(world: &World, options: &str) -> Run {
    world.compare_cases(&format!("--exact {options}"))
}

fn denial() -> Value {
    json!({ "verdict": "deny", "ground": "runs", "cause": "why", "span": { "start": 0 }, "file": null })
}

fn pass() -> Value {
    json!({ "verdict": "pass", "mentions": [{ "shape": "printed", "span": { "end": 3 } }] })
}

#[test]
fn a_change_of_any_field_is_a_difference() {
    for (old, pointer, value, field) in [
        (denial(), "/verdict", json!("ask"), "verdict"),
        (denial(), "/ground", json!("opaque"), "ground"),
        (denial(), "/cause", json!("because"), "cause"),
        (denial(), "/span/start", json!(1), "span.start"),
        (denial(), "/span", json!({}), "span.start"),
        (denial(), "/file", json!("a.sh"), "file"),
        (pass(), "/mentions/0/shape", json!("a"), "mentions[].shape"),
        (
            pass(),
            "/mentions/0/span/end",
            json!(4),
            "mentions[].span.end",
        ),
        (pass(), "/mentions", json!([]), "mentions"),
    ] {
        let mut new = old.clone();
        *new.pointer_mut(pointer).unwrap() = value;
        let run = compare_records(&[&old], &[&new]).exits(1);
        let group = &run.report["groups"][0];
        assert_eq!(group["fields"], json!([field]));
        assert_eq!(group["examples"][0]["new"], new);
    }
}

#[test]
fn a_field_is_ignored_only_if_the_old_gate_never_gives_it() {
    let (plain, mut more) = (pass(), pass());
    more["unread"] = json!(["a.py"]);
    more["mentions"][0]["id"] = json!(1);
    let run = compare_records(&[&plain], &[&more]).exits(0);
    assert_eq!(run.report["ignored"], json!(["mentions[].id", "unread"]));
    let run = compare_records(&[&plain, &more], &[&more, &more]).exits(1);
    assert_eq!(run.report["groups"][0]["fields"], json!(["unread"]));
}

#[test]
fn gates_that_both_fail_do_not_agree() {
    let run = compare_records(&[&json!(1)], &[&json!(1)]).exits(1);
    assert_eq!(run.report["groups"][0]["fields"], json!(["failed"]));
}

#[test]
fn files_come_from_the_case_or_else_from_the_folder() {
    let world = World::new();
    world.write("project/a.sh", "nice git push");
    world.write("strict.toml", "version = 1\nscripts = \"strict\"\n");
    let case = |files| json!({ "shell": "bash", "command": "sh a.sh", "files": files });
    let cases = [case(json!({})), case(json!({ "a.sh": "nice git pull" }))];
    world.write("cases.jsonl", format!("{}\n{}", cases[0], cases[1]));
    exact(&world, "--old current --folder project").exits(0);
    for (options, different) in [("", 1), ("--folder project", 2)] {
        let options = format!("--old without:nice --policy strict.toml {options}");
        let run = exact(&world, &options).exits(1);
        assert_eq!(run.report["different"], different);
    }
    for report in ["out/report.md", "out/report.html"] {
        assert!(world.read(report).contains("sh a.sh"));
    }
}

#[test]
fn what_cannot_be_compared_exactly_is_misuse() {
    let world = World::new();
    world.write_cases(&["ls"]);
    for (options, message) in [
        ("", "`baseline` gives no whole"),
        ("--old cmd:true", "`cmd:true` gives no whole"),
        ("--old bin:missing", "cannot find"),
        ("--old current --folder missing", "is not a folder"),
        ("--old current --shard 1/2", "cannot be used with"),
    ] {
        exact(&world, options).exits(2).complains(message);
    }
}
