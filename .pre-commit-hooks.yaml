- id: agent-format
  name: Validate Agent Format files
  description: Validates the changed agents, and those that lead to them.
  language: golang
  entry: agentready validate --affected --offline --format line
  args: [--fail-on, warn]
  files: \.agf\.ya?ml$
  require_serial: true
