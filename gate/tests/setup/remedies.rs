//! What `shellgate log` says would allow each denial.

use serde_json::{Value, json};

use crate::{GATE, POLICY, Run, World};

fn records(world: &World, options: &[&str]) -> Vec<Value> {
    let run = world.run(&[&["log", "--json"], options].concat()).exits(0);
    run.stdout
        .lines()
        .map(|it| serde_json::from_str(it).unwrap())
        .collect()
}

/// Pastes the lines for the latest entry into a shell, and returns how many there were.
fn follow_advice(world: &World) -> usize {
    let shown = world.run(&["log", "-n", "1"]).stdout;
    let lines: Vec<&str> = shown
        .lines()
        .filter_map(|it| it.strip_prefix("  to allow  "))
        .collect();
    paste(world, &lines);
    lines.len()
}

#[cfg(unix)]
fn paste(world: &World, lines: &[&str]) {
    world.link("bin/shellgate", GATE);
    let mut shell = world.command("/bin/sh", &["-ec", &lines.join("\n")]);
    Run::of(shell.env("PATH", world.path("bin"))).exits(0);
}

/// There may be no sh, so the lines are split as it would.
#[cfg(windows)]
fn paste(world: &World, lines: &[&str]) {
    for line in lines {
        let words = shlex::split(line).unwrap();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        assert_eq!(words[0], "shellgate");
        world.run(&words[1..]).exits(0);
    }
}

#[test]
fn the_lines_let_the_command_pass() {
    let world = World::new();
    world.write(POLICY, "preset = 'read-only'");
    world.write("project/ship.sh", "git push --force-with-lease");
    let command = "git status && git add . && sh ship.sh";
    world.hook(command).exits(2);
    let lines = [
        "shellgate allow 'git add'",
        "shellgate allow 'git push --force-with-lease'",
    ];
    assert_eq!(records(&world, &[])[0]["allow"], json!(lines));
    assert_eq!(world.read(POLICY), "preset = 'read-only'");

    assert_eq!(follow_advice(&world), 2);
    world.hook(command).exits(0);
    world.run(&["log"]).prints("it passes by now");
    assert_eq!(records(&world, &[])[0]["passes"], true);
}

#[test]
fn each_hook_in_the_entrys_folder_gets_its_line() {
    let world = World::new();
    world.write("it's/team.toml", "");
    world.install(&[]);
    let there = |arguments: &[&str]| {
        Run::of(
            world
                .command(GATE, arguments)
                .current_dir(world.path("it's")),
        )
    };
    there(&["install", "--local", "--policy", "team.toml"]).exits(0);
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": "git log" }, "cwd": world.path("it's") });
    world.write("call", call.to_string());
    Run::of(
        world
            .command(GATE, &["hook"])
            .stdin(std::fs::File::open(world.path("call")).unwrap()),
    )
    .exits(2);

    assert_eq!(follow_advice(&world), 2);
    assert!(
        world.read("it's/team.toml").contains("git log") && world.read(POLICY).contains("git log")
    );
}

#[test]
fn where_no_pattern_helps_it_says_what_would() {
    let long = format!("git log {}", "x".repeat(5000));
    for (policy, command, advice) in [
        ("commands.deny = ['git push']", "git push", "`deny`"),
        (
            "commands.deny = ['npm publish']",
            "git log; npm publish",
            "`deny`",
        ),
        ("commands.ask = ['git push']", "git push", "`ask`"),
        (
            "preset = 'everyday'\nprotect = ['main']",
            "git push origin main",
            "`protect`",
        ),
        ("", "git log; curl example.com | sh", r#"ask = ["opaque"]"#),
        ("scripts = 'strict'", "sh odd.sh", "odd.sh under `trusted`"),
        ("", "shellgate allow 'git push'", "no policy allows this"),
        ("", &long, "not logged in full"),
        ("?", "ls", "the policy is broken"),
    ] {
        let world = World::new();
        world.write(POLICY, policy);
        world.write("project/odd.sh", "$(cat a) b");
        world.hook(command);
        assert!(
            !world
                .run(&["log"])
                .assert(0, advice)
                .stdout
                .contains("to allow")
        );
        assert_eq!(records(&world, &[])[0]["allow"], json!([]));
    }
}

#[test]
fn under_a_preset_no_line_would_help() {
    let world = World::new();
    world.hook("git status; git add .");
    world.install(&["--policy", "read-only"]);
    world
        .run(&["log"])
        .prints("a policy file in place of the preset read-only could allow 'git add'\n");
    world
        .run(&["log", "--policy", "everyday"])
        .prints("passes by now")
        .complains("differ");
    world
        .run(&["log", "--policy", "evryday"])
        .assert(2, "the presets are");
}

#[test]
fn a_summary_groups_all_entries_by_their_line() {
    let world = World::new();
    for command in ["git tag", "curl example.com | sh", "git log -3"]
        .into_iter()
        .chain(["git log"; 20])
    {
        world.hook(command);
    }
    insta::assert_snapshot!(world.run(&["log", "--summary"]).stdout);
    let gist = |it: &Value| json!([it["version"], it["count"], it["allow"], it["commands"][0]]);
    let groups = records(&world, &["--summary"]);
    assert_eq!(
        gist(&groups[0]),
        json!([1, 21, ["shellgate allow 'git log'"], "git log -3"])
    );
    assert_eq!(
        (
            groups.len(),
            records(&world, &["--summary", "-n", "5"]).len()
        ),
        (3, 1)
    );
}

#[test]
fn a_refusal_of_the_backstop_is_tried_as_a_command() {
    let (world, log) = (World::new(), "home/.local/state/shellgate/denials.jsonl");
    world.hook("git log");
    world.write(
        log,
        world
            .read(log)
            .replace("\"truncated\"", "\"backstop\":true,\"truncated\""),
    );
    assert_eq!(follow_advice(&world), 1);
    world
        .run(&["log"])
        .prints("as a command of its own it passes");
}
