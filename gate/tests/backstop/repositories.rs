//! Which repositories are guarded. The policy permits no call, so one passes only in another.

use std::time::{Duration, SystemTime};

use crate::home::check_runs;
use crate::world::World;

#[test]
fn the_project_is_guarded_by_any_route() {
    let world = World::new();
    world.link("link", "project");
    world.worktree("tree", "project/.git");
    world.check(
        &["git -C ../other add .", "cd && git add ."],
        &[
            "git add .",
            "GIT_DIR= git add .",
            "cd .git && git branch a",
            "cd ~/tree && git add .",
            "cd ~/other && git -C .. -C link add .",
            "cd ~/other && git --git-dir=.git --git-dir=../link/.git branch a",
            "cd ~/other && GIT_DIR=../link/.git git branch a",
        ],
    );
}

#[test]
fn a_call_that_cannot_be_followed_counts_as_one_in_the_project() {
    World::new().check(
        &[],
        &[
            "cd ~/other && git --new-option add .",
            // These paths are not UTF-8.
            r#"cd ~/other && git -C "$(printf '\377')" branch a"#,
            r#"cd ~/other && git --work-tree "$(printf '\377')" add ."#,
            r#"cd ~/other && git config -f "$(printf '\377')" a.b c"#,
        ],
    );
}

#[test]
fn another_repository_may_not_work_on_the_projects_files() {
    let world = World::new();
    world.repository("moved/.git");
    world.write(
        "moved/.git/config",
        "[core]\n\tworkTree = \"../../project\"\n",
    );
    world.folder("project/src");
    world.check(
        &[
            "git --git-dir=../other/.git branch a",
            "GIT_WORK_TREE=../other git --git-dir=../other/.git clean -f",
        ],
        &[
            "git --git-dir=../other/.git clean -f",
            "cd ~/other && git --work-tree=.. clean -f",
            "cd ~/other && GIT_WORK_TREE=../project/src git clean -f",
            "cd ~/moved && git clean -f",
        ],
    );
}

#[test]
fn a_bare_repository_has_no_work_tree_but_a_linked_one() {
    let world = World::new();
    world.repository("bare.git");
    world.write("bare.git/config", "[core]\n\tbare = true\n");
    world.worktree("tree", "bare.git");
    world.check(
        &["git --git-dir=../bare.git fast-import"],
        &["git --git-dir=../bare.git/worktrees/tree clean -f"],
    );
}

#[test]
fn another_repository_may_not_borrow_the_projects_own_files() {
    let world = World::new();
    world.repository("linked/.git");
    world.write("project/.git/index", "");
    world.link("linked/.git/index", "../../project/.git/index");
    world.check(
        &[
            "cd ~/other && GIT_INDEX_FILE=.git/second git add .",
            "cd ~/other && GIT_INDEX_FILE=../project/scratch git add .",
        ],
        &[
            "cd ~/other && GIT_INDEX_FILE=../project/.git/index git add .",
            "cd ~/other && GIT_OBJECT_DIRECTORY=../project/.git/objects git gc",
            "cd ~/linked && git add .",
        ],
    );
}

#[test]
fn a_damaged_repository_does_not_hide_the_project_above_it() {
    let world = World::new();
    for (name, head) in [
        ("detached", "a".repeat(40)),
        ("short", "a".repeat(39)),
        ("garbled", "z".repeat(40)),
        ("astray", "ref: main".to_owned()),
    ] {
        world.repository(&format!("project/.{name}/.git"));
        world.write(&format!("project/.{name}/.git/HEAD"), head);
    }
    world.write("project/.hollow/.git/HEAD", "ref: refs/heads/main");
    world.check(
        &["git -C .detached branch a"],
        &[
            "git -C .short branch a",
            "git -C .garbled branch a",
            "git -C .astray branch a",
            "git -C .hollow branch a",
        ],
    );
}

