//! `hooks/launch.sh`: which binary it runs, and what it makes of a failure.

use std::fs::{self, File};
use std::process::Command;

use crate::tools;
use crate::world::{Run, World};

const LAUNCHER: &str = "plugin/hooks/launch.sh";

/// Where the launcher looks in the environment of [`Machine::new`], first to last.
const SEARCH_ORDER: [&str; 5] = [
    "plugin/libexec",
    "plugin/target/release",
    "first",
    "second",
    "home/.cargo/bin",
];

/// A throw-away tree with the plugin, a project and a home, under a name that needs quoting. Its
/// PATH has no system folder, so a launcher that needed any other program would fail.
struct Machine {
    world: World,
    environment: Vec<(&'static str, String)>,
}

impl Machine {
    fn new() -> Self {
        let world = World::named("a b [c] $d ", &["project"]);
        world.link(LAUNCHER, tools::repository().join("hooks/launch.sh"));
        let folder = world.root.display();
        let environment = vec![
            ("PATH", format!("{folder}/first:{folder}/second")),
            ("HOME", format!("{folder}/home")),
        ];
        Self { world, environment }
    }

    fn path(&self, path: &str) -> String {
        self.world.path(path).display().to_string()
    }

    /// A link, because a fresh copy cannot be run while another test's child has it open.
    fn add_stub(&self, path: &str) {
        self.world.link(path, tools::stub("shellgate"));
    }

    fn launch(&self, payload: &str) -> Run {
        self.world.write("payload", payload);
        let mut launcher = Command::new(self.path(LAUNCHER));
        launcher.current_dir(self.path("project"));
        launcher.env_clear().envs(self.environment.clone());
        Run::of(launcher.stdin(File::open(self.path("payload")).unwrap()))
    }

    #[track_caller]
    fn assert_runs(&self, binary: &str) {
        let run = self.launch("exit 0").exits(0);
        assert_eq!(run.stderr, "");
        assert_eq!(run.stdout, format!("{} hook\n", self.path(binary)));
    }

    #[track_caller]
    fn assert_blocks(&self, payload: &str, cause: &str) {
        let install = format!(
            "cargo install --locked --path \"{}\"",
            self.path("plugin/gate")
        );
        self.launch(payload)
            .exits(2)
            .complains(cause)
            .complains(&install);
    }

    #[track_caller]
    fn assert_finds_nothing(&self) {
        self.assert_blocks("exit 0", "its binary is not in the plugin");
    }
}

#[test]
fn each_location_outranks_the_later_ones() {
    for name in ["shellgate", "shellgate.exe"] {
        let machine = Machine::new();
        for folder in SEARCH_ORDER.iter().rev() {
            let binary = format!("{folder}/{name}");
            machine.add_stub(&binary);
            machine.assert_runs(&binary);
        }
    }
}

#[test]
fn a_release_runs_the_binary_for_its_system() {
    let native = if cfg!(target_os = "macos") {
        "macos-universal/shellgate".to_owned()
    } else {
        format!("linux-{}/shellgate", std::env::consts::ARCH)
    };
    for (system, binary) in [
        (None, native.as_str()),
        (Some("darwin24"), "macos-universal/shellgate"),
        (Some("msys"), "windows-x86_64/shellgate.exe"),
    ] {
        let mut machine = Machine::new();
        let system = system.map(|it| ("OSTYPE", it.to_owned()));
        machine.environment.extend(system);
        machine.world.write("plugin/libexec/platforms", "");
        for other in [
            "shellgate",
            "linux-aarch64/shellgate",
            "linux-x86_64/shellgate",
            "macos-universal/shellgate",
            "windows-x86_64/shellgate.exe",
        ] {
            machine.add_stub(&format!("plugin/libexec/{other}"));
        }
        machine.assert_runs(&format!("plugin/libexec/{binary}"));
    }
}

#[test]
fn a_release_for_other_systems_blocks_until_a_binary_is_installed() {
    let machine = Machine::new();
    machine.world.write("plugin/libexec/platforms", "");
    machine.add_stub("plugin/libexec/windows-x86_64/shellgate.exe");
    machine.launch("exit 0").exits(2).complains("in a clone");
    machine.add_stub("first/shellgate");
    machine.assert_runs("first/shellgate");
}

#[test]
fn cargo_home_replaces_the_default_folder() {
    let mut machine = Machine::new();
    let cargo_home = machine.path("cargo");
    machine.environment.push(("CARGO_HOME", cargo_home));
    machine.add_stub("home/.cargo/bin/shellgate");
    machine.assert_finds_nothing();
    machine.add_stub("cargo/bin/shellgate");
    machine.assert_runs("cargo/bin/shellgate");
}

#[test]
fn needs_no_environment() {
    let mut machine = Machine::new();
    machine.environment.clear();
    machine.add_stub("plugin/libexec/shellgate");
    machine.assert_runs("plugin/libexec/shellgate");
}

#[test]
fn ignores_the_plugins_bin_folder() {
    let machine = Machine::new();
    machine.add_stub("plugin/bin/shellgate");
    machine.assert_finds_nothing();
}

#[test]
fn never_runs_a_binary_from_the_project() {
    for setting in [
        ("PATH", ""),
        ("PATH", "."),
        ("PATH", "bin"),
        ("PATH", "./bin"),
        ("PATH", ":/nowhere"),
        ("PATH", "/nowhere:"),
        ("PATH", "/nowhere::/nowhere"),
        ("CARGO_HOME", "."),
        ("HOME", "."),
    ] {
        let mut machine = Machine::new();
        machine.environment.push((setting.0, setting.1.into()));
        for folder in [".", "bin", ".cargo/bin", "libexec", "target/release"] {
            machine.add_stub(&format!("project/{folder}/shellgate"));
        }
        machine.assert_finds_nothing();
    }
}

#[test]
fn passes_over_what_is_no_program() {
    let machine = Machine::new();
    fs::create_dir_all(machine.path("plugin/libexec/shellgate")).unwrap();
    let world = &machine.world;
    world.write_with_mode("first/shellgate", "", 0o755);
    world.write_with_mode("second/shellgate", "exit 0", 0o644);
    machine.assert_finds_nothing();
}

#[test]
fn a_missing_binary_blocks() {
    Machine::new().assert_finds_nothing();
}

#[test]
fn a_crash_blocks_and_names_the_binary() {
    let machine = Machine::new();
    machine.add_stub("first/shellgate");
    for (ending, status) in [
        ("exit 1", 1),
        ("exit 101", 101),
        ("exit 127", 127),
        ("kill -KILL $$", 137),
        ("kill -TERM $$", 143),
    ] {
        let binary = machine.path("first/shellgate");
        machine.assert_blocks(ending, &format!("{binary} failed with status {status}"));
    }
}

#[test]
fn relays_the_verdicts_of_the_real_gate() {
    let machine = Machine::new();
    machine
        .world
        .link("plugin/libexec/shellgate", tools::gate());
    let launch = |command| {
        let payload = serde_json::json!({
            "hook_event_name": "PreToolUse",
            "tool_name": "Bash",
            "tool_input": {"command": command},
        });
        machine.launch(&payload.to_string())
    };

    assert_eq!(launch("ls").exits(0).text(), "");

    let denial = launch("git status").exits(2);
    let answer: serde_json::Value = serde_json::from_str(&denial.stdout).unwrap();
    assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], "deny");
    assert!(
        denial
            .stderr
            .starts_with("shellgate blocked this command on purpose")
    );
    assert!(!denial.stderr.contains("cargo install"));
}
