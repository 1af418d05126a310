//! Tests of the repository as a Claude Code plugin, of `shellgate install` with the real client, and
//! of the backstop. Run them through `scripts/test`, which installs the tools they need.

// The sandbox is bubblewrap.
#![cfg(target_os = "linux")]
#![allow(
    clippy::indexing_slicing,
    clippy::panic,
    clippy::unwrap_used,
    reason = "a helper fails its test by panicking"
)]

mod agents;
mod backstop;
mod client;
mod dropped;
mod end_to_end;
mod forms;
mod hook_command;
mod installed;
mod launcher;
mod manifests;
mod mock_model;
mod packages;
mod registry;
mod release;
mod sandbox;
mod steps;
mod team;
mod tools;
#[path = "../setup/world.rs"]
mod world;
