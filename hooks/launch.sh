#!/bin/sh
# Finds the shellgate binary and runs it as a hook. The host runs the command after any exit status
# but 2, so every failure here ends in 2. This script precedes each of the agent's shell commands,
# so it uses only builtins and no subshell.

case $0 in
  */hooks/launch.sh) plugin=${0%/hooks/launch.sh} ;;
  *) plugin=${0%/*}/.. ;;
esac

# block CAUSE REMEDY
block() {
  printf '%s\n' >&2 \
    "shellgate could not check this command, so it is blocked: $1." \
    "Do not work around this. Ask the user to $2 in their own terminal:" \
    "  cargo install --locked --path \"$plugin/gate\""
  exit 2
}

# Runs the binary in folder $1 and exits, or returns if there is none.
run_from() {
  for binary in "$1/shellgate" "$1/shellgate.exe"; do
    # A shell runs an empty file as a script that succeeds, which would pass every command.
    if [ -f "$binary" ] && [ -x "$binary" ] && [ -s "$binary" ]; then
      # Not `exec`: a crash must come back here to be explained.
      "$binary" hook
      status=$?
      case $status in
        0 | 2) exit "$status" ;;
        *) block "$binary failed with status $status" "delete that file and reinstall shellgate" ;;
      esac
    fi
  done
}

# A relative folder lies in the project, where the agent could plant a gate of its own.
run_from_absolute() {
  case $1 in
    /* | [A-Za-z]:[/\\]*) run_from "$1" ;;
  esac
}

run_from "$plugin/libexec"
run_from "$plugin/target/release"

folders=${PATH-}:
while [ -n "$folders" ]; do
  run_from_absolute "${folders%%:*}"
  folders=${folders#*:}
done

# A client started from a desktop often lacks cargo's folder on its PATH.
cargo_home=${CARGO_HOME:-${HOME:+$HOME/.cargo}}
run_from_absolute "${cargo_home:+$cargo_home/bin}"

block "its binary is not in the plugin, on PATH or in cargo's bin folder" "install shellgate"
