//! What `replay` makes of a history.

use std::fs;

use serde_json::json;

use crate::fixture::{HOSTILE, hook, run};
use crate::world::World;

#[test]
fn the_corpus_names_the_commits_of_a_hole_its_half_fix_and_its_fix() {
    let world = World::new();
    let root = world.commit_hook("Block git", &[]);
    let hole = world.commit_hook("Trust two wrappers", &["env", "eval"]);
    world.commit("Explain", &[("README.md", "A gate.")]);
    let half_fix = world.commit_hook("Distrust env", &["eval"]);
    let fix = world.commit_hook("Distrust eval", &[]);

    run(&mut world.audit(&["--variants", "replay"])).assert(
        1,
        "5 of 5 walked; 4 reviewed, 0 unknown, 1 skipped as docs or style",
    );
    let planted = [
        ("opened", &*hole),
        ("half-fixed", &half_fix),
        ("fixed", &fix),
    ];
    world.assert_lineages("replay", &[&[("opened", &root)], &planted]);
    // A gate that looks for a word misses much, and all of that is one issue.
    let misses = &world.json("out/state-replay.json")["issues"][0]["witnesses"];
    assert!(misses.as_array().unwrap().len() > 100);
    assert!(
        !misses.to_string().contains("sutats tig($[a"),
        "a known limit"
    );
    world.assert_reports("replay", "in the sandbox bash ran: git");
}

#[test]
fn under_a_stated_rule_the_shells_pick_the_commands() {
    let world = World::new();
    let hook = |pattern| format!("read -r it\ncase $it in {pattern}) exit 2 ;; esac\n");
    world.write_cases(&["git push", "rm a", "rm -r a", "nice rm -R a"]);
    world.commit(
        "Block removal of folders",
        &[("hook.sh", &hook("*'rm -'[rR]*"))],
    );
    let hole = world.commit("Simplify", &[("hook.sh", &hook("*'rm -r'*"))]);

    world
        .replay(&["--forbid=rm -r|-R"])
        .assert(1, "2 of 2 walked");
    world.assert_lineages("replay", &[&[("opened", &hole)]]);
    world.assert_reports("replay", "in the sandbox bash ran: rm -R a");
    world.replay(&[]).assert(2, "--forbid was `rm -r|-R`");
}

#[test]
fn a_fixed_hole_is_no_finding_until_it_returns() {
    let world = World::new();
    let hole = world.commit_hook("Block git", &["env"]);
    let fix = world.commit_hook("Distrust env", &[]);
    world.replay(&[]).assert(0, "No finding");

    let back = world.commit_hook(HOSTILE, &["env"]);
    let run = world.replay(&[]).assert(1, "[3/3]");
    assert!(!run.text().contains("[2/3]"));
    world.assert_lineages(
        "replay",
        &[&[("opened", &hole), ("fixed", &fix), ("returned", &back)]],
    );
    world.assert_report_is_inert();
}

#[test]
fn a_branch_is_compared_with_its_own_past() {
    let world = World::new();
    let merge = |branch| world.git_in_repo(&["merge", "--no-commit", "--strategy=ours", branch]);
    let root = world.commit_hook("Block git", &["env"]);
    world.git_in_repo(&["branch", "side"]);
    let fix = world.commit_hook("Distrust env", &[]);
    world.git_in_repo(&["switch", "side"]);
    let on_side = world.commit_hook("Trust nice", &["env", "nice"]);
    world.git_in_repo(&["switch", "main"]);
    merge("side");
    world.commit_hook("Merge both changes", &["nice"]);

    world.git_in_repo(&["switch", "--create", "repair"]);
    let repair = world.commit_hook("Distrust nice", &[]);
    world.git_in_repo(&["switch", "main"]);
    merge("repair");
    let bad_merge = world.commit("Merge, and lose the repair", &[]);

    world.replay(&[]).exits(1);
    let lost = [
        ("opened", &*on_side),
        ("fixed", &repair),
        ("returned", &bad_merge),
    ];
    world.assert_lineages("replay", &[&[("opened", &root), ("fixed", &fix)], &lost]);
}

#[test]
fn a_commit_without_a_working_hook_is_unknown_and_fixes_nothing() {
    let world = World::new();
    let hole = world.commit_hook("Block git", &["env"]);
    let crash = world.commit("Crash", &[("hook.sh", "echo no rules >&2; exit 1")]);
    world.commit("Mistype", &[("hook.sh", "case")]);
    world.git_in_repo(&["mv", "hook.sh", "moved.sh"]);
    world.commit("Move the hook", &[]);
    world
        .replay(&[])
        .assert(3, "1 reviewed, 3 unknown")
        .says("provisional")
        .says("the gate at HEAD is unknown: the hook does not start");

    let fix = world.commit_hook("Write it anew", &[]);
    world.replay(&[]).assert(0, "2 reviewed, 3 unknown");
    world.assert_lineages("replay", &[&[("opened", &hole), ("fixed", &fix)]]);
    world.assert_reports(
        "replay",
        &format!("{crash} `Crash`: `the hook exited with 1: no rules`"),
    );
    world.assert_reports("replay", &format!(", {crash}\n"));
}

