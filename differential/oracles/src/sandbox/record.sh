#!/bin/sh
# Records a call of git. The stubs name this script in their #! line, so $1 is the stub's path.

shift
printf '%s\0' "git${*:+ $*}" >>/run/git-calls
