//! The policy's verdict on a call in the project.

use std::collections::BTreeMap;

use shellgate::{Platform, Policy, Verdict};

use crate::{check_groups, parse};

const EVERYDAY: &str = "preset = 'everyday'";

fn load(policy: &str) -> (Policy, BTreeMap<String, String>) {
    let files = [
        ("/home/.config/shellgate/policy.toml", policy),
        (".git/HEAD", "ref: refs/heads/topic"),
    ];
    let files = BTreeMap::from(files.map(|(path, text)| (path.to_owned(), text.to_owned())));
    (Policy::load(None, &files).unwrap(), files)
}

fn judge(policy: &str, line: &str) -> Verdict {
    let ((policy, files), (call, variables)) = (load(policy), parse(line));
    call.judge(&policy, &variables, &files, Platform::Linux)
}

#[track_caller]
fn check(policy: &str, passing: &[&str], refused: &[&str]) {
    let passes = |line: &str| matches!(judge(policy, line), Verdict::Pass(_)).to_string();
    check_groups(passes, &[("true", passing), ("false", refused)]);
}

#[test]
fn a_permitted_call_may_have_harmless_settings() {
    check(
        EVERYDAY,
        &[
            "git -c gc.auto=0 commit -m a",
            "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=gc.auto GIT_CONFIG_VALUE_0=1 git commit -m a",
            "GIT_CONFIG_PARAMETERS=gc.auto=1 git commit -m a",
        ],
        &[
            "git -c gc.auto=0 push --force",
            "git -c core.hooksPath=/dev/null commit -m a",
            "git --git-dir gc.auto commit -m a",
            "GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0= git commit -m a",
            "GIT_CONFIG_PARAMETERS=core.hooksPath= git commit -m a",
        ],
    );
}

#[test]
fn no_variable_may_start_a_program_skip_a_hook_or_choose_an_index() {
    check(
        EVERYDAY,
        &[
            "EDITOR=vi git commit",
            "EDITOR=: git commit",
            "GIT_EDITOR=true git commit",
            "HUSKY= git commit",
            "XDG_CONFIG_HOME=/a git commit",
        ],
        &[
            "EDITOR=./tool git commit",
            "GIT_EDITOR=vi git commit",
            "HUSKY=0 git commit",
            "HOME=/a git commit",
            "GIT_INDEX_FILE=other git commit",
        ],
    );
}

#[test]
fn keeping_the_index_in_a_stash_is_refused_since_a_reset_follows() {
    check(
        EVERYDAY,
        &["git stash"],
        &["git stash --keep-index", "git stash push -k"],
    );
}

#[test]
fn under_any_only_the_lists_refuse() {
    check(
        "preset = 'any'\ncommands.deny = ['git reset --hard']",
        &[
            "HUSKY=0 git commit",
            "git stash --keep-index",
            "XDG_CONFIG_HOME=/a git push",
        ],
        &["git reset --hard"],
    );
}

#[test]
fn other_settings_could_lead_a_push_to_a_protected_branch() {
    check(
        "preset = 'any'\nprotect = ['main']",
        &[
            "git push origin topic",
            "HUSKY=0 git push origin topic",
            "XDG_CONFIG_HOME=/a git push origin topic:topic",
            "XDG_CONFIG_HOME=/a git commit",
        ],
        &[
            "git push origin topic:main",
            "XDG_CONFIG_HOME=/a git push origin topic",
            "GIT_DIR=/a git push",
        ],
    );
}

#[test]
fn other_settings_matter_only_to_a_push_and_where_a_branch_is_protected() {
    check(EVERYDAY, &["XDG_CONFIG_HOME=/a git push origin topic"], &[]);
    let protecting = "preset = 'everyday'\nprotect = ['main']";
    check(protecting, &["XDG_CONFIG_HOME=/a git commit"], &[]);
}

#[test]
fn a_denial_names_its_cause_and_the_call() {
    for (line, cause, call) in [
        (
            "HUSKY=0 git commit -m a",
            "steering-variable",
            "git commit -m a",
        ),
        ("git stash -k", "sets-aside", "git stash -k"),
    ] {
        let verdict = judge(EVERYDAY, line);
        let is_right = matches!(&verdict, Verdict::Deny(it)
            if it.cause_id == cause && it.call.as_deref() == Some(call));
        assert!(is_right, "{line}: {verdict:?}");
    }
}

#[test]
fn a_call_is_listed_if_deny_or_ask_has_it() {
    let (policy, _) = load("[commands]\ndeny = ['git log -p']\nask = ['git blame']");
    let is_listed = |line: &str| parse(line).0.is_listed(&policy).to_string();
    check_groups(
        is_listed,
        &[
            ("true", &["git log -p", "git blame a"]),
            ("false", &["git log"]),
        ],
    );
}
