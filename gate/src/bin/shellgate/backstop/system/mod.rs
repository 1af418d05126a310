//! What the backstop needs to know of the system. `windows.rs` has the items that `unix.rs`
//! describes.

#[cfg(windows)]
mod command_line;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(super) use unix::*;
#[cfg(windows)]
pub(super) use windows::*;
