schema_version: "1.0.0"
metadata:
  id: reviewer
  name: Reviewer
  version: 1.0.0
  description: Marks a reply.
interface:
  input: {$ref: ../schemas/text.json}
  output:
    type: object
    properties:
      score: {type: number, minimum: 0, maximum: 1}
      polite: {type: boolean}
execution_policy:
  id: agf.react
  config:
    model: example-small
    instructions: Mark the reply for accuracy and tone.
