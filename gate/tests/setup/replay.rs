//! `shellgate replay`. The readers of the logs have a suite of their own.

use serde_json::{Value, json};

use crate::{GATE, POLICY, Run, World};

impl World {
    /// A transcript of bash commands in `folder`.
    fn transcript(&self, folder: &str, commands: &[&str]) -> String {
        let line = |command| {
            let call =
                json!({ "type": "tool_use", "name": "Bash", "input": { "command": command } });
            let record = json!({ "type": "assistant", "cwd": self.path(folder), "message": { "content": [call] } });
            record.to_string() + "\n"
        };
        commands.iter().map(line).collect()
    }

    /// Where Claude Code keeps the sessions that began in `folder`.
    fn sessions(&self, folder: &str) -> String {
        let path = self.path(folder).display().to_string();
        let mut name = path.replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        if name.len() > 200 {
            name.replace_range(200.., "-hash");
        }
        format!("home/.claude/projects/{name}")
    }

    fn add_session(&self, folder: &str, file: &str, commands: &[&str]) {
        self.write(
            &format!("{}/{file}", self.sessions(folder)),
            self.transcript(folder, commands),
        );
    }
}

fn report(run: Run) -> Value {
    serde_json::from_str(&run.exits(0).stdout).unwrap()
}

fn totals(report: &Value) -> Value {
    ["calls", "passed", "asked", "denied", "damaged_lines"]
        .iter()
        .map(|it| report[it].clone())
        .collect()
}

#[test]
fn totals_come_first_and_then_groups() {
    let world = World::new();
    world.write(POLICY, "ask = ['opaque']");
    let late = format!("echo {}; git push", "x".repeat(200));
    let commands = [
        "touch marker",
        "echo git",
        "curl a | sh",
        "git push",
        "git push",
        &late,
        "git push a",
        "git push b",
    ];
    world.write(
        "project/log",
        world.transcript("project", &commands) + "{\"cut\n",
    );
    let run = world.run(&["replay", "log"]).exits(0);
    assert_eq!(run.stderr, "shellgate: log:9: the JSON is cut off\n");
    let text = run.stdout.replace(world.root.to_str().unwrap(), "");
    insta::assert_snapshot!(crate::world::with_slashes(&text));

    let report = report(world.run(&["replay", "--json", "log"]));
    assert_eq!(
        (&report["version"], totals(&report)),
        (&json!(1), json!([8, 2, 1, 5, 1]))
    );
    let pushes = &report["groups"][0];
    assert_eq!(
        (&pushes["count"], &pushes["program"]),
        (&json!(5), &json!("git"))
    );
    let third = &pushes["commands"][2];
    assert_eq!(
        json!([third["command"], third["log"], third["line"]]),
        json!([late, "log", 6])
    );
    assert_eq!(report["damage"][0]["line"], 9);
    assert!(!world.path("project/marker").exists() && !world.path("home/.local").exists());
}

#[test]
fn a_call_is_judged_in_its_folder_while_that_exists() {
    let world = World::new();
    world.write("project/a.sh", "git push");
    world.write("other/b.sh", "git push");
    world.write("other/.shellgate.toml", "preset = 'never'");
    world.write("broken/.shellgate.toml", "?");
    let denied = |folder| {
        world.write(
            "project/log",
            world.transcript(folder, &["sh a.sh", "sh b.sh", "git status"]),
        );
        let report = report(world.run(&["replay", "--json", "--policy", "read-only", "log"]));
        let groups = report["groups"].as_array().unwrap().iter();
        let calls = groups.flat_map(|it| it["commands"].as_array().unwrap());
        let mut lines: Vec<u64> = calls.map(|it| it["line"].as_u64().unwrap()).collect();
        lines.sort_unstable();
        json!([lines, report["moved"]])
    };
    assert_eq!(denied("other"), json!([[2, 3], 0]));
    assert_eq!(denied("broken"), json!([[1, 2, 3], 0]));
    assert_eq!(denied("gone"), json!([[1], 3]));
}

#[test]
fn the_projects_sessions_are_found_and_no_others() {
    let world = World::new();
    world.run(&["replay"]).assert(2, "holds no session of");
    world.write(
        &format!("{}/memory/notes.md", world.sessions("project")),
        "",
    );
    world.run(&["replay"]).assert(2, "holds no session of");

    world.write("project/web/file", "");
    world.add_session("project", "a.jsonl", &["git status"]);
    world.add_session("project", "a/subagents/agent-1.jsonl", &["ls"; 2]);
    world.add_session("project/web", "b.jsonl", &["ls"; 4]);
    world.add_session("project-old", "c.jsonl", &["ls"; 8]);
    world.install(&["--policy", "read-only"]);
    let passed = |folder| {
        let mut replay = world.command(GATE, &["replay", "--json"]);
        report(Run::of(replay.current_dir(world.path(folder))))["passed"].take()
    };
    assert_eq!([passed("project"), passed("project/web")], [3, 4]);
    world.write("project/.git/HEAD", "");
    assert_eq!([passed("project"), passed("project/web")], [7, 7]);
}

