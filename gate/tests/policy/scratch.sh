#!/bin/bash
# Runs each line of its input in a fresh copy of a repository, and prints those that change it.
# `state` comes from measures.sh, which is put before this script.
set -eu

# The lines are generated, and must run nowhere else.
[[ $HOSTNAME == sandbox && -d /scratch ]]

export HOME=/scratch/world
mkdir -p "$HOME/work"
cd "$HOME/work"
{
  git config --global user.name user
  git config --global user.email user@example.com
  git init --initial-branch main
  echo line >file
  git add file
  git commit --message first
  git branch topic
  git tag v1
  git clone --bare . ../origin
  git remote add origin ../origin
  git fetch origin
  echo stashed >>file
  git stash
  echo staged >other
  git add other
  echo changed >>file
  printf '#!/bin/sh\ntouch ran\n' >tool
  chmod +x tool
} >/dev/null
cp -a "$HOME" /scratch/original

before=$(state)
while IFS= read -r line; do
  (
    set +e
    eval "$line"
  ) </dev/null &>/dev/null || true
  if [[ $(state) != "$before" ]]; then
    printf '%s\n' "$line"
    cd /
    rm -rf "$HOME"
    cp -a /scratch/original "$HOME"
    cd "$HOME/work"
  fi
done