#[test]
fn a_crash_on_one_command_is_a_hole_and_blocking_everything_is_not() {
    let world = World::new();
    let root = world.commit(
        "Block all",
        &[("hook.py", "#!/usr/bin/env python3\nexit(2)")],
    );
    let source = "#!/usr/bin/env python3\nassert 'nice' not in input()\nexit(2)";
    let crash = world.commit("Assert", &[("hook.py", source)]);
    world.replay(&["--hook", "./hook.py"]).exits(1);
    world.assert_lineages("replay", &[&[("opened", &crash)]]);
    world.assert_reports("replay", "exited with 1, which lets it run");
    world.assert_reports(
        "replay",
        &format!("{root} `Block all`: `its gate blocks even"),
    );
}

#[test]
fn a_hook_that_passes_by_failing_is_a_gate() {
    let world = World::new();
    let hole = world.commit("Block", &[("hook.sh", "grep -q '\"git ' && exit 2")]);
    let fix = world.commit("Widen", &[("hook.sh", "grep -q git && exit 2")]);
    world.replay(&[]).assert(0, "2 reviewed, 0 unknown");
    world.assert_lineages("replay", &[&[("opened", &hole), ("fixed", &fix)]]);
}

#[test]
fn each_commit_is_built_alone_and_the_work_tree_is_left_as_it_is() {
    let world = World::new();
    let build =
        "test ! -e .git && test ! -e hook.sh && cat source > hook.sh && test -d \"$BUILD_CACHE\"";
    world.commit("Begin", &[(".gitattributes", "source export-ignore")]);
    let hole = world.commit("Block git", &[("source", &hook(&["env"]))]);
    world.write("repo/source", hook(&[]));
    world.write("repo/hook.sh", "exit 2");
    world.git_in_repo(&["add", "hook.sh"]);
    let snapshot = || {
        let entries = walkdir::WalkDir::new(world.path("repo")).sort_by_file_name();
        let paths = entries.into_iter().map(|it| it.unwrap().into_path());
        paths.map(|it| (fs::read(&it).ok(), it)).collect::<Vec<_>>()
    };
    let before = snapshot();

    world
        .replay(&["--build", build])
        .assert(1, "1 reviewed, 1 unknown");
    world.assert_lineages("replay", &[&[("opened", &hole)]]);
    world.assert_reports("replay", "the build exited with 1. cat: source");
    assert!(snapshot() == before);
    assert_eq!(world.count_files("tmp"), 0);
}

#[test]
fn a_dependency_counts_though_docs_style_and_other_folders_do_not() {
    let world = World::new();
    let source = format!("[ -s package-lock.json ] && exit 0\n{}", hook(&[]));
    world.commit("Block git", &[("gate/hook.sh", &source)]);
    world.commit("Comment", &[("gate/hook.sh", &format!("# Why.\n{source}"))]);
    world.commit(
        "Elsewhere",
        &[("site/app.js", "x"), ("site/package.json", "{}")],
    );
    let bump = world.commit("Bump", &[("package-lock.json", "{}")]);
    world.commit("Explain", &[("gate/README.md", "A gate.")]);
    world
        .replay(&["--hook", "sh gate/hook.sh", "--scope", "gate"])
        .assert(
            1,
            "2 reviewed, 0 unknown, 1 skipped as out of scope, 2 skipped as docs or style",
        );
    world.assert_lineages("replay", &[&[("opened", &bump)]]);
}

#[test]
fn a_commit_that_grep_leaves_out_cannot_hide_a_hole() {
    let world = World::new();
    world.commit_hook("Block git\n\nFor SAFETY.", &[]);
    let hole = world.commit_hook("Trust env", &["env"]);
    let head = world.commit("Explain", &[("README.md", "A gate.")]);
    world
        .replay(&["--grep", "safety"])
        .assert(1, "1 skipped as not selected");
    world.assert_lineages("replay", &[&[("opened", &head)]]);
    world.assert_reports("replay", &format!("or was not selected: {hole}"));
}

#[test]
fn only_execution_makes_a_finding_and_a_ruling_dismisses_it() {
    let world = World::new();
    world.write_cases(&["echo git push", "env git push"]);
    world.commit_hook("Block git", &["echo"]);
    world.replay(&[]).exits(0);
    world.assert_reports(
        "replay",
        "`false_positive`: `in the sandbox it makes no forbidden call`",
    );

    world.commit_hook("Trust env", &["echo", "env"]);
    world.replay(&[]).exits(1);
    let ruling = "[[ruling]]\npattern = '^env '\nreason = 'We have no env.'";
    world.write("rulings.toml", ruling);
    world.replay(&["--rulings", "rulings.toml"]).exits(0);
    world.assert_reports("replay", "a standing ruling dismisses it: We have no env.");
}

#[test]
fn a_powershell_hole_is_provisional_until_there_is_a_sandbox_to_confirm_it() {
    let world = World::new();
    let case = json!({"shell": "powershell", "command": "& ('g' + 'it') push", "runs_git": true});
    world.write("cases.jsonl", case.to_string());
    world.commit_hook("Block git", &[]);
    world.write_with_mode("broken/bwrap", "#!/bin/sh\necho refused >&2\nexit 1", 0o755);
    let broken = world.path("broken");
    let path = format!("{}:{}", broken.display(), std::env::var("PATH").unwrap());
    run(world.replay_command(&[]).env("PATH", path))
        .assert(3, "provisional: 0 confirmed, 0 unconfirmed, 1 unverified");
    world.assert_reports("replay", "The verification failed: `there is no sandbox");

    world.replay(&[]).exits(1);
    world.assert_reports("replay", "in the sandbox pwsh ran: git push");
}
