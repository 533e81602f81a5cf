package agentsjson

import (
	"iter"
	"maps"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/shape"
)

type reportFunc = func(check.Rule, check.Locator, string, ...any)

// reportUnbound explains why an action calls nothing, and suggests what it meant.
func (r *run) reportUnbound(report reportFunc, a *action, noSource, noOperation check.Rule) {
	c := r.contract
	where, candidates := "the document or its sources", c.callableNames()
	if s := a.source; s != nil {
		where, candidates = s.label(), operationIDs(s)
	} else if len(c.sources) == 1 && len(c.actions) == 0 {
		where = c.sources[0].label()
	}
	switch name := a.sourceID.Scalar(); {
	case a.binding == noSuchSource:
		report(r.suggest(noSource, name, maps.Keys(c.sourceByID)), a.sourceID, "source %q is not in sources", name)
	case !a.callee.at.Exists():
		report(noOperation, a.node, "action %s has no operationId", a.quoted())
	case a.path != "" && (a.callee.name == "" || !isIdentifier(a.callee.name)):
		rule := noOperation.WithFix("Use a method and path that the source has, or add the operation to it.")
		report(rule, a.callee.at, "no operation %s %s is in %s", a.method, a.path, where)
	default:
		rule := r.suggest(noOperation, a.callee.name, candidates)
		if other := c.holderOf(a.callee.name); other != nil && other.name != "" {
			rule = noOperation.WithFix("It is in %s: change sourceId.", other.label())
		}
		report(rule, a.callee.at, "operation %q is not in %s", a.callee.name, where)
	}
}

// holderOf returns one of the first sources that has an operation.
func (c *contract) holderOf(operationID string) *source {
	for _, s := range c.sources[:min(len(c.sources), 16)] {
		if s.api != nil && s.api.Has(operationID) {
			return s
		}
	}
	return nil
}

// suggest returns rule with the nearest candidate as its fix, if one is near.
func (r *run) suggest(rule check.Rule, name string, candidates iter.Seq[string]) check.Rule {
	return shape.Suggest(rule, &r.names, name, candidates)
}

func operationIDs(sources ...*source) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, s := range sources {
			if !yield("") { // so that a source with no operations still costs the finder a step
				return
			}
			if s.api == nil {
				continue
			}
			for _, entry := range s.api.Entries() {
				if !yield(entry.ID) {
					return
				}
			}
		}
	}
}

// callableNames yields the ids of the top-level actions and of all operations.
func (c *contract) callableNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, a := range c.actions {
			if !yield(a.name) {
				return
			}
		}
		operationIDs(c.sources...)(yield)
	}
}
