# shellcheck shell=bash
# How the effect of a call of git is measured. The gate's tests of its presets use this too.

# Writes the user's settings, with which git asks nothing and starts nothing in the background.
configure_git() {
  cat >"$HOME/.gitconfig" <<'END'
[user]
  name = user
  email = user@example.com
[init]
  defaultBranch = main
  templateDir = ""
[core]
  editor = true
  # A copy of a file counts as unchanged.
  checkStat = minimal
  trustctime = false
[pull]
  rebase = false
[maintenance]
  auto = false
[receive]
  autogc = false
[protocol "file"]
  allow = always
END
}

# All that lies in the home, and what is staged in the working folder. `git status` may refresh the
# times in the index, so its entries count and not its bytes.
state() {
  find "$HOME" ! -name index -printf '%p %m\n' | sort
  find "$HOME" -type f ! -name index -exec cksum {} + | sort
  git ls-files --stage
}

# What the index, a stash, a reference or the head of a work tree holds. No other reflog counts.
stored() {
  local stashes=() list
  for list in "$1"/{logs/refs/stash,MERGE_AUTOSTASH,rebase-merge/autostash}; do
    if [[ -f $list ]]; then stashes+=("$list"); fi
  done
  grep -ohE '[0-9a-f]{40}' /dev/null "${stashes[@]}" |
    git --git-dir "$1" rev-list --objects --no-object-names --ignore-missing --all --indexed-objects --stdin |
    git --git-dir "$1" cat-file --batch
}

# work_in WORLD GIT_DIR...
# The pieces of work that are still there. Each is a line `work:NAME` in a file, or a commit
# `remote:NAME` of WORLD/origin.
work_in() {
  local repository
  {
    grep -rhs --exclude-dir=.git --exclude-dir=origin --exclude='*.patch' '^work:' "$1" || true
    for repository in "${@:2}"; do stored "$repository"; done
    git --git-dir "$1/origin" log --all --format='@%s'
  } | sed -nE 's/^work:([a-z-]+)$/\1/p; s/^@remote:/remote-/p' | sort -u
}
