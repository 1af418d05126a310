//! `hooks/launch.sh`: which binary it runs, and what it makes of a failure.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::tools;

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
    root: TempDir,
    environment: Vec<(&'static str, String)>,
}

impl Machine {
    fn new() -> Self {
        let root = TempDir::with_prefix("a b [c] $d ").unwrap();
        let folder = root.path().display();
        let environment = vec![
            ("PATH", format!("{folder}/first:{folder}/second")),
            ("HOME", format!("{folder}/home")),
        ];
        let machine = Self { root, environment };
        machine.link(&tools::repository().join("hooks/launch.sh"), LAUNCHER);
        fs::create_dir(machine.path("project")).unwrap();
        machine
    }

    fn path(&self, path: &str) -> String {
        format!("{}/{path}", self.root.path().display())
    }

    fn prepare(&self, path: &str) -> PathBuf {
        let path = PathBuf::from(self.path(path));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    /// Links, because a fresh copy cannot be run while another test's child has it open.
    fn link(&self, target: &Path, path: &str) {
        symlink(target, self.prepare(path)).unwrap();
    }

    fn add_stub(&self, path: &str) {
        self.link(&tools::stub("shellgate"), path);
    }

    fn launch(&self, payload: &str) -> Output {
        let stdin = self.path("payload");
        fs::write(&stdin, payload).unwrap();
        Command::new(self.path(LAUNCHER))
            .current_dir(self.path("project"))
            .env_clear()
            .envs(self.environment.clone())
            .stdin(File::open(stdin).unwrap())
            .output()
            .unwrap()
    }

    #[track_caller]
    fn assert_runs(&self, binary: &str) {
        let output = self.launch("exit 0");
        assert_eq!(output.status.code(), Some(0), "{output:?}");
        assert_eq!(text(&output.stderr), "");
        let call = format!("{} hook\n", self.path(binary));
        assert_eq!(text(&output.stdout), call);
    }

    #[track_caller]
    fn assert_blocks(&self, payload: &str, cause: &str) {
        let output = self.launch(payload);
        let install = format!(
            "cargo install --locked --path \"{}\"",
            self.path("plugin/gate")
        );
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        assert!(text(&output.stderr).contains(cause), "{output:?}");
        assert!(text(&output.stderr).contains(&install), "{output:?}");
    }

    #[track_caller]
    fn assert_finds_nothing(&self) {
        self.assert_blocks("exit 0", "its binary is not in the plugin");
    }
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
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
        fs::write(machine.prepare("plugin/libexec/platforms"), "").unwrap();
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
    fs::write(machine.prepare("plugin/libexec/platforms"), "").unwrap();
    machine.add_stub("plugin/libexec/windows-x86_64/shellgate.exe");
    let output = machine.launch("exit 0");
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    assert!(text(&output.stderr).contains("in a clone"), "{output:?}");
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
    for (path, content, mode) in [
        ("first/shellgate", "", 0o755),
        ("second/shellgate", "exit 0", 0o644),
    ] {
        let path = machine.prepare(path);
        fs::write(&path, content).unwrap();
        fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
    }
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
    machine.link(&tools::gate(), "plugin/libexec/shellgate");
    let launch = |command| {
        let payload = serde_json::json!({
            "hook_event_name": "PreToolUse",
            "tool_name": "Bash",
            "tool_input": {"command": command},
        });
        machine.launch(&payload.to_string())
    };

    let pass = launch("ls");
    assert_eq!(pass.status.code(), Some(0), "{pass:?}");
    assert_eq!((text(&pass.stdout), text(&pass.stderr)), ("", ""));

    let denial = launch("git status");
    assert_eq!(denial.status.code(), Some(2), "{denial:?}");
    let answer: serde_json::Value = serde_json::from_slice(&denial.stdout).unwrap();
    assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], "deny");
    assert!(text(&denial.stderr).starts_with("shellgate blocked this command on purpose"));
    assert!(!text(&denial.stderr).contains("cargo install"));
}
