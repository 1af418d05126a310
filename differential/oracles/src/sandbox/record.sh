#!/bin/sh
# Records a call of git. The stubs name this script in their #! line, so $1 is the stub's path.
# A unit separator stands between the words, and a NUL ends the call.

# Under a helper's name, git runs that helper whatever its arguments are.
case ${1##*/} in
  git-*) name=${1##*/} ;;
  *) name=git ;;
esac
shift
set -- "$name" "$@"
IFS=$(printf '\037')
printf '%s\0' "$*" >>/run/git-calls
