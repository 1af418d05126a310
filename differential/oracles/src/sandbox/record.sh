#!/bin/sh
# Records a call. A stub's #! line names a copy of this script that is named for the program, so $1
# is the stub's path. A script may also run `record.sh NAME WORDS…` itself.
# A unit separator stands between the route and each word, and a NUL ends the call.

# Under a helper's name, git runs that helper whatever its arguments are.
case ${0##*/},${1##*/} in
  record.sh,* | git,git-*) name=${1##*/} ;;
  *) name=${0##*/} ;;
esac
case ${1%/*} in
  /usr/local/first) route=first ;;
  *) route=direct ;;
esac
shift
# One write keeps concurrent calls apart, and a case may have used up the processes for a subshell.
format='%s\037%s'
for _ in "$@"; do format=$format'\037%s'; done
# shellcheck disable=SC2059 # The format holds nothing of the case.
printf "$format"'\0' "$route" "$name" "$@" >>/run/git-calls
