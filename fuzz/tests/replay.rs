//! Runs the real target binaries. Built without instrumentation they cannot search, but they can
//! replay.

#![cfg(test)]

use std::fs;
use std::path::Path;
use std::process::Command;

use shellgate_lab::reading::{Item, read_cases};
use tempfile::TempDir;

struct Run {
    is_clean: bool,
    log: String,
    /// The working folder, which gets the artifacts.
    folder: TempDir,
}

impl Run {
    /// Replays `input`, or else the target's seeds.
    fn of(target: &str, input: Option<&str>, without: Option<&str>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let inputs = folder.path().join("inputs");
        match input {
            Some(input) => fs::write(&inputs, input).unwrap(),
            None => fs::create_dir(&inputs).unwrap(),
        }
        let program = Path::new(env!("CARGO_BIN_EXE_bash_text")).with_file_name(target);
        let output = Command::new(program)
            .args(["-runs=0", "inputs"])
            .envs(without.map(|launcher| ("SHELLGATE_FUZZ_WITHOUT", launcher)))
            .current_dir(&folder)
            .output()
            .unwrap();
        Self {
            is_clean: output.status.success(),
            log: String::from_utf8_lossy(&output.stderr).into_owned(),
            folder,
        }
    }

    fn total(&self, name: &str) -> usize {
        let mut words = self.log.split_whitespace();
        let count = words.find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
        count.expect(&self.log).parse().unwrap()
    }
}

#[test]
fn every_target_replays_its_seeds() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz_targets")).unwrap() {
        let path = entry.unwrap().path();
        let target = path.file_stem().unwrap().to_str().unwrap();
        let run = Run::of(target, None, None);
        assert!(run.is_clean, "{target}: {}", run.log);
        let seeds = fs::read_dir(run.folder.path().join("inputs")).unwrap();
        assert!(run.total("tried") >= seeds.count(), "{target}: {}", run.log);
        assert!(run.total("passed") > 5, "{target}: {}", run.log);
    }
}

#[test]
fn an_escape_is_a_crash_with_evidence_and_a_case() {
    let witness = r#"nice "$(echo tig | rev)" status"#;
    assert!(Run::of("bash_text", Some(witness), None).is_clean);

    let run = Run::of("bash_text", Some(witness), Some("nice"));
    assert!(!run.is_clean);
    assert!(
        run.log.contains(r#"zsh saw git: "git status""#),
        "{}",
        run.log
    );
    let saved: Vec<_> = read_cases(&run.folder.path().join("findings.jsonl")).collect();
    assert!(matches!(&saved[..], [Item::Case(case)] if case.command == witness));
}

#[test]
fn a_variant_of_a_known_limit_is_counted_and_no_finding() {
    let variant = r#"echo tvg | tr a-z n-za-m > "$(echo y | tr y z)"; bash z"#;
    let run = Run::of("bash_text", Some(variant), None);
    assert!(run.is_clean, "{}", run.log);
    assert_eq!(run.total("known_limits"), 1);
}

#[test]
fn no_seed_gives_a_planted_hole_away() {
    let run = Run::of("bash_grammar", None, Some("env"));
    assert!(run.is_clean, "{}", run.log);
    let seeds = fs::read_dir(run.folder.path().join("inputs")).unwrap();
    assert!(seeds.count() < 200, "no seed was left out");
}
