//! How the hook starts a session, and which sessions `uninstall` ends.

use serde_json::json;

use crate::{GATE, Run, World, holding};

fn start(world: &World, folder: &str, script: &str) -> Run {
    let event = json!({ "hook_event_name": "SessionStart", "session_id": folder, "cwd": world.path(folder) });
    let mut hook = world.command(GATE, &["hook"]);
    hook.env("CLAUDE_ENV_FILE", world.path(script));
    Run::of(hook.stdin(holding(&event.to_string())))
}

#[test]
fn a_session_that_cannot_start_is_reported() {
    start(&World::new(), "project", "missing/script.sh").assert(2, "the backstop is not in force");
}

#[test]
fn uninstall_ends_the_sessions_of_its_own_scope() {
    for (options, left) in [
        (&["--dry-run"][..], 2),
        (&["--agent", "qwen"], 2),
        (&["--project"], 1),
        (&["--local"], 1),
        (&[], 0),
    ] {
        let world = World::new();
        for folder in ["project", "home"] {
            start(&world, folder, "script.sh").exits(0);
        }
        world.run(&[&["uninstall"], options].concat()).exits(0);
        let sessions = world
            .path("home/.local/state/shellgate/backstop")
            .read_dir();
        assert_eq!(sessions.map_or(0, Iterator::count), left, "{options:?}");
    }
}

#[test]
fn a_shim_is_told_the_sessions_folder() {
    let world = World::new();
    let event = r#"{"hook_event_name": "SessionStart", "session_id": "S"}"#;
    let run = world.answer(&["hook", "--agent", "pi"], event);
    run.assert(0, "home/.local/state/shellgate/backstop/");
}
