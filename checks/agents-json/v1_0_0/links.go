package agentsjson

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/schema"
)

// A wiring follows the links of one flow.
type wiring struct {
	*flowJudge
	flow   *flow
	own    place // the flow itself, as an end of a link
	places map[string]place

	repeats bool // two actions have one id
	lost    bool // some link's target is not known, so any input may be supplied
}

// A place is an action's position in its flow, or the flow itself.
type place struct {
	action    *action // nil for the flow
	io        ports   // zero if they are not known
	order     int
	ambiguous bool // its id is repeated
	given     *supply
}

func newWiring(j *flowJudge, f *flow) *wiring {
	w := &wiring{flowJudge: j, flow: f, places: map[string]place{}}
	if !f.damaged {
		w.own.io = f.fields.ports(j.schemas)
	}
	for i, a := range f.actions {
		if earlier, repeated := w.places[a.name]; repeated {
			earlier.ambiguous, earlier.io = true, ports{}
			w.places[a.name], w.repeats = earlier, w.repeats || a.at != a.node
		} else {
			given := &supply{fields: map[string]bool{}, whole: map[string][]schema.Shape{}}
			w.places[a.name] = place{action: a, io: a.called().io, order: i, given: given}
		}
	}
	return w
}

// An end is one side of a link, as it is written.
type end struct {
	owner id // of an action or the flow; empty for the flow
	path  id
}

// readEnd reads {actionId, fieldPath}, or the shorter "action.path".
func readEnd(n tree.Node, isAction func(string) bool) end {
	if n.Kind() == tree.Object {
		owner, path := first(n, "actionId", "action", "step", "operationId", "id"), first(n, "fieldPath", "path", "field")
		e := end{id{at: owner}, id{path.Text(), path}}
		if owner.IsSet() {
			e.owner.name = cmp.Or(owner.Scalar(), schema.Article(owner.Kind()))
		}
		return e
	}
	text := n.Text()
	head, rest, _ := strings.Cut(text, ".")
	switch _, rooted := parseFieldPath(text); {
	case isAction(text):
		return end{id{text, n}, id{at: n}}
	case !isAction(head) && (rooted || slices.Contains([]string{"input", "inputs", "output", "outputs", "$"}, head)):
		return end{id{at: n}, id{text, n}}
	}
	return end{id{head, n}, id{rest, n}}
}

// A terminal is an end, followed as far as it goes.
type terminal struct {
	place
	path  schema.Path
	text  string
	shape schema.Shape
	top   string // the first field of the path
	known bool   // its owner exists
	sound bool   // and its path raised nothing
}

// judgeEnds judges a link by itself, and returns its origin and target if it has both.
func (j *flowJudge) judgeEnds(link tree.Node) []tree.Node {
	j.judgeRoadmap(link)
	origin, target := endsOf(link)
	for _, side := range []id{{"origin", origin}, {"target", target}} {
		if side.at.Kind() != tree.Object && side.at.Text() == "" {
			j.report(ruleLinkEndMissing, side.at, "the link has no %s", side.name)
			return nil
		}
	}
	return []tree.Node{origin, target}
}

func (w *wiring) judgeLink(l tree.Node) {
	ends := w.judgeEnds(l)
	if ends == nil {
		w.lost = true
		return
	}
	origin, target := w.follow(l, ends[0], true), w.follow(l, ends[1], false)
	w.supply(origin, target)
	switch {
	case !origin.known || !target.known:
	case origin.action != nil && target.action != nil && !origin.ambiguous && !target.ambiguous &&
		(origin.order > target.order || origin.order == target.order && origin.path.Root == rootSuccess):
		w.report(ruleLinkOrder, ends[0], "the link reads action %s, which has not run when %s needs the value", origin.action.quoted(), target.action.quoted())
	case origin.sound && target.sound && !fits(origin.shape.Types(), target):
		w.report(ruleLinkTypeMismatch, ends[1], "%q is of type %s, but %q takes %s",
			origin.text, origin.shape.Types()&^schema.Null, target.text, target.shape.Types()&^schema.Null)
	}
}

// fits reports whether a value of one of the types could be given to target.
func fits(types schema.Types, target terminal) bool {
	const scalar = schema.String | schema.Number | schema.Boolean
	types, takes := types&^schema.Null, target.shape.Types()&^schema.Null
	if (target.path.Root == rootParameters || target.io.textBody) && types&scalar != 0 {
		// It travels as text, and one value is also a list of one.
		if takes&(schema.String|schema.Array) != 0 || types&schema.String != 0 && takes&scalar != 0 {
			return true
		}
	}
	return types == 0 || takes == 0 || types&takes != 0
}

