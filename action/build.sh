#!/usr/bin/env bash
# Builds the command from the action's own checkout, and puts it on the job's PATH.
set -euo pipefail

# setup-go has put its Go first on the PATH, and pinned it. Later steps get their own back.
echo "GOTOOLCHAIN=${JOB_GOTOOLCHAIN:-}" >>"$GITHUB_ENV"
[ -z "${JOB_GOROOT:-}" ] || echo "$JOB_GOROOT/bin" >>"$GITHUB_PATH"

# The job's own Go settings are meant for its own code.
unset GOOS GOARCH GOFLAGS GOROOT
bin="$RUNNER_TEMP/agentready-bin"
cd "$GITHUB_ACTION_PATH"
GOWORK=off go build -buildvcs=false -o "$bin/" ./cmd/agentready
echo "$bin" >>"$GITHUB_PATH"
