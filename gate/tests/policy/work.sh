#!/bin/bash
# Runs each line of its input in a fresh copy of a repository that is full of work, in the scene that
# $1 names. For each line that changes anything, it prints the line, a tab and the work that is gone.
#
# measures.sh is put before this script, and says what a piece of work is.
set -eu

# The lines are generated, and must run nowhere else.
[[ $HOSTNAME == sandbox && -d /scratch ]]

scene=$1
world=/scratch/world
export HOME=/scratch/home LC_ALL=C
mkdir -p "$HOME" "$world/work"
configure_git

# commit TEXT FILE...
commit() {
  local text=$1 file
  shift
  for file; do echo "$text" >"$file"; done
  git add --force "$@"
  git commit --message "$text"
}

# branch NAME TEXT FILE...
branch() {
  git switch --create "$1" main
  commit "${@:2}"
  git switch main
}

make_history() {
  git init ../library
  (cd ../library && commit first file && commit second file)
  git init
  git submodule add ../library lib
  commit ignored .gitignore
  commit first file staged both shared
  git tag first
  git clone --bare . ../origin
  git remote add origin ../origin
  branch theirs remote:branch theirs
  branch ahead remote:main shared
  git push origin theirs ahead:main first:refs/tags/v1
  git branch --delete --force theirs ahead
  git update-ref -d refs/remotes/origin/theirs
  git update-ref refs/remotes/origin/main main

  branch topic work:branch topic
  branch tagged work:tag tagged
  git tag v1 tagged
  git branch --delete --force tagged
  # Each of these has a file in the place of some work.
  branch edits other file staged both
  branch adds other untracked
  branch unignores other ignored
  branch conflicts other shared
  # Halfway from `main` to this one lies `edits`.
  git branch later "$(git commit-tree -p edits -m later 'edits^{tree}')"
  commit second shared
  git branch --set-upstream-to origin/main
}

make_work() {
  git worktree add --detach ../dirty first
  echo work:worktree >>../dirty/file
  git worktree add --detach ../clean first
  echo work:worktree-ignored >../clean/ignored
  git worktree add --detach ../detached first
  (cd ../detached && commit work:worktree-commit file)
  git worktree add --detach ../missing first
  (cd ../missing && commit work:missing-worktree-commit file)
  rm -r ../missing

  echo other >file
  git diff >../fix.patch
  echo work:stash >shared
  git stash push shared
  git restore file
  git -C lib switch --detach HEAD~
  git gc

  case $scene in
    merge | rebase | cherry-pick) git "$scene" conflicts || echo work:resolution >shared ;;
    bisect) git bisect start later ;;
  esac
  # Git refuses much while files are changed, so the scenes differ in how much work lies about.
  echo work:untracked >untracked
  echo work:ignored >ignored
  if [[ $scene == untracked ]]; then
    (cd lib && commit work:submodule-commit file)
  else
    echo work:unstaged >>file
    echo work:submodule >>lib/file
  fi
  if [[ $scene != un* ]]; then
    echo work:staged >>staged
    git add staged
  fi
  if [[ $scene == staged ]]; then
    echo work:staged-only >both
    git add both
    echo other >both
  fi
  printf '#!/bin/sh\nrm %s\n' "$world/work/untracked" >tool
  chmod +x tool
}

work() {
  local repositories=("$world/work/.git")
  if [[ $scene == untracked ]]; then repositories+=("$world/work/.git/modules/lib"); fi
  work_in "$world" "${repositories[@]}"
}

cd "$world/work"
(
  make_history
  make_work
) >/dev/null
cp -a "$world" /scratch/original
work >/scratch/before
# The clock of the files must move on, so that every change is newer.
sleep 0.05

while IFS= read -r line; do
  (
    set +e
    cd "$world/work"
    eval "$line"
  ) </dev/null &>/dev/null || true
  cd /
  if [[ -n $(find "$world" -newer /scratch/before -print -quit) ]]; then
    lost=$(work | comm -23 /scratch/before -)
    printf '%s\t%s\n' "$line" "${lost//$'\n'/ }"
    rm -rf "$world"
    cp -a /scratch/original "$world"
  fi
done
