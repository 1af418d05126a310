//! Where the programs under test and the outside tools lie on the host.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// The binary under test. The release workflow names the one that it ships.
pub(crate) fn gate() -> PathBuf {
    let shipped = env::var_os("SHELLGATE_TEST_BINARY");
    shipped.map_or_else(|| env!("CARGO_BIN_EXE_shellgate").into(), PathBuf::from)
}

/// The repository's root, which is also the plugin's.
pub(crate) fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub(crate) fn stub(name: &str) -> PathBuf {
    repository().join("gate/tests/plugin/stubs").join(name)
}

pub(crate) fn bubblewrap() -> PathBuf {
    require("bwrap", on_path("bwrap"))
}

/// The pinned client. One on PATH would be the developer's own, of any version.
pub(crate) fn client() -> PathBuf {
    require("Claude Code", [repository().join(".tools/claude")])
}

/// Holds the other agents' pinned clients.
pub(crate) fn agents() -> PathBuf {
    let folder = repository().join(".tools/agents");
    require("An agent's client", [folder.join("installed")]);
    folder.join("node_modules")
}

/// The prefix of the Node.js that those need.
pub(crate) fn node() -> PathBuf {
    let folder = repository().join(".tools/node");
    require("Node.js 22", [folder.join("bin/node")]);
    folder
}

pub(crate) fn uv() -> PathBuf {
    require("uv", [repository().join(".tools/uv/bin/uv")])
}

/// Holds husky and lint-staged.
pub(crate) fn node_modules() -> PathBuf {
    let folder = repository().join(".tools/hook-managers/node_modules");
    require("lint-staged", [folder.join("lint-staged/package.json")]);
    folder
}

/// The folder that holds the real `pwsh`. The one on PATH is often a wrapper, so we ask it.
pub(crate) fn powershell_home() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let local = repository().join(".tools/powershell/bin/pwsh");
        let home = tempfile::tempdir().unwrap();
        let output = Command::new(require("pwsh", on_path("pwsh").into_iter().chain([local])))
            .args(["-NoProfile", "-NonInteractive", "-Command", "$PSHOME"])
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .env("HOME", home.path())
            .env("POWERSHELL_TELEMETRY_OPTOUT", "1")
            .output()
            .unwrap();
        assert!(output.status.success(), "pwsh does not start: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim().into()
    });
    &FOLDER
}

fn on_path(name: &str) -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path)
        .map(|folder| folder.join(name))
        .collect()
}

fn require(name: &str, candidates: impl IntoIterator<Item = PathBuf>) -> PathBuf {
    candidates
        .into_iter()
        .find(|candidate| candidate.is_file())
        .unwrap_or_else(|| panic!("{name} is missing: run scripts/test, which installs it"))
}
