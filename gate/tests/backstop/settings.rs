//! The user's own settings of git are guarded wherever a call is made.

use crate::world::World;

#[test]
fn global_passes_only_once_it_means_another_file() {
    World::new().check(
        &[
            "HOME=~/suite git config --global a.b c",
            "GIT_CONFIG_GLOBAL=~/suite git config --global a.b c",
        ],
        &[
            "cd ~/other && git config --global a.b c",
            "GIT_CONFIG_GLOBAL=../.gitconfig git config --global a.b c",
            "HOME= git config --global a.b c",
        ],
    );
}

#[test]
fn global_means_the_xdg_file_if_only_that_one_is_there() {
    let world = World::new();
    let line = ["XDG_CONFIG_HOME=~/.config HOME=~/suite git config --global a.b c"];
    world.check(&line, &[]);
    world.write(".config/git/config", "");
    world.check(&[], &line);
    world.write("suite/.gitconfig", "");
    world.check(&line, &[]);
}

#[test]
fn a_call_that_changes_both_needs_another_home_and_another_repository() {
    World::new().check(
        &["cd ~/other && HOME=~/suite git maintenance register"],
        &[
            "cd ~/other && git maintenance register",
            "HOME=~/suite git maintenance register",
        ],
    );
}

#[test]
fn a_named_file_may_not_be_one_that_git_reads_for_the_user_or_the_project() {
    let world = World::new();
    world.write(".gitconfig", "[include]\n\tpath = ~/work.inc\n");
    world.write(".config/git/config", "[include]\n\tpath = local.inc\n");
    world.check(
        &[
            "git config -f scratch a.b c",
            "git config -f ~/other/.git/config a.b c",
        ],
        &[
            "git config -f .git/config a.b c",
            "git config -f ~/.gitconfig a.b c",
            "git config -f ~/work.inc a.b c",
            "git config -f ~/.config/git/local.inc a.b c",
            "git config -f ~/prefix/etc/gitconfig a.b c",
        ],
    );
}
