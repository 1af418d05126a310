//! Which names of commands mean which program.

pub(crate) const GIT: &str = "git";

/// What follows `git-` in the names of the helpers that git ships. `git-lfs` is not among them.
const HELPERS: &str = "\
    add am annotate apply archimport archive bisect blame branch bugreport bundle cat-file \
    check-attr check-ignore check-mailmap check-ref-format checkout checkout-index cherry \
    cherry-pick clean clone column commit commit-graph commit-tree config count-objects \
    credential credential-cache credential-store cvsexportcommit cvsimport cvsserver daemon \
    describe diagnose diff diff-files diff-index diff-tree difftool fast-export fast-import \
    fetch fetch-pack filter-branch fmt-merge-msg for-each-ref for-each-repo format-patch fsck \
    fsck-objects gc get-tar-commit-id grep hash-object help hook http-backend http-fetch \
    http-push imap-send index-pack init init-db instaweb interpret-trailers log ls-files \
    ls-remote ls-tree mailinfo mailsplit maintenance merge merge-base merge-file merge-index \
    merge-octopus merge-one-file merge-ours merge-recursive merge-resolve merge-subtree \
    merge-tree mergetool mktag mktree multi-pack-index mv name-rev notes p4 pack-objects \
    pack-redundant pack-refs patch-id prune prune-packed pull push quiltimport range-diff \
    read-tree rebase receive-pack reflog refs remote remote-ext remote-fd remote-ftp \
    remote-ftps remote-http remote-https repack replace replay request-pull rerere reset \
    restore rev-list rev-parse revert rm send-email send-pack shell shortlog show show-branch \
    show-index show-ref sparse-checkout stage stash status stripspace submodule subtree svn \
    switch symbolic-ref tag unpack-file unpack-objects update-index update-ref \
    update-server-info upload-archive upload-pack var verify-commit verify-pack verify-tag \
    version whatchanged worktree write-tree \
    ";

/// Whether a command of this name starts the program on some system: Windows and macOS ignore case.
pub(crate) fn is_named(path: &str, program: &str) -> bool {
    base_name(path).eq_ignore_ascii_case(base_name(program))
}

pub(crate) fn is_git(path: &str) -> bool {
    is_named(path, GIT) || git_helper(path).is_some()
}

/// The subcommand that a command such as `git-push` stands for.
pub(crate) fn git_helper(path: &str) -> Option<&'static str> {
    let (prefix, helper) = base_name(path).split_once('-')?;
    let mut known = HELPERS.split_whitespace();
    (prefix.eq_ignore_ascii_case(GIT)).then(|| known.find(|it| it.eq_ignore_ascii_case(helper)))?
}

fn base_name(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let stem = name.rsplit_once('.');
    let stem = stem.filter(|(_, extension)| extension.eq_ignore_ascii_case("exe"));
    stem.map_or(name, |(stem, _)| stem)
}
