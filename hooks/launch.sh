#!/bin/sh
# Finds the shellgate binary and runs it as a hook. The host runs the command after any exit status
# but 2, so every failure here ends in 2. This script precedes each of the agent's tool calls, so
# the hook's own shell sources it, and it uses builtins and no subshell wherever it can.

# A fork is a tenth of the hook's time. Without it, only `onFailure` blocks when the binary is killed.
must_wait=true
case $0 in
  */hooks/launch.sh) plugin=${0%/hooks/launch.sh} ;;
  */launch.sh) plugin=${0%/*}/.. ;;
  *)
    plugin=$CLAUDE_PLUGIN_ROOT
    # Otherwise bash skips the trap if `exec` fails.
    # shellcheck disable=SC3044
    [ -z "${BASH_VERSION-}" ] || shopt -s execfail
    # Claude Code heeds `onFailure` from 2.1.295 on.
    case ${AI_AGENT-} in
      claude-code?2?1?1[0-9][0-9]* | claude-code?2?1?2[0-8][0-9]* | claude-code?2?1?29[0-4]*) ;;
      *) must_wait=false ;;
    esac
    ;;
esac

# block CAUSE REMEDY
block() {
  source=\"$plugin/gate\"
  # A release holds binaries in place of the source.
  if [ -n "$platform" ]; then source="gate    # in a clone of shellgate's repository"; fi
  printf '%s\n' >&2 \
    "shellgate could not check this command, so it is blocked: $1." \
    "Do not work around this. Ask the user to $2 in their own terminal:" \
    "  cargo install --locked --path $source"
  exit 2
}

# Runs the binary in folder $1 and exits, or returns if there is none.
run_from() {
  for binary in "$1/shellgate" "$1/shellgate.exe"; do
    # A shell runs an empty file as a script that succeeds, which would pass every command.
    if [ -f "$binary" ] && [ -x "$binary" ] && [ -s "$binary" ]; then
      trap 'block "$binary failed with status $?" "delete that file and reinstall shellgate"' EXIT
      if "$must_wait"; then "$binary" hook; else exec "$binary" hook; fi
      status=$?
      case $status in 0 | 2) trap - EXIT ;; esac
      exit "$status"
    fi
  done
}

# A relative folder lies in the project, where the agent could plant a gate of its own.
run_from_absolute() {
  case $1 in
    /* | [A-Za-z]:[/\\]*) run_from "$1" ;;
  esac
}

# Sets $platform to the folder in which a release keeps this machine's binary.
find_platform() {
  # sh is bash on macOS and in Git Bash, and bash names its system. Linux does so from 6.1 on.
  # shellcheck disable=SC3028 # Where it is unset, the last branch asks the system.
  case ${OSTYPE-} in
    darwin*) system=Darwin ;;
    msys* | cygwin*) system=Windows ;;
    *)
      if { read -r system </proc/sys/kernel/arch; } 2>/dev/null; then
        system="Linux $system"
      else
        system=$(command -p uname -sm)
      fi
      ;;
  esac
  case $system in
    Darwin*) platform=macos-universal ;;
    # Windows on Arm runs this one too.
    Windows) platform=windows-x86_64 ;;
    Linux*) platform=linux-${system#Linux } ;;
    *) platform=unknown ;;
  esac
}

platform=
if [ -f "$plugin/libexec/platforms" ]; then
  find_platform
  run_from "$plugin/libexec/$platform"
fi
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
