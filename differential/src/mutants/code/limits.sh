# Runs a test binary under limits, so that a mutant which loops or allocates for ever ends alone.
# Arguments: PROCESSOR_SECONDS PROGRAM [ARGUMENT]...
# shellcheck shell=dash
set -e
ulimit -c 0
ulimit -t "$1"
# 4 GiB of data. A limit on the address space would crash pwsh, which the plugin's tests start.
ulimit -d 4194304
shift
exec "$@"
