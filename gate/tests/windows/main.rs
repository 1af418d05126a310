//! What only Windows has. These tests run on the real system, and under wine.

#![cfg(windows)]
#![allow(
    clippy::indexing_slicing,
    clippy::unwrap_used,
    reason = "a test fails by panicking"
)]

mod backstop;
mod machine;
mod stack;
#[path = "../setup/world.rs"]
mod world;
