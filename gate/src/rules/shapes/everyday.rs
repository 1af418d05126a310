//! The calls of git that everyday work needs, beyond those that only inspect.
//!
//! A row lists no option that forces, discards, deletes on a remote, skips a hook or names a
//! program.

use super::Operands::{Any, Branch, One, Paths, Plain, Refspecs, Unstaged};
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
        reason: "It loses no work, rewrites no remote and skips no hook.",
        matcher: Matcher::Call(usage),
        examples,
        near_misses,
    }
}

const STASH_OPTIONS: &str = "-a -k -q -u -S -m= --all --keep-index --no-keep-index --quiet --include-untracked --staged --message=";

macro_rules! merge_options {
    () => {
        " -q -v -n -S[=] -X= --edit --progress --quiet --verbose --ff --no-ff --ff-only --squash --no-squash --commit --no-commit
        --no-edit --stat --no-stat --log[=] --signoff --no-gpg-sign --autostash --no-autostash
        --allow-unrelated-histories --strategy-option= "
    };
}

#[rustfmt::skip]
pub(super) const SHAPES: &[Shape] = &[
    row("git-add",
        Usage::changes("git add|stage",
            "-A -f -n -N -p -u -v --all --force --dry-run --intent-to-add --patch --update --verbose
            --renormalize --ignore-errors --sparse --chmod=", Any),
        &[bash("git add -A"), bash("ls | xargs git add --"), pwsh("git add .")],
        &[bash("git add --edit"), bash("ls | xargs git add")]),
    row("git-mv",
        Usage::changes("git mv", "-k -n -v --dry-run --verbose", Any),
        &[bash("git mv -v -- \"$old\" new")],
        &[bash("git mv -f old new")]),
    row("git-rm-cached",
        Usage::changes("git rm", "-f -n -q -r --cached --force --dry-run --quiet --ignore-unmatch", Any).requiring("--cached"),
        &[bash("git rm -r --cached -- \"$folder\"")],
        &[bash("git rm a"), bash("git rm -- --cached"), bash("git rm --cached --no-cached a")]),
    row("git-restore-staged",
        Usage::changes("git restore", "-q -S -s= --quiet --staged --source=", Any).requiring("-S --staged"),
        &[bash("git restore --staged -- \"$file\"")],
        &[bash("git restore a"), bash("git restore -SW a")]),
    row("git-unstage",
        Usage::changes("git reset", "-q -N --quiet --mixed", Unstaged),
        &[bash("git reset -q HEAD src/lib.rs"), bash("git reset -- \"$file\""), bash("git reset .")],
        &[bash("git reset --hard"), bash("git reset HEAD~1"), bash("git reset . --")]),
    row("git-commit",
        Usage::changes("git commit",
            "-a -i -o -q -s -v -S[=] -m= -F= -C= --all --include --only --quiet --signoff --verbose
            --gpg-sign[=] --no-gpg-sign --message= --file= --reuse-message= --amend --no-edit --fixup=
            --squash= --author= --date= --reset-author --allow-empty --allow-empty-message --cleanup=
            --trailer= --dry-run -e -c= --edit --reedit-message= --verify --no-signoff", Any),
        &[bash("git commit -am \"$(cat <<'EOF'\nNever git push -f\nEOF\n)\""), bash("git commit -m \"$(date)\" -- \"$x\""),
          bash("git commit -F - <<< 'on git'"), pwsh("git commit --amend -m 'Fix: \"quoting\"'")],
        &[bash("git commit -nm wip"), bash("git commit --no-verify"), bash("git commit -m $text"),
          bash("HUSKY=0 git commit -m x"), bash("git commit <<< ':!git push'"), bash("git --git-dir=x commit"),
          bash("echo git push -f > .husky/pre-commit; git commit -m x")]),
    row("git-switch",
        Usage::changes("git switch", "-d -q -t -c= --detach --quiet --track[=] --no-track --guess --no-guess --create=", Any),
        &[bash("git switch -c topic main"), bash("git switch -- \"$branch\"")],
        &[bash("git switch --discard-changes main"), bash("git switch -C main")]),
    row("git-checkout-new",
        Usage::changes("git checkout", "-q -t -b= --quiet --track[=] --no-track", One).requiring("-b"),
        &[bash("git checkout -b \"$name\" origin/main")],
        &[bash("git checkout -B main"), bash("git checkout -fb x"), bash("git checkout -b x main a"), bash("git checkout -q src/")]),
    row("git-checkout-branch",
        Usage::changes("git checkout", "-q -t --quiet --track[=] --detach", Branch),
        &[bash("git checkout -q main"), bash("git checkout -")],
        &[bash("git checkout ."), bash("git checkout -- a"), bash("git checkout main a"), bash("git checkout '*.rs'"),
          bash("git checkout -f main"), bash("cd \"$x\"; git checkout a"), bash("git checkout \"a$x\""),
          bash(r"find . -execdir git checkout a \;")]),
    row("git-branch-new",
        Usage::changes("git branch", "-d -q -t -v -u= --delete --quiet --track[=] --no-track --set-upstream-to=", Any),
        &[bash("git branch topic main"), bash("git branch -d -- \"$merged\"")],
        &[bash("git branch -D topic"), bash("git branch -df topic"), bash("git branch -M main")]),
    row("git-tag-new",
        Usage::changes("git tag", "-a -s -m= -u= -F= --annotate --sign --no-sign --message= --file=", Any),
        &[bash("git tag -am Release -- \"$version\"")],
        &[bash("git tag -f v1"), bash("git tag -d v1")]),
    row("git-worktree-add",
        Usage::changes("git worktree add", "-d -q -b= --detach --quiet --track --no-track --checkout --no-checkout --lock", Any),
        &[bash("git worktree add -b topic -- \"$folder\"")],
        &[bash("git worktree add -B main ../w"), bash("git worktree remove ../w")]),
    row("git-stash",
        Usage::changes("git stash", STASH_OPTIONS, Paths),
        &[bash("git stash -u -- \"$file\"")],
        &[bash("git stash drop"), bash("git stash -q clear"), bash("git stash -p")]),
    row("git-stash-push",
        Usage::changes("git stash push|save", STASH_OPTIONS, Any),
        &[bash("git stash push -m wip -- \"$file\"")],
        &[bash("git stash push --patch")]),
    row("git-stash-pop",
        Usage::changes("git stash pop|apply", "-q --quiet --index", One),
        &[bash("git stash pop --index 'stash@{1}'")],
        &[bash("git stash pop a b"), bash("git stash apply --force")]),
    row("git-fetch",
        Usage::changes("git fetch",
            "-n -p -q -t -v --all --prune --quiet --verbose --tags --no-tags --dry-run --depth= --deepen=
            --unshallow --recurse-submodules[=] --no-recurse-submodules --progress --multiple -j= --jobs= --filter=", Refspecs),
        &[bash("git fetch --prune origin pull/1/head:review")],
        &[bash("git fetch origin +main:main"), bash("git fetch -p origin 'refs/*:refs/*'"), bash("git fetch --upload-pack=x")]),
    row("git-pull",
        Usage::changes("git pull", concat!("-p -r --all --prune --tags --no-tags --rebase[=] --no-rebase --depth= --unshallow
            --recurse-submodules[=]", merge_options!()), Refspecs),
        &[bash("git pull --rebase origin main")],
        &[bash("git pull --force"), bash("git pull origin +a:b")]),
    row("git-merge",
        Usage::changes("git merge", concat!("-m= -F= --message= --file= --continue --abort --quit", merge_options!()), Any),
        &[bash("git merge --no-ff -m 'Merge it' -- \"$topic\"")],
        &[bash("git merge --no-verify topic"), bash("git merge -s tool topic")]),
    row("git-pick",
        Usage::changes("git cherry-pick|revert",
            "-n -s -x -m= -X= --no-commit --no-edit --signoff --ff --mainline= --allow-empty --no-gpg-sign
            -e --edit --keep-redundant-commits --continue --abort --quit", Plain),
        &[bash("git cherry-pick -x abc123"), bash("git revert --no-edit HEAD")],
        &[bash("git cherry-pick --strategy=tool a"), bash("git revert -- \"$x\"")]),
    row("git-rebase",
        Usage::changes("git rebase",
            "-i -q -r -v -X= --interactive --quiet --verbose --onto= --keep-base --root --autosquash
            --no-autosquash --autostash --no-autostash --rebase-merges[=] --update-refs --signoff
            --no-gpg-sign --continue --abort --quit --show-current-patch --no-ff --fork-point
            --committer-date-is-author-date --reapply-cherry-picks", Any),
        &[bash("GIT_EDITOR=true git rebase --continue"), bash("git rebase --onto main -- \"$base\"")],
        &[bash("git rebase -ix tool main"), bash("git rebase --exec=tool main"), bash("git rebase --skip"),
          bash("GIT_SEQUENCE_EDITOR=./tool git rebase -i main")]),
    row("git-push",
        Usage::changes("git push",
            "-n -q -u -v --dry-run --quiet --set-upstream --verbose --all --tags --follow-tags --atomic
            --porcelain --progress -o= --push-option= --recurse-submodules=", Refspecs),
        &[bash("git push -u origin HEAD:refs/heads/topic")],
        &[bash("git push -uf"), bash("git push --force-with-lease"), bash("git push origin :main"),
          bash("git push origin +main"), bash("git push origin -- \"$branch\""), bash("git push origin \"0$x\""),
          bash("git push origin 0000000000000000000000000000000000000000:main")]),
];
