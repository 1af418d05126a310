//! Input at the bounds of what the command takes.

use std::fs;

use serde_json::json;

use crate::{gate, outcome, shellgate};

#[test]
fn a_payload_may_have_64_mebibytes() {
    // Bytes that are not UTF-8 are the next thing to be refused, and spare us the parsing.
    let cause = |size| shellgate(&["hook"], vec![0xff; size]).exits(2);
    cause(64 << 20).complains("not UTF-8");
    cause((64 << 20) + 1).complains("too long");
}

#[cfg(unix)]
#[test]
fn files_left_unread_past_the_twentieth_are_counted() {
    let world = crate::world::World::named("unread", &[]);
    let script = |at| {
        world.make_fifo(&format!("{at}.sh"));
        format!("sh {at}.sh;")
    };
    let command: String = (0..22).map(script).collect();
    outcome(gate(&world.root).arg("check"), command).assert(0, "left unread: 2 more");
}

#[test]
fn an_option_is_not_taken_for_the_name_of_a_policy() {
    shellgate(&["hook", "--policy", "--agent"], "").assert(2, "a value is required");
}

#[test]
fn a_file_does_not_pass_for_the_preset_of_its_name() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("never"), "preset = 'any'").unwrap();
    for (policy, code) in [("never", 2), ("./never", 0)] {
        let mut hook = gate(home.path());
        let payload = crate::hook::payload("Bash", "git status");
        outcome(hook.args(["hook", "--policy", policy]), payload).exits(code);
    }
}

#[test]
fn a_question_is_a_denial_unless_the_mode_is_known_to_ask() {
    for (mode, code) in [
        (json!("default"), 0),
        (json!(null), 0),
        (json!("bypassPermissions"), 2),
        (json!(1), 2),
    ] {
        let input = json!({ "command": "echo > .claude/settings.json" });
        let call = json!({ "tool_name": "Bash", "tool_input": input, "permission_mode": mode });
        let decision = if code == 0 {
            r#":"ask""#
        } else {
            "switch to another permission mode"
        };
        shellgate(&["hook"], call.to_string()).assert(code, decision);
    }
}

#[test]
fn a_subagent_may_lack_its_input_but_not_have_one_of_another_form() {
    shellgate(&["hook"], r#"{"tool_name": "Agent"}"#).exits(0);
    let call = r#"{"tool_name": "Agent", "tool_input": []}"#;
    shellgate(&["hook"], call).assert(2, "is not a JSON object");
}
