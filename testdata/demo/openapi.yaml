openapi: 3.1.0
info:
  title: Harbour Ferries API
  version: 1.0.0
  description: Piers and live departures.
servers:
  - url: /api
security: []
paths:
  /piers:
    get:
      operationId: findPiers
      summary: Find the piers whose names hold some words.
      parameters:
        - name: name
          in: query
          required: true
          description: Part of a pier's name.
          schema: {type: string}
      responses:
        "200":
          description: The matches, best first.
          content:
            application/json:
              schema:
                type: object
                properties:
                  piers:
                    type: array
                    items: {$ref: "#/components/schemas/Pier"}
  /piers/{pierId}/departures:
    get:
      operationId: listDepartures
      summary: List the next sailings from one pier.
      parameters:
        - name: pierId
          in: path
          required: true
          description: The pier's id.
          schema: {type: string}
      responses:
        "200":
          description: The sailings, soonest first.
          content:
            application/json:
              schema:
                type: array
                items: {$ref: "#/components/schemas/Sailing"}
components:
  schemas:
    Pier:
      type: object
      properties:
        id: {type: string}
        name: {type: string}
    Sailing:
      type: object
      properties:
        leavesAt: {type: string, format: date-time}
        seatsLeft: {type: integer}