/// Windows starts no program in so long a folder.
#[cfg(unix)]
#[test]
fn a_long_path_is_found_by_its_start() {
    let (world, folder) = (World::new(), "x".repeat(220));
    std::fs::create_dir(world.path(&folder)).unwrap();
    world.add_session(&folder, "a.jsonl", &["ls"]);
    Run::of(
        world
            .command(GATE, &["replay"])
            .current_dir(world.path(&folder)),
    )
    .assert(0, "1 call read");
}

#[test]
fn a_named_log_must_be_usable_and_the_others_are_still_read() {
    let world = World::new();
    world.write("project/logs/a.jsonl", world.transcript("project", &["ls"]));
    world.write("project/logs/b.jsonl", "plain words");
    world.write("project/text/b.jsonl", "plain words");
    world
        .run(&["replay", "logs"])
        .assert(0, "1 call read")
        .complains("b.jsonl: not an agent's session log");
    world
        .run(&["replay", "logs", "missing"])
        .assert(2, "1 call read")
        .complains("missing: cannot be read");
    world
        .run(&["replay", "logs/b.jsonl"])
        .assert(2, "plain text");
    world.run(&["replay", "text"]).assert(2, "plain text");
    world
        .run(&["replay", "--policy", "readonly", "logs"])
        .assert(2, "the presets are");
}

#[test]
fn text_stays_text() {
    let world = World::new();
    let command = "git '\u{1b}[2J\n\u{9b}\u{202e}'";
    // Windows allows no escape in a name.
    let name = if cfg!(windows) { '\u{202e}' } else { '\u{1b}' };
    world.write(
        &format!("project/{name}.jsonl"),
        world.transcript("project", &[command]) + "\u{1b}",
    );
    for arguments in [&["replay", "."][..], &["replay", "--json", "."]] {
        let text = world.run(arguments).exits(0).says("[2J").text();
        assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{text}");
    }
}

/// util-linux's `script` lends the terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_sees_progress() {
    let world = World::new();
    world.write("project/log", world.transcript("project", &["git push"]));
    let mut script = world.command(
        "/usr/bin/script",
        &["-qec", r#""$GATE" replay log >out"#, "/dev/null"],
    );
    Run::of(script.env("GATE", GATE).env("TERM", "xterm")).assert(0, "calls read, 1 stopped");
    assert!(world.read("project/out").starts_with("1 call read"));
}

#[test]
fn groups_follow_the_pattern_or_the_entry_and_not_the_word() {
    let world = World::new();
    world.write(
        POLICY,
        "preset = 'read-only'\ncommands.deny = ['npm publish', 'npm unpublish']",
    );
    let commands = [
        "git log $a",
        "git log $b",
        "git log $c",
        "git add .",
        "git add -A",
        "git commit",
        "npm publish",
        "npm unpublish",
    ];
    world.write("project/log", world.transcript("project", &commands));
    let report = report(world.run(&["replay", "--json", "log"]));
    let groups = report["groups"].as_array().unwrap().iter();
    let gist: Value = groups
        .map(|it| json!([it["count"], it["pattern"]]))
        .collect();
    assert_eq!(
        gist,
        json!([
            [3, null],
            [2, "git add"],
            [1, null],
            [1, null],
            [1, "git commit"]
        ])
    );
    world.run(&["replay", "log"]).prints("(or the like)");
}

#[test]
fn a_person_gets_the_largest_groups_and_the_first_warnings() {
    let world = World::new();
    let commands: Vec<String> = (0..27).map(|it| format!("tool call{it}")).collect();
    world.write(POLICY, format!("commands.deny = {commands:?}"));
    let commands: Vec<&str> = commands.iter().map(String::as_str).collect();
    world.write(
        "project/log",
        world.transcript("project", &commands) + &"?\n".repeat(13),
    );
    world
        .run(&["replay", "log"])
        .assert(0, "2 more groups with 2 calls")
        .complains("and 3 more");
    let report = report(world.run(&["replay", "--json", "log"]));
    assert_eq!(
        ["groups", "damage"].map(|it| report[it].as_array().unwrap().len()),
        [27, 13]
    );
}
