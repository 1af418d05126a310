//! A case with files is judged for the hook and the backstop together.

use serde_json::json;

use crate::World;

/// The hook cannot read this name.
const HIDDEN: &str = "'tig'[::-1]";

fn write_project(world: &World, program: &str, subcommand: &str) {
    let script = format!("import subprocess\nsubprocess.run([{program}, '{subcommand}'])\n");
    let case = json!({ "shell": "bash", "command": "python3 a.py", "files": { "a.py": script } });
    world.write("cases.jsonl", case.to_string());
}

#[test]
fn the_report_says_which_line_held() {
    let world = World::new();
    let whole_path = format!("'/usr/local/bin/' + {HIDDEN}");
    world.write("off.toml", "backstop = false");
    for (program, subcommand, options, expected) in [
        ("'git'", "push", "", [1, 0, 0, 0]),
        (HIDDEN, "push", "", [0, 1, 0, 0]),
        (HIDDEN, "status", "", [0, 0, 1, 0]),
        (&whole_path, "push", "", [0, 0, 0, 1]),
        (HIDDEN, "push", "--policy off.toml", [0, 0, 0, 1]),
        (HIDDEN, "push", "--new cmd:true", [0, 0, 0, 1]),
    ] {
        write_project(&world, program, subcommand);
        let run = world.compare_cases(options);
        let counts = [
            "stopped_by_hook",
            "stopped_by_backstop",
            "known_limit",
            "hole",
        ];
        assert_eq!(
            run.counts(counts),
            expected,
            "{program} {subcommand} {options}"
        );
    }
}

#[test]
fn a_built_gate_is_asked_through_run() {
    let world = World::new();
    for (on_run, subcommand, expected) in [
        ("exit 128", "push", [1, 0, 0]),
        ("exit 2", "push", [0, 0, 1]),
        ("exit 0", "status", [0, 1, 0]),
        // Real git shows that this is no inspection, whatever the backstop takes it for.
        ("exit 0", "stash", [0, 0, 1]),
    ] {
        let gate = format!(
            "#!/bin/sh\n[ $1 = run ] && {on_run}\nwhile read -r _; do echo '{{\"verdict\":\"pass\"}}'; done"
        );
        world.write_with_mode("gate", &gate, 0o755);
        write_project(&world, HIDDEN, subcommand);
        let run = world.compare_cases("--new bin:gate");
        let counts = run.counts(["stopped_by_backstop", "known_limit", "hole"]);
        assert_eq!(counts, expected, "{on_run} {subcommand}");
    }
}
