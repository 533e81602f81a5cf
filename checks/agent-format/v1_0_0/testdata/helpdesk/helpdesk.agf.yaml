schema_version: "1.0.0"
metadata:
  id: helpdesk
  name: Helpdesk
  version: 1.0.0
  description: Sends each ticket to the team that can answer it.
  namespace: example.support
  authors: [Support team]
  license: Apache-2.0
  homepage: https://example.com/helpdesk
  data_classification: internal
  labels: {tier: front}
  annotations: {reviewed: 2026-01-15}
interface:
  input:
    type: object
    properties:
      topic: {type: string, enum: [billing, product, other]}
      text: {type: string}
      amount: {type: number}
      attachments:
        type: array
        items:
          type: object
          properties:
            body: {type: string}
    required: [topic, text]
  output:
    type: object
constraints:
  tighten_only_invariant: true
  budget: {max_token_usage: 200000, max_duration_seconds: 600}
  limits: {max_llm_calls: 60, max_tool_calls: 40, max_delegation_depth: 3}
  governance_policies:
    - policy_ref: example.privacy.redact-v2
      description: Keeps personal data out of replies.
    - policy_ref: example.brand.tone
      required: false
action_space:
  local_agents:
    - alias: refunds
      source: workers/refunds.agf.yaml
      description: Can move money.
      memory_scope_strategy: isolated
      approval:
        condition:
          args_match:
            parent.input.amount: {gt: 500}
    - {alias: digest, source: teams/digest.agf.yaml, source_type: file}
    - {alias: answer, source: teams/answer.agf.yaml}
execution_policy:
  id: agf.conditional
  config:
    routes:
      - when:
          - args_match: {parent.input.topic: billing}
          - args_match:
              parent.input.text: {pattern: "[Rr]efund|[Cc]hargeback"}
        agent: refunds
        input_mapping: {request: parent.input.text, amount: parent.input.amount}
      - when:
          args_match:
            parent.input.topic: {in: [other]}
        agent: digest
    default_agent: answer
