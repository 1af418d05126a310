#!/bin/bash
# PID 1 of the sandbox: lays out a case, runs it, waits for all that it started, and clears up.
# As PID 1 it adopts orphans, and no case can kill it.
#
# Arguments, if any, start a resident shell that runs the cases. A request is a series of
# NUL-terminated fields: a count and that many paths and contents, then a count and that many
# words. The answer is `clean`, `spent` (the case ran, but this sandbox is of no further use) or
# `unlaid` (its files could not be written).

# Anywhere else, clearing up would empty real home folders.
[[ $$ == 1 && $HOSTNAME == sandbox && -f /run/git-calls ]] || exit

readonly project=/project
readonly scratch=("$project" "$HOME" /tmp /dev/shm)
# A stub may stand in for the system's own rm, mkdir or chmod.
readonly tools=/usr/local/lib/oracle/tools
runner=

read_fields() {
  local count field
  fields=()
  IFS= read -r -d '' count || exit
  while ((count--)); do
    IFS= read -r -d '' field || exit
    fields+=("$field")
  done
}

lay_out() {
  (($#)) || return 0
  local path paths=()
  while (($#)); do
    path=$project/$1
    [[ -d ${path%/*} ]] || "$tools/mkdir" -p "${path%/*}" || return
    printf %s "$2" >"$path" || return
    paths+=("$path")
    shift 2
  done
  "$tools/chmod" +x "${paths[@]}"
}

start_runner() {
  coproc { exec "$@" 61<&0 62>&1 </dev/null >/dev/null; }
  runner=$!
  exec {from_runner}<&"${COPROC[0]}" {to_runner}>&"${COPROC[1]}"
  read -r -u "$from_runner" state && [[ $state == ready ]]
}

run() {
  state=clean
  if [[ $runner ]]; then
    printf '%s\0' "$1" >&"$to_runner"
    read -r -u "$from_runner" state || state=spent
  else
    "$@" </dev/null >/dev/null
  fi
}

others_live() {
  # Signal 0 to everyone cannot miss a process that forks while we look, as a listing can.
  [[ $runner ]] || { kill -0 -1; return; }
  local before after processes
  read -r _ _ _ _ before </proc/loadavg
  processes=(/proc/[0-9]*)
  read -r _ _ _ _ after </proc/loadavg
  [[ $before != "$after" ]] && return
  local process
  for process in "${processes[@]}"; do
    [[ $process == /proc/1 || $process == "/proc/$runner" ]] || return 0
  done
  return 1
}

clear_up() {
  local folder objects rows leftovers=()
  for folder in "${scratch[@]}"; do
    [[ -r $folder && -w $folder && -x $folder && -k $folder ]] || return
    leftovers+=("$folder"/*)
  done
  for objects in /proc/sysvipc/*; do
    mapfile rows <"$objects"
    ((${#rows[@]} <= 1)) || return
  done
  # Most cases leave nothing, and a process would cost more than they did.
  ((${#leftovers[@]} == 0)) || "$tools/rm" -rf "${leftovers[@]}"
}

shopt -s dotglob nullglob
umask 022
# Sizes are in KiB. A limit on address space would crash pwsh, so the limit is on data. The one
# on processor time ends a busy case whose lab was killed.
ulimit -u 128 -d $((1024 * 1024)) -f $((16 * 1024)) -n 1024 -c 0 -t 900 || exit
cd "$project" && unset OLDPWD || exit
if (($#)); then start_runner "$@" || exit; fi
clear_up || exit
exec 2>/dev/null
echo ready

while :; do
  read_fields
  files=("${fields[@]}")
  read_fields
  if ! lay_out "${files[@]}"; then
    echo unlaid
    exit
  fi
  run "${fields[@]}"
  # Nothing arrives before we answer, so this read is a sleep that needs no process.
  # Any status but a timeout's means that the lab has gone.
  while others_live; do read -r -t 0.002 || (($? > 128)) || exit; done
  clear_up || state=spent
  echo "$state"
done
