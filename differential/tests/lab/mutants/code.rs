//! `mutants --code`, on a small repository and with `stubs/cargo` in place of the real tools.

use std::fmt::Write;
use std::process::Command;
use std::{env, fs};

use serde_json::json;

use crate::{LAB, Run, World, assert_holds};

const STUBS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/mutants/stubs");
const SOURCE: &str = "repository/gate/src/lib.rs";
const EQUIVALENTS: &str = "repository/gate/tests/equivalent-mutants.jsonl";

const BASELINE: &str = "
        PASS [   0.250s] (1/5) shellgate table_tests::rows
        PASS [   3.000s] (2/5) shellgate::corpus cases
        PASS [   0.100s] (3/5) shellgate::cli check
        PASS [   8.000s] (4/5) shellgate::plugin client
     Summary [  11.350s] 4 tests run: 4 passed, 0 skipped
";

impl World {
    /// Each line of `mutants` is a name and a fate.
    fn with_mutants(mutants: &str) -> Self {
        let world = Self::new();
        world.write("repository/gate/Cargo.toml", "");
        world.write(SOURCE, mutants);
        world.write("baseline", BASELINE);
        world.git(&["init", "repository"]);
        world
    }

    /// With `count` mutants that the first suite catches.
    fn with_many(count: usize) -> Self {
        let mut mutants = String::new();
        (0..count).for_each(|number| writeln!(mutants, "m{number} --lib").unwrap());
        Self::with_mutants(&mutants)
    }

    fn mutants_command(&self, out: &str, options: &str) -> Command {
        let mut command = self.command(LAB, &format!("mutants --code {options} --out"));
        command
            .current_dir(self.path("repository"))
            .env("PATH", format!("{STUBS}:{}", env::var("PATH").unwrap()))
            .env("STUB", self.path(""))
            .arg(self.path(out));
        command
    }

    fn run(&self, out: &str, options: &str) -> Run {
        self.write("calls", "");
        Run::of(&mut self.mutants_command(out, options))
    }

    /// The tests that the last run started, in order.
    fn calls(&self) -> Vec<String> {
        self.read("calls").lines().map(str::to_owned).collect()
    }

    fn suites_met_by(&self, mutant: &str) -> Vec<String> {
        let calls = self.calls();
        let suites = calls.iter().filter_map(|it| it.strip_prefix(mutant));
        suites.map(|suite| suite.trim().to_owned()).collect()
    }

    fn planned(&self, out: &str) -> Vec<String> {
        let plan = self.json(&format!("{out}/plan.json"));
        let mutants = plan["mutants"].as_array().unwrap().iter();
        mutants.map(|it| it["change"].to_string()).collect()
    }

    fn list_as_equivalent(&self, source: &str, reason: &str) {
        let name = source.split(' ').next().unwrap();
        let entry = json!({
            "file": "gate/src/lib.rs", "change": format!("replace {name}"),
            "source": source, "occurrence": 1, "reason": reason,
        });
        self.write(EQUIVALENTS, entry.to_string());
    }
}

