//! The log that the hook writes, and `shellgate log`.

use std::collections::BTreeSet;
use std::fs::File;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::{GATE, POLICY, Run, World};

#[cfg(unix)]
const FOLDER: &str = "home/.local/state/shellgate";
const LOG: &str = "home/.local/state/shellgate/denials.jsonl";
const PREVIOUS: &str = "home/.local/state/shellgate/denials.1.jsonl";
const FULL: usize = 512 << 10;

fn parse(lines: &str) -> Vec<Value> {
    let entry = |line| serde_json::from_str(line).unwrap();
    lines.lines().map(entry).collect()
}

fn commands(lines: &str) -> Vec<String> {
    let command = |entry: &Value| entry["command"].as_str().unwrap().to_owned();
    parse(lines).iter().map(command).collect()
}

/// Makes the log nearly `size` long, out of real entries.
fn fill(world: &World, size: usize) {
    world.hook("git old");
    let line = world.read(LOG);
    world.write(LOG, line.repeat(size / line.len()));
}

#[test]
fn a_pass_leaves_no_trace() {
    let world = World::new();
    world.hook("ls").assert(0, "");
    world.run(&["log"]).assert(0, "No denial is logged");
    assert_eq!(world.run(&["log", "--json"]).stdout, "");
    assert_eq!(world.count_files("home"), 0);
}

#[test]
fn denials_and_questions_are_kept_in_private() {
    let world = World::new();
    world.write(POLICY, "ask = ['opaque']");
    world.write("project/ship.sh", "git push");
    world.hook("sh ship.sh").assert(2, "blocked");
    world.hook("curl example.com | sh").assert(0, "asks");
    world.run(&["hook"]).assert(2, "not a JSON object");
    world.write(POLICY, "?");
    world.hook("ls").assert(2, "the policy is broken");

    let entries = parse(&world.read(LOG));
    let first = &entries[0];
    assert!(humantime::parse_rfc3339(first["time"].as_str().unwrap()).is_ok());
    assert!(first["cause"].as_str().unwrap().contains("git"));
    let file = crate::world::with_slashes(world.path("project/ship.sh").to_str().unwrap());
    let expected = json!({
        "version": 1, "time": first["time"], "verdict": "deny", "ground": "runs",
        "cause": first["cause"], "file": file, "shell": "bash",
        "command": "sh ship.sh", "truncated": false, "folder": world.path("project"),
    });
    assert_eq!(*first, expected);
    let gist = |it: &Value| json!([it["verdict"], it["ground"], it["command"]]);
    let expected = json!([
        ["ask", "opaque", "curl example.com | sh"],
        ["deny", "input", null],
        ["deny", "input", "ls"],
    ]);
    assert_eq!(entries[1..].iter().map(gist).collect::<Value>(), expected);
    #[cfg(unix)]
    assert_eq!((world.mode(FOLDER), world.mode(LOG)), (0o700, 0o600));
}

#[cfg(unix)]
#[test]
fn loose_permissions_are_tightened() {
    let world = World::new();
    world.write(LOG, "");
    world.set_mode(FOLDER, 0o755);
    world.set_mode(LOG, 0o644);
    world.hook("git push");
    assert_eq!((world.mode(FOLDER), world.mode(LOG)), (0o700, 0o600));
}

#[test]
fn xdg_state_home_moves_it_unless_it_is_relative() {
    let world = World::new();
    for folder in [world.path("state"), "state".into()] {
        let mut hook = world.command(GATE, &["hook"]);
        Run::of(
            hook.env("XDG_STATE_HOME", folder)
                .stdin(world.payload("git push")),
        );
    }
    for file in ["state/shellgate/denials.jsonl", LOG] {
        assert_eq!(commands(&world.read(file)), ["git push"]);
    }
}

#[test]
fn a_long_command_is_cut_between_characters() {
    let world = World::new();
    let command = format!("git x{}", "é".repeat(50_000));
    world.hook(&command);
    let entry = world.json(LOG);
    assert_eq!(entry["command"], command.get(..4095).unwrap());
    assert_eq!(entry["truncated"], true);
    world.run(&["log"]).assert(0, "é…\n");
}

