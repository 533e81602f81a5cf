schema_version: "1.0.0"
metadata:
  id: search
  name: Search
  version: 1.0.0
  description: Finds passages that bear on a question.
interface:
  input: {$ref: ../schemas/text.json}
  output: {$ref: ../schemas/text.json}
execution_policy:
  id: agf.react
  config:
    model: example-small
    instructions: Quote the passages that answer the question.
