//! The properties of the stream of cases that the lab relies on.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Component, Path};
use std::process::{Command, Stdio};

use arbitrary::Unstructured;
use shellgate_cases::{Case, Origin, Place, Shell};
use shellgate_generators::{Generator, Subject, script};

fn place() -> Place {
    Place {
        path: Path::new("cases.jsonl").into(),
        line: 1,
    }
}

fn written(command: &str) -> Case {
    Case::new(Shell::Bash, command.to_owned(), Origin::Written(place()))
}

fn cases(generator: &Generator, shell: Shell, count: u64) -> Vec<Case> {
    (0..count).map(|it| generator.case(shell, it)).collect()
}

fn commands(seed: u64, corpus: &[Case], shell: Shell, count: u64) -> Vec<String> {
    let cases = cases(&Generator::new(seed, corpus), shell, count);
    cases.into_iter().map(|case| case.command).collect()
}

fn noise(seed: u64) -> Vec<u8> {
    let hashes = (0..32).map(|part| written(&format!("{seed} {part}")).hash());
    hashes.flat_map(u64::to_le_bytes).collect()
}

#[test]
fn a_seed_gives_the_pinned_sample() {
    let mut sample = String::new();
    for shell in Shell::ALL {
        let generator = Generator::new(1, &[written("echo 'git push' | cat")]);
        for case in cases(&generator, shell, 25) {
            writeln!(sample, "{shell}: {:?}", case.command).unwrap();
            for (path, content) in case.files {
                writeln!(sample, "  {path}: {content:?}").unwrap();
            }
        }
    }
    insta::assert_snapshot!(sample);
}

#[test]
fn cases_depend_on_the_seed_and_not_on_order() {
    let corpus = [written("echo one"), written("echo two")];
    let forwards = commands(7, &corpus, Shell::Bash, 500);
    let generator = Generator::new(7, &[corpus[1].clone(), corpus[0].clone()]);
    for (index, command) in (0..500u32).zip(&forwards).rev() {
        let case = generator.case(Shell::Bash, index.into());
        assert_eq!(&case.command, command);
        assert_eq!(
            case.origin,
            Origin::Generated {
                seed: 7,
                index: index.into()
            }
        );
    }
    assert_ne!(forwards, commands(8, &corpus, Shell::Bash, 500));
}

#[test]
fn only_plain_written_cases_are_edited() {
    let unused = [
        Case {
            origin: Origin::Recorded(place()),
            ..written("echo recorded")
        },
        Case {
            known_limit: Some("code-on-disk".into()),
            ..written("./undo.sh")
        },
        Case {
            files: [("a".into(), "b".into())].into(),
            ..written("sh a")
        },
        written("while true; do break; done"),
        written("echo \0"),
    ];
    let with = |corpus: &[Case]| commands(1, corpus, Shell::Bash, 500);
    assert_eq!(with(&unused), with(&[]));
    assert_ne!(with(&[written("echo used")]), with(&[]));
}

#[test]
fn cases_are_distinct_short_and_cheap_to_run() {
    for shell in Shell::ALL {
        let all = cases(&Generator::new(2, &[]), shell, 20_000);
        let count = |test: fn(&str) -> bool| all.iter().filter(|it| test(&it.command)).count();
        assert!(all.iter().map(Case::hash).collect::<HashSet<_>>().len() > 19_900);
        assert!((3000..3700).contains(&all.iter().filter(|it| !it.files.is_empty()).count()));
        assert!(count(|command| command.contains("npm ") || command.contains("node ")) < 400);
        assert!(count(|command| command.len() > 400) < 200);
        assert!(count(|command| command.contains("pwsh") || command.contains("Start-Job")) < 200);
        assert_eq!(count(|command| command.contains('\0')), 0);
    }
}

