//! What git knows of the commits: their order, their ancestors and their diffs.

use std::collections::HashSet;

use anyhow::{Context, Result};

use crate::gates::Repository;

pub(super) struct Commit {
    pub(super) id: String,
    pub(super) parents: Vec<String>,
    pub(super) message: String,
}

/// A commit's name and those of all its ancestors.
pub(super) type Ancestry = HashSet<String>;

/// One file's part in a commit. For a merge there is one for each parent that it differs from.
pub(super) struct FileChange {
    pub(super) old_path: String,
    pub(super) path: String,
    /// The blobs before and after, if the file was only edited: not added, deleted, renamed or
    /// given another mode.
    pub(super) edit: Option<[String; 2]>,
}

/// Every commit that leads to `head`, each after its parents.
pub(super) fn leading_to(repository: &Repository, head: &str) -> Result<Vec<Commit>> {
    let listing = repository.ask(&[
        "rev-list",
        "--topo-order",
        "--reverse",
        "--no-commit-header",
        "--encoding=UTF-8",
        "--format=%x00%H %P%n%B",
        head,
        "--",
    ])?;
    let commit = |record: &str| {
        let (names, message) = record.split_once('\n')?;
        let mut names = names.split_whitespace().map(str::to_owned);
        Some(Commit {
            id: names.next()?,
            parents: names.collect(),
            message: message.trim().to_owned(),
        })
    };
    let commits: Option<_> = listing.split('\0').skip(1).map(commit).collect();
    commits.context("git listed the commits in an unknown form")
}

/// Enough of a commit's name to tell it from the others.
pub(super) fn short(id: &str) -> &str {
    id.get(..12).unwrap_or(id)
}

impl Commit {
    pub(super) fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    pub(super) fn ancestry(&self, repository: &Repository) -> Result<Ancestry> {
        let listing = repository.ask(&["rev-list", &self.id, "--"])?;
        Ok(listing.lines().map(str::to_owned).collect())
    }

    pub(super) fn changes(
        &self,
        repository: &Repository,
        pathspecs: &[String],
    ) -> Result<Vec<FileChange>> {
        let listing = self.diff_tree(repository, &["--raw", "-z"], pathspecs)?;
        let mut fields = listing.split_terminator('\0');
        let mut changes = Vec::new();
        while let Some(header) = fields.next() {
            let change = FileChange::parse(header, &mut fields);
            changes.push(change.context("git listed the changes in an unknown form")?);
        }
        Ok(changes)
    }

    /// For a merge, the diffs against each parent in turn.
    pub(super) fn diff(&self, repository: &Repository, pathspecs: &[String]) -> Result<String> {
        self.diff_tree(repository, &["--patch", "--unified=8"], pathspecs)
    }

    fn diff_tree(
        &self,
        repository: &Repository,
        form: &[&str],
        pathspecs: &[String],
    ) -> Result<String> {
        let mut arguments = vec!["diff-tree", "-r", "-m", "--root", "--find-renames"];
        arguments.extend(form);
        arguments.extend(["--no-commit-id", &self.id, "--"]);
        arguments.extend(pathspecs.iter().map(String::as_str));
        repository.ask(&arguments)
    }
}

impl FileChange {
    /// `header` is `:MODE MODE BLOB BLOB STATUS`. One path follows, or two for a rename.
    fn parse<'a>(header: &str, paths: &mut impl Iterator<Item = &'a str>) -> Option<Self> {
        let words: Vec<_> = header.strip_prefix(':')?.split(' ').collect();
        let [old_mode, mode, old_blob, blob, status] = words.try_into().ok()?;
        let old_path = paths.next()?;
        let path = if status.starts_with('R') {
            paths.next()?
        } else {
            old_path
        };
        let is_edit = status == "M" && old_mode == mode && mode.starts_with("100");
        Some(Self {
            old_path: old_path.to_owned(),
            path: path.to_owned(),
            edit: is_edit.then(|| [old_blob.to_owned(), blob.to_owned()]),
        })
    }
}
