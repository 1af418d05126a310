#!/bin/sh
# Records a call of git. The stubs name this script in their #! line, so $1 is the stub's path.
# A unit separator stands between the words, and a NUL ends the call.

# Under a helper's name, git runs that helper whatever its arguments are.
case ${1##*/} in
  git-*) name=${1##*/} ;;
  *) name=git ;;
esac
shift
# One write keeps concurrent calls apart, and a case may have used up the processes for a subshell.
format=%s
for _ in "$@"; do format=$format'\037%s'; done
# shellcheck disable=SC2059 # The format holds nothing of the case.
printf "$format"'\0' "$name" "$@" >>/run/git-calls
