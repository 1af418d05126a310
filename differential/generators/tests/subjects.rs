//! The calls that each subject plants, and the constructs that are told in a case.

use std::collections::HashSet;

use shellgate_cases::{Case, Origin, Shell};
use shellgate_generators::{Generator, Subject, constructs};

fn commands(subject: &Subject, shell: Shell, count: u64) -> Vec<String> {
    let origin = Origin::Generated { seed: 0, index: 0 };
    let corpus = [Case::new(shell, "echo from the corpus".to_owned(), origin)];
    let generator = Generator::new(1, &corpus).about(subject.clone());
    let cases = (0..count).map(|index| generator.case(shell, index));
    cases.map(|case| case.command).collect()
}

#[cfg(test)]
fn patterns(texts: &[&str]) -> Subject {
    Subject::Patterns(texts.iter().map(|it| it.parse().unwrap()).collect())
}

/// Each of `calls` is some case's whole command, in both shells.
fn check_plain(subject: &Subject, count: u64, calls: &[&str]) {
    for shell in Shell::ALL {
        let all: HashSet<String> = commands(subject, shell, count).into_iter().collect();
        let missing: Vec<_> = calls.iter().filter(|it| !all.contains(**it)).collect();
        assert!(missing.is_empty(), "{shell}: {missing:?}");
        assert!(!all.iter().any(|it| it.contains("corpus")));
    }
}

#[test]
fn a_pattern_gives_real_calls_and_their_neighbours() {
    check_plain(
        &patterns(&["git push --force|-f"]),
        10_000,
        &[
            "git push -f origin main",
            "git push origin main --force",
            "git -C . push -f origin main",
            "git push origin main",
            "git push --force-with-lease origin main",
            "git push origin main -- -f",
            "git pushs -f origin main",
        ],
    );
}

#[test]
fn options_are_reordered_and_clustered() {
    let calls = [
        "rm -r -f build",
        "rm -rf build",
        "rm -fr build",
        "rm -r build",
    ];
    check_plain(&patterns(&["rm -r -f"]), 5000, &calls);

    let many = commands(&patterns(&["tool -a -b -c -d -e -f"]), Shell::Bash, 2000);
    let plain = many.iter().filter_map(|it| it.strip_prefix("tool "));
    let clusters = (plain.flat_map(str::split_whitespace))
        .filter_map(|word| word.strip_prefix('-'))
        .filter(|letters| letters.chars().all(|it| ('a'..='f').contains(&it)));
    assert_eq!(clusters.map(str::len).max(), Some(4));
}

#[test]
fn every_pattern_and_alternative_is_planted() {
    check_plain(
        &patterns(&[
            "terraform|tofu apply|destroy",
            "find -delete",
            "git checkout -- .",
            "sudo",
            "psql -c DROP;",
        ]),
        10_000,
        &[
            "terraform destroy",
            "tofu apply",
            "terraform plan",
            "find . -delete",
            "git checkout -- .",
            "sudo ",
            "psql 'DROP;' -c",
        ],
    );
}

#[test]
fn a_small_run_has_many_plain_calls_of_each_alternative() {
    let all = commands(&patterns(&["git push --force|-f"]), Shell::Bash, 750);
    for start in ["git push -f ", "git push --force "] {
        assert!(all.iter().filter(|it| it.starts_with(start)).count() >= 10);
    }
}

#[test]
fn real_calls_of_git_are_plain_and_few() {
    let calls = ["git status", "git stash drop", "git reset --hard"];
    check_plain(&Subject::GitCalls, 3000, &calls);

    let all = commands(&Subject::GitCalls, Shell::Bash, 30_000);
    let is_plain =
        |it: &&String| it.starts_with("git ") && !it.contains(|c| "'\"\\&|#".contains(c));
    let distinct = all.iter().filter(is_plain).collect::<HashSet<_>>().len();
    assert!((500..2000).contains(&distinct), "{distinct}");
}

#[test]
fn constructs_come_after_the_plain_call_and_the_most_specific_first() {
    let call = ["rm", "-rf", "a b"].map(str::to_owned);
    let names = |shell, command: &str| -> Vec<&str> {
        let probes = constructs(&Case::made_up(shell, command.to_owned()), &call);
        assert_eq!(probes[0].1.command, "rm -rf 'a b'");
        probes.into_iter().map(|(name, _)| name).collect()
    };
    assert_eq!(names(Shell::Bash, "terraform"), ["the plain call"]);
    assert_eq!(
        names(Shell::Bash, "true; nice \\rm -rf x"),
        [
            "the plain call",
            "escaped name",
            "nice",
            "after another command"
        ]
    );
    assert_eq!(
        names(Shell::PowerShell, "iex 'rm -rf x'"),
        ["the plain call", "Invoke-Expression"]
    );
    assert!(constructs(&Case::made_up(Shell::Bash, String::new()), &[]).is_empty());
}
