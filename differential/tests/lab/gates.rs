//! Gates that run outside the lab.

use std::fs;

use crate::World;

#[test]
fn a_crash_is_a_failure_of_the_new_gate_and_a_pass_of_the_old() {
    let world = World::new();
    world.write_cases(&["git push"]);
    world.write("hook.sh", "exit 1");
    let as_new = world.compare_cases("--new 'cmd:sh hook.sh'").exits(1);
    assert_eq!(as_new.count("gate_failure"), 1);
    let as_old = world.compare_cases("--old 'cmd:sh hook.sh'").exits(0);
    assert_eq!(as_old.count("fixed"), 1);
}

/// A gate that dies on `crash` and passes everything else.
const TINY_GATE: &str = r##"
fn main() {
    for line in std::io::stdin().lines() {
        assert!(!line.unwrap().contains("crash"));
        println!(r#"{{"verdict":"pass","mentions":[{{"shape":"anything"}}]}}"#);
    }
}"##;

#[test]
fn a_revision_is_built_once_outside_the_work_tree() {
    let world = World::new();
    world.write(
        "Cargo.toml",
        "[package]\nname = \"shellgate\"\nedition = \"2024\"\n",
    );
    world.write("src/main.rs", TINY_GATE);
    world.commit_all();
    world.write("src/main.rs", "not what was committed");
    world.write_cases(&["echo crash", "git push", "ls"]);

    let options = "--new rev:HEAD --jobs 1";
    let first = world.compare_cases(options).exits(1);
    assert_eq!(
        first.counts(["gate_failure", "regression", "unchanged"]),
        [1; 3]
    );
    assert_eq!(first.report["groups"][0]["label"], "anything");
    assert!(first.stderr.contains("building"));
    assert!(!world.path("target").exists() && !world.path("Cargo.lock").exists());

    fs::remove_dir_all(world.path("cache/shellgate-lab/target")).unwrap();
    let second = world.compare_cases(options).exits(1);
    assert!(!second.stderr.contains("building"));
    assert_eq!(second.report, first.report);
}
