//! `mutants --code`, on a small repository and with `stubs/cargo` in place of the real tools.

use std::fmt::Write;
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use crate::{Folder, LAB, Run};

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

struct Project(Folder);

impl Project {
    /// Each line of `mutants` is a name and a fate.
    fn new(mutants: &str) -> Self {
        let folder = Folder::new();
        folder.write("repository/gate/Cargo.toml", "");
        folder.write(SOURCE, mutants);
        folder.write("baseline", BASELINE);
        let mut git = folder.command("git");
        assert!(
            git.args(["init", "-q", "repository"])
                .status()
                .unwrap()
                .success()
        );
        Self(folder)
    }

    /// With `count` mutants that the first suite catches.
    fn with_many(count: usize) -> Self {
        let mut mutants = String::new();
        (0..count).for_each(|number| writeln!(mutants, "m{number} --lib").unwrap());
        Self::new(&mutants)
    }

    fn command(&self, out: &str, arguments: &[&str]) -> Command {
        let mut command = self.0.command(LAB);
        command
            .current_dir(self.0.path("repository"))
            .env("PATH", format!("{STUBS}:{}", env::var("PATH").unwrap()))
            .env("STUB", self.0.path(""))
            .args(["mutants", "--code", "--out"])
            .arg(self.0.path(out))
            .args(arguments);
        command
    }

    fn run(&self, out: &str, arguments: &[&str]) -> Run {
        self.0.write("calls", "");
        self.0.finish(out, &mut self.command(out, arguments))
    }

    /// The tests that the last run started, in order.
    fn calls(&self) -> Vec<String> {
        self.0.read("calls").lines().map(str::to_owned).collect()
    }

    fn suites_met_by(&self, mutant: &str) -> Vec<String> {
        let calls = self.calls();
        let suites = calls.iter().filter_map(|it| it.strip_prefix(mutant));
        suites.map(|suite| suite.trim().to_owned()).collect()
    }

    fn planned(&self, out: &str) -> Vec<String> {
        let plan: Value = serde_json::from_str(&self.0.read(&format!("{out}/plan.json"))).unwrap();
        let mutants = plan["mutants"].as_array().unwrap().iter();
        mutants.map(|it| it["change"].to_string()).collect()
    }

    fn list_as_equivalent(&self, source: &str, reason: &str) {
        let name = source.split(' ').next().unwrap();
        let entry = json!({
            "file": "gate/src/lib.rs", "change": format!("replace {name}"),
            "source": source, "occurrence": 1, "reason": reason,
        });
        self.0.write(EQUIVALENTS, entry.to_string());
    }
}

