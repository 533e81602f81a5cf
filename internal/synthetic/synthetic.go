// Package synthetic generates large OpenAPI descriptions, and contracts for
// them, as inputs to benchmarks and differential tests.
package synthetic

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
)

type object = map[string]any

// An API gives the dimensions of a description.
type API struct {
	Operations, Schemas int
	// Properties is how many each schema has.
	Properties int
	// Tangled makes schemas refer to each other so that any one reaches most of
	// the rest. Otherwise each reaches only a few.
	Tangled bool
}

// OperationID returns the id of operation i.
func OperationID(i int) string { return fmt.Sprintf("operation%d", i) }

// JSON returns the description, which is the same for the same dimensions.
func (a API) JSON() []byte {
	rng := rand.New(rand.NewPCG(1, 1))
	ref := func(i int) object { return object{"$ref": fmt.Sprintf("#/components/schemas/Schema%d", i%a.Schemas)} }
	content := func(schema object) object { return object{"application/json": object{"schema": schema}} }
	prose := strings.Repeat("Says what this is for, at the length that real descriptions have. ", 2)
	schemas, paths := object{}, object{}
	for i := range a.Schemas {
		properties := object{"id": object{"type": "string", "example": "a1"}}
		for p := 1; p < a.Properties; p++ {
			property := object{"type": []string{"string", "integer", "boolean"}[p%3], "description": prose}
			if a.Tangled && p%5 == 0 {
				property = object{"anyOf": []any{object{"type": "string"}, ref(rng.IntN(a.Schemas))}}
			} else if p == 5 && i%4 > 0 {
				property = object{"type": "array", "items": ref(i - 1)}
			}
			properties[fmt.Sprintf("property%d", p)] = property
		}
		schemas[fmt.Sprintf("Schema%d", i)] = object{"type": "object", "required": []string{"id"}, "properties": properties}
	}
	for i := range a.Operations {
		method, operation := "get", object{
			"operationId": OperationID(i), "summary": prose,
			"parameters": []any{object{"name": "page", "in": "query", "required": false, "description": prose, "schema": object{"type": "integer"}}},
			"responses":  object{"200": object{"description": "Done.", "content": content(ref(i))}, "404": object{"$ref": "#/components/responses/Missing"}},
		}
		if i%3 == 2 {
			method, operation["requestBody"] = "post", object{"content": content(ref(i + 1))}
		}
		paths[fmt.Sprintf("/things%d/{id}", i)] = object{method: operation, "parameters": []any{object{"$ref": "#/components/parameters/Id"}}}
	}
	return encode(object{
		"openapi": "3.0.3", "info": object{"title": "Synthetic", "version": "1"}, "paths": paths,
		"components": object{
			"schemas": schemas, "responses": object{"Missing": object{"description": "Not found."}},
			"parameters": object{"Id": object{"name": "id", "in": "path", "required": true, "schema": object{"type": "string"}}},
		},
	})
}

// Contract returns an agents.json whose source is at path. It has a flow for
// each list of operation ids, and each action takes its id from the one before.
func Contract(path string, flows ...[]string) []byte {
	var list []any
	for f, operations := range flows {
		var actions, links []any
		from := object{"fieldPath": "parameters.id"}
		for i, operation := range operations {
			id := fmt.Sprintf("step_%d", i)
			actions = append(actions, object{"id": id, "sourceId": "api", "operationId": operation})
			links = append(links, object{"origin": from, "target": object{"actionId": id, "fieldPath": "parameters.id"}})
			from = object{"actionId": id, "fieldPath": "responses.success.id"}
		}
		list = append(list, object{
			"id": fmt.Sprintf("flow_%d", f), "description": "Calls each operation in its turn.", "actions": actions, "links": links,
			"fields": object{
				"parameters": []any{object{"name": "id", "type": "string", "description": "The first id.", "example": "a1"}},
				"responses":  object{"success": object{"type": "object", "required": []string{"id"}}, "example": object{"id": "a1"}},
			},
		})
	}
	return encode(object{"agentsJson": "0.1.0", "info": object{"title": "Synthetic"}, "sources": []any{object{"id": "api", "path": path}}, "flows": list})
}

func encode(v object) []byte {
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		panic(err) // v holds only JSON's own types
	}
	return data
}
