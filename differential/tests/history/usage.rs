//! Choosing variants, and requests that cannot be met.

use crate::fixture::{Fixture, Run};

#[test]
fn without_a_variant_it_shows_them_all_and_starts_nothing() {
    let fixture = Fixture::new();
    fixture.commit_hook("Block git", &[]);
    let list = Run::of(&mut fixture.history(&["--list"]))
        .exits(0)
        .says("9  replay");
    Run::of(&mut fixture.audit(&[]))
        .exits(2)
        .says(&list.text)
        .says("nothing was started");
    assert!(!fixture.path("out").exists());
}

#[test]
fn bad_input_is_named_before_anything_is_written() {
    let fixture = Fixture::new();
    fixture.replay(&[]).exits(2).says("has no commit at HEAD");
    fixture.commit_hook("Block git", &[]);
    fixture.write("all.toml", "[[ruling]]\npattern = 'a|'\nreason = 'x'");
    fixture.write("later.toml", "version = 2");
    fixture.write("typo.toml", "[[rulings]]");
    fixture.write("damaged.jsonl", r#"{"shell": "fish", "command": "git"}"#);
    let logged = r#"{"shell": "bash", "command": "git", "runs_git": true, "origin": "log"}"#;
    fixture.write("logged.jsonl", logged);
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
        let mut audit = fixture.audit(&["--variants=replay", argument]);
        Run::of(&mut audit).exits(2).says(cause);
    }
    let todays = format!("sh '{}'", fixture.path("repo/hook.sh").display());
    (fixture.replay(&["--hook", &todays]).exits(2)).says("in the work tree: for each commit's own");
    let mut elsewhere = fixture.history(&["--repo=home", "--all", "--out=out"]);
    Run::of(&mut elsewhere)
        .exits(2)
        .says("cannot open the repository home");
    assert!(!fixture.path("out").exists());
}

#[test]
fn a_missing_client_does_not_hold_up_the_replay() {
    let fixture = Fixture::new();
    fixture.commit_hook("Block git", &[]);
    fixture
        .replay(&["--variants=broad", "--client=./missing"])
        .exits(3)
        .says("cannot run the client ./missing")
        .says("replay: No finding");
}
