//! The calls of git that only inspect.
//!
//! A row lists no option that writes a file or names a program, such as `--output`, `--ext-diff`
//! and `git grep -O`. An option has a bare `=` only if git takes the next word for its value.

use super::Operands::{Any, Key, Last, None, One, Plain, Reference, Refspecs, Revised};
use super::{Matcher, Shape, Usage};
use crate::verdict::{Request, bash, pwsh};

const fn row(
    id: &'static str,
    usage: Usage<'static>,
    examples: &'static [Request<'static>],
    near_misses: &'static [Request<'static>],
) -> Shape {
    Shape {
        id,
        reason: "It only inspects the repository.",
        matcher: Matcher::Call(usage),
        examples,
        near_misses,
    }
}

macro_rules! diff_options {
    () => {
        " -p -u -s -z -w -b -a -R -W -D -r -t -c -m -U[=] -M[=] -C[=] -B[=] -S= -G= -I= --patch
        --no-patch --raw --patch-with-stat --patch-with-raw --stat[=] --stat-width= --stat-count=
        --stat-name-width= --numstat --shortstat --dirstat[=] --summary --compact-summary
        --name-only --name-status --check --exit-code --quiet --unified[=] --color[=] --no-color
        --color-moved[=] --color-moved-ws= --color-words[=] --word-diff[=] --word-diff-regex=
        --minimal --patience --histogram --diff-algorithm= --diff-filter= --find-renames[=]
        --find-copies[=] --find-copies-harder --no-renames --find-object= --pickaxe-all
        --pickaxe-regex --relative[=] --text --binary --full-index --abbrev[=] --no-abbrev
        --ignore-all-space --ignore-space-change --ignore-space-at-eol --ignore-cr-at-eol
        --ignore-blank-lines --ignore-submodules[=] --submodule[=] --function-context
        --inter-hunk-context= --src-prefix= --dst-prefix= --no-prefix --no-ext-diff --no-textconv
        --cc --irreversible-delete --break-rewrites[=] --indent-heuristic --default-prefix
        --ws-error-highlight= "
    };
}

macro_rules! revision_options {
    () => {
        " -NUM -n= -i -E -F -P -g --max-count= --skip= --since= --after= --until= --before= --author=
        --committer= --grep= --all-match --invert-grep --regexp-ignore-case --extended-regexp
        --fixed-strings --perl-regexp --merges --no-merges --min-parents[=] --max-parents[=]
        --first-parent --not --all --branches[=] --tags[=] --remotes[=] --glob= --exclude=
        --reflog --walk-reflogs --cherry --cherry-pick --cherry-mark --left-right --left-only
        --right-only --boundary --ancestry-path[=] --full-history --simplify-by-decoration
        --simplify-merges --date-order --author-date-order --topo-order --reverse --no-walk[=]
        --pretty[=] --format[=] --oneline --abbrev-commit --no-abbrev-commit --date= --relative-date
        --parents --children --graph --notes[=] --no-notes --show-signature --no-show-signature "
    };
}

macro_rules! log_options {
    () => {
        concat!(
            "-q -L= --decorate[=] --no-decorate --source --follow --full-diff --mailmap
            --diff-merges= --merge --use-mailmap --show-notes[=] --log-size",
            revision_options!(),
            diff_options!()
        )
    };
}

macro_rules! listing_options {
    () => {
        " -i --ignore-case --sort= --format= --color[=] --column[=] --no-column --contains[=]
        --no-contains[=] --merged[=] --no-merged[=] --points-at= "
    };
}

const BRANCH_OPTIONS: &str = concat!(
    "-l -a -r -v --list --all --remotes --verbose --show-current --no-color --abbrev[=] --no-abbrev",
    listing_options!()
);
const TAG_OPTIONS: &str = concat!("-l -n[=] --list", listing_options!());

/// With one of these, an operand is a pattern and not a new name.
const LISTING: &str = "-l --list --contains --no-contains --merged --no-merged --points-at";

macro_rules! config_options {
    () => {
        " -z -f= --null --global --system --local --worktree --file= --show-origin --show-scope
        --name-only --includes --no-includes --bool --int --path --type= --default= "
    };
}

