#!/usr/bin/env bash
# Scans, writes the log, the job summary and SARIF, and exits as the scan did.
# Inputs come as INPUT_* variables, and only ever become single arguments.
set -euo pipefail

out=$(mktemp -d "$RUNNER_TEMP/agentready.XXXXXX")
report="$out/report.json" sarif="$out/agentready.sarif"

# A site's text is printed below, and must not be taken for a workflow command.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
trap 'echo "::$token::"' EXIT

scan=(agentready scan)
flag() { [ -z "$2" ] || scan+=("--$1=$2"); }
flag dir "${INPUT_DIR:-}"
flag offline "${INPUT_DIR:+true}"
flag host "${INPUT_HOST:-}"
flag fail-on "${INPUT_FAIL_ON:-}"
flag min-score "${INPUT_MIN_SCORE:-}"
flag baseline "${INPUT_BASELINE:-}"
while read -r argument; do
  [ -z "$argument" ] || scan+=("$argument")
done < <(tr -d '\r' <<<"${INPUT_ARGS:-}")

status=0
"${scan[@]}" --format=json --output="$report" -- ${INPUT_SITE:+"$INPUT_SITE"} 2>"$out/messages" || status=$?
echo "status=$status" >>"$GITHUB_OUTPUT"

# From here on, nothing may hide the scan's status.
set +e
if [ -s "$out/messages" ]; then
  { tail -n 20 "$out/messages" | tr -d '\r' | cut -c1-1000 | sed 's/^/    /' && echo; } >>"$GITHUB_STEP_SUMMARY"
fi
if [ -s "$report" ]; then
  echo "report=$report" >>"$GITHUB_OUTPUT"
  agentready render "$report"
  agentready render --format=markdown "$report" >>"$GITHUB_STEP_SUMMARY"
  if [ -n "${INPUT_DIR:-}" ]; then
    # Only a scan of the folder knows which file serves a URL.
    "${scan[@]}" --format=sarif --output="$sarif" -- ${INPUT_SITE:+"$INPUT_SITE"} 2>/dev/null
  else
    agentready render --format=sarif --output="$sarif" "$report"
  fi
  [ ! -s "$sarif" ] || echo "sarif=$sarif" >>"$GITHUB_OUTPUT"
fi
cat "$out/messages"
exit "$status"