#[test]
fn a_mutant_meets_suites_until_one_catches_it() {
    let world =
        World::with_mutants("a --lib\nc --test=corpus\nd --tests\ne none\nf unviable\ng sleeps\n");
    world.write("repository/gate/src/bin/main.rs", "h --test=cli\n");
    let run = world.run("out", "").exits(1);

    let calls = world.calls();
    assert_eq!(calls.iter().rposition(|it| it == "baseline"), Some(0));
    for mutant in ["a", "f", "g"] {
        assert_eq!(world.suites_met_by(mutant), ["--lib"]);
    }
    assert_eq!(world.suites_met_by("c"), ["--lib", "--test=corpus"]);
    for mutant in ["d", "e"] {
        let all = ["--lib", "--test=corpus", "--tests"];
        assert_eq!(world.suites_met_by(mutant), all);
    }
    assert_eq!(world.suites_met_by("h"), ["--test=cli"]);

    assert_eq!(
        run.stdout,
        "survived: gate/src/lib.rs:4:1: replace e\n\
         Tried 7 of 7 mutants in 30 s: 5 caught, 1 survived, 0 equivalent, 1 unviable.\n\
         Caught 83.3% of the viable ones.\n"
    );
    run.complains("[7/7, 0 s left] ");
    let results = world.read("out/results.jsonl");
    assert_holds(&results, r#""test":"shellgate::corpus notices""#);
}

#[test]
fn the_time_left_counts_the_suites_that_are_still_ahead() {
    let world = World::with_mutants("a --lib\nb --lib\n");
    // For the other mutant: 0.6 s, 3 s with a chance of a quarter, and 11 s with one of an eighth.
    world.run("out", "").exits(0).complains("[1/2, 3 s left]");
}

#[test]
fn a_failing_unmutated_suite_stops_the_run_after_the_plan() {
    let world = World::with_mutants("a --lib\n");
    world.write("baseline", BASELINE.replacen("PASS", "FAIL", 1));
    world.run("out", "").exits(3).complains("unmutated suite");
    assert_eq!(world.calls(), ["baseline"]);
    assert_eq!(world.planned("out").len(), 1);
}

#[test]
fn a_suite_without_tests_stops_the_run_before_any_mutant() {
    let world = World::with_mutants("a --lib\n");
    world.write("baseline", BASELINE.replace("::cli", "::renamed"));
    let run = world.run("out", "").exits(3);
    run.complains("`--test=cli` selects no test");
    assert_eq!(world.calls(), ["baseline"]);
}

#[test]
fn a_failure_that_is_not_the_mutants_doing_is_no_result() {
    for (fate, message) in [
        ("no-tests", "no test ran"),
        ("disk-full", "cannot test"),
        ("signalled", "cannot test"),
        ("quits", "stopped early"),
    ] {
        let world = World::with_mutants(&format!("a {fate}\n"));
        world.run("out", "").exits(3).complains(message);
        assert_eq!(world.read("out/results.jsonl"), "");
    }
}

#[test]
fn a_run_without_a_viable_mutant_is_incomplete() {
    let run = World::with_mutants("a unviable\n").run("out", "").exits(3);
    run.complains("no mutant was viable");
}

#[test]
fn tests_run_under_limits_that_follow_their_unmutated_times() {
    let world = World::with_mutants("a shows-limits\n");
    world.run("out", "").exits(1);
    let limits = world.read("limits");
    let limits: Vec<&str> = limits.lines().collect();
    assert_eq!(limits, ["5", "4194304", "15", "4194304", "40", "4194304"]);
}

#[test]
fn a_killed_run_leaves_the_work_tree_alone_and_resumes() {
    let world = World::with_mutants("a --lib\nc none\n");
    // The suite for this file comes after those for the other.
    world.write("repository/gate/src/bin/main.rs", "d kills-the-lab\n");
    let killed = world.mutants_command("out", "").output().unwrap();
    assert_eq!(killed.status.code(), None);
    assert_eq!(
        world.read("repository/gate/src/bin/main.rs"),
        "d kills-the-lab\n"
    );
    let torn = world.read("out/results.jsonl") + r#"{"format":1,"mut"#;
    world.write("out/results.jsonl", torn);

    let resumed = world.run("out", "").exits(1);
    assert_eq!(
        world.calls(),
        ["baseline", "d --test=cli", "d --tests", "c --tests"]
    );
    assert_holds(&resumed.stdout, "1 caught, 2 survived");

    assert_eq!(world.run("out", "").exits(1).stdout, resumed.stdout);
    assert!(world.calls().is_empty());
}

#[test]
fn only_the_same_run_is_resumed() {
    let world = World::with_many(3);
    world.run("out", "").exits(0);
    let refusal = |options: &str| world.run("out", options).exits(2).stderr;
    assert_holds(&refusal("--sample 2"), "other mutants");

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
    let world = World::with_many(1);
    world.run("repository/out", "").exits(0);
    world.run("repository/out", "").exits(0);
}

#[test]
fn a_seed_gives_one_order_which_samples_and_shards_divide() {
    let world = World::with_many(40);
    let plan = |out, options: &str| {
        world.run(out, options).exits(0);
        assert_eq!(world.calls().len(), 1 + world.planned(out).len());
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
fn a_recheck_compares_the_modes_and_gives_their_times() {
    let world = World::with_mutants("a --lib\nc --test=corpus\n");
    world.run("out", "").exits(0);
    let run = world.run("out", "--recheck 2").exits(0);
    assert_eq!(world.calls(), ["baseline", "a --tests", "c --tests"]);
    run.prints("Re-checked 2, of which 2 agree: 3 s targeted, 20 s with the whole suite.");

    let run = World::with_mutants("a flaky\n").run("out", "--recheck 1");
    run.exits(1).prints("caught, but survived on re-checking");
}

#[test]
fn survivors_can_be_tried_again_after_their_lines_have_moved() {
    let world = World::with_mutants("a --lib\nc none\nc none\n");
    world.run("before", "").exits(1);
    world.write(SOURCE, "new --lib\na --lib\nc none\nc none\n");
    world.run("after", "--survivors ../before").exits(1);
    assert_eq!(world.planned("after"), [r#""replace c""#; 2]);

    let run = world.run("other", "--survivors ../nowhere");
    run.exits(2).complains("no finished run");
}

#[test]
fn an_equivalent_mutant_is_counted_apart_wherever_its_line_is() {
    let world = World::with_mutants("a --lib\nc none\n");
    world.run("out", "").exits(1);
    let survivor = world.read("out/survivors.jsonl");
    let entry = survivor.replacen('{', r#"{"reason":"It changes nothing.","#, 1);
    world.write(EQUIVALENTS, entry);
    let counts = "1 caught, 0 survived, 1 equivalent";
    world.run("out", "").exits(0).prints(counts);

    world.write(SOURCE, "c none\na --lib\n");
    world.run("moved", "").exits(0).prints(counts);
}

#[test]
fn the_list_of_equivalents_is_held_to_the_truth() {
    let world = World::with_mutants("a --lib\n");
    world.list_as_equivalent("a --lib", "It is caught.");
    world.run("out", "").exits(1).prints("caught, so strike");
    world.list_as_equivalent("z none", "It does not exist.");
    world.run("out", "").exits(1).prints("gone, so strike");
    world.list_as_equivalent("a --lib", " ");
    world.run("out", "").exits(2).complains("no reason");
}

#[test]
fn misuse_exits_2() {
    let world = World::with_many(1);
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
