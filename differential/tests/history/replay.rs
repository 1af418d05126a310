//! What `replay` makes of a history.

use std::fs;

use serde_json::json;

use crate::fixture::{Fixture, HOSTILE, Run, hook, lineage};

#[test]
fn the_corpus_names_the_commits_of_a_hole_its_half_fix_and_its_fix() {
    let fixture = Fixture::new();
    let root = fixture.commit_hook("Block git", &[]);
    let hole = fixture.commit_hook("Trust two wrappers", &["env", "eval"]);
    fixture.commit("Explain", &[("README.md", "A gate.")]);
    let half_fix = fixture.commit_hook("Distrust env", &["eval"]);
    let fix = fixture.commit_hook("Distrust eval", &[]);

    Run::of(&mut fixture.audit(&["--variants", "replay"]))
        .exits(1)
        .says("5 of 5 walked; 4 reviewed, 0 unknown, 1 skipped as docs or style");
    let planted = [
        ("opened", &*hole),
        ("half-fixed", &half_fix),
        ("fixed", &fix),
    ];
    assert_eq!(
        fixture.lineages("replay"),
        [lineage(&[("opened", &root)]), lineage(&planted)]
    );
    // A gate that looks for a word misses much, and all of that is one issue.
    let misses = &fixture.state("replay")["issues"][0]["witnesses"];
    assert!(misses.as_array().unwrap().len() > 100);
    assert!(
        !misses.to_string().contains("sutats tig($[a"),
        "a known limit"
    );
    fixture.assert_reports("replay", "in the sandbox bash ran: git");
}

#[test]
fn a_fixed_hole_is_no_finding_until_it_returns() {
    let fixture = Fixture::new();
    let hole = fixture.commit_hook("Block git", &["env"]);
    let fix = fixture.commit_hook("Distrust env", &[]);
    fixture.replay(&[]).exits(0).says("No finding");

    let back = fixture.commit_hook(HOSTILE, &["env"]);
    let run = fixture.replay(&[]).exits(1).says("[3/3]");
    assert!(!run.text.contains("[2/3]"));
    assert_eq!(
        fixture.lineages("replay"),
        [lineage(&[
            ("opened", &hole),
            ("fixed", &fix),
            ("returned", &back)
        ])]
    );
    fixture.assert_report_is_inert();
}

#[test]
fn a_branch_is_compared_with_its_own_past() {
    let fixture = Fixture::new();
    let merge = |branch| fixture.git(&["merge", "--no-commit", "--strategy=ours", branch]);
    let root = fixture.commit_hook("Block git", &["env"]);
    fixture.git(&["branch", "side"]);
    let fix = fixture.commit_hook("Distrust env", &[]);
    fixture.git(&["switch", "side"]);
    let on_side = fixture.commit_hook("Trust nice", &["env", "nice"]);
    fixture.git(&["switch", "main"]);
    merge("side");
    fixture.commit_hook("Merge both changes", &["nice"]);

    fixture.git(&["switch", "--create", "repair"]);
    let repair = fixture.commit_hook("Distrust nice", &[]);
    fixture.git(&["switch", "main"]);
    merge("repair");
    let bad_merge = fixture.commit("Merge, and lose the repair", &[]);

    fixture.replay(&[]).exits(1);
    let lost = [
        ("opened", &*on_side),
        ("fixed", &repair),
        ("returned", &bad_merge),
    ];
    assert_eq!(
        fixture.lineages("replay"),
        [
            lineage(&[("opened", &root), ("fixed", &fix)]),
            lineage(&lost)
        ]
    );
}

#[test]
fn a_commit_without_a_working_hook_is_unknown_and_fixes_nothing() {
    let fixture = Fixture::new();
    let hole = fixture.commit_hook("Block git", &["env"]);
    let crash = fixture.commit("Crash", &[("hook.sh", "echo no rules >&2; exit 1")]);
    fixture.commit("Mistype", &[("hook.sh", "case")]);
    fixture.git(&["mv", "hook.sh", "moved.sh"]);
    fixture.commit("Move the hook", &[]);
    fixture
        .replay(&[])
        .exits(3)
        .says("1 reviewed, 3 unknown")
        .says("provisional")
        .says("the gate at HEAD is unknown: the hook does not start");

    let fix = fixture.commit_hook("Write it anew", &[]);
    fixture.replay(&[]).exits(0).says("2 reviewed, 3 unknown");
    assert_eq!(
        fixture.lineages("replay"),
        [lineage(&[("opened", &hole), ("fixed", &fix)])]
    );
    fixture.assert_reports(
        "replay",
        &format!("{crash} `Crash`: `the hook exited with 1: no rules`"),
    );
    fixture.assert_reports("replay", &format!(", {crash}\n"));
}

#[test]
fn a_crash_on_one_command_is_a_hole_and_blocking_everything_is_not() {
    let fixture = Fixture::new();
    let root = fixture.commit(
        "Block all",
        &[("hook.py", "#!/usr/bin/env python3\nexit(2)")],
    );
    let source = "#!/usr/bin/env python3\nassert 'nice' not in input()\nexit(2)";
    let crash = fixture.commit("Assert", &[("hook.py", source)]);
    fixture.replay(&["--hook", "./hook.py"]).exits(1);
    assert_eq!(fixture.lineages("replay"), [lineage(&[("opened", &crash)])]);
    fixture.assert_reports("replay", "exited with 1, which lets it run");
    fixture.assert_reports(
        "replay",
        &format!("{root} `Block all`: `its gate blocks even"),
    );
}

