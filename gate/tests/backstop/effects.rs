//! What a call's words and variables say that it may change.

use shellgate::backstop::{self, Call, Effect};

use crate::{check_groups, parse};

#[track_caller]
fn check(effect: &Effect, lines: &[&str]) {
    for line in lines {
        assert_eq!(&parse(line).0.effect(), effect, "{line}");
    }
}

#[track_caller]
fn check_inspection(inspecting: &[&str], others: &[&str]) {
    let inspects = |line: &str| {
        let (call, variables) = parse(line);
        call.inspects(&variables).to_string()
    };
    check_groups(inspects, &[("true", inspecting), ("false", others)]);
}

#[test]
fn only_git_has_a_backstop() {
    assert!(backstop::programs().eq(["git"]));
    assert!(Call::new("docker", &[]).is_none());
}

#[test]
fn the_options_before_the_subcommand_are_told_from_its_own() {
    let (call, _) = parse("git -C a --no-pager --git-dir=b -C c commit -C HEAD");
    assert!(call.values("-C").eq(["a", "c"]));
    assert!(call.values("--git-dir").eq(["b"]));
    assert_eq!(call.word_count(), 3);
}

#[test]
fn most_calls_change_only_their_repository() {
    let lines = [
        "git",
        "git --no-pager --paginate commit",
        "git config a.b c",
        "git add -f a",
    ];
    check(&Effect::Local, &lines);
    check(&Effect::New, &["git clone a b"]);
    check(&Effect::Alias("undo".into()), &["git undo a"]);
}

#[test]
fn a_call_that_cannot_be_followed_may_change_anything() {
    let lines = [
        "git --new-option status",
        "git --exec-path=tools status",
        "git for-each-repo --config=a gc",
        "git config --system a.b c",
        "git push --repo=a",
        "git send-email a.patch",
    ];
    check(&Effect::Unknown, &lines);
}

#[test]
fn a_push_changes_the_remote_that_it_names() {
    check(&Effect::Push(None), &["git push --force"]);
    let lines = [
        "git push -u up main",
        "git send-pack up",
        "git receive-pack up",
    ];
    check(&Effect::Push(Some("up".into())), &lines);
}

#[test]
fn init_is_plain_unless_it_would_change_a_repository_that_is_there() {
    let init = |is_plain| Effect::Initializing {
        folder: Some("a".into()),
        is_plain,
    };
    check(&init(true), &["git init -q a", "git --no-pager init a"]);
    let lines = [
        "git init --bare a",
        "git --bare init a",
        "git init --shared a",
    ];
    check(&init(false), &lines);
}

#[test]
fn settings_go_to_the_users_file_or_the_last_one_named() {
    check(
        &Effect::Global,
        &["git config --global a.b c", "git config --glob a.b c"],
    );
    check(
        &Effect::LocalAndGlobal,
        &["git maintenance register", "git lfs install"],
    );
    let lines = [
        "git config -f own a.b c",
        "git config -fown a.b c",
        "git config --file own a.b c",
        "git config --fil=own a.b c",
        "git config -f other --file=own a.b c",
    ];
    check(&Effect::File("own".into()), &lines);
}

#[test]
fn a_call_on_refs_needs_no_work_tree() {
    assert!(parse("git checkout .").0.uses_work_tree());
    assert!(!parse("git branch topic").0.uses_work_tree());
}

#[test]
fn inspection_may_have_a_setting_that_is_harmless_or_turns_something_off() {
    check_inspection(
        &[
            "git --version",
            "git --git-dir=.git --work-tree . status",
            "git update-index --refresh",
            "git -c color.ui=always log",
            "git -c core.hooksPath=hooks status",
            "git -c core.fsmonitor= status",
            "git -c core.fsmonitor=false status",
            "git -c core.pager=cat log",
        ],
        &[
            "git commit",
            "git log --output=a",
            "git --new-option status",
            "git --exec-path=tools status",
            "git -c core.fsmonitor=./tool status",
            "git --config-env core.pager=TOOL log",
        ],
    );
}

#[test]
fn inspection_may_have_no_program_but_a_pager_of_the_systems() {
    check_inspection(
        &[
            "PAGER='less -R +G' git log",
            "GIT_PAGER=/usr/bin/less git log",
            "GIT_EXTERNAL_DIFF=true git diff",
            "GIT_EDITOR=./tool git log",
        ],
        &[
            "GIT_EXTERNAL_DIFF=vimdiff git diff",
            "PAGER=./tool git log",
            "PAGER=git git log",
            "PAGER=sh git log",
            "PAGER='nice tool' git log",
            "PAGER='less -R;tool' git log",
        ],
    );
}

#[test]
fn a_setting_in_variables_counts_as_one_in_an_option() {
    check_inspection(
        &[
            "GIT_CONFIG_KEY_0=safe.directory GIT_CONFIG_VALUE_0=. git log",
            "GIT_CONFIG_KEY_0=core.pager GIT_CONFIG_VALUE_0=cat git log",
            r#"GIT_CONFIG_PARAMETERS="'color.ui'='always' 'core.pager'=''" git log"#,
        ],
        &[
            "GIT_CONFIG_KEY_0=core.pager GIT_CONFIG_VALUE_0=./tool git log",
            // The other half is as it was when the agent started, and may be anything.
            "GIT_CONFIG_KEY_0=core.pager git log",
            "GIT_CONFIG_VALUE_0=./tool git log",
            r#"GIT_CONFIG_PARAMETERS="'color.ui'='always' 'core.pager'='./tool'" git log"#,
            r#"GIT_CONFIG_PARAMETERS="'unclosed" git log"#,
        ],
    );
}

#[test]
fn only_variables_that_can_steer_git_are_watched() {
    let watched = [
        "GIT_SSH_COMMAND",
        "GIT_TRACE",
        "GIT_DIR",
        "HUSKY",
        "HOME",
        "XDG_CONFIG_HOME",
        "EDITOR",
    ];
    let others = ["GIT_AUTHOR_NAME", "TRACE", "PATH"];
    let is_watched = |name: &str| backstop::is_watched(name).to_string();
    check_groups(is_watched, &[("true", &watched), ("false", &others)]);
}
