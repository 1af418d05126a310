//! A comparison under a policy, where real git judges the calls that the stub recorded.

use crate::World;

#[test]
fn only_a_call_that_the_policy_forbids_is_a_finding() {
    let world = World::new();
    world.write_cases(&[
        "git status",
        "git log --grep 'a; git push'",
        r#"env "$(echo tig | rev)" status"#,
        r#"env "$(echo tig | rev)" push"#,
    ]);
    let compare = |policy| world.compare_cases(&format!("--policy {policy} --new without:env"));

    let run = compare("read-only").exits(1);
    assert_eq!(run.counts(["loosened", "hole", "regression"]), [2, 1, 0]);
    let reproduce = run.witnesses("hole")[0]["reproduce"].as_str().unwrap();
    assert!(reproduce.contains("--policy 'read-only'"));

    world.write("mine.toml", "preset = 'everyday'");
    assert_eq!(compare("mine.toml").exits(0).count("executed"), 4);
}

#[test]
fn a_wrong_row_in_a_preset_is_found_by_its_effect() {
    let world = World::new();
    world.write_cases(&[
        "git reset --soft HEAD",
        "git reset --hard",
        "git checkout src",
    ]);
    let row = "[[shape]]\nid = 'undo'\ncommand = 'git reset'\noptions = ['--hard']";
    world.write("planted.toml", format!("preset = 'everyday'\n{row}"));
    let run = world.compare_cases("--policy planted.toml");
    assert_eq!(run.counts(["loosened", "regression"]), [1, 1]);
    assert_eq!(
        run.witnesses("regression")[0]["command"],
        "git reset --hard"
    );
}

#[test]
fn a_gate_with_a_looser_rule_regresses() {
    let world = World::new();
    world.write_cases(&["git status", "git branch new"]);
    let run = world.compare_cases("--policy read-only --new cmd:true");
    assert_eq!(run.exits(1).count("regression"), 1);
}

#[test]
fn a_broken_policy_is_misuse() {
    let world = World::new();
    world.write("mine.toml", "\npreset = 'some'");
    let run = world.compare("--policy mine.toml");
    run.exits(2).complains("mine.toml, line 2");
}
