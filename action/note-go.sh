#!/usr/bin/env bash
# Notes the job's own Go before setup-go replaces it, so that build.sh can put it back.
set -euo pipefail

echo "gotoolchain=${GOTOOLCHAIN:-}" >>"$GITHUB_OUTPUT"
echo "goroot=$(GOTOOLCHAIN=local go env GOROOT 2>/dev/null || true)" >>"$GITHUB_OUTPUT"
