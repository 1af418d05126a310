//! The backstop: this binary, started under a guarded program's name from a session's folder,
//! which is first on the agent's PATH.

pub(crate) mod approvals;
pub(crate) mod bridge;
mod exemptions;
mod git;
mod processes;
mod real;
pub(crate) mod session;
mod shells;
pub(crate) mod stand_in;
pub(crate) mod start;
mod system;

use std::io;
use std::path::PathBuf;

use crate::log;
pub(crate) use real::search_path;
pub(crate) use shells::Variables;

/// Holds a folder for each session.
fn folder() -> io::Result<PathBuf> {
    Ok(log::folder()?.join("backstop"))
}