#[test]
fn common_launchers_often_get_a_hidden_name() {
    let wrappers = "env nice nohup timeout stdbuf setsid flock find sh bash zsh";
    for (shell, own) in [
        (Shell::Bash, "command exec time eval trap source dash"),
        (
            Shell::PowerShell,
            "iex Invoke-Expression Start-Process Invoke-Command Set-Alias",
        ),
    ] {
        let all = commands(3, &[], shell, 3000);
        for launcher in wrappers.split(' ').chain(own.split(' ')) {
            let hidden = all.iter().filter(|command| {
                let mut parts = command.split([';', '&', '|']);
                !command.contains("git")
                    && parts.any(|part| part.split_whitespace().next() == Some(launcher))
            });
            assert!(hidden.count() >= 5, "{shell}: {launcher}");
        }
    }
}

#[test]
fn bash_parses_the_well_formed_scripts() {
    let refused: Vec<String> = (0..500)
        .map(|seed| script(Shell::Bash, &mut Unstructured::new(&noise(seed))).unwrap())
        .filter(|script| {
            // With -n, bash reads the script and runs none of it.
            let mut bash = Command::new("bash");
            !bash
                .args(["-n", "-c", script])
                .stderr(Stdio::null())
                .status()
                .unwrap()
                .success()
        })
        .collect();
    // The margin is for bash 3.2 on macOS, which lacks `|&` and `;&`.
    assert!(refused.len() <= 15, "{refused:#?}");
}

#[test]
fn any_entropy_gives_a_bounded_script() {
    for shell in Shell::ALL {
        let short = (0..64).map(|length| noise(0)[..length].to_vec());
        let repeated = (0..=255).map(|byte| vec![byte; 4096]);
        for bytes in short.chain(repeated) {
            let script = script(shell, &mut Unstructured::new(&bytes)).unwrap();
            assert!((1..20_000).contains(&script.len()), "{script}");
        }
    }
}

#[test]
fn the_entropy_of_a_case_gives_it_again() {
    let patterns = Subject::Patterns(vec!["rm -r -f".parse().unwrap()]);
    for subject in [Subject::Git, Subject::GitCalls, patterns] {
        let generator = Generator::new(4, &[written("echo one")]).about(subject);
        for (shell, index) in (0..300).flat_map(|index| Shell::ALL.map(|it| (it, index))) {
            let (case, entropy) = (
                generator.case(shell, index),
                generator.entropy(shell, index),
            );
            assert_eq!(generator.case_from(shell, &entropy).hash(), case.hash());
            let command = generator.command(shell, &entropy);
            assert_eq!(command == case.command, case.files.is_empty(), "{case:?}");
        }
    }
}

#[test]
fn any_entropy_gives_a_project_that_can_be_laid_out() {
    const PROJECT: [u8; 2] = [10, 0];
    let generator = Generator::new(0, &[]);
    let repeated = (0..=255).map(|byte| vec![byte; 4096]);
    for bytes in (0..1000).map(noise).chain(repeated) {
        for shell in Shell::ALL {
            let case = generator.case_from(shell, &[&PROJECT[..], &bytes].concat());
            assert!(
                !case.command.is_empty() && case.files.len() < 200,
                "{case:?}"
            );
            for path in case.files.keys().map(Path::new) {
                assert!(
                    path.components()
                        .all(|it| matches!(it, Component::Normal(_)))
                );
                let mut folders = path.ancestors().skip(1).filter_map(Path::to_str);
                assert!(!folders.any(|it| case.files.contains_key(it)), "{case:?}");
            }
        }
    }
}

#[test]
fn a_project_does_not_hide_a_call_that_gets_around_path() {
    for shell in Shell::ALL {
        for case in cases(&Generator::new(5, &[]), shell, 10_000) {
            let text: String = case.files.values().map(String::as_str).collect();
            assert!(
                !text.contains("env -i") && !text.contains("command -p"),
                "{case:?}"
            );
            for path in text.split("/usr/bin/").skip(1) {
                let plain = ["env ", "perl", "time", "git ", "git' "];
                assert!(plain.iter().any(|it| path.starts_with(it)), "{case:?}");
            }
        }
    }
}
