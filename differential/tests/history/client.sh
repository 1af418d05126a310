#!/bin/sh
# Runs the real client where it sees the test's folder and the system's programs, and nothing else of
# this machine: no settings and no login. It shares the test's network, which is a loopback alone.
exec bwrap --unshare-all --share-net --die-with-parent --uid 1000 --gid 1000 \
  --ro-bind /usr /usr --ro-bind-try /bin /bin --ro-bind-try /lib /lib --ro-bind-try /lib64 /lib64 \
  --proc /proc --dev /dev --tmpfs /tmp \
  --bind "$TEST_FOLDER" "$TEST_FOLDER" --ro-bind "$TEST_CLIENT" /opt/claude \
  /opt/claude "$@"
