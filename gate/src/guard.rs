//! The guarded program: which names start it, and where a text mentions it.

use std::ops::Range;
use std::sync::LazyLock;

use regex_automata::Input;
use regex_automata::dfa::{Automaton, sparse::DFA};

use crate::names::Names;

pub(crate) const NAME: &str = "git";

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
static FINDER: LazyLock<Option<DFA<&[u8]>>> = LazyLock::new(|| {
    let bytes = include_bytes!(concat!(env!("OUT_DIR"), "/git.dfa"));
    DFA::from_bytes(bytes).ok().map(|(automaton, _)| automaton)
});

/// Whether a [program name](crate::program::program_name) is git or one of its own helpers.
pub(crate) fn is_guarded(name: &str) -> bool {
    name.strip_prefix(NAME).is_some_and(|rest| {
        matches!(rest, "" | "k")
            || rest
                .strip_prefix('-')
                .is_some_and(|it| HELPERS.contains(it))
    })
}

/// Whether mentions can be found. If not, every command is denied.
pub(crate) fn is_ready() -> bool {
    FINDER.is_some()
}

/// Each place where the name's letters stand, in any case, even inside another word.
pub(crate) fn mentions(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        // A search fails only on options that this automaton was built without.
        let found = FINDER
            .as_ref()?
            .try_search_fwd(&Input::new(text).range(from..));
        from = found.ok()??.offset();
        Some(from - NAME.len()..from)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_git_and_its_own_helpers_are_guarded() {
        assert!(
            ["git", "gitk", "git-upload-pack", "git-add"]
                .into_iter()
                .all(is_guarded)
        );
        assert!(
            !["git-lfs", "git-", "github", "git-cliff", "legit"]
                .into_iter()
                .any(is_guarded)
        );
    }

    #[test]
    fn mentions_are_found_in_any_case_and_place() {
        assert_eq!(
            mentions("GitgIT é digit gi").collect::<Vec<_>>(),
            [0..3, 3..6, 12..15]
        );
    }
}
