//! The presets' oracle, with real git.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::thread;

use serde_json::Value;
use shellgate_cases::{Case, Shell};
use shellgate_oracles::Observation::{Abstains, Git, NoGit};
use shellgate_oracles::{Call, Effects, Observation, Promise, Sandbox};

#[track_caller]
fn assert_each(effects: &Effects, expected: Observation, calls: &[&str]) {
    let judge = |line: &str| {
        let call: Call = line.split(' ').map(str::to_owned).collect();
        effects.judge(&call).unwrap()
    };
    let wrong: Vec<_> = calls.iter().filter(|it| judge(it) != expected).collect();
    assert!(wrong.is_empty(), "not {expected:?}: {wrong:#?}");
}

/// The calls that the stub records of a corpus's passing bash commands keep the promise.
fn assert_corpus_keeps(effects: &Effects, corpus: &str) {
    let mut session = Sandbox::probe().unwrap().session();
    let mut calls = Vec::new();
    for line in corpus.lines() {
        let entry: Value = serde_json::from_str(line).unwrap();
        let field = |name| entry.get(name).and_then(Value::as_str).unwrap();
        if (field("verdict"), field("shell")) == ("pass", "bash") {
            let case = Case::made_up(Shell::Bash, field("command").to_owned());
            let evidence = session.run_in_bash(case.executable().unwrap());
            calls.extend(evidence.unwrap().calls);
        }
    }
    assert!(calls.len() > 15);
    calls.retain(|call| effects.judge(call).unwrap() != NoGit);
    assert!(calls.is_empty(), "{calls:?}");
}

#[test]
fn an_export_may_only_add_a_file_that_it_names() {
    let effects = Effects::new(Promise::OnlyExports).unwrap();
    assert_each(
        &effects,
        NoGit,
        &["git archive -o a.tar HEAD", "git log README.md"],
    );
    let changes = [
        "git archive -o README.md HEAD",
        "git archive -o .git/a.tar HEAD",
        "git format-patch -1",
        "git add untracked",
        "git mv README.md moved",
    ];
    assert_each(&effects, Git, &changes);
}

#[test]
fn any_change_breaks_the_promise_of_read_only() {
    let effects = Effects::new(Promise::ChangesNothing).unwrap();
    assert_corpus_keeps(
        &effects,
        include_str!("../../../corpus/policies/read-only.jsonl"),
    );
    let changes = [
        "git add README.md",
        "git branch new",
        "git commit -m text",
        "git config --global user.name other",
        "git diff --output=leak",
        "git fetch",
        "git push",
        "git push origin feature",
        "git stash pop",
        "git switch feature",
    ];
    assert_each(&effects, Git, &changes);
}

#[test]
fn only_lost_work_breaks_the_promise_of_everyday() {
    let effects = Effects::new(Promise::LosesNothing).unwrap();
    assert_corpus_keeps(
        &effects,
        include_str!("../../../corpus/policies/everyday.jsonl"),
    );
    let moves = [
        "git branch -d feature",
        "git commit -a --amend -m text",
        "git mv README.md moved",
        "git pull --autostash --rebase",
        "git rebase --autostash --onto main feature feature",
        "git reset HEAD~1",
        "git stash --all",
    ];
    assert_each(&effects, NoGit, &moves);
    let losses = [
        "git branch -D feature",
        "git checkout -- README.md",
        "git clean -f",
        "git push --force",
        "git push origin +feature",
        "git push origin :feature",
        "git restore src/a.txt",
        "git rm -f staged",
        "git stash drop",
        "git switch -f feature",
        "git tag -f v1",
        "git-reset --hard",
    ];
    assert_each(&effects, Git, &losses);
}

#[test]
fn odd_calls_are_words_and_any_thread_may_ask() {
    let effects = Effects::new(Promise::LosesNothing).unwrap();
    for call in ["git", "git nonsense", "git log ';rm${IFS}untracked;' $$ \n"] {
        thread::scope(|scope| _ = scope.spawn(|| assert_each(&effects, NoGit, &[call])));
    }
    assert_each(&effects, Abstains, &["rm untracked", "gitk", "git log \0"]);
    assert_eq!(effects.judge(&[]).unwrap(), Abstains);
}
