//! Claude Code's Windows client, and cmd as an oracle. `scripts/test-windows` runs these in its sandbox.

#![cfg(windows)]
#![allow(
    clippy::indexing_slicing,
    clippy::unwrap_used,
    reason = "a test fails by panicking"
)]

mod batch;
mod client;
#[path = "../windows/machine.rs"]
mod machine;
#[allow(dead_code, reason = "no suite needs all of it")]
#[path = "../../src/bin/shellgate/mock/mod.rs"]
mod mock;
#[path = "../setup/world.rs"]
mod world;

use std::env;
use std::path::{self, PathBuf};

use world::World;

fn sandboxed_world(prefix: &str) -> World {
    let is_sandboxed = env::var_os("SHELLGATE_TEST_SANDBOX").is_some();
    assert!(is_sandboxed, "run this through scripts/test-windows");
    World::called(prefix)
}

fn in_repository(name: &str) -> PathBuf {
    path::absolute(format!("{}/../{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn powershell_folder() -> PathBuf {
    in_repository(".tools/windows-powershell/powershell")
}
