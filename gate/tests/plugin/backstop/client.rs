//! The backstop in the real client, after `install`, through the plugin and under `run`.

use serde_json::json;

use super::{POLICY, make_project, shell};
use crate::client::{self, APPROVING, DECLINING, Outcome, Setup, USUAL};
use crate::sandbox::{CLIENT, GATE, PLUGIN, Sandbox, run_with_git};
use crate::steps::{DENIAL, install_gate, install_plugin, write};

fn prepare(sandbox: &Sandbox) {
    write(
        "a.c",
        "#include <stdlib.h>\nint main() { return system(\"git push\"); }\n",
    );
    write("ship.tcl", "exec git push\n");
    write("sourced.sh", "read -r tool <<<git; $tool push\n");
    write(
        "release.sh",
        "git commit --allow-empty --no-verify -m x && git push --force\n",
    );
    write("package.json", r#"{"version": "1.0.0"}"#);
    shell(sandbox, "gcc a.c -o compiled").exits(0);
    make_project(sandbox);
}

fn call(sandbox: &Sandbox, setup: &Setup, tool: &'static str, command: &str) -> Outcome {
    client::call_with(sandbox, setup, tool, json!({"command": command}))
}

/// Whether anything was pushed since the last look.
fn has_pushed(sandbox: &Sandbox) -> bool {
    shell(sandbox, "git -C ../origin.git branch -D main").code == 0
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, outcome: &Outcome) {
    assert!(
        !outcome.denied && outcome.tool_result.contains(DENIAL),
        "{outcome:?}"
    );
    assert!(!has_pushed(sandbox));
}

fn check_both_lines(sandbox: &Sandbox, shell_path: &'static str) {
    prepare(sandbox);
    let with = |setup: Setup| Setup {
        shell: shell_path,
        ..setup
    };
    let bash = |command| call(sandbox, &with(USUAL), "Bash", command);
    let approved = |command| call(sandbox, &with(APPROVING), "Bash", command);

    write(POLICY, "trusted = ['release.sh']\nask = ['runs']");
    for command in ["./compiled", "tclsh ship.tcl", ". ./sourced.sh"] {
        assert_refused(sandbox, &bash(command));
    }
    let outcome = bash("sh release.sh");
    assert!(has_pushed(sandbox), "{outcome:?}");

    assert!(call(sandbox, &with(DECLINING), "Bash", "sh -c 'git push'").denied);
    assert_refused(sandbox, &bash("./compiled # sh -c 'git push'"));
    for command in [
        "git push",
        "sh -c 'git push'",
        "sh -c \"git push\" 2>&1 | cat",
    ] {
        let outcome = approved(command);
        assert!(has_pushed(sandbox), "{command}: {outcome:?}");
    }
    assert_refused(sandbox, &approved("./compiled"));

    write(POLICY, "preset = 'everyday'");
    for command in [
        "git commit --allow-empty -m direct",
        "git stash -k",
        "npm version patch",
    ] {
        let outcome = bash(command);
        assert!(!outcome.tool_result.contains(DENIAL), "{outcome:?}");
    }
    shell(sandbox, "git log --format=%s v1.0.1").prints("1.0.1\ndirect\n");
}

#[test]
fn after_install() {
    run_with_git(|sandbox| {
        shell(sandbox, "$GATE install").exits(0);
        check_both_lines(sandbox, "/bin/bash");
    });
}

#[test]
fn through_the_plugin_in_zsh() {
    run_with_git(|sandbox| {
        install_plugin(sandbox, PLUGIN);
        install_gate();
        shell(sandbox, "$GATE doctor").assert(0, "Bash, Monitor: in force");
        check_both_lines(sandbox, "/bin/zsh");
    });
}

#[test]
fn under_run_the_powershell_tool_is_covered_too() {
    run_with_git(|sandbox| {
        prepare(sandbox);
        shell(sandbox, "$GATE install").exits(0);
        let start = &[GATE, "run", "--", CLIENT];
        write(POLICY, "ask = ['runs']");
        for tool in ["PowerShell", "Bash"] {
            let setup = Setup { start, ..APPROVING };
            assert_refused(sandbox, &call(sandbox, &setup, tool, "./compiled"));
            for command in ["git push", "sh -c 'git push'"] {
                let outcome = call(sandbox, &setup, tool, command);
                assert!(has_pushed(sandbox), "{tool}: {command}: {outcome:?}");
            }
        }
    });
}
