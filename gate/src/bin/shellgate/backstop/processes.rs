//! The processes that led to this one.

use std::path::PathBuf;
use std::process;

use shellgate::backstop;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

/// Ids are used again, so a line of parents can run in a circle.
const MAX_DEPTH: usize = 128;

pub(super) struct Process {
    pub(super) id: u32,
    pub(super) parent: Option<u32>,
    #[cfg(windows)]
    pub(super) name: PathBuf,
    pub(super) words: Vec<String>,
    /// Where it may have been started. A script changes its folder, but not its first environment.
    pub(super) folders: Vec<PathBuf>,
    /// The script of a package that it runs for.
    pub(super) script: Option<String>,
}

/// This process, its parent, and so on as far as the system shows them.
pub(super) fn lineage() -> impl Iterator<Item = Process> {
    lineage_of(process::id())
}

pub(super) fn lineage_of(id: u32) -> impl Iterator<Item = Process> {
    let mut system = System::new().ok();
    let details = ProcessRefreshKind::nothing()
        .without_tasks()
        .with_cmd(UpdateKind::Always)
        .with_cwd(UpdateKind::Always)
        .with_environ(UpdateKind::Always);
    let mut next = Some(id);
    let parents = std::iter::from_fn(move || {
        let system = system.as_mut()?;
        let id = Pid::from_u32(next?);
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, details);
        let found = system.process(id)?;
        next = found.parent().map(Pid::as_u32);
        let variable = |name: &str| {
            let mut variables = found.environ().iter();
            variables.find_map(|it| it.to_str()?.strip_prefix(name)?.strip_prefix('='))
        };
        let folders = variable("PWD").map(PathBuf::from).into_iter();
        let words = found
            .cmd()
            .iter()
            .map(|it| it.to_string_lossy().into_owned());
        Some(Process {
            id: id.as_u32(),
            parent: next,
            #[cfg(windows)]
            name: found.name().into(),
            words: words.collect(),
            folders: folders.chain(found.cwd().map(PathBuf::from)).collect(),
            script: backstop::script_variable()
                .and_then(variable)
                .map(str::to_owned),
        })
    });
    parents.take(MAX_DEPTH)
}
