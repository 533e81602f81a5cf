package schema

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// A Sketch is the top of a schema, without references, for another document to carry.
type Sketch struct {
	Type        string             `json:"type,omitempty"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Example     json.RawMessage    `json:"example,omitempty"` // of a scalar
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*Sketch `json:"properties,omitempty"`
	Items       *Sketch            `json:"items,omitempty"`
}

// A Detail says how much a [Sketch] tells.
type Detail int

// The details.
const (
	Bare      Detail = iota // types, and the choices of the value itself
	Described               // also each field's description, choices and example, and what a sender must supply
)

// Sketch spells out s, down to depth levels of fields.
func (s Shape) Sketch(depth int, detail Detail) *Sketch {
	k := new(Sketch)
	if names := (s.Types() &^ Null).names(); len(names) == 1 {
		k.Type = names[0]
	}
	if s.r != nil && !s.r.Spend(1+s.Keyword("enum").Len()/8) {
		return k
	}
	for _, choice := range s.Keyword("enum").Items() {
		if k.Type == "string" && choice.Kind() == tree.String {
			k.Enum = append(k.Enum, choice.Text())
		}
	}
	if detail == Described {
		k.Description = Public(s.Keyword("description").Text())
		for _, example := range []tree.Node{s.Keyword("examples").Index(0), s.Keyword("example")} {
			if text := example.Scalar(); example.IsSet() && text != "" && Public(text) == text && k.Fits(example) {
				k.Example, _ = json.Marshal(example.Value()) // it was read as JSON
			}
		}
	}
	if depth == 0 {
		return k
	}
	if item, answer := s.Item(); answer == Declared {
		k.Items = item.Sketch(depth-1, detail)
	}
	if k.Properties = map[string]*Sketch{}; detail == Described {
		k.Required = s.Required()
	}
	for _, name := range slices.AppendSeq(slices.Clone(k.Required), s.Names()) {
		if field, _ := s.Field(name); k.Properties[name] == nil && (detail == Bare || !field.Keyword("readOnly").Bool()) {
			k.Properties[name] = field.Sketch(depth-1, detail)
			if check.Secrets(name, strings.Trim(string(k.Properties[name].Example), `"`)) != nil {
				k.Properties[name].Example = nil
			}
		}
	}
	return k
}

// Fits reports whether value is one that k allows.
func (k *Sketch) Fits(value tree.Node) bool {
	if k == nil {
		return true
	}
	fits := (k.Type == "" || TypeNamed(k.Type)&typeOf(value) != 0) && (k.Enum == nil || slices.Contains(k.Enum, value.Text())) &&
		(value.Kind() != tree.Object || !slices.ContainsFunc(k.Required, func(name string) bool { return !value.Get(name).Exists() }))
	for name, member := range value.Members() {
		fits = fits && k.Properties[name].Fits(member)
	}
	for _, item := range value.Items() {
		fits = fits && k.Items.Fits(item)
	}
	return fits
}

// Public returns the start of a description, or "" if it holds a credential.
func Public(text string) string {
	if text = prose.Clip(text, 500); check.Secrets("", text) != nil {
		return ""
	}
	return text
}
