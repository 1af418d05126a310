//! Cuts a test off from every network but a loopback of its own.
//!
//! The mock model must share the client's network, so the test binary starts itself without one and
//! runs the calling test there.

use std::process::Command;
use std::{env, fs, thread};

const INSIDE: &str = "SHELLGATE_TEST_OFFLINE";

/// Call it once, as the whole of a test.
pub(crate) fn offline(body: impl FnOnce()) {
    if env::var_os(INSIDE).is_some() {
        let devices = fs::read_to_string("/proc/net/dev").unwrap();
        let names = devices.lines().filter_map(|line| line.split_once(':'));
        assert_eq!(names.map(|it| it.0.trim()).collect::<Vec<_>>(), ["lo"]);
        return body();
    }

    // The test harness names each thread after its test.
    let output = Command::new("bwrap")
        .args(["--unshare-net", "--die-with-parent", "--dev-bind", "/", "/"])
        .arg(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap()])
        .env(INSIDE, "1")
        .output()
        .unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    // A name that matches no test also exits 0.
    let has_passed = output.status.success() && stdout.contains(" 1 passed;");
    assert!(has_passed, "{}:\n{stdout}{stderr}", output.status);
}
