schema_version: "1.0.0"
metadata:
  id: digest
  name: Digest
  version: 1.0.0
  description: Summarises each attachment of a ticket.
interface:
  input:
    type: object
    properties:
      attachments:
        type: array
        items: {$ref: "#/$defs/attachment"}
    $defs:
      attachment:
        type: object
        properties:
          body: {type: string}
  output:
    type: array
action_space:
  local_agents:
    - {alias: writer, source: ../workers/writer.agf.yaml}
execution_policy:
  id: agf.batch
  config:
    agent: writer
    input_mapping:
      text: parent.input.attachments.[].body
    max_batch_count: 20
