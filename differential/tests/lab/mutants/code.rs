//! `mutants --code`, on a small crate. Only the listing of its mutants is a stand-in.

use std::fmt::Write;
use std::ops::Range;
use std::{env, fs};

use serde_json::{Value, json};

use crate::{LAB, Run, World, assert_holds};

const STUBS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/mutants/stubs");
const MANIFEST: &str = "[package]\nname = 'shellgate'\nedition = '2024'\n";
const SOURCE: &str = "repository/gate/src/lib.rs";
const EQUIVALENTS: &str = "repository/gate/tests/equivalent-mutants.jsonl";

/// In each function, `‹old|new›` marks a mutant. It is called `replace old with new`.
const CAUGHT: &str = "pub fn sum() -> u8 { 1 ‹+|-› 1 }\n#[test] fn sums() { assert!(sum() == 2) }";
const SURVIVES: &str = "pub fn product() -> u8 { 2 ‹*|+› 2 }";
const UNVIABLE: &str = "pub fn text() -> String { format!(\"é{}\", ‹3|none›) }";

/// The source without its marks, and what cargo-mutants would list for it.
fn unmarked(marked: &str) -> (String, Value) {
    let (mut source, mut entries) = (String::new(), Vec::new());
    for (index, line) in marked.lines().enumerate() {
        let (mut plain, mut changes) = (String::new(), Vec::new());
        for (number, part) in line.split(['‹', '›']).enumerate() {
            match part.split_once('|').filter(|_| number % 2 == 1) {
                Some((old, new)) => {
                    changes.push((plain.len()..plain.len() + old.len(), old, new));
                    plain += old;
                }
                None => plain += part,
            }
        }
        let column = |at| plain.split_at(at).0.chars().count() + 1;
        let position = |at| json!({ "line": index + 1, "column": column(at) });
        let span =
            |it: Range<usize>| json!({ "start": position(it.start), "end": position(it.end) });
        let body = plain.find("{ ").filter(|_| !changes.is_empty());
        let function = json!({ "return_type": plain, "span": span(0..plain.len()) });
        let first = entries.len();
        entries.extend(changes.into_iter().map(|(range, old, new)| {
            json!({
                "name": format!("gate/src/lib.rs:{}:1: replace {old} with {new}", index + 1),
                "file": "gate/src/lib.rs", "genre": "BinaryOperator", "replacement": new,
                "span": span(range), "function": body.map(|_| &function),
            })
        }));
        // The lab finds a body by the mutant that replaces it. Under a known name, it is no new one.
        if let Some(start) = body {
            let mut whole = entries[first].clone();
            whole["genre"] = json!("FnValue");
            whole["span"] = span(start + 2..plain.len() - 2);
            entries.push(whole);
        }
        writeln!(source, "{plain}").unwrap();
    }
    (source, entries.into())
}

impl World {
    fn with_mutants(items: &[&str]) -> Self {
        let world = Self::new();
        world.write("repository/Cargo.toml", "[workspace]\nmembers = ['gate']");
        world.write("repository/gate/Cargo.toml", MANIFEST);
        world.write_source(items);
        world.git(&["init", "repository"]);
        world
    }

    fn write_source(&self, items: &[&str]) {
        let (source, listing) = unmarked(&items.join("\n"));
        self.write(SOURCE, source);
        self.write("listing.json", listing.to_string());
    }

    fn run(&self, out: &str, options: &str) -> Run {
        Run::of(
            self.command(LAB, &format!("mutants --code {options} --out"))
                .current_dir(self.path("repository"))
                .env("PATH", format!("{STUBS}:{}", env::var("PATH").unwrap()))
                .env("STUB", self.path(""))
                .arg(self.path(out)),
        )
    }

    fn planned(&self, out: &str) -> Vec<String> {
        let plan = self.json(&format!("{out}/plan.json"));
        let mutants = plan["mutants"].as_array().unwrap().iter();
        mutants.map(|it| it["name"].to_string()).collect()
    }
}

