//! Installing a release through npm, pip, uv and `cargo binstall`, in an empty home without Rust.

use std::env::consts::ARCH;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::release::{VERSION, package, shell};
use crate::sandbox::{self, HOME, REPOSITORY, Sandbox};
use crate::steps::{BASH, assert_other_work_runs, assert_protected};
use crate::world::Run;
use crate::{registry, steps};

const COPY: &str = "/home/user/.local/share/shellgate/bin/shellgate";
const ON_PATH: &str = "/home/user/.local/bin/shellgate";

#[track_caller]
fn assert_native(file: &str) {
    assert!(fs::read(file).unwrap().starts_with(b"\x7fELF"), "{file}");
}

/// The real client is stopped by a hook that starts `binary`, and nothing before it.
#[track_caller]
fn assert_hook_is(sandbox: &Sandbox, binary: &str) {
    assert_native(binary);
    let report = steps::shellgate(sandbox, binary, &["doctor"]);
    report.assert(0, &format!(" {binary} hook\n"));
    assert_protected(sandbox);
    assert_other_work_runs(sandbox, &BASH);
}

fn prepare_npm(sandbox: &Sandbox) {
    package(sandbox);
    let url = registry::serve(sandbox, &format!("{HOME}/out"));
    let settings =
        format!("registry={url}\nprefix={HOME}/.local\naudit=false\nupdate-notifier=false");
    fs::write(format!("{HOME}/.npmrc"), settings).unwrap();
}

#[test]
fn the_hook_outlasts_the_cache_of_npx() {
    sandbox::run(|sandbox| {
        prepare_npm(sandbox);
        shell(sandbox, "npx --yes shellgate install; npx shellgate doctor");
        shell(sandbox, "npx shellgate check 'git push' || test $? = 1").prints("deny[runs]");
        shell(sandbox, "rm -r .npm");
        assert_hook_is(sandbox, COPY);
    });
}

#[test]
fn npm_puts_the_binary_itself_on_path() {
    sandbox::run(|sandbox| {
        prepare_npm(sandbox);
        shell(sandbox, "npm install --global shellgate");
        assert_native(ON_PATH);
        let chosen = shell(sandbox, "ls .local/lib/node_modules/shellgate/node_modules");
        assert_eq!(chosen.stdout, format!("shellgate-linux-{ARCH}\n"));
        shell(sandbox, &format!("{ON_PATH} install; {ON_PATH} doctor"));
        shell(sandbox, "npm uninstall --global shellgate");
        assert_hook_is(sandbox, COPY);

        shell(sandbox, "cd project; npm install --omit=optional shellgate");
        Run::of(Command::new("node_modules/.bin/shellgate").arg("hook"))
            .exits(2)
            .complains("optional dependencies");
    });
}

#[test]
fn the_wheel_works_through_uvx_and_pip() {
    sandbox::run_with_uv(|sandbox| {
        package(sandbox);
        let uvx = "uv tool run --offline --no-index --find-links out shellgate";
        shell(
            sandbox,
            &format!("{uvx} install; {uvx} doctor; uv cache clean"),
        );
        assert_hook_is(sandbox, COPY);

        let pip = "PIP_BREAK_SYSTEM_PACKAGES=1 pip3 install --user --no-index --find-links out";
        shell(sandbox, &format!("{pip} shellgate; {ON_PATH} install"));
        assert_hook_is(sandbox, ON_PATH);
    });
}

#[test]
fn the_metadata_for_binstall_leads_to_each_binary() {
    sandbox::run(|sandbox| {
        package(sandbox);
        let manifest = fs::read_to_string(Path::new(REPOSITORY).join("gate/Cargo.toml")).unwrap();
        let manifest: toml::Table = manifest.parse().unwrap();
        let systems = manifest["package"]["metadata"]["binstall"]["overrides"].as_table();
        assert_eq!(systems.unwrap().len(), 3);
        for system in systems.unwrap().values() {
            let field = |name: &str| {
                let text = system[name].as_str().unwrap();
                text.replace("{ version }", VERSION)
                    .replace("{ target-arch }", ARCH)
            };
            let archive = field("pkg-url")
                .replace(&format!("{{ repo }}/releases/download/v{VERSION}"), "out");
            let list = if field("pkg-fmt") == "zip" {
                "unzip -l"
            } else {
                "tar -tzf"
            };
            shell(sandbox, &format!("{list} {archive} {}", field("bin-dir"))).prints("shellgate");
        }
    });
}
