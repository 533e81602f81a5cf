# Every member of OpenAPI 3.2. A name that an author chooses does not start with
# a small letter, so that a test can tell it from the specification's.
openapi: 3.2.0
$self: https://example.com/spec
jsonSchemaDialect: https://json-schema.org/draft/2020-12/schema
info:
  title: Tides
  version: "1"
  summary: Tides by port.
  description: When the water is high.
  termsOfService: /terms
  contact: {name: Harbour office, url: /contact, email: office@example.com}
  license: {name: MIT, identifier: MIT}
externalDocs: {url: /docs, description: The manual.}
tags:
  - {name: Ports, summary: Ports., description: All ports., kind: nav, externalDocs: {url: /ports}}
  - {name: Docks, parent: Ports}
servers:
  - url: https://{R}.example.com
    name: Live
    description: By region.
    variables: {R: {default: eu, enum: [eu, us], description: The region.}}
security: [{Key: []}]
paths:
  /ports/{id}:
    summary: One port.
    description: By its id.
    servers: [{url: /v2}]
    parameters:
      - {name: id, in: path, required: true, description: The port., style: label, explode: true, allowReserved: true, schema: {}}
    query:
      operationId: find
      summary: Find tides.
      description: In a span of time.
      tags: [Ports]
      deprecated: false
      externalDocs: {url: /find}
      servers: [{url: /v3}]
      security: [{OAuth: [Read]}, {}]
      parameters:
        - {name: span, in: querystring, description: The span., content: {Text/plain: {schema: {}}}}
        - {$ref: "#/components/parameters/Session"}
      requestBody: {$ref: "#/components/requestBodies/Chart"}
      responses:
        2XX: {$ref: "#/components/responses/Tides"}
        default: {summary: No.}
      callbacks: {Done: {$ref: "#/components/callbacks/Done"}}
    additionalOperations:
      COPY: {operationId: copy, summary: Copy a port.}
webhooks:
  Flood: {$ref: "#/components/pathItems/All"}
components:
  schemas:
    Port: {}
  pathItems:
    All: {get: {}, put: {}, post: {}, delete: {}, options: {}, head: {}, patch: {}, trace: {}}
  callbacks:
    Done: {"{$request.body#/url}": {post: {}}}
  parameters:
    Session: {name: session, in: cookie, style: cookie, description: The session., deprecated: true, schema: {}, example: a}
    Filter: {name: filter, in: query, style: deepObject, allowEmptyValue: true, schema: {}, examples: {A: {value: null}}}
  headers:
    Left: {description: Calls left., required: true, deprecated: false, style: simple, explode: false, schema: {}}
  examples:
    A: {summary: One., description: The first., dataValue: 1, serializedValue: "1"}
    B: {externalValue: /b.json}
  links:
    Next: {operationId: find, description: More., parameters: {Id: 1}, requestBody: 1, server: {url: /v3}}
    Same: {operationRef: "#/paths/~1ports~1{id}/query"}
  mediaTypes:
    Lines: {description: One a line., itemSchema: {}}
  requestBodies:
    Chart:
      description: A chart.
      required: true
      content:
        Multipart/form-data:
          schema: {}
          encoding:
            A: {contentType: image/png, headers: {X-A: {schema: {}}}, encoding: {B: {style: form, explode: true, allowReserved: true}}}
        Multipart/mixed: {prefixEncoding: [{prefixEncoding: [], itemEncoding: {}}], itemEncoding: {}}
  responses:
    Tides:
      description: The tides.
      headers: {X-Left: {$ref: "#/components/headers/Left"}}
      links: {Next: {$ref: "#/components/links/Next"}}
      content: {Application/jsonl: {$ref: "#/components/mediaTypes/Lines"}}
  securitySchemes:
    Key: {type: apiKey, in: cookie, name: key, description: A key., deprecated: true}
    Bearer: {type: http, scheme: Bearer, bearerFormat: JWT}
    TLS: {type: mutualTLS}
    OpenID: {type: openIdConnect, openIdConnectUrl: /openid}
    OAuth:
      type: oauth2
      oauth2MetadataUrl: /oauth
      flows:
        implicit: {authorizationUrl: /allow, refreshUrl: /again, scopes: {Read: Read tides.}}
        password: {tokenUrl: /token, scopes: {}}
        clientCredentials: {tokenUrl: /token, scopes: {}}
        authorizationCode: {authorizationUrl: /allow, tokenUrl: /token, scopes: {}}
        deviceAuthorization: {deviceAuthorizationUrl: /device, tokenUrl: /token, scopes: {}}
