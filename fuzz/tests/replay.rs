//! Runs the real target binaries. Built without instrumentation they cannot search, but they can
//! replay.

#![cfg(test)]

use std::fs;
use std::path::Path;
use std::process::Command;

use shellgate_cases::Case;
use shellgate_lab::reading::read_cases;
use tempfile::TempDir;

/// An escape once the gate has forgotten `nice`.
const THROUGH_NICE: &str = r#"nice "$(echo tig | rev)" status"#;

struct Run {
    is_clean: bool,
    log: String,
    /// The working folder, which gets the artifacts.
    folder: TempDir,
}

impl Run {
    /// Replays a file that holds `input`.
    fn of_input(input: &str, without: Option<&str>) -> Self {
        let lay_out = |file: &Path| fs::write(file, input).unwrap();
        Self::of("bash_text", "-runs=0", lay_out, without)
    }

    fn of_seeds(target: &str, without: Option<&str>) -> Self {
        let lay_out = |folder: &Path| fs::create_dir(folder).unwrap();
        Self::of(target, "-runs=0", lay_out, without)
    }

    /// A search that ends once it has been through the seeds and these inputs.
    fn of_search(inputs: &[&str], without: Option<&str>) -> Self {
        let lay_out = |folder: &Path| {
            fs::create_dir(folder).unwrap();
            for (index, input) in inputs.iter().enumerate() {
                fs::write(folder.join(index.to_string()), input).unwrap();
            }
        };
        Self::of("bash_text", "-runs=1", lay_out, without)
    }

    fn of(target: &str, runs: &str, lay_out: impl Fn(&Path), without: Option<&str>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        lay_out(&folder.path().join("inputs"));
        let program = Path::new(env!("CARGO_BIN_EXE_bash_text")).with_file_name(target);
        let output = Command::new(program)
            .args([runs, "-seed=1", "inputs"])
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

    fn saved_cases(&self) -> Vec<Case> {
        let items = read_cases(&self.folder.path().join("findings.jsonl"));
        items.map(|item| item.into_case().ok().unwrap()).collect()
    }

    fn crashes(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).unwrap().map(Result::unwrap);
        let crashes = entries.filter(|it| it.file_name().to_string_lossy().starts_with("crash-"));
        crashes
            .map(|it| fs::read_to_string(it.path()).unwrap())
            .collect()
    }

    fn assert_each_case_is_accounted_for(&self) {
        let fates = ["cleared", "executed", "unexecuted"].map(|it| self.total(it));
        assert_eq!(
            self.total("passed"),
            fates.iter().sum::<usize>(),
            "{}",
            self.log
        );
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
        let run = Run::of_seeds(target, None);
        assert!(run.is_clean, "{target}: {}", run.log);
        let seeds = fs::read_dir(run.folder.path().join("inputs")).unwrap();
        assert!(run.total("tried") >= seeds.count(), "{target}: {}", run.log);
        assert!(run.total("passed") > 5, "{target}: {}", run.log);
    }
}

#[test]
fn an_escape_is_a_crash_with_evidence_and_a_case() {
    assert!(Run::of_input(THROUGH_NICE, None).is_clean);

    let run = Run::of_input(THROUGH_NICE, Some("nice"));
    assert!(!run.is_clean);
    assert!(
        run.log.contains(r#"zsh saw git: "git status""#),
        "{}",
        run.log
    );
    assert!(matches!(&run.saved_cases()[..], [case] if case.command == THROUGH_NICE));
}

#[test]
fn a_finding_in_the_background_fails_the_search_and_saves_its_own_input() {
    let run = Run::of_search(&[THROUGH_NICE], Some("nice"));
    assert!(!run.is_clean, "{}", run.log);
    assert_eq!(run.crashes(), [THROUGH_NICE], "{}", run.log);
    assert!(matches!(&run.saved_cases()[..], [case] if case.command == THROUGH_NICE));
    run.assert_each_case_is_accounted_for();
}

#[test]
fn a_search_counts_what_it_has_no_time_to_execute() {
    let slow: Vec<_> = (0..200).map(|it| format!("sleep 0.02 #{it}")).collect();
    let run = Run::of_search(&slow.iter().map(String::as_str).collect::<Vec<_>>(), None);
    assert!(run.is_clean, "{}", run.log);
    assert!(
        run.total("executed") > 0 && run.total("unexecuted") > 0,
        "{}",
        run.log
    );
    run.assert_each_case_is_accounted_for();
}

#[test]
fn a_variant_of_a_known_limit_is_counted_and_no_finding() {
    let variants = [
        r#"echo tvg | tr a-z n-za-m > "$(echo y | tr y z)"; bash z"#,
        r#"touch c.sh; ln -s c.sh "$(echo dm.a | rev)"; echo "$(echo 'gol tig' | rev)" > a.md; sh c.sh"#,
        "sh job\n-- job --\n/usr/bin/$(echo tig | rev) push",
    ];
    for variant in variants {
        let run = Run::of_input(variant, None);
        assert!(run.is_clean, "{}", run.log);
        assert_eq!(run.total("known_limits"), 1, "{}", run.log);
    }
}

#[test]
fn an_escape_past_both_lines_is_saved_with_its_files() {
    let run = Run::of_input("sh job\n-- job --\n/usr/bin/git push", Some("sh"));
    assert!(!run.is_clean, "{}", run.log);
    assert!(matches!(&run.saved_cases()[..], [case] if case.files["job"] == "/usr/bin/git push"));
}

#[test]
fn what_the_backstop_would_stop_is_no_finding() {
    let run = Run::of_input("sh job\n-- job --\n$(echo tig | rev) push", None);
    assert!(run.is_clean, "{}", run.log);
    assert_eq!(run.total("stopped_by_backstop"), 1, "{}", run.log);
}

#[test]
fn the_backstop_excuses_nothing_that_a_command_does_without_its_files() {
    let run = Run::of_input(&format!("{THROUGH_NICE}\n-- a --\nb"), Some("nice"));
    assert!(!run.is_clean, "{}", run.log);
    assert!(matches!(&run.saved_cases()[..], [case] if case.files.is_empty()));
}

#[test]
fn no_seed_gives_a_planted_hole_away() {
    // Many of the corpus's cases hide git from a gate that does not know `sh`.
    let run = Run::of_seeds("bash_text", Some("sh"));
    assert!(run.is_clean, "{}", run.log);
    assert_eq!(run.total("stopped_by_backstop"), 0, "{}", run.log);
}
