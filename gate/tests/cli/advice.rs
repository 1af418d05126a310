//! What a denial quotes, and what it advises the agent to do.

use std::fs;

use crate::hook::payload;
use crate::world::{assert_holds, real_path, with_slashes};
use crate::{gate, outcome};

/// The reason for a denial in a folder with these files, of which `policy.toml` is in force.
/// Its paths start in that folder.
fn reason(files: &[(&str, &str)], command: &str) -> String {
    let home = tempfile::tempdir().unwrap();
    for (name, text) in [("policy.toml", "")].iter().chain(files) {
        let path = home.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut hook = gate(home.path());
    hook.args(["hook", "--policy", "policy.toml"]);
    let reason = outcome(&mut hook, payload("Bash", command)).exits(2).stderr;
    let folder = with_slashes(real_path(&home).to_str().unwrap()) + "/";
    with_slashes(&reason).replace(&folder, "")
}

#[track_caller]
fn check(files: &[(&str, &str)], command: &str, part: &str) {
    assert_holds(&reason(files, command), part);
}

#[test]
fn the_advice_fits_the_cause_and_the_policy() {
    let everyday = "preset = 'everyday'";
    let protecting = "preset = 'everyday'\nprotect = ['main']";
    for (policy, command, advice) in [
        ("", "git push", "Leave git to the user"),
        (everyday, "git gc", "`shellgate shapes git` lists"),
        (everyday, "git log $a", "Find the value in one command"),
        (
            everyday,
            "git commit --no-verify",
            "The nearest call that passes is `git commit`",
        ),
        (
            protecting,
            "git push origin main",
            "If you mean another branch",
        ),
        (
            "commands.deny = ['npm publish']",
            "npm publish",
            "Other calls of npm may go on",
        ),
        ("", "echo a > .git/config", "That is the user's to change"),
    ] {
        check(&[("policy.toml", policy)], command, advice);
    }
}

#[test]
fn the_agent_is_not_told_to_rewrite_a_file() {
    let everyday = ("policy.toml", "preset = 'everyday'");
    let commit = ("a.sh", "git commit --no-verify");
    check(&[everyday, commit], "sh a.sh", "Leave this to the user");
    let strict = ("policy.toml", "scripts = 'strict'");
    let opaque = ("a.sh", "curl a | sh");
    check(&[strict, opaque], "sh a.sh", "list it under `trusted`");
}

#[test]
fn a_mention_is_quoted_with_a_little_of_its_own_line() {
    check(&[], "echo a;\nmytool git\necho b", ": mytool git\n");
    let long = "x".repeat(50);
    let near = "x".repeat(29);
    check(
        &[],
        &format!("mytool {long} git {long}"),
        &format!(": {near} git {near}\n"),
    );
}

#[test]
fn the_middle_of_a_long_chain_of_files_is_counted() {
    for (length, trail) in [
        (
            9,
            "1.sh:1 → 2.sh:1 → 3.sh:1 → 4.sh:1 → 5.sh:1 → 6.sh:1 → 7.sh:1 → 8.sh:1 → 9.sh:1: git",
        ),
        (
            11,
            "1.sh:1 → 2.sh:1 → 3.sh:1 → 4.sh:1 → 3 more → 8.sh:1 → 9.sh:1 → 10.sh:1 → 11.sh:1: git",
        ),
    ] {
        let link = |at| (format!("{at}.sh"), format!("sh {}.sh", at + 1));
        let mut files: Vec<_> = (1..length).map(link).collect();
        files.push((format!("{length}.sh"), "git push".to_owned()));
        let files: Vec<_> = files
            .iter()
            .map(|(name, text)| (&**name, &**text))
            .collect();
        check(&files, "sh 1.sh", trail);
    }
}

#[test]
fn a_search_through_folders_finds_a_script_deep_inside() {
    let command = "shopt -s globstar; sh **/x.sh";
    check(&[("a/b/x.sh", "git push")], command, "a/b/x.sh:1");
}
