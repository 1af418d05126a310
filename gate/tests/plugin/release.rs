//! Installing from the archives that `scripts/package` makes.

use std::env::consts::ARCH;
use std::fs;
use std::process::Command;

use crate::sandbox::{self, GATE, HOME, REPOSITORY, Sandbox};
use crate::steps::{
    BASH, assert_blocked, assert_other_work_runs, assert_protected, install_plugin, shellgate,
};
use crate::world::Run;

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

#[track_caller]
pub(crate) fn shell(_: &Sandbox, line: &str) -> Run {
    let mut shell = Command::new("/bin/sh");
    Run::of(
        shell
            .args(["-ec", line])
            .current_dir(HOME)
            .env("HOME", HOME),
    )
    .exits(0)
}

/// Leaves the release in `~/out`. The other systems' binaries would fail if they were chosen.
pub(crate) fn package(sandbox: &Sandbox) {
    let native = format!("linux-{ARCH}");
    for (platform, name) in [
        ("macos-universal", "shellgate"),
        ("windows-x86_64", "shellgate.exe"),
        (&native, "shellgate"),
    ] {
        fs::create_dir_all(format!("{HOME}/in/{platform}")).unwrap();
        let content = if platform == native {
            fs::read(GATE).unwrap()
        } else {
            b"exit 1".to_vec()
        };
        // Without the mode, as a workflow's artifacts come.
        fs::write(format!("{HOME}/in/{platform}/{name}"), content).unwrap();
    }
    // Symbols would be most of what is compressed.
    shell(sandbox, &format!("strip in/{native}/shellgate"));
    shell(sandbox, &format!("{REPOSITORY}/scripts/package in out"));
    shell(sandbox, "cd out; sha256sum --check SHA256SUMS");
}

#[test]
fn the_binary_in_its_archive_installs_itself() {
    sandbox::run(|sandbox| {
        package(sandbox);
        let name = format!("shellgate-{VERSION}-linux-{ARCH}");
        shell(sandbox, &format!("tar -xzf out/{name}.tar.gz"));
        let binary = format!("{HOME}/{name}/shellgate");
        shellgate(sandbox, &binary, &["install"]).exits(0);
        assert_protected(sandbox);
        assert_other_work_runs(sandbox, &BASH);
    });
}

#[test]
fn the_plugin_archive_needs_nothing_else() {
    sandbox::run(|sandbox| {
        package(sandbox);
        let unpack = format!("unzip -q out/shellgate-{VERSION}-plugin.zip -d plugin");
        shell(sandbox, &unpack);
        install_plugin(sandbox, &format!("{HOME}/plugin"));
        assert_protected(sandbox);
        assert_other_work_runs(sandbox, &BASH);
    });
}

#[test]
fn a_platforms_archive_is_a_plugin_that_starts_no_shell() {
    sandbox::run(|sandbox| {
        package(sandbox);
        let name = format!("shellgate-{VERSION}-linux-{ARCH}");
        shell(sandbox, &format!("tar -xzf out/{name}.tar.gz"));
        install_plugin(sandbox, &format!("{HOME}/{name}"));
        assert_protected(sandbox);
        assert_other_work_runs(sandbox, &BASH);
        shellgate(sandbox, GATE, &["doctor"]).prints("${CLAUDE_PLUGIN_ROOT}/shellgate hook");

        fs::remove_file(format!("{HOME}/{name}/shellgate")).unwrap();
        assert_blocked(&BASH.call_git(sandbox), &["shellgate"]);
    });
}
