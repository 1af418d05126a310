//! A push from another repository passes only if it reaches a scratch repository on this machine.

use crate::home::check_runs;
use crate::world::World;

/// Runs each line in `other`, which has these settings. `scratch.git` lies beside it.
#[track_caller]
fn check(settings: &[&str], passing: &[&str], refused: &[&str]) {
    let world = World::new();
    for name in [
        "scratch.git",
        "origin.git",
        "mirror.git",
        "other/host:a",
        "other/~",
        "a%41",
    ] {
        world.repository(name);
    }
    world.folder("other/src");
    let mirror = world.path("mirror.git");
    let remotes = format!("url = ../origin.git\npushurl = file://{}", mirror.display());
    world.write("project/.git/config", remotes);
    world.write("settings", settings.join("\n") + "\n");
    let run = |line: &str| world.behind(&format!("cd ~/other && {line}"));
    check_runs(run, passing, refused);
}

#[test]
fn it_may_not_reach_the_project_or_one_of_its_remotes() {
    check(
        &[],
        &[
            "git push ../scratch.git",
            "git push ../scratch",
            "git -C src push ../scratch.git",
        ],
        &[
            "git push ../project",
            "git push ../origin",
            "git push ~/mirror.git",
        ],
    );
}

#[test]
fn a_remote_of_the_projects_is_known_under_each_of_its_spellings() {
    let world = World::new();
    for name in ["bare.git", "tree/.git", "mine/.git", "scratch/.git"] {
        world.repository(name);
    }
    let remotes = "url = ../bare\nurl = ../tree/\nurl = ~/mine/.git";
    world.write("project/.git/config", remotes);
    world.check(
        &["git -C ~/other push ../scratch/.git"],
        &[
            "git -C ~/other push ../bare",
            "git -C ~/other push ../tree/.git",
            "git -C ~/other push ../mine",
        ],
    );
}

#[test]
fn it_must_start_in_a_repository_that_is_not_the_projects() {
    check(
        &[],
        &[],
        &[
            "git -C ~/project push ~/scratch.git",
            "git -C ~ push ~/scratch.git",
        ],
    );
}

#[test]
fn its_address_must_be_a_plain_path() {
    check(
        &[],
        &[
            "git push file://$HOME/scratch.git",
            "git push ~/missing",
            "git push ../a%41",
        ],
        &[
            "git push missing",
            // There are folders of these names, but git reads the names in another way.
            "git push host:a",
            "git push '~'",
            "git push file://$HOME/a%41",
        ],
    );
}

#[test]
fn a_remote_stands_for_all_of_its_push_addresses() {
    check(
        &[
            "remote.near.url=../scratch.git",
            "remote.fork.url=../project",
            "remote.fork.pushurl=../scratch.git",
            "remote.both.url=../scratch.git",
            "remote.both.url=../project",
        ],
        &["git push near", "git push fork"],
        &[
            "git push both",
            "git -c remote.near.pushurl=../project push near",
        ],
    );
}

#[test]
fn without_a_remote_it_may_reach_origin_or_that_of_any_branch() {
    check(
        &["remote.origin.url=../scratch.git"],
        &["git push", "git -c tool.a.remote=../project push"],
        &[
            "git -c branch.a.remote=../project push",
            "git -c branch.a.pushremote=../project push",
            "git -c remote.pushdefault=../project push",
        ],
    );
}

#[test]
fn origin_counts_if_it_is_there_or_no_other_remote_is_named() {
    check(
        &[],
        &["git -c branch.a.remote=../scratch.git push"],
        &[
            "git push",
            "git -c branch.a.remote=../scratch.git -c remote.origin.url=../project push",
        ],
    );
}

#[test]
fn an_address_is_rewritten_by_the_longest_rule() {
    check(
        &[
            "url.../project.insteadof=short",
            "url.../scratch.git.insteadof=shorter",
            "url.../project.pushinsteadof=../scratch.git",
        ],
        &["git push shorter"],
        &["git push short", "git push ../scratch.git"],
    );
}

#[test]
fn an_alias_is_followed_to_its_end() {
    check(
        &["alias.p=push", "alias.up=p --force", "alias.loop=loop"],
        &["git up ../scratch.git"],
        &[
            "git UP ../project",
            "git loop",
            "git -C ~/project unheard-of",
        ],
    );
}

#[test]
fn a_name_that_could_lead_to_any_call_is_refused() {
    check(
        &["alias.hello=!echo hello", "alias.sync=!git push"],
        &["git hello", "git unheard-of"],
        &["git sync", "git -c help.autocorrect=immediate psuh"],
    );
}