func (w *wiring) follow(l, n tree.Node, reads bool) terminal {
	e := readEnd(n, func(name string) bool { return name != "" && (w.places[name].action != nil || name == w.flow.name) })
	path, rooted := parseFieldPath(e.path.name)
	t := terminal{place: w.own, path: path, text: e.path.name, known: true}
	at, isAction := w.places[e.owner.name]
	isFlow := e.owner.name == "" || e.owner.name == w.flow.name
	switch {
	case isFlow && (e.owner.name == "" || !isAction || reads == (path.Root != rootSuccess)):
	case isAction:
		t.place = at
	case w.flow.name == "" || w.flow.damaged || len(w.flow.actions) == 0 || w.repeats: // it may follow from that defect
		return terminal{}
	default:
		w.report(shape.Suggest(ruleLinkUnknownAction, &w.names, e.owner.name, w.ownerNames), e.owner.at, "action %s is not in flow %s", e.owner.quoted(), w.flow.quoted())
		return terminal{}
	}
	switch output := path.Root == rootSuccess; {
	case e.path.name == "":
		if !first(l, "mapping", "map", "mappings").IsSet() {
			w.report(ruleLinkPathUnresolvable, l, "the link does not say which fields it joins")
		}
	case !rooted:
		rule := ruleLinkPathUnresolvable
		if meant := meantPath(e.path.name, reads == (t.action != nil)); meant != "" {
			rule = rule.WithFix("Did you mean %q?", t.io.relocate(meant))
		}
		w.report(rule, e.path.at, "%q does not start with parameters, requestBody or responses.success", e.path.name)
	case t.action == nil && reads == output, t.action != nil && !reads && output:
		rule := ruleLinkPathUnresolvable.WithFix("A link reads the flow's inputs or an action, and writes an action's inputs or the flow's responses.success.")
		w.report(rule, e.path.at, "%q of %s cannot be at this end of a link", e.path.name, w.describe(t))
	default:
		w.walk(&t, e.path.at)
	}
	return t
}

// ownerNames yields the names that an end may use.
func (w *wiring) ownerNames(yield func(string) bool) {
	if yield(w.flow.name) {
		maps.Keys(w.places)(yield)
	}
}

func (w *wiring) describe(t terminal) string {
	if t.action == nil {
		return "flow " + w.flow.quoted()
	}
	return "action " + t.action.quoted()
}

// relocate moves a path to the other kind of input, if only that declares its first field.
func (io ports) relocate(path string) string {
	root, rest, _ := strings.Cut(path, ".")
	name, _, _ := strings.Cut(rest, ".")
	other := map[string]string{rootParameters: rootBody, rootBody: rootParameters}[root]
	_, here := io.at[root].Field(name)
	if _, there := io.at[other].Field(name); there == schema.Declared && here != schema.Declared {
		return other + "." + rest
	}
	return path
}

// walk follows t's path through the schemas of its owner.
func (w *wiring) walk(t *terminal, at tree.Node) {
	var fault *schema.PathFault
	t.shape, t.top, fault = t.io.follow(t.path)
	if fault == nil && t.path.Root == rootBody && t.io.noBody && t.path.Segments != nil {
		fault = &schema.PathFault{Reason: "it has no request body", Name: t.top}
	}
	if t.sound = fault == nil; t.sound {
		return
	}
	rule := ruleLinkFieldUndeclared
	if fault.Syntax {
		rule = ruleLinkPathUnresolvable
	}
	rule.Fix = cmp.Or(fault.Fix, w.advise(fault, *t), rule.Fix)
	w.report(rule, at, "%q does not resolve in %s: %s", t.text, w.describe(*t), fault.Reason)
}

// advise says what an undeclared field may have been meant to be.
func (w *wiring) advise(fault *schema.PathFault, t terminal) string {
	if moved := t.io.relocate(t.text); moved != t.text {
		return fmt.Sprintf("Did you mean %q?", prose.Name(moved))
	}
	if fault.Among == nil {
		return ""
	}
	if hint := w.names.Hint(fault.Name, fault.Among, ""); hint != "" {
		return hint
	}
	var declared []string
	for name := range fault.Among {
		if declared = append(declared, name); len(declared) > 200 {
			return ""
		}
	}
	if slices.Sort(declared); declared == nil {
		return ""
	}
	return "Declare the field, or use one of " + prose.List(slices.Compact(declared)) + "."
}

