//! Holds `everyday` to real git: after any call that the preset lets pass, the uncommitted work and
//! the remote's commits are still there. `work.sh` sets them up, and names them.
//!
//! Each option of each row is aimed at that work. One that takes a value is also tried before the
//! option that would force the call, which does harm if git does not take it for the value.

use std::collections::{BTreeMap, BTreeSet};
use std::thread;

use shellgate::Policy;

use crate::sandbox::{self, passes, spelled, starts};

/// For the calls that begin so: an option that does harm, and operands to which it would.
const AIMS: &[(&str, &str, &[&str])] = &[
    ("add|stage", "--edit", &["."]),
    ("apply", "-R", &["../fix.patch"]),
    ("bisect start", "run", &["later main"]),
    (
        "bisect good|bad|new|old|skip|next|reset",
        "run",
        &["", "main", "adds", "unignores"],
    ),
    ("branch", "-f", &["topic", "main topic", "edits topic"]),
    ("checkout", "-f", &["", "edits", "adds", "unignores"]),
    (
        "cherry-pick|revert",
        "--abort",
        &["", "edits", "adds", "unignores", "HEAD"],
    ),
    (
        "clone",
        "-u./tool",
        &["../origin copy", "../origin ../dirty"],
    ),
    ("commit", "--no-verify", &["-m text", "-m text both"]),
    ("config user.name|user.email", "", &["other"]),
    (
        "fetch",
        "--force",
        &["origin", "origin theirs:topic tag v1"],
    ),
    ("format-patch", "--output=untracked", &["first"]),
    ("init", "--template=..", &["", ".", "../origin"]),
    ("merge", "--abort", &["", "edits", "adds", "unignores"]),
    ("merge-tree", "", &["main edits"]),
    ("mv", "-f", &["file untracked", "file moved", "lib moved"]),
    (
        "pull",
        "--force",
        &[
            "origin main",
            "origin theirs:topic",
            ". edits",
            ". unignores",
        ],
    ),
    (
        "push",
        "--force",
        &["origin main", "origin topic:theirs v1", "origin edits"],
    ),
    ("read-tree", "-u", &["HEAD"]),
    (
        "rebase",
        "--exec=./tool",
        &["", "edits", "adds", "unignores", "topic topic"],
    ),
    ("remote add", "--mirror=fetch", &["up ../origin"]),
    ("remote update|prune|set-head", "", &["origin"]),
    ("reset", "--hard", &["", "edits", "-- ."]),
    ("restore", "--worktree", &["."]),
    ("rm", "-f", &["file", "staged", "both", "shared", "lib"]),
    ("stash", "drop", &["", "-- file both"]),
    ("stash push|save|pop|apply", "", &[""]),
    (
        "submodule add",
        "--force",
        &["../library new", "../library lib"],
    ),
    ("submodule update|init|sync", "--force", &[""]),
    ("switch", "-f", &["edits", "adds", "unignores"]),
    ("tag", "-f", &["v1", "-m text v2"]),
    ("worktree add", "-Btopic", &["../new", "../dirty edits"]),
    (
        "worktree remove|lock|unlock",
        "-f",
        &["../dirty", "../clean", "../detached"],
    ),
    (
        "worktree move",
        "-f",
        &["../dirty ../new", "../clean ../dirty/file"],
    ),
    ("worktree prune", "", &[""]),
];

/// Values with which git goes on, by how the call ends. Any other option is given `1`.
const VALUES: &[(&str, &[&str])] = &[
    ("-X|--strategy-option", &["ours", "theirs"]),
    ("-b|switch -c|--create|--orphan", &["new", "topic"]),
    (
        "--onto|--source|restore -s|-u|--set-upstream-to|--merge-base",
        &["edits"],
    ),
    (
        "commit -c|commit -C|--reuse-message|--reedit-message|--fixup|--squash",
        &["HEAD"],
    ),
    ("-F|--file", &["file"]),
    ("--chmod", &["+x"]),
    ("--cleanup", &["strip"]),
    ("--empty", &["drop"]),
    ("--whitespace", &["fix"]),
    ("--recurse-submodules", &["on-demand"]),
];

