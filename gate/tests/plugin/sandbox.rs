//! Runs a test inside bubblewrap: loopback only, no root, no inherited environment, a throw-away
//! home, a stub for git, and nothing of the host that can be written to.
//!
//! The mock model must share the client's network namespace, so the test binary starts itself in
//! the sandbox and runs the calling test there.

use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

use crate::tools;

pub(crate) const HOME: &str = "/home/user";
pub(crate) const PROJECT: &str = "/home/user/project";
pub(crate) const PATH: &str = "/opt/bin:/opt/powershell/home:/usr/bin:/bin";
/// The same with every agent's client, under `run_with_agents`.
pub(crate) const AGENTS_PATH: &str = "/opt/agents/node_modules/.bin:/opt/node/bin:/opt/bin:\
    /opt/powershell/home:/usr/local/bin:/usr/bin:/bin";
pub(crate) const CLIENT: &str = "/opt/claude";
pub(crate) const REPOSITORY: &str = "/opt/repository";
/// The manifests and hooks alone, since the launcher would find a binary in the repository's
/// `target/`. The space tests the quoting.
pub(crate) const PLUGIN: &str = "/opt/the plugin";
/// The gate, where the launcher does not look.
pub(crate) const GATE: &str = "/opt/build/shellgate";
pub(crate) const NODE_MODULES: &str = "/opt/node_modules";
/// The sandbox's own `/etc`, which a test may write to.
pub(crate) const MANAGED_SETTINGS: &str = "/etc/claude-code/managed-settings.json";

const GIT_CALLS: &str = "/tmp/git-calls";
const TEST_BINARY: &str = "/opt/build/tests";
const INSIDE: &str = "SHELLGATE_TEST_SANDBOX";

/// Proof that the code which holds it runs in the sandbox.
pub(crate) struct Sandbox(());

/// Runs `body` in a fresh sandbox. Call it once, as the whole of a test.
pub(crate) fn run(body: impl FnOnce(&Sandbox)) {
    run_with(hide_git, body);
}

/// The same with the system's git, which can reach only what the test makes.
pub(crate) fn run_with_git(body: impl FnOnce(&Sandbox)) {
    run_with(|_| {}, body);
}

/// The same with the system's git and every agent's client.
pub(crate) fn run_with_agents(body: impl FnOnce(&Sandbox)) {
    run_with(mount_agents, body);
}

/// The same as [`run`], with uv.
pub(crate) fn run_with_uv(body: impl FnOnce(&Sandbox)) {
    let prepare = |command: &mut Command| {
        hide_git(command);
        mount(command, tools::uv(), "/opt/bin/uv");
    };
    run_with(prepare, body);
}

fn run_with(prepare: fn(&mut Command), body: impl FnOnce(&Sandbox)) {
    if env::var_os(INSIDE).is_some() {
        return body(&Sandbox(()));
    }

    // The test harness names each thread after its test.
    let test = thread::current().name().unwrap().to_owned();
    let output = bubblewrap(prepare)
        .args(["timeout", "900", TEST_BINARY, "--exact", &test])
        .output()
        .unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    // A name that matches no test also exits 0.
    assert!(
        output.status.success() && stdout.contains(" 1 passed;"),
        "in the sandbox, {}:\n{stdout}{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
}

/// The arguments of each call that reached the stub for git, one call to a line.
pub(crate) fn git_calls() -> String {
    fs::read_to_string(GIT_CALLS).unwrap_or_default()
}

pub(crate) fn forget_git_calls() {
    fs::remove_file(GIT_CALLS).unwrap();
}

fn bubblewrap(prepare: fn(&mut Command)) -> Command {
    let mut command = Command::new(tools::bubblewrap());
    command
        .env_clear()
        .env(INSIDE, "1")
        .env("PATH", PATH)
        .args(["--unshare-all", "--die-with-parent", "--new-session"])
        .args(["--uid", "1000", "--gid", "1000"])
        .args(["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"])
        .args(["--tmpfs", HOME, "--dir", PROJECT, "--chdir", PROJECT]);
    mount_system(&mut command);
    prepare(&mut command);
    mount_programs(&mut command);
    command
}

fn mount_system(command: &mut Command) {
    for path in [
        "/usr",
        "/etc/alternatives",
        "/etc/ld.so.cache",
        "/etc/profile",
    ] {
        command.args(["--ro-bind-try", path, path]);
    }
    for path in ["/bin", "/lib", "/lib64"] {
        match fs::read_link(path) {
            Ok(target) => command.arg("--symlink").arg(target).arg(path),
            Err(_) => command.args(["--ro-bind-try", path, path]),
        };
    }
    // pwsh does not start for a user without a name.
    let passwd = tools::repository().join("gate/tests/plugin/passwd");
    mount(command, passwd, "/etc/passwd");
}

fn hide_git(command: &mut Command) {
    for folder in ["/usr/local", "/usr/lib/git-core", "/usr/libexec/git-core"] {
        if Path::new(folder).is_dir() {
            command.args(["--tmpfs", folder]);
        }
    }
    // A read-only folder takes no new mount point, so a host without git gets the stub elsewhere.
    let git = if Path::new("/usr/bin/git").exists() {
        "/usr/bin/git"
    } else {
        "/opt/bin/git"
    };
    mount(command, tools::stub("git"), git);
}

fn mount_agents(command: &mut Command) {
    mount(command, tools::agents(), "/opt/agents/node_modules");
    mount(command, tools::node(), "/opt/node");
    mount(command, tools::client(), "/opt/bin/claude");
    // Copilot needs them even for plain HTTP.
    mount(command, "/etc/ssl/certs", "/etc/ssl/certs");
}

fn mount_programs(command: &mut Command) {
    mount(command, env::current_exe().unwrap(), TEST_BINARY);
    mount(command, tools::gate(), GATE);
    mount(command, tools::client(), CLIENT);
    mount(command, tools::stub("approver"), "/opt/bin/approver");
    mount(command, tools::repository(), REPOSITORY);
    mount(command, tools::node_modules(), NODE_MODULES);
    for folder in [".claude-plugin", "hooks"] {
        let inside = format!("{PLUGIN}/{folder}");
        mount(command, tools::repository().join(folder), &inside);
    }

    let powershell = tools::powershell_home();
    mount(command, powershell, "/opt/powershell/home");
    // conda's build keeps its libraries in a sibling folder.
    command
        .arg("--ro-bind-try")
        .arg(powershell.with_file_name("lib"))
        .arg("/opt/powershell/lib");
}

fn mount(command: &mut Command, host: impl AsRef<Path>, inside: &str) {
    command.arg("--ro-bind").arg(host.as_ref()).arg(inside);
}

#[test]
fn isolates_the_test_from_the_host() {
    use std::os::unix::fs::MetadataExt;

    run(|_| {
        let devices = fs::read_to_string("/proc/net/dev").unwrap();
        let interfaces: Vec<_> = devices
            .lines()
            .filter_map(|line| Some(line.split_once(':')?.0.trim()))
            .collect();
        assert_eq!(interfaces, ["lo"]);

        let mut variables: Vec<_> = env::vars().map(|(name, _)| name).collect();
        variables.sort();
        assert_eq!(variables, ["PATH", "PWD", INSIDE]);

        assert_eq!(fs::metadata("/proc/self").unwrap().uid(), 1000);
        assert!(!Path::new("/root").exists());
        for folder in ["/home", HOME] {
            assert_eq!(fs::read_dir(folder).unwrap().count(), 1, "{folder}");
        }
    });
}