#[rustfmt::skip]
pub(super) const SHAPES: &[Shape] = &[
    row("git-version",
        Usage::inspects("git", "-v -h --version --help", None),
        &[bash("git --version")],
        &[bash("git st"), bash("git --exec-path=. status"), bash("git -c core.pager=x log"), bash("git -p log"), bash("git --exec-path")]),
    row("git-about",
        Usage::inspects("git version|help|count-objects|submodule|notes", "-v -H --verbose --human-readable --build-options", None),
        &[bash("git count-objects -vH")],
        &[bash("git help -w"), bash("git help log")]),
    row("git-status",
        Usage::inspects("git status",
            "-s -b -v -z -u[=] --short --branch --verbose --long --porcelain[=] --untracked-files[=]
            --ignored[=] --ignore-submodules[=] --show-stash --ahead-behind --no-ahead-behind
            --renames --no-renames --column[=] --no-column", Any),
        &[bash("git -C app --no-pager status -sb -- \"$path\""), pwsh("& git.exe status --porcelain=v2")],
        &[bash("git status --shor"), bash("git status \"$x\""), bash("git status --short=x")]),
    row("git-log",
        Usage::inspects("git log|show|whatchanged", log_options!(), Any),
        &[bash("git log -5 --grep \"$(cat text)\" main..\"$tip\" -- $files"), bash("git show -s --format=%s src/*.rs")],
        &[bash("git log --output=x"), bash("git log --grep $text"), bash("git log -pn \"$x\""),
          bash("git log -S\"$x\" -- --output=x"), bash("git show HEAD:$file"), bash("git show *")]),
    row("git-diff",
        Usage::inspects("git diff|diff-files|diff-index|diff-tree",
            concat!("--cached --staged --merge-base --no-index --base --ours --theirs --no-commit-id --root --oneline --pretty[=]",
                diff_options!()), Any),
        &[bash("git diff --stat -U5 HEAD~3 -- \"$file\"")],
        &[bash("git diff --ext-diff"), bash("git diff $(cat flags)"), pwsh("git diff \"--output=$PWD/a\"")]),
    row("git-rev-list",
        Usage::inspects("git rev-list",
            concat!("--count --objects --timestamp --header --quiet --disk-usage[=] --no-commit-header",
                revision_options!()), Any),
        &[bash("git rev-list --count HEAD -- \"$file\"")],
        &[bash("git rev-list --output=x HEAD")]),
    row("git-shortlog",
        Usage::inspects("git shortlog",
            "-s -n -e -c -NUM --summary --numbered --email --committer --group= --all --no-merges
            --since= --after= --until= --before= --author= --format[=]", Plain),
        &[bash("git shortlog -sn HEAD")],
        &[bash("git shortlog --output=x"), bash("git shortlog -- \"$x\"")]),
    row("git-blame",
        Usage::inspects("git blame|annotate",
            "-L= -b -c -e -f -l -n -p -s -t -w -M[=] -C[=] --porcelain --line-porcelain --incremental
            --root --show-email --show-name --show-number --date= --since= --abbrev[=] --reverse
            --first-parent --ignore-rev= --ignore-revs-file= --color-lines --color-by-age", Revised),
        &[bash("git blame -L 10,20 HEAD -- \"$file\"")],
        &[bash("git blame --output=x a"), bash("git blame -- a --output=x"), bash("git blame -- $files")]),
    row("git-grep",
        Usage::inspects("git grep",
            "-NUM -a -c -E -F -G -h -H -i -I -l -L -n -o -p -P -q -r -v -w -W -z -A= -B= -C= -e= -f= -m=
            --cached --untracked --no-index --exclude-standard --recurse-submodules --text --count
            --extended-regexp --fixed-strings --perl-regexp --ignore-case --invert-match --word-regexp
            --line-number --column --full-name --name-only --files-with-matches --files-without-match
            --only-matching --show-function --function-context --context= --after-context=
            --before-context= --max-count= --max-depth= --and --or --not --all-match --break --heading
            --color[=] --no-color --quiet", Any),
        &[bash("git grep -n -e \"$pattern\" -- \"$folder\"")],
        &[bash("git grep -nO./tool x"), bash("git grep --open-files-in-pager x")]),
    row("git-rev-parse",
        Usage::inspects("git rev-parse",
            "-q --quiet --verify --short[=] --abbrev-ref[=] --symbolic --symbolic-full-name --all
            --branches[=] --tags[=] --remotes[=] --show-toplevel --show-prefix --show-cdup --git-dir
            --absolute-git-dir --git-common-dir --git-path= --path-format[=] --is-inside-work-tree
            --is-inside-git-dir --is-bare-repository --is-shallow-repository --show-object-format[=]
            --show-ref-format --show-superproject-working-tree", Any),
        &[bash("cd \"$(git rev-parse --show-toplevel)\""), bash("git rev-parse HEAD -- \"$x\"")],
        &[bash("git rev-parse --parseopt")]),
    row("git-ls-files",
        Usage::inspects("git ls-files|ls-tree",
            "-c -d -i -k -l -m -o -r -s -t -u -v -z -x= --cached --deleted --modified --others --ignored
            --stage --unmerged --directory --no-empty-directory --exclude= --exclude-from= --exclude-standard
            --error-unmatch --full-name --full-tree --name-only --name-status --object-only --long
            --eol --debug --deduplicate --recurse-submodules --abbrev[=] --format=", Any),
        &[bash("git ls-files -z -- \"$folder\""), bash("git ls-tree -r --name-only HEAD")],
        &[bash("git ls-files --with-tree=x")]),
    row("git-cat-file",
        Usage::inspects("git cat-file|hash-object|verify-pack",
            "-e -p -s -t -v --batch[=] --batch-check[=] --batch-all-objects --stdin", Any),
        &[bash("git cat-file -p -- \"$object\"")],
        &[bash("git cat-file --filters HEAD:a"), bash("git hash-object -w a")]),
    row("git-describe",
        Usage::inspects("git describe|name-rev",
            "--all --tags --always --long --contains --exact-match --first-parent --dirty[=] --broken[=]
            --abbrev[=] --match= --exclude= --candidates= --name-only --no-undefined --refs=", Any),
        &[bash("git describe --tags --always --dirty"), bash("git describe -- \"$commit\"")],
        &[bash("git describe --tag")]),
    row("git-ancestry",
        Usage::inspects("git merge-base|cherry|show-branch",
            "-a -r -v --all --is-ancestor --fork-point --octopus --independent --abbrev[=] --list", Plain),
        &[bash("git merge-base --is-ancestor main HEAD")],
        &[bash("git merge-base -- \"$a\" b"), bash("git cherry --output=x")]),
    row("git-range-diff",
        Usage::inspects("git range-diff", "-s --no-patch --stat --no-color --creation-factor= --left-only --right-only", Plain),
        &[bash("git range-diff --stat main a b")],
        &[bash("git range-diff --output=x main a b"), bash("git range-diff a b -- \"$x\"")]),
    row("git-refs",
        Usage::inspects("git for-each-ref|show-ref",
            concat!("-d -q -s --count= --head --heads --branches --tags --verify --exists --hash[=]
                --dereference --quiet --abbrev[=]", listing_options!()), Any),
        &[bash("git for-each-ref --sort=-committerdate -- \"$prefix\"")],
        &[bash("git for-each-ref --stdin")]),
    row("git-check",
        Usage::inspects("git check-ignore|check-attr|check-mailmap|check-ref-format",
            "-a -n -q -v -z --all --cached --stdin --verbose --quiet --no-index --non-matching --branch
            --normalize --allow-onelevel", Any),
        &[bash("git check-ignore -v -- \"$file\"")],
        &[bash("git check-attr --source=x a b")]),
    row("git-fsck",
        Usage::inspects("git fsck",
            "--full --strict --unreachable --dangling --no-dangling --no-reflogs --connectivity-only
            --name-objects --no-progress", Plain),
        &[bash("git fsck --full HEAD")],
        &[bash("git fsck --lost-found"), bash("git fsck -- \"$x\"")]),
    row("git-branch-show",
        Usage::inspects("git branch", BRANCH_OPTIONS, None),
        &[bash("git branch -avv"), pwsh("$b = git branch --show-current")],
        &[bash("git branch -v new"), bash("git branch -- new"), bash("git branch --unset-upstream")]),
    row("git-branch-list",
        Usage::inspects("git branch", BRANCH_OPTIONS, Any).requiring(LISTING),
        &[bash("git branch -a --contains HEAD"), bash("git branch --list -- \"$pattern\"")],
        &[bash("git branch --format --list new"), bash("git branch -l -D old")]),
    row("git-tag-show",
        Usage::inspects("git tag", TAG_OPTIONS, None),
        &[bash("git tag --sort=-v:refname")],
        &[bash("git tag v1"), bash("git tag -d")]),
    row("git-tag-list",
        Usage::inspects("git tag", TAG_OPTIONS, Any).requiring(LISTING),
        &[bash("git tag -l 'v*'"), bash("git tag -l -- \"$pattern\"")],
        &[bash("git tag -l -d v1"), bash("git tag -i v1")]),
    row("git-stash-show",
        Usage::inspects("git stash list|show",
            concat!("-NUM -n= --oneline --format[=] --pretty[=] --date[=] --include-untracked", diff_options!()), Plain),
        &[bash("git stash show -p 'stash@{1}'"), bash("git stash list")],
        &[bash("git stash"), bash("git stash list --output=x"), bash("git stash list -- --output=x")]),
    row("git-reflog",
        Usage::inspects("git reflog", "-NUM -n= --all --oneline --format[=] --pretty[=] --date[=] --since= --stat[=]", Reference),
        &[bash("git reflog -10 --date=iso main")],
        &[bash("git reflog expire --all"), bash("git reflog --output=x"), bash("git reflog \"e$x\"")]),
    row("git-reflog-show",
        Usage::inspects("git reflog show", log_options!(), Plain),
        &[bash("git reflog show -5 main")],
        &[bash("git reflog show --output=x"), bash("git reflog show -- \"$x\"")]),
    row("git-remote",
        Usage::inspects("git remote", "-v --verbose", None),
        &[bash("git remote -v")],
        &[bash("git remote -v remove origin"), bash("git remote --mirror")]),
    row("git-remote-show",
        Usage::inspects("git remote get-url|show", "-n --push --all", Refspecs),
        &[bash("git remote get-url --push origin")],
        &[bash("git remote show ext::tool"), bash("git remote show --prune")]),
    row("git-ls-remote",
        Usage::inspects("git ls-remote", "-h -t -q --heads --branches --tags --refs --symref --exit-code --get-url --sort=", Refspecs),
        &[bash("git ls-remote --heads origin main")],
        &[bash("git ls-remote --upload-pack=tool ."), bash("git ls-remote ext::tool")]),
    row("git-worktree-list",
        Usage::inspects("git worktree list", "-v -z --verbose --porcelain", None),
        &[bash("git worktree list --porcelain")],
        &[bash("git worktree prune"), bash("git worktree list x"), bash("git worktree list --force")]),
    row("git-parts",
        Usage::inspects("git submodule|notes|sparse-checkout status|list|show", "--cached --recursive", Plain),
        &[bash("git submodule status --recursive lib")],
        &[bash("git submodule update"), bash("git notes list --ref x"), bash("git submodule status -- \"$x\"")]),
    row("git-config-key",
        Usage::inspects("git config", config_options!(), Key),
        &[bash("git config --global user.name")],
        &[bash("git config user.name x"), bash("git config user.name --local"), bash("git config user.name --"),
          bash("git config edit"), bash("git config --unset user.name")]),
    row("git-config-query",
        Usage::inspects("git config", concat!("-l --list --get --get-all --get-regexp", config_options!()), Last)
            .requiring("-l --list --get --get-all --get-regexp"),
        &[bash("git config --get-all remote.origin.url x"), bash("git config --list --show-origin")],
        &[bash("git config user.name --get"), bash("git config --get --add a.b c"), bash("git config --local a.b c")]),
    row("git-config-get",
        Usage::inspects("git config get|list", concat!("--all --regexp", config_options!()), One),
        &[bash("git config get --all user.name")],
        &[bash("git config set user.name x"), bash("git config get a.b c"), bash("git config get --edit")]),
    row("git-symbolic-ref",
        Usage::inspects("git symbolic-ref|var", "-q --quiet --short", One),
        &[bash("git symbolic-ref --short HEAD")],
        &[bash("git symbolic-ref HEAD refs/heads/x"), bash("git symbolic-ref -d HEAD"), bash("git symbolic-ref H*")]),
    row("git-clean-preview",
        Usage::inspects("git clean", "-n -d -f -x -X -e= --dry-run --exclude=", Any).requiring("-n --dry-run"),
        &[bash("git clean -ndx -- \"$folder\"")],
        &[bash("git clean -xdf"), bash("git clean -f -e -n"), bash("git clean -f -e\"$x\" -n"), bash("git clean -n --no-dry-run")]),
    row("git-apply-preview",
        Usage::inspects("git apply", "-R -v -p= --check --stat --numstat --summary --cached --reverse --verbose", Any)
            .requiring("--check --stat --numstat --summary"),
        &[bash("git apply --check -- \"$patch\"")],
        &[bash("git apply x.patch"), bash("git apply --stat --apply x.patch")]),
];
