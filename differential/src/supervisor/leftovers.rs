//! Ends the processes that a run leaves behind.
//!
//! A hook's process group can be ended on every Unix. On Linux the supervisor also becomes the
//! parent of each orphan, and so finds those that have left their group.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::{fs, io, process};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};

use crate::host::GROUP_FILE;

pub(super) fn adopt() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    Ok(())
}

/// A hook's home goes when its call ends. Other orphans, such as a compiler's server, may still be
/// in use.
pub(super) fn end_those_of_past_calls(root: &Path, worker: Pid) {
    for orphan in children().into_iter().filter(|it| *it != worker) {
        let variables = fs::read(format!("/proc/{orphan}/environ")).unwrap_or_default();
        let mut variables = variables.split(|it| *it == 0);
        let home = variables.find_map(|it| it.strip_prefix(b"HOME="));
        let home = home.map(|it| Path::new(OsStr::from_bytes(it)));
        if home.is_some_and(|it| it.starts_with(root) && !it.exists()) {
            _ = kill_process(orphan, Signal::KILL);
        }
        _ = waitpid(Some(orphan), WaitOptions::NOHANG);
    }
}

/// For when the worker is gone.
pub(super) fn end_all(root: &Path) {
    for folder in fs::read_dir(root).into_iter().flatten().flatten() {
        for group in ids_in(&folder.path().join(GROUP_FILE)) {
            _ = kill_process_group(group, Signal::KILL);
        }
    }
    // Each one that ends hands its own children over.
    loop {
        let mut ended = children();
        ended.retain(|it| kill_process(*it, Signal::KILL).is_ok());
        ended.retain(|it| waitpid(Some(*it), WaitOptions::empty()).is_ok());
        if ended.is_empty() {
            return;
        }
    }
}

fn children() -> Vec<Pid> {
    let id = process::id();
    ids_in(Path::new(&format!("/proc/{id}/task/{id}/children")))
}

fn ids_in(file: &Path) -> Vec<Pid> {
    let text = fs::read_to_string(file).unwrap_or_default();
    let ids = text.split_whitespace().filter_map(|it| it.parse().ok());
    // To `kill`, the group 1 would mean every process.
    ids.filter(|it| *it > 1).filter_map(Pid::from_raw).collect()
}
