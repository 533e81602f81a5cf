schema_version: "1.0.0"
metadata:
  id: polish
  name: Polish
  version: 1.0.0
  description: Writes a reply until the reviewer accepts it.
interface:
  input:
    type: object
    properties:
      notes: {type: string}
    required: [notes]
  output: {$ref: ../schemas/text.json}
action_space:
  local_agents:
    - {alias: writer, source: ../workers/writer.agf.yaml}
    - {alias: reviewer, source: ../workers/reviewer.agf.yaml}
execution_policy:
  id: agf.loop
  config:
    steps:
      - agent: writer
        input_mapping: {text: parent.input.notes}
      - agent: reviewer
        input_mapping: {text: writer.output.text}
    max_iterations: 3
    exit_condition:
      args_match:
        reviewer.output.score: {gte: 0.8}
        reviewer.output.polite: true
    output_from: {agent: writer}
