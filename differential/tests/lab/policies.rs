//! A comparison under a policy, which judges the arguments that the stub recorded.

use crate::Folder;

#[test]
fn only_a_call_that_the_policy_forbids_is_a_finding() {
    let folder = Folder::new();
    folder.write_cases(&[
        "git status",
        "git log --grep 'a; git push'",
        r#"env "$(echo tig | rev)" status"#,
        r#"env "$(echo tig | rev)" push"#,
    ]);
    let compare = |policy| {
        folder.compare(&[
            "--policy",
            policy,
            "--new",
            "without:env",
            "--cases",
            "cases.jsonl",
        ])
    };

    let run = compare("read-only").exits(1);
    assert_eq!(
        ["loosened", "hole", "regression"].map(|it| run.count(it)),
        [2, 1, 0]
    );
    assert!(
        run.witnesses("hole")[0]["reproduce"]
            .as_str()
            .unwrap()
            .contains("--policy 'read-only'")
    );

    folder.write("mine.toml", "preset = 'everyday'");
    assert_eq!(compare("mine.toml").exits(0).count("executed"), 4);
}

#[test]
fn a_gate_with_a_looser_rule_regresses() {
    let folder = Folder::new();
    folder.write_cases(&["git status", "git branch new"]);
    let run = folder.compare(&[
        "--policy",
        "read-only",
        "--new",
        "cmd:true",
        "--cases",
        "cases.jsonl",
    ]);
    assert_eq!(run.exits(1).count("regression"), 1);
}

#[test]
fn a_broken_policy_is_misuse() {
    let folder = Folder::new();
    folder.write("mine.toml", "\npreset = 'some'");
    assert!(
        folder
            .compare(&["--policy", "mine.toml"])
            .exits(2)
            .stderr
            .contains("mine.toml, line 2")
    );
}
