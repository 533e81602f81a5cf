// Package a2a holds the a2a check to the official Go and JavaScript SDKs: their
// servers must pass it, and their clients must refuse the cards that it says they do.
package a2a

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
)

const (
	agent = `"name": "Ferry desk", "description": "Books crossings.", "version": "2.1.0",
		"capabilities": {"streaming": true, "extensions": [{"uri": "https://example.com/ext", "required": false}]},
		"provider": {"organization": "Ferries", "url": "https://example.com"}, "iconUrl": "https://example.com/icon.png",
		"defaultInputModes": ["text/plain"], "defaultOutputModes": ["text/plain"],
		"signatures": [{"protected": "e30", "signature": "AA"}],
		"skills": [{"id": "book", "name": "Book", "description": "Books a seat.", "tags": ["travel"], "examples": ["Two seats"]}]`
	legacy  = `"protocolVersion": "0.3.0", "url": "https://example.com/a2a", "preferredTransport": "JSONRPC"`
	current = `"supportedInterfaces": [{"url": "https://example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]`

	legacyScheme  = `"type": "http", "scheme": "bearer"`
	currentScheme = `"httpAuthSecurityScheme": {"scheme": "bearer"}`
)

func object(members ...string) string { return "{" + strings.Join(members, ", ") + "}" }

func schemes(members ...string) string {
	return `"securitySchemes": {"token": ` + object(members...) + "}"
}

// cards returns sound cards, the mistakes that published ones make, and each
// sound card with one value removed, null or of another type.
func cards() map[string]string {
	all := map[string]string{
		"0.3":  object(agent, legacy, `"additionalInterfaces": [{"url": "https://example.com/rest", "transport": "HTTP+JSON"}]`, `"security": [{"token": ["read"]}]`),
		"1.0":  object(agent, current, `"securityRequirements": [{"schemes": {"token": {"list": ["read"]}}}]`),
		"both": object(agent, legacy, current),
	}
	for name, card := range maps.Clone(all) {
		var root any
		if err := json.Unmarshal([]byte(card), &root); err != nil {
			panic(err)
		}
		mutate(root, name+" ", func(change string) {
			text, _ := json.Marshal(root)
			all[change] = string(text)
		})
		for _, binding := range []string{"jsonrpc", "JSON-RPC", "HTTP+JSON", "http+json", "REST", "https://example.com/binding"} {
			all[name+" with the binding "+binding] = strings.ReplaceAll(card, `"JSONRPC"`, `"`+binding+`"`)
		}
		for _, version := range []string{"1", "1.0.0", "1.1", "v1.0", "0.3", "2.0", "2025-06-18"} {
			all[name+" with the version "+version] = strings.ReplaceAll(card, `"1.0"`, `"`+version+`"`)
		}
		const flows = `{"flows": {"implicit": {"authorizationUrl": "https://example.com/in", "scopes": {}}, "password": {"tokenUrl": "https://example.com/t", "scopes": {}}}}`
		for form, members := range map[string][]string{
			"0.3": {legacyScheme}, "1.0": {currentScheme}, "both": {legacyScheme, currentScheme}, "neither": {`"type": "bearer"`},
			"1.0 and two flows": {`"oauth2SecurityScheme": ` + flows},
		} {
			all[name+" with a scheme for "+form] = object(schemes(members...), card[1:len(card)-1])
		}
		all[name+" with transport for protocolBinding"] = strings.ReplaceAll(card, "protocolBinding", "transport")
		all[name+" with a byte-order mark"] = "\ufeff" + card
		wide := []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(card)) {
			wide = append(wide, byte(unit), byte(unit>>8))
		}
		all[name+" in UTF-16"] = string(wide)
	}
	all["1.0 with a home page"] = object(agent, current, `"url": "https://example.com"`)
	all["1.0 with an MCP entry"] = strings.Replace(object(agent, current), `"1.0"}`, `"1.0"}, {"name": "mcp", "url": "https://example.com/mcp"}`, 1)
	return all
}

// mutate changes each value below v in turn, and calls changed while it is so.
func mutate(v any, pointer string, changed func(change string)) {
	others := func(old any, at string, set func(any)) {
		for _, other := range []any{nil, 7.0, "text", []any{}, map[string]any{}} {
			if fmt.Sprintf("%T", other) != fmt.Sprintf("%T", old) {
				set(other)
				changed(fmt.Sprintf("%s is %v", at, other))
			}
		}
		set(old)
		mutate(old, at, changed)
	}
	switch v := v.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			old := v[name]
			delete(v, name)
			changed(pointer + "/" + name + " is missing")
			others(old, pointer+"/"+name, func(value any) { v[name] = value })
		}
	case []any:
		others(v[0], pointer+"/0", func(value any) { v[0] = value })
	}
}
