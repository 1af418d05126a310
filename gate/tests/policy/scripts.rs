//! What `corpus/disk.jsonl` cannot hold: links, special files, encodings and sizes.

use std::collections::BTreeMap;

use serde_json::json;
use shellgate::{Policy, Request, Shell, Verdict, decide};

use crate::world::with_slashes;
use crate::{POLICY, World};

#[test]
fn a_denial_names_the_chain_the_line_and_the_call() {
    let world = World::new();
    world
        .write("home/bin/job", "true\nnpm run ship")
        .write(
            "project/package.json",
            "{\n\"scripts\": {\n\"ship\": \"make ship\"}}",
        )
        .write("project/Makefile", "all:\n\nship:\n\tpython3 ship.py")
        .write(
            "project/ship.py",
            "import os\ndef git(line):\n    os.system('git ' + line)\n\ngit(f'push {x}')",
        );
    let reason = world
        .bash("~/bin/job")
        .is("deny")
        .reason
        .replace(&with_slashes(world.path("").to_str().unwrap()), "");
    let chain = "~/bin/job → home/bin/job:2 → project/package.json:3 → project/Makefile:4 → \
                 project/ship.py:5 → project/ship.py:3: git push …";
    assert!(reason.contains(chain), "{reason}");
}

#[cfg(unix)]
#[test]
fn a_link_to_git_is_git() {
    let world = World::new();
    world.write("bin/git", "\0");
    world.0.link("project/vcs", world.path("bin/git"));
    world.0.link("project/loop", "loop");
    world.bash("./vcs push").is("deny");
    world.bash("./loop").is("pass");
}