// A supply is what the links of a flow give to one action.
type supply struct {
	fields map[string]bool           // as "root.name"
	whole  map[string][]schema.Shape // by root: the values that are linked to all of it
	body   bool                      // some link writes the body
	lost   bool                      // a link to it does not resolve, so it may mean any input
}

func (w *wiring) supply(origin, target terminal) {
	if w.lost = w.lost || !target.known; target.action == nil {
		return
	}
	s := target.given
	s.body = s.body || target.path.Root == rootBody
	switch root := target.path.Root; {
	case !target.sound, len(s.whole[root]) >= 8:
		s.lost = true
	case target.path.Segments == nil:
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
		op, s := a.operation, w.places[a.name].given
		if w.lost || s.lost || op == nil || w.places[a.name].ambiguous {
			continue
		}
		if len(w.flow.links) == 0 { // a lone action takes the flow's inputs by name
			inputs := []schema.Shape{w.own.io.at[rootParameters]}
			if !w.own.io.noBody {
				inputs = append(inputs, w.own.io.at[rootBody])
			}
			s.whole[rootParameters], s.whole[rootBody] = inputs, inputs
		}
		roots := []string{rootParameters}
		if op.io.bodyRequired || s.body {
			roots = append(roots, rootBody)
		}
		var missing []string
		for _, root := range roots {
			required := op.io.at[root].Required()
			if !w.schemas.Spend(len(required) / 4) {
				return
			}
			for _, name := range required {
				if !s.gives(root, name) && !op.supplied[root+"."+name] && !isCredentialName(name) {
					missing = append(missing, root+"."+name)
				}
			}
		}
		if missing == nil && op.io.bodyRequired && !s.body && len(w.flow.links) > 0 && len(op.supplied) == 0 && hasFields(op.io.at[rootBody]) {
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

// The roots of a field path.
const (
	rootParameters = "parameters"
	rootBody       = "requestBody"
	rootSuccess    = "responses.success"
)

// parseFieldPath is false if text starts with no root.
func parseFieldPath(text string) (schema.Path, bool) {
	for _, root := range []string{rootParameters, rootBody, rootSuccess} {
		switch rest, ok := strings.CutPrefix(text, root); {
		case ok && rest == "":
			return schema.Path{Root: root}, true
		case ok && (rest[0] == '.' || rest[0] == '['):
			return schema.NewPath(root, strings.TrimPrefix(rest, ".")), true
		}
	}
	return schema.Path{}, false
}

// meantPath returns what a path with no root most likely meant, or "".
func meantPath(text string, reads bool) string {
	text = strings.TrimLeft(text, "$.")
	if _, ok := parseFieldPath(text); ok {
		return text
	}
	head, rest, _ := strings.Cut(text, ".")
	var root string
	switch strings.ToLower(head) {
	case "response", "responses", "responsebody", "result", "output", "outputs":
		root = rootSuccess
		if next, after, _ := strings.Cut(rest, "."); next == "success" || next == "body" || len(next) == 3 && next[0] == '2' {
			rest = after
		}
	case "query", "path", "header", "headers", "params", "parameter", "parameters", "input", "inputs":
		root = rootParameters
	case "body", "request", "requestbody", "request_body":
		root = rootBody
	case "":
		return ""
	default:
		if root, rest = rootParameters, text; reads {
			root = rootSuccess
		}
	}
	return strings.TrimSuffix(root+"."+rest, ".")
}

// follow walks p through the port that is its root. It returns the shape at the end,
// and the name of the first field.
func (io ports) follow(p schema.Path) (end schema.Shape, top string, fault *schema.PathFault) {
	switch start := io.at[p.Root]; {
	case p.Root == rootBody && len(p.Segments) > 2 && p.Segments[0] == "content" && strings.Contains(p.Segments[1], "/"):
		const fix = "Name the body's fields directly, as in requestBody.name."
		return end, "", &schema.PathFault{Syntax: true, Reason: "that walks through the schema, not the value", Fix: fix}
	case p.Root == rootParameters && len(p.Segments) == 1 && start.Types() == schema.AnyType && strings.Contains(p.Segments[0], "[]"):
		return end, p.Segments[0], nil // as in ids[], it may be a parameter's name
	default:
		return p.Follow(start)
	}
}
