schema_version: "1.0.0"
metadata:
  id: research
  name: Research
  version: 1.0.0
  description: Searches the manual and past tickets at once.
interface:
  input:
    type: object
    properties:
      question: {type: string}
    required: [question]
  output: {$ref: ../schemas/text.json}
action_space:
  local_agents:
    - {alias: manual, source: ../workers/search.agf.yml}
    - {alias: tickets, source: ../workers/search.agf.yml, memory_scope_strategy: none}
execution_policy:
  id: agf.parallel
  config:
    agents:
      - agent: manual
        input_mapping: &question {text: parent.input.question}
      - agent: tickets
        input_mapping: *question
    output_from:
      custom_transform: example.join_passages
      description: Puts the manual first.
