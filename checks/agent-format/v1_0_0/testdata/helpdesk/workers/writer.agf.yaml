schema_version: "1.0.0"
metadata:
  id: writer
  name: Writer
  version: 1.0.0
  description: Turns notes into a short text.
interface:
  input: {$ref: ../schemas/text.json}
  output: {$ref: ../schemas/text.json}
execution_policy:
  id: agf.react
  config:
    model: example-small
    instructions: Say it in five sentences or fewer.
