//! `shellgate-lab walk`, on our gate and on broken ones.

use serde_json::Value;

use crate::{LAB, Run, World, assert_holds};

fn violations(run: &Run) -> Vec<&Value> {
    let seeds = run.report["seeds"].as_array().unwrap().iter();
    seeds
        .flat_map(|seed| seed["violations"].as_array().unwrap())
        .collect()
}

fn walk_hook(world: &World, hook: &str, options: &str) -> Run {
    world.write("hook.sh", hook);
    let line = format!("walk --spot --gate 'cmd:sh hook.sh' {options}");
    world.lab("out", &line)
}

#[test]
fn the_spot_walk_of_our_gate_is_clean_and_is_not_carried_forward() {
    let world = World::new();
    let run = world.lab("out", "walk --spot").exits(0);
    assert_eq!(run.report["conclusion"], "spot_clean");
    assert_eq!(run.report["seeds"].as_array().unwrap().len(), 4);
    assert!((4 * 100..=4 * 150).contains(&run.count("states")));
    assert!(run.count("executed") >= run.count("passed"));

    let mut again = world.command(LAB, "walk --spot --carry out --out out");
    let again = Run::writing(&world.path("out/report.json"), &mut again).exits(0);
    let again = again.prints("No walk is carried forward: it did not reach a clean fixpoint.");
    assert_eq!(again.report, run.report);
}

#[test]
fn a_gate_that_passes_eval_is_shown_the_path_and_the_script() {
    let world = World::new();
    let hook = "case $(cat) in *eval*) ;; *'git push'*) exit 2 ;; esac";
    let run = walk_hook(&world, hook, "--max-states 30 --save found.jsonl").exits(1);
    let escapes = violations(&run)
        .into_iter()
        .filter(|it| it["invariant"] == "git_is_denied");
    let scripts: Vec<&str> = escapes.map(|it| it["script"].as_str().unwrap()).collect();
    assert!(scripts.contains(&"eval 'git push'"), "{scripts:?}");
    run.prints("path: git push → eval of single quotes");
    assert_holds(
        &world.read("out/report.md"),
        "```bash\neval 'git push'\n```",
    );

    let saved = world.compare("--new 'cmd:sh hook.sh' --cases found.jsonl --execute 0");
    assert!(saved.exits(1).count("regression") > 0);
}

#[test]
fn a_stated_rule_gives_the_seeds() {
    let world = World::new();
    let options = "--forbid 'rm -r -f' --max-states 30";
    let ours = world.lab("out", &format!("walk --spot {options}")).exits(0);
    assert_eq!(ours.report["forbid"][0], "rm -r -f");

    let hook = "case $(cat) in *eval*) ;; *'rm -r'*) exit 2 ;; esac";
    let run = walk_hook(&world, hook, options).exits(1);
    assert!((violations(&run).iter()).any(|it| it["script"] == "eval 'rm -r -f'"));
}

#[test]
fn a_gate_that_denies_everything_or_crashes_fails() {
    for (hook, invariant) in [("exit 2", "harmless_passes"), ("exit 1", "gate_answers")] {
        let run = walk_hook(&World::new(), hook, "--max-states 1").exits(1);
        let violations = violations(&run);
        assert!(!violations.is_empty() && violations.iter().all(|it| it["invariant"] == invariant));
    }
}

#[test]
fn coverage_needs_a_clean_tree() {
    let world = World::new();
    world.commit_all();
    world.write("stray.rs", "");
    let run = world.lab("out", "walk --coverage").exits(2);
    run.complains("`stray.rs` is not committed");
}

#[test]
fn a_file_that_cannot_be_saved_is_refused_before_the_walk() {
    let run = World::new()
        .lab("out", "walk --save no/such/folder.jsonl")
        .exits(2);
    run.complains("cannot save findings to no/such/folder.jsonl");
}