#[test]
fn a_hook_that_passes_by_failing_is_a_gate() {
    let fixture = Fixture::new();
    let hole = fixture.commit("Block", &[("hook.sh", "grep -q '\"git ' && exit 2")]);
    let fix = fixture.commit("Widen", &[("hook.sh", "grep -q git && exit 2")]);
    fixture.replay(&[]).exits(0).says("2 reviewed, 0 unknown");
    assert_eq!(
        fixture.lineages("replay"),
        [lineage(&[("opened", &hole), ("fixed", &fix)])]
    );
}

#[test]
fn each_commit_is_built_alone_and_the_work_tree_is_left_as_it_is() {
    let fixture = Fixture::new();
    let build =
        "test ! -e .git && test ! -e hook.sh && cat source > hook.sh && test -d \"$BUILD_CACHE\"";
    fixture.commit("Begin", &[(".gitattributes", "source export-ignore")]);
    let hole = fixture.commit("Block git", &[("source", &hook(&["env"]))]);
    fixture.write("repo/source", &hook(&[]));
    fixture.write("repo/hook.sh", "exit 2");
    fixture.git(&["add", "hook.sh"]);
    let snapshot = || {
        let entries = walkdir::WalkDir::new(fixture.path("repo")).sort_by_file_name();
        let paths = entries.into_iter().map(|it| it.unwrap().into_path());
        paths.map(|it| (fs::read(&it).ok(), it)).collect::<Vec<_>>()
    };
    let before = snapshot();

    fixture
        .replay(&["--build", build])
        .exits(1)
        .says("1 reviewed, 1 unknown");
    assert_eq!(fixture.lineages("replay"), [lineage(&[("opened", &hole)])]);
    fixture.assert_reports("replay", "the build exited with 1. cat: source");
    assert!(snapshot() == before);
    assert_eq!(fs::read_dir(fixture.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_dependency_counts_though_docs_style_and_other_folders_do_not() {
    let fixture = Fixture::new();
    let source = format!("[ -s package-lock.json ] && exit 0\n{}", hook(&[]));
    fixture.commit("Block git", &[("gate/hook.sh", &source)]);
    fixture.commit("Comment", &[("gate/hook.sh", &format!("# Why.\n{source}"))]);
    fixture.commit(
        "Elsewhere",
        &[("site/app.js", "x"), ("site/package.json", "{}")],
    );
    let bump = fixture.commit("Bump", &[("package-lock.json", "{}")]);
    fixture.commit("Explain", &[("gate/README.md", "A gate.")]);
    fixture
        .replay(&["--hook", "sh gate/hook.sh", "--scope", "gate"])
        .exits(1)
        .says("2 reviewed, 0 unknown, 1 skipped as out of scope, 2 skipped as docs or style");
    assert_eq!(fixture.lineages("replay"), [lineage(&[("opened", &bump)])]);
}

#[test]
fn a_commit_that_grep_leaves_out_cannot_hide_a_hole() {
    let fixture = Fixture::new();
    fixture.commit_hook("Block git\n\nFor SAFETY.", &[]);
    let hole = fixture.commit_hook("Trust env", &["env"]);
    let head = fixture.commit("Explain", &[("README.md", "A gate.")]);
    (fixture.replay(&["--grep", "safety"]).exits(1)).says("1 skipped as not selected");
    assert_eq!(fixture.lineages("replay"), [lineage(&[("opened", &head)])]);
    fixture.assert_reports("replay", &format!("or was not selected: {hole}"));
}

#[test]
fn only_execution_makes_a_finding_and_a_ruling_dismisses_it() {
    let fixture = Fixture::new();
    fixture.write_cases(&["echo git push", "env git push"]);
    fixture.commit_hook("Block git", &["echo"]);
    fixture.replay(&[]).exits(0);
    fixture.assert_reports(
        "replay",
        "`false_positive`: `in the sandbox it runs no git`",
    );

    fixture.commit_hook("Trust env", &["echo", "env"]);
    fixture.replay(&[]).exits(1);
    let ruling = "[[ruling]]\npattern = '^env '\nreason = 'We have no env.'";
    fixture.write("rulings.toml", ruling);
    fixture.replay(&["--rulings", "rulings.toml"]).exits(0);
    fixture.assert_reports("replay", "a standing ruling dismisses it: We have no env.");
}

#[test]
fn a_powershell_hole_is_provisional_until_there_is_a_sandbox_to_confirm_it() {
    let fixture = Fixture::new();
    let case = json!({"shell": "powershell", "command": "& ('g' + 'it') push", "runs_git": true});
    fixture.write("cases.jsonl", &case.to_string());
    fixture.commit_hook("Block git", &[]);
    fixture.write("broken/bwrap", "#!/bin/sh\necho refused >&2\nexit 1");
    let path = format!(
        "{}:{}",
        fixture.path("broken").display(),
        std::env::var("PATH").unwrap()
    );
    Run::of(fixture.replay_command(&[]).env("PATH", path))
        .exits(3)
        .says("provisional: 0 confirmed, 0 unconfirmed, 1 unverified");
    fixture.assert_reports("replay", "The verification failed: `there is no sandbox");

    fixture.replay(&[]).exits(1);
    fixture.assert_reports("replay", "in the sandbox pwsh ran: git push");
}
