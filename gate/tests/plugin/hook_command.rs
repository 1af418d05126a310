//! The command in `hooks/hooks.json`, in each shell to which a client may hand it. Older clients
//! ignore `onFailure`, so the exit status alone must block.

use std::fs::File;

use crate::world::{Run, World};
use crate::{manifests, tools};

const POSIX_SHELLS: [&str; 4] = ["dash", "bash", "bash --posix", "zsh --emulate sh"];
const POWERSHELL: &str = "pwsh -NoProfile -NonInteractive";
/// zsh, which is seldom `sh`, skips its trap after an error and leaves that to `onFailure`.
const USUAL_SHELLS: [&str; 4] = ["dash", "bash", "bash --posix", POWERSHELL];
const BINARY: &str = "plugin/libexec/shellgate.exe";

fn every_shell() -> impl Iterator<Item = &'static str> {
    POSIX_SHELLS.into_iter().chain([POWERSHELL])
}

fn with_plugin() -> World {
    let world = World::named("a b $c 'd ", &["home"]);
    world.link("plugin/hooks", tools::repository().join("hooks"));
    world
}

fn run(world: &World, shell: &str, payload: &str, variables: &[(&str, &str)]) -> Run {
    world.write("payload", payload);
    let words: Vec<_> = shell.split(' ').collect();
    let path = format!("/usr/bin:/bin:{}", tools::powershell_home().display());
    let mut command = world.isolated(words[0]);
    command.args(&words[1..]).arg("-c");
    command.arg(manifests::hook()["command"].as_str().unwrap());
    command.env("CLAUDE_PLUGIN_ROOT", world.path("plugin"));
    command.envs([("PATH", &*path), ("POWERSHELL_TELEMETRY_OPTOUT", "1")]);
    command.envs(variables.iter().copied());
    Run::of(command.stdin(File::open(world.path("payload")).unwrap()))
}

#[test]
fn the_binary_gets_the_payload_and_gives_the_answer() {
    let world = with_plugin();
    world.link(BINARY, tools::stub("shellgate"));
    let call = format!("{} hook\n", world.path(BINARY).display());
    for shell in every_shell() {
        for status in [0, 2] {
            let run = run(&world, shell, &format!("echo é >&2; exit {status}"), &[]);
            let answer = (run.code, &*run.stdout, &*run.stderr);
            assert_eq!(answer, (status, &*call, "é\n"), "{shell}");
        }
    }
}

#[test]
fn a_missing_or_empty_launcher_blocks() {
    let world = World::named("empty", &["home"]);
    for shell in USUAL_SHELLS {
        assert_eq!(run(&world, shell, "", &[]).code, 2, "{shell}");
    }
    world.write("plugin/hooks/launch.sh", "");
    world.write("plugin/hooks/launch.ps1", "");
    for shell in USUAL_SHELLS {
        assert_eq!(run(&world, shell, "", &[]).code, 2, "{shell}");
    }
}

#[test]
fn a_binary_in_the_project_is_not_found() {
    let world = with_plugin();
    world.link("bin/shellgate.exe", tools::stub("shellgate"));
    let path = format!("bin:/usr/bin:{}", tools::powershell_home().display());
    for shell in every_shell() {
        run(
            &world,
            shell,
            "exit 0",
            &[("PATH", &path), ("CARGO_HOME", ".")],
        )
        .exits(2)
        .complains("its binary is not in the plugin");
    }
}

#[test]
fn a_binary_that_cannot_start_blocks() {
    let world = with_plugin();
    world.write_with_mode(BINARY, "#!/nowhere\n", 0o755);
    for shell in USUAL_SHELLS {
        run(&world, shell, "", &[]).exits(2).complains("reinstall");
    }
}

#[test]
fn a_crash_blocks_for_a_client_that_would_not_notice() {
    let world = with_plugin();
    world.link(BINARY, tools::stub("shellgate"));
    let client = [("AI_AGENT", "claude-code_2-1-240_harness")];
    for shell in every_shell() {
        run(&world, shell, "kill -KILL $$", &client)
            .exits(2)
            .complains("failed with status 137");
    }
}

#[test]
fn for_any_other_client_the_binary_takes_the_shells_place() {
    let world = with_plugin();
    world.link(BINARY, tools::stub("shellgate"));
    let client = [("AI_AGENT", "claude-code_2-1-358_harness")];
    let parent = format!("parent {}\n", std::process::id());
    for shell in POSIX_SHELLS {
        run(&world, shell, "echo parent $PPID", &client).prints(&parent);
    }
}