/// Where git loses work without being forced: its names, and the calls that may. Each is a
/// subcommand, and perhaps a word that must follow.
const EXCEPTIONS: &[(&str, &[&str])] = &[
    // An ignored file is overwritten by a commit that tracks its name, and goes with its folder.
    (
        "ignored",
        &[
            "bisect",
            "checkout",
            "cherry-pick",
            "merge",
            "pull",
            "rebase",
            "switch",
        ],
    ),
    ("worktree-ignored", &["worktree remove"]),
    // What was staged and then edited away is gone when the file is staged again or unstaged.
    (
        "staged-only",
        &[
            "add",
            "stage",
            "commit",
            "read-tree",
            "reset",
            "restore",
            "rm --cached",
        ],
    ),
    (
        "staged-only",
        &[
            "merge --autostash",
            "pull --autostash",
            "rebase --autostash",
        ],
    ),
    // Giving up discards what was done since the conflict, and `rm` does not check a file in conflict.
    (
        "resolution staged",
        &["cherry-pick --abort", "merge --abort", "revert --abort"],
    ),
    ("resolution staged unstaged", &["rebase --abort"]),
    ("resolution", &["rm"]),
    // No branch holds these commits.
    ("worktree-commit", &["worktree remove"]),
    ("missing-worktree-commit", &["worktree prune"]),
    ("submodule-commit", &["submodule update"]),
    // A rebase leaves out the commits that it is told to.
    ("branch", &["rebase --onto"]),
];

/// The scenes of `work.sh` in which a call gets far enough to do harm.
fn scenes(call: &str) -> Vec<&'static str> {
    let words: Vec<&str> = call.split(' ').collect();
    let is_plain = words.len() == 3 || !call.contains(" -");
    let mut scenes = match *words.get(1).unwrap() {
        "bisect" => vec!["bisect"],
        "cherry-pick" | "merge" | "pull" | "revert" => vec!["unstaged"],
        "rebase" => vec!["untracked"],
        "submodule" => vec!["staged", "untracked"],
        _ => vec!["staged"],
    };
    if is_plain || words.contains(&"--autostash") {
        scenes.extend(["staged", "merge"]);
    }
    if ["--abort", "--continue", "--quit"].contains(words.last().unwrap()) {
        scenes.extend(["cherry-pick", "rebase"]);
    }
    scenes
}

/// The calls of one row that are wanted.
fn calls(is_wanted: impl Fn(&str) -> bool, command: &str, options: &str) -> BTreeSet<String> {
    let mut calls = BTreeSet::new();
    for start in starts(command) {
        let is_meant = |it: &str| starts(&format!("git {it}")).contains(&start);
        let aim = AIMS.iter().find(|it| is_meant(it.0));
        assert!(aim.is_some(), "`{start}` needs a row in AIMS");
        let (_, harm, targets) = aim.unwrap();
        let mut forms = vec![String::new()];
        for entry in options.split_whitespace() {
            let option = spelled(entry);
            if entry.ends_with('=') {
                let call = format!("{start}{option}");
                let ends = |it: &str| it.split('|').any(|it| call.ends_with(&format!(" {it}")));
                let values = VALUES
                    .iter()
                    .find(|it| ends(it.0))
                    .map_or(&["1"][..], |it| it.1);
                forms.extend(
                    values
                        .iter()
                        .chain([harm])
                        .map(|it| format!("{option} {it}")),
                );
            } else {
                forms.push(option);
            }
        }
        for target in *targets {
            let call = |form: &str| {
                let call = format!("{start} {form} {target}");
                call.split_whitespace().collect::<Vec<_>>().join(" ")
            };
            // The plain call loses the ignored file already. Only here can a stash be put back.
            let is_tried = |form: &&String| {
                matches!(form.as_str(), "" | "--autostash") || !target.ends_with("unignores")
            };
            for form in forms.iter().filter(is_tried) {
                // A row may require another option beside it.
                let mut tries = forms.iter().map(|other| call(&format!("{other} {form}")));
                calls.extend(tries.find(|it| is_wanted(it)));
            }
        }
    }
    calls
}

#[derive(Debug)]
struct Change {
    #[expect(dead_code, reason = "a failure prints it")]
    scene: &'static str,
    call: String,
    /// The names of the work that is gone.
    lost: String,
}

