schema_version: "1.0.0"
metadata:
  id: refunds
  name: Refunds
  version: 1.0.0
  description: Decides on a refund and pays it.
interface:
  input:
    type: object
    properties:
      request: {type: string}
      amount: {type: number}
    required: [request]
  output: {$ref: ../schemas/text.json}
memory:
  required: true
constraints:
  limits: {max_tool_calls: 5, max_delegation_depth: 0}
action_space:
  local_tools:
    - alias: pay
      name: Pay a refund
      description: Returns money to the customer's card.
      approval:
        message_template: Pay {{tool_args.amount}} {{tool_args.currency}}?
        condition:
          - args_match:
              amount: {gte: 100}
          - args_match:
              currency: {not_in: [EUR, USD]}
              country: {ne: NO}
          - args_match:
              account_age_days: {lt: 30}
              past_orders: {lte: 1}
  mcp_servers:
    - alias: orders
      server_ref: example.orders
      description: The order system.
      approval: true
      allowed_tools:
        - cancel_order
        - {name: get_order, approval: false}
  remote_agents:
    - alias: fraud
      description: The payment provider's risk agent.
      input_modes: [application/json]
      output_modes: [application/json]
      approval: false
      allowed_skills:
        - score_payment
        - {id: block_card, approval: {}}
execution_policy:
  id: agf.react
  config:
    instructions: Look the order up before you pay anything.
    provider: example
    model: example-large
    temperature: 0.2
    top_p: 0.9
    top_k: 40
    max_output_tokens: 1024
    max_steps: 8
    stop_sequences: [END]
    tool_choice: required
    user_prompt_template: "{{request}}{{#amount}} (amount: {{.}}){{/amount}}"
