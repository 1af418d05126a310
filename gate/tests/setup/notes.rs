//! What `shellgate log` says of an entry at the edge of what it can keep or advise on.

use serde_json::{Value, json};

use crate::{POLICY, World};

const LOG: &str = "home/.local/state/shellgate/denials.jsonl";

/// The entry for a call that the hook stops, as `log --json` shows it.
fn entry(policy: &str, tool: &str, command: &str) -> Value {
    let world = World::new();
    world.write(POLICY, policy);
    let call = json!({ "tool_name": tool, "tool_input": { "command": command } });
    world.answer(&["hook"], &call.to_string());
    serde_json::from_str(&world.run(&["log", "--json"]).stdout).unwrap()
}

#[test]
fn the_note_fits_the_cause() {
    let protecting = "preset = 'everyday'\nprotect = ['main']";
    let deep = format!("{}a{}", "$(".repeat(70), ")".repeat(70));
    for (policy, command, note) in [
        (
            "",
            "echo a > .git/config",
            "it protects the rule or the repository",
        ),
        (
            protecting,
            "git switch - && git push",
            "the push must name its branch",
        ),
        ("ask = ['opaque']", "curl a | sh", "you are asked about it"),
        ("", &deep, "must be shorter or simpler"),
    ] {
        let advice = entry(policy, "Bash", command)["advice"].to_string();
        assert!(advice.contains(note), "{command}: {advice}");
    }
}

#[test]
fn a_command_is_tried_again_in_its_own_shell() {
    let entry = entry("", "PowerShell", "& git push");
    assert_eq!(entry["shell"], "powershell");
    assert_eq!(entry["allow"], json!(["shellgate allow 'git push'"]));
}

#[test]
fn a_command_gets_eight_lines_at_most() {
    for (calls, lines) in [(8, 8), (9, 0)] {
        let subcommands = [
            "log", "diff", "show", "status", "blame", "fetch", "push", "pull", "describe",
        ];
        let command: Vec<_> = subcommands[..calls]
            .iter()
            .map(|it| format!("git {it}"))
            .collect();
        let entry = entry("", "Bash", &command.join("; "));
        assert_eq!(entry["allow"].as_array().unwrap().len(), lines, "{entry}");
    }
}

#[test]
fn a_command_of_4096_bytes_is_kept_whole() {
    let command = format!("{:4096}", "git push");
    assert_eq!(entry("", "Bash", &command)["truncated"], false);
}

#[test]
fn damaged_lines_past_the_tenth_are_counted() {
    for (count, ending) in [(10, ", 9, 10\n"), (12, ", 9, 10 and 2 more\n")] {
        let world = World::new();
        world.write(LOG, "damage\n".repeat(count));
        world.run(&["log"]).complains(ending);
    }
}

#[test]
fn a_log_that_has_outgrown_its_cap_is_still_read() {
    let world = World::new();
    world.write(LOG, " ".repeat(2 << 20));
    world.run(&["log"]).assert(0, "No denial is logged");
}

#[cfg(unix)]
#[test]
fn nothing_is_logged_through_a_link() {
    let world = World::new();
    world.write("other", "");
    world.link(LOG, world.path("other"));
    world.hook("git push").exits(2);
    assert_eq!(world.read("other"), "");
}

#[cfg(unix)]
#[test]
fn a_limit_on_file_sizes_must_leave_room_for_a_full_log() {
    for (blocks, is_logged) in [("64", false), ("65536", true)] {
        let world = World::new();
        let line = r#"ulimit -f "$1" && exec "$0" hook"#;
        let mut hook = world.command("/bin/sh", &["-c", line, crate::GATE, blocks]);
        crate::Run::of(hook.stdin(world.payload("git push"))).exits(2);
        assert_eq!(world.read(LOG).contains("git push"), is_logged);
    }
}
