package openapi

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/agentready/agentready/check/tree"
)

type object = map[string]any

// An Override sets the value at a path inside an operation.
type Override struct {
	Path  []string
	Value tree.Node
}

// Override returns a copy of e with the overrides applied, and for each that
// could not be, why. Places inside the copy mean nothing, so report none.
func (a *API) Override(ctx context.Context, e *Entry, overrides []Override) (*Entry, []error) {
	errs := make([]error, len(overrides))
	if !a.reader.Spend(e.Node.Size()) {
		return e, errs
	}
	operation := e.Node.Value()
	for i, o := range overrides {
		var edited any
		if edited, errs[i] = a.set(e.Node.Root(), operation, o.Path, o.Value.Value()); errs[i] == nil {
			operation = edited
		}
	}
	data, err := json.Marshal(operation)
	if err != nil {
		return e, errs
	}
	node, err := tree.ParseJSON(ctx, data, tree.Options{Resource: e.Node.Resource()})
	if err != nil {
		return e, errs
	}
	a.reader.StandFor(node, e.Node)
	edited := *e
	edited.Node = node
	return &edited, errs
}

// set returns at with the value at path replaced. It creates missing members,
// and copies in what a local reference names before editing inside it.
func (a *API) set(root tree.Node, at any, path []string, value any) (any, error) {
	if len(path) == 0 {
		return value, nil
	}
	var err error
	switch container := at.(type) {
	case nil:
		return a.set(root, object{}, path, value)
	case object:
		if ref, ok := container["$ref"].(string); ok && path[0] != "$ref" && ref != "" && ref[0] == '#' {
			if target, _ := a.reader.Deref(root.Find(ref[1:])); target.Kind() == tree.Object && a.reader.Spend(target.Size()) {
				container = target.Value().(object)
			}
		}
		var inner any
		if inner, err = a.set(root, container[path[0]], path[1:], value); err == nil {
			container[path[0]] = inner
		}
		return container, err
	case []any:
		i, notNumber := strconv.Atoi(path[0])
		if notNumber != nil && a.reader.Spend(len(container)/8) {
			i = slices.IndexFunc(container, func(item any) bool {
				named, _ := item.(object)
				return named["name"] == path[0]
			})
		} else if i < 0 {
			i += len(container)
		}
		switch {
		case notNumber != nil && (i < 0 || !a.reader.Spend(0)):
			return at, fmt.Errorf("%q is neither an index nor the name of an entry in the list", path[0])
		case i < 0 || i > len(container):
			return at, fmt.Errorf("index %s is outside a list of %d", path[0], len(container))
		case i == len(container):
			container = append(container, nil)
		}
		var inner any
		if inner, err = a.set(root, container[i], path[1:], value); err == nil {
			container[i] = inner
		}
		return container, err
	}
	return at, fmt.Errorf("%q is used inside a value that has no fields", path[0])
}
