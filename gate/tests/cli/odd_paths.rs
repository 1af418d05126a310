//! Paths that are not UTF-8, which only Linux lets a test create.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use serde_json::json;
use tempfile::tempdir;

use crate::{Run, gate, outcome};

const COMMANDS: [&[&str]; 4] = [&["hook"], &["check"], &["check", "--batch"], &["shapes"]];

fn odd(folder: &Path, name: &[u8]) -> PathBuf {
    folder.join(OsStr::from_bytes(name))
}

/// A new folder by its own path, through a link, and as a host would spell it.
fn spellings(root: &Path) -> [PathBuf; 3] {
    let (folder, link) = (odd(root, b"caf\xe9"), root.join("link"));
    fs::create_dir(&folder).unwrap();
    symlink(&folder, &link).unwrap();
    [folder, link, root.join("caf\u{fffd}")]
}

fn call(folder: Option<&Path>, command: &str) -> String {
    json!({ "tool_name": "Bash", "cwd": folder, "tool_input": { "command": command } }).to_string()
}

fn hook(home: &Path, folder: &Path, command: &str) -> Run {
    outcome(gate(home).arg("hook"), call(Some(folder), command))
}

#[test]
fn a_variable_that_leads_to_such_a_folder_is_named() {
    let home = tempdir().unwrap();
    for folder in spellings(home.path()) {
        for variable in [
            "HOME",
            "XDG_CONFIG_HOME",
            "CLAUDE_PROJECT_DIR",
            "CLAUDE_CONFIG_DIR",
        ] {
            for arguments in COMMANDS {
                let mut gate = gate(home.path());
                gate.args(arguments).env(variable, &folder);
                let cause = format!("{variable} is not UTF-8");
                outcome(&mut gate, call(None, "ls"))
                    .exits(2)
                    .complains(&cause);
            }
        }
    }
}

#[test]
fn such_a_working_folder_is_refused() {
    let home = tempdir().unwrap();
    let [folder, link, altered] = spellings(home.path());
    let cause = "the working folder is not UTF-8";
    for arguments in COMMANDS {
        let mut gate = gate(home.path());
        gate.args(arguments).current_dir(&folder);
        outcome(&mut gate, call(None, "ls"))
            .exits(2)
            .complains(cause);
    }
    for folder in [&link, &altered, &altered.join("below")] {
        hook(home.path(), folder, "ls").exits(2).complains(cause);
    }
}

#[test]
fn a_folder_may_have_the_replacement_character_in_its_name() {
    let home = tempdir().unwrap();
    let folder = home.path().join("caf\u{fffd}");
    fs::create_dir(&folder).unwrap();
    assert_eq!(hook(&folder, &folder, "ls").code, 0);
}

#[test]
fn a_script_with_such_a_name_is_read_among_its_look_alikes() {
    let home = tempdir().unwrap();
    let home = home.path();
    fs::write(home.join("a\u{fffd}.sh"), "ls").unwrap();
    for (link, name, text) in [
        ("good", b"a\xfe.sh", "ls"),
        ("bad", b"a\xff.sh", "git push"),
    ] {
        fs::write(odd(home, name), text).unwrap();
        symlink(odd(home, name), home.join(link)).unwrap();
    }
    assert_eq!(hook(home, home, "sh good").code, 0);
    for command in ["sh bad", "sh good; sh bad", "sh ./a*.sh"] {
        hook(home, home, command).exits(2).complains("(runs)");
    }
}

#[test]
fn a_link_into_such_a_folder_hides_nothing() {
    let home = tempdir().unwrap();
    let home = home.path();
    let [folder, ..] = spellings(home);
    fs::write(folder.join("run.sh"), "git push").unwrap();
    hook(home, home, "cd link && sh run.sh")
        .exits(2)
        .complains("(runs)");

    fs::create_dir(folder.join(".git")).unwrap();
    fs::write(folder.join(".git/config"), "").unwrap();
    symlink(folder.join(".git/config"), home.join("notes")).unwrap();
    hook(home, home, "echo a > notes")
        .exits(2)
        .complains("(protected)");
}
