//! What `corpus/disk.jsonl` cannot hold: links, special files, encodings and sizes.

use std::collections::BTreeMap;
use std::fs::File;
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::json;
use shellgate::{Ground, Policy, Request, Shell, Verdict, decide};

use crate::World;

#[test]
fn a_denial_names_the_file() {
    let world = World::new();
    world
        .write("home/bin/job", "./next")
        .write("project/next", "git push");
    world
        .bash("~/bin/job")
        .is("deny")
        .says("/project/next): ~/bin/job");
}

#[test]
fn a_link_to_git_is_git() {
    let world = World::new();
    world.write("bin/git", "\0");
    symlink(world.path("bin/git"), world.path("project/vcs")).unwrap();
    symlink("loop", world.path("project/loop")).unwrap();
    world.bash("./vcs push").is("deny");
    world.bash("./loop").is("pass");
}

/// Each would otherwise end in the watchdog's denial.
#[test]
fn special_and_huge_files_are_not_waited_for() {
    let world = World::new();
    for name in ["fifo", "Makefile", "package.json"] {
        let made = Command::new("mkfifo")
            .arg(world.path("project").join(name))
            .status();
        assert!(made.unwrap().success());
    }
    File::create(world.path("project/huge"))
        .unwrap()
        .set_len(1 << 36)
        .unwrap();
    world
        .bash("sh fifo; ./fifo; make; npm test; python3 /dev/zero; sh /dev/random; sh huge")
        .is("pass");
}

#[test]
fn a_script_from_windows_powershell_is_read() {
    let world = World::new();
    let bytes: Vec<u8> = "\u{feff}git push\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    world.write("project/job.ps1", bytes);
    world
        .call(
            "project",
            &[],
            "PowerShell",
            &json!({ "command": r".\job.ps1" }),
        )
        .is("deny");
}

/// In process, since the hook's watchdog could end these on a busy machine.
fn ground(script: String, policy: &str) -> Option<Ground> {
    let files = BTreeMap::from([
        ("job".to_owned(), script),
        ("p.toml".to_owned(), policy.to_owned()),
    ]);
    let policy = Policy::load(Some("p.toml"), &files).unwrap();
    match decide(&policy, &Request::new(Shell::Bash, "sh job").among(&files)) {
        Verdict::Deny(denial) | Verdict::Ask(denial) => Some(denial.ground),
        _ => None,
    }
}

#[test]
fn a_long_script_is_read_up_to_the_limit() {
    let padding = |bytes: usize| format!("#{}\n", "-".repeat(bytes));
    assert_eq!(
        ground(padding(500_000) + "git push", ""),
        Some(Ground::Runs)
    );
    assert_eq!(ground(padding(3 << 20), ""), None);
    assert_eq!(
        ground(padding(3 << 20), "scripts = 'strict'"),
        Some(Ground::Input)
    );
}

#[test]
fn a_script_that_takes_too_much_work_is_skimmed() {
    let busy = "a;".repeat(50_000);
    assert_eq!(ground(format!("{busy}\necho git push"), ""), None);
    assert_eq!(
        ground(format!("{busy}\nif git push; then\n:; fi"), ""),
        Some(Ground::Runs)
    );
}

#[test]
fn a_chain_that_is_too_deep_denies() {
    let world = World::new();
    for index in 0..20 {
        world.write(
            &format!("project/job{index}"),
            format!("./job{}", index + 1),
        );
    }
    world.bash("./job10").is("pass");
    world.bash("./job0").is("deny").says("levels deep");
}
