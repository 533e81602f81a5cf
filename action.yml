name: agentready
description: Tell whether AI agents can use a site or its build folder, with a job summary and code scanning alerts.
branding: {icon: check-circle, color: green}

inputs:
  site:
    description: The site to scan, or the one that dir will be served as, such as example.com or https://example.com/docs/. By default, the one in dir's CNAME file.
  dir:
    description: The build folder. Without it, the live site is scanned.
  host:
    description: How dir is served, one of cloudflare-pages, netlify, vercel, github-pages and none. By default it follows from the rule files.
  fail-on:
    description: Fail the step on a check with this status or worse, warn or fail.
  min-score:
    description: Fail the step on a score below this.
  baseline:
    description: A stored report. Only what it lacks fails the step.
  args:
    description: More arguments for agentready scan, one on each line. No shell reads them.
  working-directory:
    description: The folder that holds agentready.yaml, and that dir and baseline are relative to.
    default: .
  upload-sarif:
    description: "Whether to upload the findings to code scanning. That needs the permission security-events: write, and in a private repository contents: read and actions: read."
    default: "true"
  category:
    description: The code scanning category. Give each scan of one repository its own.
    default: agentready

outputs:
  status:
    description: The exit status of agentready scan.
    value: ${{ steps.scan.outputs.status }}
  report:
    description: The path of the JSON report, if there is one.
    value: ${{ steps.scan.outputs.report }}
  sarif:
    description: The path of the SARIF log, if there is one.
    value: ${{ steps.scan.outputs.sarif }}

runs:
  using: composite
  steps:
    - name: Note the job's own Go
      id: before
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/note-go.sh"
    - uses: actions/setup-go@v6
      with:
        go-version: 1.26.x # go.mod would give the first release, without its patches
        cache: false # it can only key on files in the workspace
    - name: Build agentready
      shell: bash
      env:
        JOB_GOROOT: ${{ steps.before.outputs.goroot }}
        JOB_GOTOOLCHAIN: ${{ steps.before.outputs.gotoolchain }}
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"
    - name: Scan
      id: scan
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_SITE: ${{ inputs.site }}
        INPUT_DIR: ${{ inputs.dir }}
        INPUT_HOST: ${{ inputs.host }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_MIN_SCORE: ${{ inputs.min-score }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/action/scan.sh"
    - name: Upload the findings
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.scan.outputs.sarif != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.scan.outputs.sarif }}
        category: ${{ inputs.category }}
