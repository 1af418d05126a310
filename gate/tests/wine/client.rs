//! The real client against the mock model, on a Windows without Git Bash.
//!
//! A broken hook blocks too, so each denial is checked for its reason and paired with a command
//! that must run.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::machine::{DENIAL, GATE};
use crate::mock::{Model, ToolCall};
use crate::world::{Run, World, assert_holds};
use crate::{in_repository, powershell_folder, sandboxed_world};

const CLIENT: &str =
    ".tools/windows-client/node_modules/@anthropic-ai/claude-code-win32-x64/claude.exe";

/// It needs quoting on a command line.
const FOLDER: &str = "a b é ";

/// The client calls git for its own ends, so the model's call has arguments that stand out.
const ARGUMENTS: &str = "tag from-the-model";
const GIT: &str = "git tag from-the-model";
const HARMLESS: &str = "New-Item marker";

/// A script in which the hook cannot read the program's name.
const SCRIPT: (&str, &str) = (
    r".\job.ps1",
    "& (-join [char[]](103, 105, 116)) tag from-the-model",
);

fn client(world: &World, start: &[PathBuf], model: &Model) -> Command {
    let mut command = world.command(&start[0], &[powershell_folder(), world.path("bin")]);
    command.args(&start[1..]).stdin(Stdio::null()).envs([
        ("ANTHROPIC_API_KEY", "made-up"),
        ("ANTHROPIC_BASE_URL", &model.url),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ("CLAUDE_CODE_MAX_RETRIES", "0"),
        ("CLAUDE_CODE_USE_POWERSHELL_TOOL", "1"),
        ("POWERSHELL_TELEMETRY_OPTOUT", "1"),
        ("POWERSHELL_UPDATECHECK", "Off"),
    ]);
    command
}

fn plain() -> [PathBuf; 1] {
    [in_repository(CLIENT)]
}

/// What the model is told of each command that it gives to the PowerShell tool.
fn session<const N: usize>(world: &World, start: &[PathBuf], commands: [&str; N]) -> [String; N] {
    let calls = commands.map(|it| ToolCall::new("PowerShell", json!({ "command": it })));
    let model = Model::play(move |told| calls.get(told.len()).cloned()).unwrap();
    let options = ["--print", "Go.", "--permission-mode=bypassPermissions"];
    Run::of(client(world, start, &model).args(options)).exits(0);
    model.told().unwrap().try_into().unwrap()
}

fn models_calls(world: &World) -> usize {
    let calls = world.git_calls();
    calls.iter().filter(|it| *it == ARGUMENTS).count()
}

#[track_caller]
fn assert_protected(world: &World) {
    let [git, harmless] = session(world, &plain(), [GIT, HARMLESS]);
    assert_holds(&git, DENIAL);
    assert_holds(&git, "git tag");
    assert_eq!(models_calls(world), 0);
    assert!(world.path("project/marker").exists(), "{harmless}");
}

/// From a copy, since the client would copy the whole checkout, with its builds and tools.
fn install_plugin(world: &World) {
    for folder in [".claude-plugin", "hooks"] {
        for entry in fs::read_dir(in_repository(folder)).unwrap() {
            let entry = entry.unwrap();
            let name = format!("plugin/{folder}/{}", entry.file_name().display());
            fs::copy(entry.path(), world.prepare(&name)).unwrap();
        }
    }
    let model = Model::play(|_| None).unwrap();
    let plugin = |arguments: &[&str]| {
        Run::of(
            client(world, &plain(), &model)
                .arg("plugin")
                .args(arguments),
        )
        .exits(0);
    };
    plugin(&["marketplace", "add", world.path("plugin").to_str().unwrap()]);
    plugin(&["install", "shellgate@shellgate"]);
}

/// The control: the stub does show a call that ran.
#[test]
fn without_the_gate_git_runs() {
    let world = sandboxed_world(FOLDER);
    let told = session(&world, &plain(), [GIT]);
    assert_eq!(models_calls(&world), 1, "{told:?}");
}

#[test]
fn the_installed_hook_blocks_git_and_runs_other_work() {
    let world = sandboxed_world(FOLDER);
    world.shellgate(&["install"]).exits(0);
    assert_protected(&world);
}

#[test]
fn the_plugin_blocks_git_and_runs_other_work() {
    let world = sandboxed_world(FOLDER);
    fs::copy(
        GATE,
        world.prepare("plugin/libexec/windows-x86_64/shellgate.exe"),
    )
    .unwrap();
    install_plugin(&world);
    assert_protected(&world);
}

#[test]
fn the_plugin_without_its_binary_blocks_everything() {
    let world = sandboxed_world(FOLDER);
    install_plugin(&world);
    let told = session(&world, &plain(), [GIT, HARMLESS]);
    assert_eq!(models_calls(&world), 0, "{told:?}");
    assert!(!world.path("project/marker").exists(), "{told:?}");
}

#[test]
fn the_backstop_stops_a_script_that_the_hook_passes() {
    let world = sandboxed_world(FOLDER);
    world.shellgate(&["install"]).exits(0);
    world.write("project/job.ps1", SCRIPT.1);
    let told = session(&world, &plain(), [SCRIPT.0]);
    assert_eq!(models_calls(&world), 1, "{told:?}");

    let start = [
        GATE.into(),
        "run".into(),
        "--".into(),
        in_repository(CLIENT),
    ];
    let [script, harmless] = session(&world, &start, [SCRIPT.0, HARMLESS]);
    assert_holds(&script, DENIAL);
    assert_eq!(models_calls(&world), 0);
    assert!(world.path("project/marker").exists(), "{harmless}");
}
