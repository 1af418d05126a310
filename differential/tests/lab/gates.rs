//! Gates that run outside the lab.

use std::fs;

use crate::Folder;

#[test]
fn a_crash_is_a_failure_of_the_new_gate_and_a_pass_of_the_old() {
    let folder = Folder::new();
    folder.write_cases(&["git push"]);
    folder.write("hook.sh", "exit 1");
    let as_new = folder
        .compare(&["--new", "cmd:sh hook.sh", "--cases", "cases.jsonl"])
        .exits(1);
    assert_eq!(as_new.count("gate_failure"), 1);
    let as_old = folder
        .compare(&["--old", "cmd:sh hook.sh", "--cases", "cases.jsonl"])
        .exits(0);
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
    let folder = Folder::new();
    folder.write(
        "Cargo.toml",
        "[package]\nname = \"shellgate\"\nedition = \"2024\"\n",
    );
    folder.write("src/main.rs", TINY_GATE);
    folder.commit();
    folder.write("src/main.rs", "not what was committed");
    folder.write_cases(&["echo crash", "git push", "ls"]);

    let arguments = ["--new", "rev:HEAD", "--cases", "cases.jsonl", "--jobs", "1"];
    let first = folder.compare(&arguments).exits(1);
    assert_eq!(
        ["gate_failure", "regression", "unchanged"].map(|key| first.count(key)),
        [1; 3]
    );
    assert_eq!(first.report["groups"][0]["label"], "anything");
    assert!(first.stderr.contains("building"));
    assert!(!folder.path("target").exists() && !folder.path("Cargo.lock").exists());

    fs::remove_dir_all(folder.path("cache/shellgate-lab/target")).unwrap();
    let second = folder.compare(&arguments).exits(1);
    assert!(!second.stderr.contains("building"));
    assert_eq!(second.report, first.report);
}
