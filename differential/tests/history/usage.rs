//! Choosing variants, and requests that cannot be met.

use crate::fixture::run;
use crate::world::World;

#[test]
fn without_a_variant_it_shows_them_all_and_starts_nothing() {
    let world = World::new();
    world.commit_hook("Block git", &[]);
    let list = run(&mut world.history(&["--list"])).assert(0, "9  replay");
    run(&mut world.audit(&[]))
        .assert(2, &list.text())
        .says("nothing was started");
    assert!(!world.path("out").exists());
}

#[test]
fn bad_input_is_named_before_anything_is_written() {
    let world = World::new();
    world.replay(&[]).assert(2, "has no commit at HEAD");
    world.commit_hook("Block git", &[]);
    world.write("all.toml", "[[ruling]]\npattern = 'a|'\nreason = 'x'");
    world.write("later.toml", "version = 2");
    world.write("typo.toml", "[[rulings]]");
    world.write("damaged.jsonl", r#"{"shell": "fish", "command": "git"}"#);
    let logged = r#"{"shell": "bash", "command": "git", "runs_git": true, "origin": "log"}"#;
    world.write("logged.jsonl", logged);
    for (argument, cause) in [
        ("--variants=everything", "the variants are broad, "),
        ("--variants=custom", "needs --prompt"),
        ("--prompt=missing.md", "cannot read the prompt missing.md"),
        ("--scope=hoook.sh", "no commit touches the scope `hoook.sh`"),
        ("--scope=../x", "cannot use the scope `../x`"),
        ("--scope=/x", "from the top of the tree"),
        ("--run-name=../x", "use letters and digits"),
        ("--grep=(", "--grep"),
        ("--build= ", "the command is empty"),
        ("--rulings=all.toml", "could dismiss everything"),
        ("--rulings=later.toml", "it is of version 2"),
        ("--rulings=typo.toml", "unknown field `rulings`"),
        ("--cases=damaged.jsonl", "damaged.jsonl:1"),
        ("--cases=logged.jsonl", "names no case to replay"),
        ("--report-only", "out holds no audit"),
    ] {
        let mut audit = world.audit(&["--variants=replay", argument]);
        run(&mut audit).assert(2, cause);
    }
    let todays = format!("sh '{}'", world.path("repo/hook.sh").display());
    world
        .replay(&["--hook", &todays])
        .assert(2, "in the work tree: for each commit's own");
    let mut elsewhere = world.history(&["--repo=home", "--all", "--out=out"]);
    run(&mut elsewhere).assert(2, "cannot open the repository home");
    assert!(!world.path("out").exists());
}

#[test]
fn a_missing_client_does_not_hold_up_the_replay() {
    let world = World::new();
    world.commit_hook("Block git", &[]);
    world
        .replay(&["--variants=broad", "--client=./missing"])
        .assert(3, "cannot run the client ./missing")
        .says("replay: No finding");
}
