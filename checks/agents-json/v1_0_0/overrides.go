package agentsjson

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/openapi"
)

type override struct {
	openapi.Override
	at  tree.Node
	err *error // set when it is applied, if it cannot be
}

// readOverrides gives each override to the operation that it names, and returns them all.
func (r *run) readOverrides(out *check.Outcome, b *binder) (all []override) {
	for _, n := range b.contract.overrides {
		sourceID, operationID, path := n.Get("sourceId"), n.Get("operationId"), n.Get("fieldPath")
		s := b.sourceNamed(sourceID.Scalar())
		switch {
		case s == nil && (b.badSources || len(b.sources) == 0), s != nil && s.api == nil:
			continue
		case s == nil:
			rule := r.suggest(ruleOverrideDangling, sourceID.Scalar(), maps.Keys(b.sourceByID))
			out.Report(rule, sourceID, "the override names source %q, which is not in sources", sourceID.Scalar())
			continue
		}
		switch entry := s.api.ByID(operationID.Scalar()); {
		case entry == nil && s.api.Partial():
		case entry == nil:
			rule := r.suggest(ruleOverrideDangling, operationID.Scalar(), operationIDs(s))
			out.Report(rule, operationID, "the override names operation %q, which is not in %s", operationID.Scalar(), s.label())
		case path.Text() == "" || !n.Get("value").Exists():
			out.Report(ruleOverrideIneffective, n, "the override lacks a fieldPath or a value")
		default:
			o := override{openapi.Override{Path: overridePath(path.Text()), Value: n.Get("value")}, path, new(error)}
			b.overrides[entry], all = append(b.overrides[entry], o), append(all, o)
		}
	}
	return all
}

// overridePath splits a path into names and indices, up to a depth that no
// operation has.
func overridePath(path string) []string {
	var steps []string
	for _, segment := range strings.SplitN(path, ".", maxPathSegments) {
		name, indices := cutIndices(segment)
		steps = append(append(steps, name), indices...)
	}
	return steps
}

// applyOverrides returns the operation as a flow will see it. A path that names
// an input, such as parameters.limit, supplies its value; any other edits the
// operation's description.
func (op *operation) applyOverrides(ctx context.Context, overrides []override) *openapi.Operation {
	var edits []override
	for _, o := range overrides {
		switch {
		case len(o.Path) < 2:
			edits = append(edits, o)
		case o.Path[0] == rootParameters && !isIndex(o.Path[1]) && len(o.Path) == 2:
			if op.supplied[rootParameters+"."+o.Path[1]] = true; !op.model.Opaque &&
				!slices.ContainsFunc(op.model.Parameters, func(p openapi.Parameter) bool { return p.Name == o.Path[1] }) {
				edits = append(edits, o) // which will say what is wrong
			}
		case o.Path[0] == rootBody && !slices.Contains([]string{"content", "required", "description"}, o.Path[1]):
			op.supplied[rootBody+"."+o.Path[1]] = true
		default:
			edits = append(edits, o)
		}
	}
	if edits == nil {
		return op.model
	}
	changes := make([]openapi.Override, len(edits))
	for i, o := range edits {
		changes[i] = o.Override
	}
	edited, errs := op.source.api.Override(ctx, op.model.Entry, changes)
	for i, err := range errs {
		*edits[i].err = err
	}
	return op.source.api.Operation(ctx, edited)
}
