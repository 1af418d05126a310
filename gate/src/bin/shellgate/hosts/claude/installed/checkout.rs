//! The folder whose local settings hold for a whole repository, with all its worktrees.

use std::path::{Path, PathBuf};

use crate::places::{self, real_path};

const MAX_BYTES: u64 = 1 << 20;

/// `repository` is the root of a checkout. In a linked worktree, the main one stands for it.
pub(super) fn main(repository: &Path) -> Option<PathBuf> {
    let root = match common_folder(repository) {
        // A bare repository has no main checkout.
        Some(common) => common
            .parent()
            .filter(|_| common.ends_with(".git"))?
            .to_owned(),
        None => repository.to_owned(),
    };
    let is_home = places::home().is_ok_and(|it| real_path(&it) == real_path(&root));
    (!is_home).then_some(root)
}

/// The git folder that a linked worktree shares, if that knows the worktree in turn.
fn common_folder(worktree: &Path) -> Option<PathBuf> {
    let own = pointer(worktree, ".git", "gitdir:")?;
    let is_known = pointer(&own, "gitdir", "")? == real_path(&worktree.join(".git"));
    pointer(&own, "commondir", "").filter(|_| is_known)
}

/// The path that a file in `folder` names after `label`.
fn pointer(folder: &Path, name: &str, label: &str) -> Option<PathBuf> {
    let text = String::from_utf8(places::read(&folder.join(name), MAX_BYTES).ok()??).ok()?;
    let path = text.strip_prefix(label)?.trim();
    // On Windows, looking at `\\host\share` would call a host that a stranger chose.
    let is_remote = path.starts_with(r"\\") || path.starts_with("//");
    (!is_remote).then(|| real_path(&folder.join(path)))
}
