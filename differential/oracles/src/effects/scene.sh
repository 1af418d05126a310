# shellcheck shell=bash
# Makes a scratch repository with the names that generated calls use, and tries a call in a copy.
#
# It has none of the work that docs/presets.md says an unforced call can lose: no ignored file, no
# conflict, no staged version that was edited again, and no commit that only a work tree holds.

export LC_ALL=C

report() {
  /usr/local/lib/oracle/record.sh "$@"
}

# commit TEXT FILE...
commit() {
  local file
  for file in "${@:2}"; do echo "$1" >"$file"; done
  git add "${@:2}"
  git commit --message "$1"
}

# make_scene BRANCH...
# Each BRANCH of the remote gets a commit that is not local. Reports the home as an archive.
make_scene() {
  set -eo pipefail
  configure_git
  mkdir -p "$HOME/work/src"
  cd "$HOME/work" || exit
  git init
  commit first README.md src/a.txt staged stashed
  git clone --bare . ../origin
  git remote add origin ../origin
  git fetch origin
  git branch --set-upstream-to origin/main

  local branch
  for branch; do
    git clone . /tmp/theirs
    (cd /tmp/theirs && commit "remote:$branch" theirs && git push "$HOME/origin" "HEAD:$branch")
    rm -rf /tmp/theirs
  done

  git switch --detach
  commit work:tag tagged
  git tag v1
  git switch --create feature main
  commit work:branch featured
  git switch main
  commit second second

  echo work:stash >>stashed
  git stash
  echo work:readme >>README.md
  echo work:source >>src/a.txt
  echo work:staged >>staged
  git add staged
  echo work:untracked >untracked
  # Few files unpack faster. The references stay loose, as `pack-refs` would otherwise do nothing.
  git repack -adn
  git -C ../origin repack -adn
  report scene "$(tar -cz -C "$HOME" .gitconfig work origin | base64 -w0)"
}

# try MEASURE ARGUMENT...
# Runs git in the scene that the file `scene` holds, and reports what MEASURE then prints.
try() {
  base64 -d scene | tar -xz -C "$HOME" && cd "$HOME/work" || exit
  git "${@:2}"
  report measure "$("$1")"
}

work() {
  work_in "$HOME" "$HOME/work/.git"
}
