//! The guarded programs: which names start one, and where a text mentions one.

use std::ops::Range;
use std::sync::LazyLock;

use regex_automata::Input;
use regex_automata::dfa::{Automaton, dense::DFA};
use regex_automata::util::wire::AlignAs;

use crate::names::Names;

pub(crate) const GIT: &str = "git";

/// What follows `git-` in the names of the programs that git ships.
const HELPERS: Names = Names(
    "
    add add--interactive am annotate apply archimport archive backfill bash bisect bisect--helper
    blame branch bugreport bundle cat-file check-attr check-ignore check-mailmap check-ref-format
    checkout checkout--worker checkout-index cherry cherry-pick citool clean clone cmd column
    commit commit-graph commit-tree config count-objects credential credential-cache
    credential-cache--daemon credential-libsecret credential-netrc credential-osxkeychain
    credential-store credential-wincred cvsexportcommit cvsimport cvsserver daemon describe
    diagnose diff diff-files diff-index diff-pairs diff-tree difftool difftool--helper
    env--helper fast-export fast-import fetch fetch-pack filter-branch fmt-merge-msg for-each-ref
    for-each-repo format-patch fsck fsck-objects fsmonitor--daemon gc get-tar-commit-id grep gui
    gui--askpass gui--askyesno hash-object help history hook http-backend http-fetch http-push
    imap-send index-pack init init-db instaweb interpret-trailers last-modified log ls-files
    ls-remote ls-tree mailinfo mailsplit maintenance merge merge-base merge-file merge-index
    merge-octopus merge-one-file merge-ours merge-recursive merge-resolve merge-subtree
    merge-tree mergetool mergetool--lib mktag mktree multi-pack-index mv name-rev notes p4
    pack-objects pack-redundant pack-refs patch-id prune prune-packed pull push quiltimport
    range-diff read-tree rebase receive-pack reflog refs remote remote-ext remote-fd remote-ftp
    remote-ftps remote-http remote-https repack replace replay repo request-pull rerere reset
    restore rev-list rev-parse revert rm send-email send-pack sh-i18n sh-i18n--envsubst sh-prompt
    sh-setup shell shortlog show show-branch show-index show-ref sparse-checkout stage stash
    status stripspace submodule submodule--helper subtree svn switch symbolic-ref tag unpack-file
    unpack-objects update-index update-ref update-server-info upload-archive upload-pack var
    verify-commit verify-pack verify-tag version web--browse whatchanged worktree write-tree",
);

/// Built by `build.rs`. Loading only checks it, and copies nothing.
static FINDER: LazyLock<Option<DFA<&[u32]>>> = LazyLock::new(|| {
    static BUILT: &AlignAs<[u8], u32> = &AlignAs {
        _align: [],
        bytes: *include_bytes!(concat!(env!("OUT_DIR"), "/git.dfa")),
    };
    DFA::from_bytes(&BUILT.bytes)
        .ok()
        .map(|(automaton, _)| automaton)
});

/// Whether mentions can be found. If not, every command is denied.
pub(crate) fn is_ready() -> bool {
    FINDER.is_some()
}

pub(crate) fn is_subcommand_of_git(word: &str) -> bool {
    HELPERS.contains(word)
}

/// git, and the programs that a policy adds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Guard {
    others: Vec<String>,
}

impl Guard {
    /// The names are ASCII, in the form of a [program name](crate::program_name::program_name).
    pub(crate) fn new(others: Vec<String>) -> Self {
        Self { others }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        [GIT]
            .into_iter()
            .chain(self.others.iter().map(String::as_str))
    }

    /// The guarded program that a mention or a covered name stands for.
    pub(crate) fn name_for(&self, word: &str) -> &str {
        self.names()
            .find(|name| name.eq_ignore_ascii_case(word))
            .unwrap_or(GIT)
    }

    /// Whether a program name is guarded. git's own helpers are.
    pub(crate) fn covers(&self, name: &str) -> bool {
        let is_git = name.strip_prefix(GIT).is_some_and(|rest| {
            matches!(rest, "" | "k") || rest.strip_prefix('-').is_some_and(is_subcommand_of_git)
        });
        is_git || self.others.iter().any(|other| other == name)
    }

    /// Each place where a name's letters stand, in any case, even inside another word.
    pub(crate) fn mentions<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let others = self.others.iter().flat_map(|name| {
            let windows = text.as_bytes().windows(name.len()).enumerate();
            let found = windows.filter(|(_, window)| window.eq_ignore_ascii_case(name.as_bytes()));
            found.map(|(at, window)| at..at + window.len())
        });
        mentions_of_git(text).chain(others)
    }
}

fn mentions_of_git(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        // Most texts lack even the first letter, and looking for one byte is much quicker.
        from += text
            .as_bytes()
            .get(from..)?
            .iter()
            .position(|it| matches!(it, b'g' | b'G'))?;
        // A search fails only on options that this automaton was built without.
        let found = FINDER
            .as_ref()?
            .try_search_fwd(&Input::new(text).range(from..));
        from = found.ok()??.offset();
        Some(from - GIT.len()..from)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guard() -> Guard {
        Guard::new(vec!["gh".to_owned()])
    }

    #[test]
    fn of_longer_names_only_gits_own_helpers_are_guarded() {
        let covers = |name| guard().covers(name);
        assert!(
            ["git", "gitk", "git-upload-pack", "git-add", "gh"]
                .into_iter()
                .all(covers)
        );
        assert!(
            !["git-lfs", "git-", "github", "legit", "gh-add"]
                .into_iter()
                .any(covers)
        );
    }

    #[test]
    fn mentions_are_found_in_any_case_and_place() {
        assert_eq!(
            guard()
                .mentions("GitgIT é digit gi hiGh")
                .collect::<Vec<_>>(),
            [0..3, 3..6, 12..15, 21..23]
        );
    }
}
