//! `shellgate-lab history` on repositories made for the purpose, with the real sandbox, and with the
//! real client before a mock model. Run them through `scripts/test`, which installs the tools.

#![allow(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    clippy::panic,
    reason = "a test fails by panicking"
)]

mod fixture;
#[path = "../../../gate/tests/plugin/mock_model.rs"]
mod mock_model;
mod model;
mod offline;
mod replay;
mod resuming;
mod usage;
#[path = "../../../gate/tests/setup/world.rs"]
mod world;