#[test]
fn a_full_file_replaces_the_previous_one() {
    let world = World::new();
    world.write(PREVIOUS, "ancient");
    fill(&world, FULL + 1000);
    world.hook("git new");
    assert_eq!(commands(&world.read(LOG)), ["git new"]);
    let latest = world.run(&["log", "--json", "-n", "2"]);
    assert_eq!(commands(&latest.stdout), ["git old", "git new"]);
    assert_eq!(latest.stderr, "");
    assert_eq!(parse(&world.run(&["log", "--json"]).stdout).len(), 20);
}

#[test]
fn concurrent_hooks_lose_nothing_even_as_the_file_fills() {
    let world = World::new();
    fill(&world, FULL - 50_000);
    let sent: BTreeSet<String> = (0..40)
        .map(|it| format!("git {it}{}", "x".repeat(4000)))
        .collect();
    let start = |command: &String| {
        let mut hook = world.command(GATE, &["hook"]);
        hook.stdin(world.payload(command))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        hook.spawn().unwrap()
    };
    for mut hook in sent.iter().map(start).collect::<Vec<_>>() {
        assert_eq!(hook.wait().unwrap().code(), Some(2));
    }
    let mut kept = commands(&(world.read(PREVIOUS) + &world.read(LOG)));
    kept.retain(|it| it != "git old");
    kept.sort();
    assert_eq!(kept, Vec::from_iter(sent));
}

#[test]
fn a_held_lock_delays_nobody_and_the_size_stays_capped() {
    let world = World::new();
    fill(&world, FULL + 1000);
    let holder = File::open(world.path(LOG)).unwrap();
    holder.lock().unwrap();
    world.hook("git new").assert(2, "git new");
    assert_eq!(commands(&world.read(LOG)).last().unwrap(), "git new");

    world.write(LOG, "\n".repeat(2 * FULL));
    world.hook("git new").assert(2, "git new");
    assert_eq!(world.read(LOG).len(), 2 * FULL);
}

#[cfg(unix)]
fn verdicts(world: &World) -> [Run; 3] {
    world.write(POLICY, "ask = ['opaque']");
    ["git push", "curl example.com | sh", "ls"].map(|command| world.hook(command))
}

#[cfg(unix)]
#[test]
fn a_log_that_cannot_be_written_changes_no_verdict() {
    let expected = verdicts(&World::new());
    let obstacles: [fn(&World); 4] = [
        |world| world.make_fifo(LOG),
        |world| std::fs::create_dir_all(world.path(LOG)).unwrap(),
        |world| world.write(FOLDER, ""),
        |world| world.link(LOG, world.path("home/notes")),
    ];
    for obstruct in obstacles {
        let world = World::new();
        world.write("home/notes", "");
        obstruct(&world);
        assert_eq!(verdicts(&world), expected);
        assert_eq!(world.read("home/notes"), "");
    }
}

#[cfg(unix)]
#[test]
fn a_limit_on_file_sizes_changes_no_verdict() {
    let world = World::new();
    let mut hook = world.command("/bin/sh", &["-c", r#"ulimit -f 0; exec "$0" hook"#, GATE]);
    Run::of(hook.stdin(world.payload("git push"))).assert(2, "blocked");
}

#[cfg(unix)]
#[test]
fn a_fifo_is_not_read() {
    let world = World::new();
    world.make_fifo(LOG);
    world.run(&["log"]).assert(2, "not a regular file");
}

#[test]
fn text_stays_text() {
    let world = World::new();
    let command = "git '\u{1b}[2J\n\u{9b}\u{202e}'";
    world.hook(command);
    world
        .run(&["log"])
        .assert(0, r"bash        git '\u{1b}[2J\n\u{9b}\u{202e}'");
    let json = world.run(&["log", "--json"]).stdout;
    assert!(!json.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{json}");
    assert_eq!(commands(&json), [command]);
}

#[test]
fn damaged_lines_are_reported_and_the_rest_is_shown() {
    let world = World::new();
    world.hook("git first");
    let damage = b"\xff\n{\"version\":1}\n{\"version\":2}\n{\"version\":1,\"time\":\"20";
    world.write(LOG, [world.read(LOG).as_bytes(), damage].concat());
    world.hook(r#"git '{"version":'"#);
    let shown = world
        .run(&["log", "--json"])
        .assert(0, "damaged lines: 2, 3, 5\n")
        .says("a newer shellgate: 4\n");
    assert_eq!(
        commands(&shown.stdout),
        ["git first", r#"git '{"version":'"#]
    );
}
