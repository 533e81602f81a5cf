#!/usr/bin/env bash
# Builds the command from the action's own checkout, and puts it on the job's PATH.
set -euo pipefail

# The job's own Go settings are meant for its own code.
unset GOOS GOARCH GOFLAGS
bin="$RUNNER_TEMP/agentready-bin"
cd "$GITHUB_ACTION_PATH"
GOWORK=off go build -buildvcs=false -o "$bin/" ./cmd/agentready
echo "$bin" >>"$GITHUB_PATH"
