package agentsjson

import (
	"context"
	"iter"
	"strings"

	"github.com/agentready/agentready/checks/internal/openapi"
	"github.com/agentready/agentready/checks/internal/schema"
)

// allActions yields the top-level actions, then those of each flow.
func (c *contract) allActions() iter.Seq[*action] {
	return func(yield func(*action) bool) {
		for _, a := range c.actions {
			if !yield(a) {
				return
			}
		}
		for _, f := range c.flows {
			for _, a := range f.actions {
				if !yield(a) {
					return
				}
			}
		}
	}
}

// A binder finds the operation that each action calls.
type binder struct {
	*contract
	schemas    *schema.Reader
	searched   []*source          // one for each loaded description
	blind      bool               // some source, or part of one, could not be read
	byRoute    map[string]*action // the top-level definitions
	overrides  map[*openapi.Entry][]override
	operations map[*openapi.Entry]*operation
	used       []*operation // in order of first use
}

func newBinder(c *contract, schemas *schema.Reader) *binder {
	b := &binder{
		contract: c, schemas: schemas, blind: c.badSources, byRoute: map[string]*action{},
		overrides: map[*openapi.Entry][]override{}, operations: map[*openapi.Entry]*operation{},
	}
	seen := map[*openapi.API]bool{}
	for _, s := range c.sources {
		if b.blind = b.blind || s.api == nil; s.api != nil && !seen[s.api] {
			seen[s.api], b.searched = true, append(b.searched, s)
		}
	}
	return b
}

// define binds a top-level action. One that gives a route which no source has
// is an operation defined in place.
func (b *binder) define(ctx context.Context, a *action) {
	b.byRoute[a.method+" "+a.path] = a
	named := a.callee.at.Exists()
	if !named { // its own id may be the operation's
		a.callee = a.id
	}
	b.search(ctx, a)
	switch {
	case a.binding == bound, a.binding == noSuchSource:
	case a.path != "", !named && a.fields != nil:
		b.inPlace(a)
	case !named && a.binding == noSuchOperation, len(b.sources) == 0:
		a.binding = sentence
	}
}

// bind binds a step of a flow.
func (b *binder) bind(ctx context.Context, a *action) {
	definition := b.actionByID[a.callee.name]
	if !a.callee.at.Exists() {
		definition = b.actionByID[a.name]
	} else if definition == nil && a.path != "" {
		definition = b.byRoute[a.method+" "+a.path]
	}
	switch {
	case definition != nil:
		if a.definition, a.operation = definition, definition.operation; a.operation != nil {
			a.binding = bound
		}
	case !a.callee.at.Exists() && !a.sourceID.IsSet():
		a.binding = sentence
	case len(b.sources) == 0 && a.path != "":
		b.inPlace(a)
	case len(b.sources) == 0 && len(b.actions) == 0: // that there is nothing to call is reported once
	default:
		if b.search(ctx, a); a.binding == noSuchOperation && !a.sourceID.IsSet() && isCapitalisedWord(a.callee.name) {
			a.binding = sentence
		}
	}
}

// isCapitalisedWord tells "Search", which is a sentence, from "search" and "SearchBooks".
func isCapitalisedWord(name string) bool {
	return len(name) > 1 && 'A' <= name[0] && name[0] <= 'Z' && strings.Trim(name[1:], "abcdefghijklmnopqrstuvwxyz") == ""
}

// search looks in the action's source, or in all if it names none.
func (b *binder) search(ctx context.Context, a *action) {
	sources, blind := b.searched, b.blind
	if a.sourceID.IsSet() {
		if a.source = b.sourceNamed(a.sourceID.Scalar()); a.source == nil {
			if !b.badSources {
				a.binding = noSuchSource
			}
			return
		}
		sources, blind = []*source{a.source}, a.source.api == nil
	}
	if !b.schemas.Spend(len(sources) / 2) {
		return
	}
	for _, s := range sources {
		if s.api == nil {
			continue
		}
		if entry := findEntry(s.api, a); entry != nil {
			a.binding, a.operation = bound, b.operation(ctx, s, entry)
			return
		}
		blind = blind || s.api.Partial()
	}
	if !blind || !a.callee.at.Exists() {
		a.binding = noSuchOperation
	}
}

// sourceNamed lets any name stand for a lone source that has no id.
func (c *contract) sourceNamed(name string) *source {
	if len(c.sources) == 1 && c.sources[0].name == "" {
		return c.sources[0]
	}
	return c.sourceByID[name]
}

func findEntry(api *openapi.API, a *action) *openapi.Entry {
	if a.callee.name != "" {
		if entry := api.ByID(a.callee.name); entry != nil {
			return entry
		}
	}
	for _, method := range methods {
		if a.path != "" && (a.method == method || a.method == "") {
			if entry := api.ByRoute(method, a.path); entry != nil {
				return entry
			}
		}
	}
	return nil
}

func (b *binder) inPlace(a *action) {
	a.binding = bound
	a.operation = &operation{method: a.method, path: a.path, io: a.fields.ports(b.schemas)}
	a.operation.io.noBody = false // a definition in place is rarely whole
}