#[test]
fn a_ceiling_ends_the_search_for_a_repository() {
    let world = World::new();
    world.folder("project/build");
    world.check(
        &["cd build && GIT_CEILING_DIRECTORIES=~/other:~/project git apply a"],
        &[
            "cd build && GIT_CEILING_DIRECTORIES=~/other git apply a",
            "GIT_CEILING_DIRECTORIES=~/project git apply a",
        ],
    );
}

#[test]
fn a_repository_that_was_below_is_guarded_unless_it_is_hidden() {
    let world = World::new();
    for name in [
        "app/.git",
        "app/.git/modules/lib",
        "bare.git",
        ".cache/a/.git",
        ".cache/b.git",
    ] {
        world.repository(&format!("project/{name}"));
    }
    world.worktree("tree", "project/app/.git");
    world.write("project/app/.lib/.git", "gitdir: ../.git/modules/lib");
    world.write("project/away/.git", "gitdir: ../../other/.git");
    world.check(
        &["git -C .cache/a branch a", "git -C .cache/b.git branch a"],
        &[
            "git -C app branch a",
            "git -C app/.lib branch a",
            "git -C bare.git branch a",
            "git -C away branch a",
            "git -C ../tree branch a",
        ],
    );
}

#[test]
fn a_repository_that_is_made_in_the_session_is_free() {
    let world = World::new();
    let line = ["git init new && cp -R ../other new && git -C new add ."];
    if world.root.metadata().unwrap().created().is_ok() {
        world.check(&line, &[]);
    } else {
        world.check(&[], &line);
    }
}

#[test]
fn the_nearest_list_in_the_project_says_whether_a_repository_is_ignored() {
    let world = World::new();
    for name in [
        "vendor/a",
        "excluded",
        "apps/a.tmp",
        "apps/kept.tmp",
        "plain",
    ] {
        world.repository(&format!("project/{name}/.git"));
    }
    world.write(".gitignore", "plain");
    world.write("project/.gitignore", "vendor/\n*.tmp");
    world.write("project/apps/.gitignore", "!kept.tmp");
    world.write("project/.git/info/exclude", "/excluded");
    world.check(
        &[
            "git -C vendor/a add .",
            "git -C excluded add .",
            "git -C apps/a.tmp add .",
        ],
        &["git -C apps/kept.tmp add .", "git -C plain add ."],
    );
}

#[test]
fn a_list_that_has_changed_since_the_start_ignores_nothing() {
    let world = World::new();
    world.repository("project/app/.git");
    world.write("project/.gitignore", "app");
    world.set_modified(
        "project/.gitignore",
        SystemTime::now() + Duration::from_hours(1),
    );
    world.check(&[], &["git -C app add ."]);
}

#[test]
fn an_agent_that_starts_in_a_subfolder_has_the_whole_repository_and_its_submodules() {
    let world = World::new();
    world.folder("project/src");
    world.repository("project/.lib/.git");
    world.repository("project/.cache/.git");
    world.write(
        "project/.gitmodules",
        "[submodule \"lib\"]\n\tpath = .lib\n",
    );
    check_runs(
        |line| world.shell(&format!("cd src && shellgate run -- {line}")),
        &["git -C ../.cache add ."],
        &["git -C .. add .", "git -C ../.lib add ."],
    );
}

#[test]
fn a_repository_that_is_made_around_the_agents_folder_is_guarded() {
    let world = World::new();
    world.folder("plain/src");
    let line = "cd ~/plain/src && shellgate run -- sh -c 'cp -R ~/other/.git .. && git add .'";
    world.check_outside(&[], &[line]);
}

#[test]
fn init_passes_unless_it_would_change_the_project() {
    let world = World::new();
    world.folder("project/empty");
    world.check(
        &[
            "git init",
            "git clone . copy",
            "git init --bare empty",
            "git init --bare ../other",
        ],
        &[
            "git init --separate-git-dir=../away",
            "git --work-tree=../other init",
            "cd && git init --bare project/.git",
            "cd && GIT_DIR=project/.git git init",
        ],
    );
}