/// Each would otherwise end in the watchdog's denial.
#[cfg(unix)]
#[test]
fn special_and_huge_files_are_not_waited_for() {
    let world = World::new();
    for name in ["fifo", "Makefile", "package.json"] {
        world.0.make_fifo(&format!("project/{name}"));
    }
    std::fs::File::create(world.path("project/huge"))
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
fn verdict(command: &str, files: &[(&str, &str)], policy: &str) -> Verdict {
    let files = files.iter().copied().chain([("p.toml", policy)]);
    let files: BTreeMap<String, String> =
        files.map(|it| (it.0.to_owned(), it.1.to_owned())).collect();
    let policy = Policy::load(Some("p.toml"), &files).unwrap();
    decide(&policy, &Request::new(Shell::Bash, command).among(&files))
}

/// The ground of a denial, or else the paths that were left unread.
fn outcome(command: &str, files: &[(&str, &str)], policy: &str) -> String {
    match verdict(command, files, policy) {
        Verdict::Deny(denial) | Verdict::Ask(denial) => denial.ground.to_string(),
        Verdict::Pass(pass) => {
            let mut paths: Vec<String> = pass.unread.into_iter().map(|it| it.path).collect();
            paths.dedup();
            paths.join(" ")
        }
        _ => "unknown".to_owned(),
    }
}

const STRICT: &str = "scripts = 'strict'";

#[test]
fn a_long_file_is_read_up_to_the_limit() {
    for (command, name, before, after) in [
        ("sh job", "job", "#", "\ngit push"),
        ("make", "Makefile", "#", "\nall:\n\tgit push"),
        (
            "npm test",
            "package.json",
            "{\"a\":\"",
            "\",\"scripts\":{\"test\":\"git push\"}}",
        ),
        (
            "python3 a.py",
            "a.py",
            "#",
            "\nimport os\nos.system('git push')",
        ),
    ] {
        let with = |bytes, policy| {
            let text = format!("{before}{}{after}", "-".repeat(bytes));
            outcome(command, &[(name, &text)], policy)
        };
        assert_eq!(with(1_000_000, ""), "runs", "{name}");
        assert_eq!(with(1 << 20, ""), format!("/project/{name}"));
        assert_eq!(with(1 << 20, STRICT), "input", "{name}");
    }
}

#[test]
fn of_a_script_that_takes_too_much_work_an_excerpt_is_read() {
    let with = |end: &str| {
        let job = format!("git --version\n{}\n{end}", "a;".repeat(50_000));
        outcome("sh job", &[("job", &job), ("next.sh", "git push")], "")
    };
    assert_eq!(
        with("echo git push\nundo() {\n  git push\n}"),
        "/project/job"
    );
    for end in [
        "if git push; then\n:; fi",
        "./next.sh",
        "undo() {\n  git push\n}\nundo",
    ] {
        assert_eq!(with(end), "runs", "{end}");
    }
}

#[test]
fn a_large_file_leaves_the_next_its_own_budget() {
    let line = |n| format!("v{n}=$v{}; ./helper{n} \"$v{n}\"\n", n + 1);
    let setup: String = (0..3000).map(line).collect();
    let files = [
        ("setup", setup.as_str()),
        ("Makefile", "ship:\n\tgit push"),
        ("job", ". ./setup\nmake ship"),
    ];
    for command in ["./setup; make ship", ". ./setup; make ship", "sh job"] {
        assert_eq!(outcome(command, &files, ""), "runs", "{command}");
    }
}

#[test]
fn depth_is_no_reason_to_deny_and_hides_nothing() {
    let world = World::new();
    for index in 0..200 {
        world.write(
            &format!("project/job{index}"),
            format!("./job{}", index + 1),
        );
    }
    world.bash("./job0").is("pass");
    world.write("project/job200", "git push");
    world.bash("./job0").is("deny").says("193 more");
}

#[test]
fn every_match_of_a_wildcard_is_read_within_the_limit() {
    let world = World::new();
    world.write("project/package.json", r#"{"workspaces": ["t/*"]}"#);
    for index in 0..1100 {
        let command = if index == 1099 { "git push" } else { "true" };
        let manifest = json!({ "name": format!("p{index}"), "scripts": { "ship": command } });
        world.write(
            &format!("project/t/{index:04}/package.json"),
            manifest.to_string(),
        );
        world.write(&format!("project/t/{index:04}/job.sh"), command);
    }
    world.bash("npm run ship -w p1099").is("deny");
    world.bash("npm run ship -w p109").is("pass");
    world.bash("for f in t/*/job.sh; do sh $f; done").is("deny");
    world
        .bash("for d in t/*; do (cd $d && npm run ship); done")
        .is("deny");
}

#[test]
fn a_wildcard_past_the_limit_is_reported() {
    let world = World::new();
    for index in 0..10_001 {
        world.write(&format!("project/t/{index}"), "");
    }
    assert_eq!(world.unread("sh t/*.sh"), [world.path("project/t/*.sh")]);
    world
        .write(POLICY, STRICT)
        .bash("sh t/*.sh")
        .is("deny")
        .says("10,000");
}

#[test]
fn a_file_outside_the_project_is_opened_only_if_the_command_spells_it() {
    let world = World::new();
    world
        .write("other/ship", "git -C ../project push")
        .write(
            "other/ship.py",
            "import os\nos.system('git -C ../project push')",
        )
        .write("project/job", "../other/ship\nsh ../other/s*")
        .write("project/job.js", "require('../other/ship.py')")
        .write("project/run", "exec \"$@\"");
    assert_eq!(
        world.unread("./job"),
        [world.path("other"), world.path("other/ship")]
    );
    assert_eq!(world.unread("node job.js"), [world.path("other/ship.py")]);
    for command in [
        "../other/ship",
        "./run ../other/ship",
        "cd ../other && ../project/job",
    ] {
        world.bash(command).is("deny");
    }
    world
        .write(POLICY, STRICT)
        .bash("./job")
        .is("deny")
        .says("outside the project");
}

#[test]
fn the_project_reaches_up_to_its_repository() {
    let world = World::new();
    world
        .write("project/job", "../ship")
        .write("ship", "cd ..\ngit commit");
    world.bash("./job").is("pass");
    world.write(".git/HEAD", "").bash("./job").is("deny");
}
