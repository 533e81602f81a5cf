schema_version: "1.0.0"
metadata:
  id: answer
  name: Answer
  version: 1.0.0
  description: Researches a question, then writes the reply.
interface:
  input: {$ref: ../schemas/text.json}
  output: {$ref: ../schemas/text.json}
constraints:
  budget: {max_token_usage: 80000}
action_space:
  local_agents:
    - {alias: research, source: research.agf.yaml}
    - {alias: polish, source: polish.agf.yaml}
execution_policy:
  id: agf.sequential
  config:
    steps:
      - agent: research
        input_mapping: {question: parent.input.text}
      - agent: polish
        input_mapping: {notes: research.output.text}
    output_from: polish
