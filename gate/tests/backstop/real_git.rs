//! How the stand-in finds the real git, and what it hands over.

use crate::world::World;

#[test]
fn the_real_git_has_the_arguments_the_streams_and_the_status() {
    let line = "echo in | HOOK='read -r it; echo $it $# >&2; exit 7' git log 'a b'";
    let run = World::new().behind(line).exits(7);
    assert_eq!(
        (&*run.stdout, &*run.stderr),
        ("real git log a b\n", "in 2\n")
    );
}

#[test]
fn what_the_real_git_starts_is_not_behind_the_backstop() {
    let world = World::new();
    for own in ["", "BASH_ENV=own.sh"] {
        let start = format!("HOOK='echo $PATH ${{BASH_ENV-unset}}' {own}");
        assert_eq!(
            world.shell(&format!(
                "{start} shellgate run -- shellgate run -- git log"
            )),
            world.shell(&format!("{start} git log")),
        );
    }
    let line = "HOOK='echo $BASH_ENV' BASH_ENV=later.sh git log";
    world.behind(line).prints("later.sh");
}

#[test]
fn the_search_goes_on_behind_the_sessions_folder() {
    let world = World::new();
    world.program("new/git", "#!/bin/sh\necho new git\n");
    world
        .behind("PATH=${PATH%%:*}:~/new git log")
        .assert(0, "new git");
    // Where the folder is not on PATH, what is there may be a wrapper that leads back.
    world
        .behind("git=$(command -v git); PATH=~/new $git log")
        .assert(0, "real git");
}

#[test]
fn a_wrapper_before_the_sessions_folder_runs_once() {
    let world = World::new();
    world.program(
        "new/git",
        "#!/bin/sh\n[ -z \"$SEEN\" ] && SEEN=1 exec \"$NEXT\" \"$@\"\n",
    );
    world.check(&["NEXT=$(command -v git) PATH=~/new:$PATH git log"], &[]);
}

#[test]
fn only_another_program_can_be_the_real_git() {
    let world = World::new();
    world.folder("folder/git");
    world.write("text/git", "");
    world.link("own/git", "../bin/shellgate");
    let line = "PATH=~/own:~/folder:~/text:$PATH shellgate run -- git log";
    world.shell(line).assert(0, "real git");
    world
        .shell("PATH=~/own:$PATH git log")
        .assert(0, "real git");
    let line = "PATH=~/own ~/bin/shellgate run -- git log";
    world.shell(line).assert(127, "not on PATH");
}

#[test]
fn the_session_is_found_by_the_path_that_started_the_stand_in() {
    let world = World::new();
    world.folder("narrow");
    world.check(
        &[],
        &[
            "git=$(command -v git); PATH=~/bin $git tag a",
            "ln -s $(command -v git) ~/narrow; PATH=~/narrow git tag a",
        ],
    );
}

#[test]
#[cfg(target_os = "linux")]
fn the_stand_in_is_git_whatever_its_caller_names_it() {
    World::new().check(
        &["bash -c 'exec -a tool git log'"],
        &["bash -c 'exec -a tool git tag a'"],
    );
}

#[test]
fn run_exits_as_a_shell_would() {
    let world = World::new();
    world.behind("exit 7").exits(7);
    world
        .shell("shellgate run -- missing")
        .assert(127, "cannot start missing");
    world
        .shell("shellgate run -- ../settings")
        .assert(126, "cannot start");
}