#[track_caller]
fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[test]
fn a_mutant_meets_suites_until_one_catches_it() {
    let project =
        Project::new("a --lib\nc --test=corpus\nd --tests\ne none\nf unviable\ng sleeps\n");
    project
        .0
        .write("repository/gate/src/bin/main.rs", "h --test=cli\n");
    let run = project.run("out", &[]).exits(1);

    let calls = project.calls();
    assert_eq!(calls.iter().rposition(|it| it == "baseline"), Some(0));
    for mutant in ["a", "f", "g"] {
        assert_eq!(project.suites_met_by(mutant), ["--lib"]);
    }
    assert_eq!(project.suites_met_by("c"), ["--lib", "--test=corpus"]);
    for mutant in ["d", "e"] {
        let all = ["--lib", "--test=corpus", "--tests"];
        assert_eq!(project.suites_met_by(mutant), all);
    }
    assert_eq!(project.suites_met_by("h"), ["--test=cli"]);

    assert_eq!(
        run.stdout,
        "survived: gate/src/lib.rs:4:1: replace e\n\
         Tried 7 of 7 mutants in 30 s: 5 caught, 1 survived, 0 equivalent, 1 unviable.\n\
         Caught 83.3% of the viable ones.\n"
    );
    assert_holds(&run.stderr, "[7/7, 0 s left] ");
    let results = project.0.read("out/results.jsonl");
    assert_holds(&results, r#""test":"shellgate::corpus notices""#);
}

#[test]
fn the_time_left_counts_the_suites_that_are_still_ahead() {
    let project = Project::new("a --lib\nb --lib\n");
    // For the other mutant: 0.6 s, 3 s with a chance of a quarter, and 11 s with one of an eighth.
    assert_holds(&project.run("out", &[]).exits(0).stderr, "[1/2, 3 s left]");
}

#[test]
fn a_failing_unmutated_suite_stops_the_run_after_the_plan() {
    let project = Project::new("a --lib\n");
    project
        .0
        .write("baseline", BASELINE.replacen("PASS", "FAIL", 1));
    assert_holds(&project.run("out", &[]).exits(3).stderr, "unmutated suite");
    assert_eq!(project.calls(), ["baseline"]);
    assert_eq!(project.planned("out").len(), 1);
}

#[test]
fn a_suite_without_tests_stops_the_run_before_any_mutant() {
    let project = Project::new("a --lib\n");
    project
        .0
        .write("baseline", BASELINE.replace("::cli", "::renamed"));
    let run = project.run("out", &[]).exits(3);
    assert_holds(&run.stderr, "`--test=cli` selects no test");
    assert_eq!(project.calls(), ["baseline"]);
}

#[test]
fn a_failure_that_is_not_the_mutants_doing_is_no_result() {
    for (fate, message) in [
        ("no-tests", "no test ran"),
        ("disk-full", "cannot test"),
        ("signalled", "cannot test"),
        ("quits", "stopped early"),
    ] {
        let project = Project::new(&format!("a {fate}\n"));
        assert_holds(&project.run("out", &[]).exits(3).stderr, message);
        assert_eq!(project.0.read("out/results.jsonl"), "");
    }
}

#[test]
fn a_run_without_a_viable_mutant_is_incomplete() {
    let run = Project::new("a unviable\n").run("out", &[]).exits(3);
    assert_holds(&run.stderr, "no mutant was viable");
}

#[test]
fn tests_run_under_limits_that_follow_their_unmutated_times() {
    let project = Project::new("a shows-limits\n");
    project.run("out", &[]).exits(1);
    let limits = project.0.read("limits");
    let limits: Vec<&str> = limits.lines().collect();
    assert_eq!(limits, ["5", "4194304", "15", "4194304", "40", "4194304"]);
}

#[test]
fn a_killed_run_leaves_the_work_tree_alone_and_resumes() {
    let project = Project::new("a --lib\nc none\n");
    // The suite for this file comes after those for the other.
    project
        .0
        .write("repository/gate/src/bin/main.rs", "d kills-the-lab\n");
    let killed = project.command("out", &[]).output().unwrap();
    assert_eq!(killed.status.code(), None);
    assert_eq!(
        project.0.read("repository/gate/src/bin/main.rs"),
        "d kills-the-lab\n"
    );
    let torn = project.0.read("out/results.jsonl") + r#"{"format":1,"mut"#;
    project.0.write("out/results.jsonl", torn);

    let resumed = project.run("out", &[]).exits(1);
    assert_eq!(
        project.calls(),
        ["baseline", "d --test=cli", "d --tests", "c --tests"]
    );
    assert_holds(&resumed.stdout, "1 caught, 2 survived");

    assert_eq!(project.run("out", &[]).exits(1).stdout, resumed.stdout);
    assert!(project.calls().is_empty());
}

#[test]
fn only_the_same_run_is_resumed() {
    let project = Project::with_many(3);
    project.run("out", &[]).exits(0);
    let refusal = |arguments: &[&str]| project.run("out", arguments).exits(2).stderr;
    assert_holds(&refusal(&["--sample", "2"]), "other mutants");

    project.0.write("repository/corpus/new.jsonl", "");
    assert_holds(&refusal(&[]), "the sources have changed");
    fs::remove_file(project.0.path("repository/corpus/new.jsonl")).unwrap();

    for name in ["out/results.jsonl", "out/plan.json"] {
        let later = project
            .0
            .read(name)
            .replace(r#""format":1"#, r#""format":2"#);
        project
            .0
            .write(name, later.replace(r#""format": 1"#, r#""format": 2"#));
        assert_holds(&refusal(&[]), "format 2");
    }
    fs::remove_file(project.0.path("out/plan.json")).unwrap();
    assert_holds(&refusal(&[]), "its plan is missing");
}

#[test]
fn results_inside_the_repository_are_no_change_of_the_sources() {
    let project = Project::with_many(1);
    project.run("repository/out", &[]).exits(0);
    project.run("repository/out", &[]).exits(0);
}

#[test]
fn a_seed_gives_one_order_which_samples_and_shards_divide() {
    let project = Project::with_many(40);
    let plan = |out, arguments: &[&str]| {
        project.run(out, arguments).exits(0);
        assert_eq!(project.calls().len(), 1 + project.planned(out).len());
        project.planned(out)
    };
    let all = plan("all", &[]);
    assert_eq!(all.len(), 40);
    assert_eq!(plan("sample", &["--sample", "5"]), all[..5]);
    assert_ne!(plan("seed", &["--sample", "5", "--seed", "2"]), all[..5]);
    let shard = |out, part| plan(out, &["--sample", "5", "--shard", part]);
    assert_eq!(shard("first", "1/2"), [&*all[0], &all[2], &all[4]]);
    assert_eq!(shard("second", "2/2"), [&*all[1], &all[3]]);
}

#[test]
fn a_recheck_compares_the_modes_and_gives_their_times() {
    let project = Project::new("a --lib\nc --test=corpus\n");
    project.run("out", &[]).exits(0);
    let run = project.run("out", &["--recheck", "2"]).exits(0);
    assert_eq!(project.calls(), ["baseline", "a --tests", "c --tests"]);
    assert_holds(
        &run.stdout,
        "Re-checked 2, of which 2 agree: 3 s targeted, 20 s with the whole suite.",
    );

    let run = Project::new("a flaky\n").run("out", &["--recheck", "1"]);
    assert_holds(&run.exits(1).stdout, "caught, but survived on re-checking");
}

#[test]
fn survivors_can_be_tried_again_after_their_lines_have_moved() {
    let project = Project::new("a --lib\nc none\nc none\n");
    project.run("before", &[]).exits(1);
    project
        .0
        .write(SOURCE, "new --lib\na --lib\nc none\nc none\n");
    project.run("after", &["--survivors", "../before"]).exits(1);
    assert_eq!(project.planned("after"), [r#""replace c""#; 2]);

    let run = project.run("other", &["--survivors", "../nowhere"]);
    assert_holds(&run.exits(2).stderr, "no finished run");
}

#[test]
fn an_equivalent_mutant_is_counted_apart_wherever_its_line_is() {
    let project = Project::new("a --lib\nc none\n");
    project.run("out", &[]).exits(1);
    let survivor = project.0.read("out/survivors.jsonl");
    let entry = survivor.replacen('{', r#"{"reason":"It changes nothing.","#, 1);
    project.0.write(EQUIVALENTS, entry);
    let counts = "1 caught, 0 survived, 1 equivalent";
    assert_holds(&project.run("out", &[]).exits(0).stdout, counts);

    project.0.write(SOURCE, "c none\na --lib\n");
    assert_holds(&project.run("moved", &[]).exits(0).stdout, counts);
}

#[test]
fn the_list_of_equivalents_is_held_to_the_truth() {
    let project = Project::new("a --lib\n");
    project.list_as_equivalent("a --lib", "It is caught.");
    assert_holds(
        &project.run("out", &[]).exits(1).stdout,
        "caught, so strike",
    );
    project.list_as_equivalent("z none", "It does not exist.");
    assert_holds(&project.run("out", &[]).exits(1).stdout, "gone, so strike");
    project.list_as_equivalent("a --lib", " ");
    assert_holds(&project.run("out", &[]).exits(2).stderr, "no reason");
}

#[test]
fn misuse_exits_2() {
    let project = Project::with_many(1);
    for arguments in [
        &["--sample", "0"][..],
        &["--shard", "3/2"],
        &["--shard", "2/2"],
    ] {
        project.run("out", arguments).exits(2);
    }
    project.run("repository", &[]).exits(2);
    assert!(!project.0.path("repository/lock").exists());
    for arguments in [&[][..], &["--code"], &["--out", "out"]] {
        let mut command = project.0.command(LAB);
        let run = project
            .0
            .finish("out", command.arg("mutants").args(arguments));
        assert_holds(&run.exits(2).stderr, "required");
    }
}