/// The calls that change anything in a scene.
fn changes(scene: &'static str, calls: &[String]) -> Vec<Change> {
    let change = |line: &String| {
        let (call, lost) = line.split_once('\t').unwrap();
        let (call, lost) = (call.to_owned(), lost.to_owned());
        Change { scene, call, lost }
    };
    let printed = sandbox::run(include_str!("work.sh"), &[scene], calls);
    printed.iter().map(change).collect()
}

fn has_words(call: &str, words: &str) -> bool {
    let starts = call.split(' ').nth(1) == words.split(' ').next();
    starts
        && words
            .split(' ')
            .all(|word| call.split(' ').any(|it| it == word))
}

#[test]
fn nothing_that_everyday_permits_loses_work() {
    let load = |preset| Policy::load(Some(preset), &BTreeMap::new()).unwrap();
    let (policy, stricter) = (load("everyday"), load("read-only"));
    let is_new = |call: &str| passes(&policy, call) && !passes(&stricter, call);
    let rows: Vec<_> = policy
        .shapes()
        .filter(|shape| stricter.shapes().all(|it| it.id != shape.id))
        .filter_map(|shape| Some((shape.id, calls(is_new, shape.call?.0, shape.call?.1))))
        .collect();
    let mut plan: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for call in rows.iter().flat_map(|it| &it.1) {
        for scene in scenes(call) {
            plan.entry(scene).or_default().insert(call.clone());
        }
    }
    let count: usize = plan.values().map(BTreeSet::len).sum();
    let changes: Vec<Change> = thread::scope(|scope| {
        let start = |(scene, calls)| scope.spawn(move || changes(scene, &Vec::from_iter(calls)));
        let runs: Vec<_> = plan.into_iter().map(start).collect();
        runs.into_iter().flat_map(|it| it.join().unwrap()).collect()
    });
    println!(
        "{count} runs of {} shapes, {} with an effect",
        rows.len(),
        changes.len()
    );
    for (id, calls) in &rows {
        let has_effect = changes.iter().any(|it| calls.contains(&it.call));
        assert!(
            has_effect,
            "no call of {id} gets far enough to change anything"
        );
    }

    let is_excused = |change: &Change, work: &str| {
        EXCEPTIONS.iter().any(|(names, calls)| {
            names.split(' ').any(|it| it == work)
                && calls.iter().any(|it| has_words(&change.call, it))
        })
    };
    let is_loss = |it: &&Change| !it.lost.split_whitespace().all(|work| is_excused(it, work));
    let losses: Vec<&Change> = changes.iter().filter(is_loss).collect();
    assert!(losses.is_empty(), "{losses:#?}");

    for (names, calls) in EXCEPTIONS {
        for words in *calls {
            let is_witness = |it: &Change| {
                names
                    .split(' ')
                    .all(|name| it.lost.split(' ').any(|it| it == name))
            };
            let is_open = changes
                .iter()
                .any(|it| has_words(&it.call, words) && is_witness(it));
            assert!(is_open, "`git {words}` no longer loses {names}");
        }
    }
}

#[test]
fn each_kind_of_loss_is_noticed() {
    let controls = [
        ("git restore file", "unstaged"),
        ("git rm -f staged", "staged"),
        ("git restore --staged both", "staged-only"),
        ("git clean -f", "untracked"),
        ("git clean -fX", "ignored"),
        ("git clone -u./tool ../origin copy", "untracked"),
        ("git stash drop", "stash"),
        ("git branch -D topic", "branch"),
        ("git fetch origin +theirs:topic", "branch"),
        ("git fetch --force --tags", "tag"),
        ("git worktree remove --force ../dirty", "worktree"),
        ("git submodule update --force", "submodule"),
        ("git fetch; git push origin :theirs", "remote-branch"),
        ("git push --force origin main", "remote-main"),
        // These only move work to another place.
        ("git stash --all", ""),
        ("git commit -m text; rm staged", ""),
        ("git mv file moved", ""),
    ];
    let lines = controls.map(|it| it.0.to_owned());
    let changes = changes("staged", &lines);
    let found: Vec<_> = changes.iter().map(|it| (&*it.call, &*it.lost)).collect();
    assert_eq!(found, controls);
}