#[test]
fn each_mutant_gets_its_own_fate_from_one_build() {
    let world = World::with_mutants(&[
        CAUGHT,
        SURVIVES,
        UNVIABLE,
        // The one that survives must not hide the other, whichever comes first.
        "pub fn two() -> u8 { (0 ‹+|-› 0) + (0 ‹*|+› 0) + ‹2|3› }",
        "pub fn ends() -> bool { while ‹false|true› {} true }",
        "#[test] fn others() { assert!(two() == 2 && product() == 4) }",
        "#[test] fn returns() { assert!(ends()) }",
    ]);
    let before = world.read(SOURCE);
    let run = world.run("out", "").exits(1);
    let run = run.prints("survived: gate/src/lib.rs:3:1: replace * with +\n");
    run.prints("3 caught, 3 survived, 0 equivalent, 1 unviable.\nCaught 50.0% of the viable")
        .complains("[7/7] ");
    assert_holds(&world.read("out/results.jsonl"), r#""shellgate sums""#);
    assert_eq!(world.read(SOURCE), before);
}

#[test]
fn a_mutant_that_cannot_have_a_switch_gets_a_build() {
    let world = World::with_mutants(&[
        SURVIVES,
        "pub const A: u8 = 1 ‹+|-› 1;",
        "pub const B: u8 = ‹1|none›;",
        "pub const fn c() -> u8 { ‹1|2› }",
        "pub fn d() -> impl Iterator<Item = u8> { ‹0..1|std::iter::empty()› }",
        "#[test] fn all() { assert!(A == 2 && d().count() == 1) }",
    ]);
    let counts = "2 caught, 2 survived, 0 equivalent, 1 unviable";
    world.run("out", "").exits(1).prints(counts);
}

#[test]
fn a_switch_reaches_a_copy_of_the_command_in_an_empty_environment() {
    let world = World::with_mutants(&["pub fn status() -> i32 { 1 ‹-|+› 1 }", SURVIVES]);
    let main = "fn main() { std::process::exit(shellgate::status()) }";
    world.write("repository/gate/src/main.rs", main);
    let test = r#"#[test] fn runs() {
        let copy = concat!(env!("CARGO_TARGET_TMPDIR"), "/copy");
        std::fs::copy(env!("CARGO_BIN_EXE_shellgate"), copy).unwrap();
        assert!(std::process::Command::new(copy).env_clear().status().unwrap().success());
    }"#;
    world.write("repository/gate/tests/plugin.rs", test);
    world.run("out", "").exits(1).prints("1 caught, 1 survived");
    assert_holds(&world.read("out/results.jsonl"), r#""plugin runs""#);
}

#[test]
fn a_failure_that_is_no_mutants_doing_is_no_result() {
    let fails = "#[test] fn fails() { panic!() }";
    for (file, text, message) in [
        ("tests/cli.rs", fails, "`cli fails` fails without a mutant"),
        ("tests/plugin.rs", fails, "`plugin fails` fails without"),
        ("tests/cli.rs", "fn f() { none }", "no mutant is to blame"),
        ("build.rs", "fn main() { panic!() }", "cannot build"),
        ("tests/cli.rs", "", "the gate has no test"),
    ] {
        let world = World::with_mutants(&[SURVIVES]);
        world.write(&format!("repository/gate/{file}"), text);
        world.run("out", "").exits(3).complains(message);
        assert_eq!(world.read("out/results.jsonl"), "");
        assert_eq!(world.planned("out").len(), 1);
    }
}

#[test]
fn a_run_without_a_viable_mutant_is_incomplete() {
    let world = World::with_mutants(&[UNVIABLE, "#[test] fn passes() {}"]);
    let run = world.run("out", "").exits(3);
    run.complains("no mutant was viable");
}

#[test]
fn a_killed_run_resumes() {
    let world = World::with_mutants(&[CAUGHT, SURVIVES]);
    world.run("out", "").exits(1);
    let first = world.read("out/results.jsonl");
    let first = first.lines().next().unwrap();
    world.write("out/results.jsonl", format!("{first}\n{{\"format\":1,\"mu"));

    let resumed = world.run("out", "").exits(1).prints("1 caught, 1 survived");
    assert!(!resumed.stderr.contains("caught"), "{}", resumed.stderr);
    let again = world.run("out", "").exits(1);
    assert_eq!(
        (again.stdout, again.stderr),
        (resumed.stdout, String::new())
    );
}

#[test]
fn to_survive_a_part_of_the_tests_settles_nothing() {
    let world = World::with_mutants(&[CAUGHT]);
    world.run("out", "").exits(0);
    let trial = json!({
        "format": 1, "mutant": "gate/src/lib.rs:1:1: replace + with -", "mode": "targeted",
        "suite": "unit", "fate": "survived", "seconds": 1.5,
    });
    world.write("out/results.jsonl", format!("{trial}\n"));
    world.run("out", "").exits(0).complains("[1/1] caught");
}

#[test]
fn only_the_same_run_is_resumed() {
    let world = World::with_mutants(&[CAUGHT, SURVIVES]);
    world.run("out", "").exits(1);
    let refusal = |options: &str| world.run("out", options).exits(2).stderr;
    assert_holds(&refusal("--sample 1"), "other mutants");

    world.write("repository/corpus/new.jsonl", "");
    assert_holds(&refusal(""), "the sources have changed");
    fs::remove_file(world.path("repository/corpus/new.jsonl")).unwrap();

    for name in ["out/results.jsonl", "out/plan.json"] {
        let later = world.read(name).replace(r#""format":1"#, r#""format":2"#);
        world.write(name, later.replace(r#""format": 1"#, r#""format": 2"#));
        assert_holds(&refusal(""), "format 2");
    }
    fs::remove_file(world.path("out/plan.json")).unwrap();
    assert_holds(&refusal(""), "its plan is missing");
}

#[test]
fn results_inside_the_repository_are_no_change_of_the_sources() {
    let world = World::with_mutants(&[CAUGHT]);
    world.run("repository/out", "").exits(0);
    world.run("repository/out", "").exits(0);
}

#[test]
fn a_seed_gives_one_order_which_samples_and_shards_divide() {
    let function = |number| format!("pub fn f{number}() -> u8 {{ ‹0|1› }}\n");
    let functions: String = (0..40).map(function).collect();
    let world = World::with_mutants(&[&functions, "#[test] fn passes() {}"]);
    let plan = |out, options: &str| {
        world.run(out, options).exits(1);
        world.planned(out)
    };
    let all = plan("all", "");
    assert_eq!(all.len(), 40);
    assert_eq!(plan("sample", "--sample 5"), all[..5]);
    assert_ne!(plan("seed", "--sample 5 --seed 2"), all[..5]);
    let shard = |out, part| plan(out, &format!("--sample 5 --shard {part}"));
    assert_eq!(shard("first", "1/2"), [&*all[0], &all[2], &all[4]]);
    assert_eq!(shard("second", "2/2"), [&*all[1], &all[3]]);
}

#[test]
fn a_recheck_finds_a_mutant_that_another_has_hidden() {
    let world = World::with_mutants(&[CAUGHT, UNVIABLE]);
    let run = world.run("out", "--recheck 2").exits(0);
    run.prints("Re-checked 2, of which 2 agree");

    world.write_source(&[
        "pub fn is_used() -> bool { ‹true|false› }",
        "pub fn value() -> u8 { ‹1|2› }",
        "#[test] fn checks() { assert!(!is_used() || value() == 1) }",
    ]);
    let run = world.run("hidden", "--recheck 2").exits(1);
    run.prints("survived, but caught on re-checking: gate/src/lib.rs:2:1");
}

#[test]
fn a_survivor_is_known_wherever_its_line_is() {
    let world = World::with_mutants(&[CAUGHT, SURVIVES]);
    world.run("before", "").exits(1);
    world.write_source(&[SURVIVES, CAUGHT]);
    world.run("after", "--survivors ../before").exits(1);
    let moved = r#""gate/src/lib.rs:1:1: replace * with +""#;
    assert_eq!(world.planned("after"), [moved]);
    let run = world.run("other", "--survivors ../nowhere");
    run.exits(2).complains("no finished run");

    let survivor = world.read("before/survivors.jsonl");
    let entry = survivor.replacen('{', r#"{"reason":"It changes nothing.","#, 1);
    world.write(EQUIVALENTS, entry);
    let counts = "1 caught, 0 survived, 1 equivalent";
    world.run("listed", "").exits(0).prints(counts);
}

#[test]
fn the_list_of_equivalents_is_held_to_the_truth() {
    let world = World::with_mutants(&[CAUGHT]);
    let list = |change: &str, reason: &str| {
        let entry = json!({
            "file": "gate/src/lib.rs", "source": "pub fn sum() -> u8 { 1 + 1 }", "occurrence": 1,
            "change": change, "reason": reason,
        });
        world.write(EQUIVALENTS, entry.to_string());
        world.run("out", "")
    };
    let run = list("replace + with -", "It is caught.");
    run.exits(1).prints("caught, so strike");
    let run = list("replace + with /", "It does not exist.");
    run.exits(1).prints("gone, so strike");
    list("replace + with -", " ")
        .exits(2)
        .complains("no reason");
}

#[test]
fn misuse_exits_2() {
    let world = World::with_mutants(&[CAUGHT]);
    for options in ["--sample 0", "--shard 3/2", "--shard 2/2"] {
        world.run("out", options).exits(2);
    }
    world.run("repository", "").exits(2);
    assert!(!world.path("repository/lock").exists());
    for line in ["mutants", "mutants --code", "mutants --out out"] {
        let run = Run::of(&mut world.command(LAB, line));
        run.exits(2).complains("required");
    }
}
