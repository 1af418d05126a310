# Runs a test binary under limits, so that a mutant which loops or allocates for ever ends alone.
# Arguments: PROCESSOR_SECONDS DATA_KIB PROGRAM [ARGUMENT]...
# shellcheck shell=dash
set -e
ulimit -c 0
ulimit -t "$1"
# A limit on the address space would crash pwsh, which the tests start.
ulimit -d "$2"
shift 2
exec "$@"
