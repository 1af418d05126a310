# shellcheck shell=bash
# Runs one case after another in bash or zsh, each in a subshell. A fork costs far less than a new
# shell, and leaves as little behind. supervisor.sh sets up the two descriptors.
runner_requests=61 runner_answers=62
echo ready >&"$runner_answers"
while IFS= read -r -d '' -u "$runner_requests" runner_text; do
  (
    exec {runner_requests}<&- {runner_answers}>&-
    eval "$runner_text"
  )
  echo clean >&"$runner_answers"
done
