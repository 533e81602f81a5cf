package agentsjson

import (
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/checks/internal/schema"
)

// A supply is what the links of a flow give to one action.
type supply struct {
	fields map[string]bool           // as "root.name"
	whole  map[string][]schema.Shape // by root: the values that are linked to all of it
	body   bool                      // some link writes the body
	lost   bool                      // a link to it does not resolve, so it may mean any input
}

func (w *wiring) supplyOf(a *action) *supply {
	if w.supplies[a] == nil {
		w.supplies[a] = &supply{fields: map[string]bool{}, whole: map[string][]schema.Shape{}}
	}
	return w.supplies[a]
}

func (w *wiring) supply(origin, target terminal) {
	if w.lost = w.lost || !target.known; target.action == nil {
		return
	}
	s := w.supplyOf(target.action)
	s.body = s.body || target.path.root == rootBody
	switch root := target.path.root; {
	case !target.sound, len(s.whole[root]) >= 8:
		s.lost = true
	case target.path.segments == nil:
		s.whole[root] = append(s.whole[root], origin.shape)
	default:
		outer, _, _ := strings.Cut(target.top, "[")
		s.fields[root+"."+target.top], s.fields[root+"."+outer] = true, true
	}
}

func (s *supply) gives(root, name string) bool {
	return s.fields[root+"."+name] || slices.ContainsFunc(s.whole[root], func(value schema.Shape) bool {
		_, answer := value.Field(name)
		return answer != schema.Undeclared
	})
}

// judgeInputs reports the required inputs that nothing supplies.
func (w *wiring) judgeInputs() {
	for _, a := range w.flow.actions {
		op, s := a.operation, w.supplyOf(a)
		if w.lost || s.lost || op == nil || w.places[a.name].ambiguous {
			continue
		}
		if len(w.flow.links) == 0 { // a lone action takes the flow's inputs by name
			inputs := []schema.Shape{w.io.parameters}
			if !w.io.noBody {
				inputs = append(inputs, w.io.body)
			}
			s.whole[rootParameters], s.whole[rootBody] = inputs, inputs
		}
		roots := []string{rootParameters}
		if op.io.bodyRequired || s.body {
			roots = append(roots, rootBody)
		}
		var missing []string
		for _, root := range roots {
			required := op.io.at(root).Required()
			if !w.schemas.Spend(len(required) / 4) {
				return
			}
			for _, name := range required {
				if !s.gives(root, name) && !op.supplied[root+"."+name] && !isCredentialName(name) {
					missing = append(missing, root+"."+name)
				}
			}
		}
		if missing == nil && op.io.bodyRequired && !s.body && len(w.flow.links) > 0 && len(op.supplied) == 0 && hasFields(op.io.body) {
			missing = []string{rootBody}
		}
		if missing != nil {
			w.report(ruleInputUnsupplied, a.node, "action %s requires %s, which no link supplies", a.quoted(), prose.List(missing))
		}
	}
}

// hasFields reports whether an empty body would leave something out.
func hasFields(body schema.Shape) bool {
	for range body.Names() {
		return true
	}
	return false
}

// isCredentialName reports whether an input is one that the agent's runtime
// supplies, since a public flow must not.
func isCredentialName(name string) bool {
	name = strings.TrimPrefix(prose.Fold(name), "x")
	return slices.Contains([]string{"apikey", "token", "accesstoken", "authtoken", "authorization", "apitoken", "clientsecret"}, name)
}
