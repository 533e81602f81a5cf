package agentsjson

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/openapi"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/xslices"
)

// A binder finds the operation that each action calls.
type binder struct {
	*run
	out        *check.Outcome
	byRoute    map[string]*action // the top-level definitions
	edits      map[*openapi.Entry][]openapi.Override
	operations map[*openapi.Entry]*operation
	used       []*operation
}

// bindActions binds every action, and returns the sources' operations in order of first use.
func (r *run) bindActions(ctx context.Context, out *check.Outcome) []*operation {
	b := &binder{run: r, out: out, byRoute: map[string]*action{}}
	b.edits, b.operations = map[*openapi.Entry][]openapi.Override{}, map[*openapi.Entry]*operation{}
	for _, n := range r.overrides {
		b.readOverride(n)
	}
	for _, a := range r.actions {
		b.define(ctx, a)
		r.reportUnbound(out.Report, a, ruleActionMalformed, ruleActionMalformed)
	}
	for _, f := range r.flows {
		for i := 0; i < len(f.actions) && ctx.Err() == nil; i++ {
			b.bind(ctx, f.actions[i])
		}
	}
	return b.used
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
		b.out.Report(ruleActionMalformed, a.node, "action %s has no method and path, and names no operation of a source", a.quoted())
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
	sources, blind := b.loaded, b.unloaded || b.badSources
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

func findEntry(api *openapi.API, a *action) (entry *openapi.Entry) {
	if a.callee.name != "" {
		entry = api.ByID(a.callee.name)
	}
	for _, method := range methods {
		if entry == nil && a.path != "" && (a.method == method || a.method == "") {
			entry = api.ByRoute(method, a.path)
		}
	}
	return entry
}

func (b *binder) inPlace(a *action) {
	a.binding = bound
	a.operation = &operation{method: a.method, path: a.path, io: a.fields.ports(b.schemas)}
	a.operation.io.noBody = false // a definition in place is rarely whole
}

type reportFunc = func(check.Rule, check.Locator, string, ...any)

// reportUnbound explains why an action calls nothing, if it names what does not exist, and suggests what it meant.
func (r *run) reportUnbound(report reportFunc, a *action, noSource, noOperation check.Rule) {
	if a.binding != noSuchSource && a.binding != noSuchOperation {
		return
	}
	where, candidates := "the document or its sources", r.callableNames
	if s := a.source; s != nil {
		where, candidates = s.label(), s.api.IDs // no name is missed in a source that did not load
	} else if len(r.sources) == 1 && len(r.actions) == 0 {
		where = r.sources[0].label()
	}
	switch name := a.sourceID.Scalar(); {
	case a.binding == noSuchSource:
		report(shape.Suggest(noSource, &r.names, name, maps.Keys(r.sourceByID)), a.sourceID, "source %q is not in sources", name)
	case !a.callee.at.Exists():
		report(noOperation, a.node, "action %s has no operationId", a.quoted())
	case a.path != "" && (a.callee.name == "" || !isIdentifier(a.callee.name)):
		rule := noOperation.WithFix("Use a method and path that the source has, or add the operation to it.")
		report(rule, a.callee.at, "no operation %s %s is in %s", a.method, a.path, where)
	default:
		rule := shape.Suggest(noOperation, &r.names, a.callee.name, candidates)
		if other := r.holderOf(a.callee.name); other != nil && other.name != "" {
			rule = noOperation.WithFix("It is in %s: change sourceId.", other.label())
		}
		report(rule, a.callee.at, "operation %q is not in %s", a.callee.name, where)
	}
}

// holderOf returns one of the first sources that has an operation.
func (c *contract) holderOf(operationID string) *source {
	return xslices.First(xslices.Take(c.sources, 16), func(s *source) bool { return s.api != nil && s.api.Has(operationID) })
}

// callableNames yields the ids of the top-level actions and of all operations.
func (r *run) callableNames(yield func(string) bool) {
	for name := range r.actionByID {
		if !yield(name) {
			return
		}
	}
	for _, s := range r.loaded {
		if !yield("") { // so that a source with no operations still costs the finder a step
			return
		}
		for name := range s.api.IDs {
			if !yield(name) {
				return
			}
		}
	}
}

// operation models an entry the first time that it is used.
func (b *binder) operation(ctx context.Context, s *source, entry *openapi.Entry) *operation {
	if known := b.operations[entry]; known != nil {
		return known
	}
	model := s.api.Operation(entry)
	op := &operation{method: entry.Method, path: entry.Path, source: s, model: model, fields: new(fields), supplied: map[string]bool{}}
	for _, p := range model.Parameters {
		op.fields.parameters = append(op.fields.parameters, parameter{name: p.Name, schema: p.Node.Get("schema")})
	}
	effective := b.applyOverrides(ctx, op)
	op.description = effective.Description
	op.io = ports{at: map[string]schema.Shape{rootSuccess: s.api.Success(effective)}, noBody: effective.Body == nil && !effective.Opaque}
	if body := effective.Body; body != nil {
		op.io.at[rootBody], op.io.bodyRequired = body.Shape, body.Required
		op.io.textBody = !strings.Contains(body.MediaType, "json")
	}
	if !effective.Opaque {
		inputs := make([]schema.Field, len(effective.Parameters))
		for i, p := range effective.Parameters {
			inputs[i] = schema.Field{Name: p.Name, Shape: p.Shape, Required: p.Required && !p.HasDefault && !isStandardHeader(p)}
		}
		op.io.at[rootParameters] = schema.ObjectOf(inputs)
	}
	b.operations[entry], b.used = op, append(b.used, op)
	return op
}

// isStandardHeader reports whether the HTTP client sets p, not the flow.
func isStandardHeader(p openapi.Parameter) bool {
	return p.In == "header" && slices.Contains([]string{"accept", "content-type", "content-length", "user-agent", "host"}, strings.ToLower(p.Name))
}

// ports returns the shapes that f declares. Those of a nil f are unknown.
func (f *fields) ports(schemas *schema.Reader) ports {
	if f == nil {
		return ports{}
	}

	bodies := xslices.Map(f.bodies, schemas.Shape)
	at := map[string]schema.Shape{rootSuccess: schemas.Shape(f.success), rootBody: schemas.Either(bodies...)}
	io := ports{at: at, noBody: f.bodies == nil, bodyRequired: f.bodyRequired}
	var inputs []schema.Field
	for _, p := range f.parameters {
		if p.name == "" { // reported already, and it may be the one that a link means
			return io
		}
		inputs = append(inputs, schema.Field{Name: p.name, Shape: schemas.Shape(p.schema), Required: p.required})
	}
	if at[rootParameters] = schema.ObjectOf(inputs); f.wholeInput.IsSet() {
		at[rootParameters] = schemas.Shape(f.wholeInput)
	}
	return io
}

// readOverride gives an override to the operation that it names.
func (b *binder) readOverride(n tree.Node) {
	sourceID, operationID, path := n.Get("sourceId"), n.Get("operationId"), n.Get("fieldPath")
	s := b.sourceNamed(sourceID.Scalar())
	if s == nil && !b.badSources && len(b.sources) > 0 {
		rule := shape.Suggest(ruleOverrideDangling, &b.names, sourceID.Scalar(), maps.Keys(b.sourceByID))
		b.out.Report(rule, sourceID, "the override names source %q, which is not in sources", sourceID.Scalar())
	}
	if s == nil || s.api == nil {
		return
	}
	switch entry := s.api.ByID(operationID.Scalar()); {
	case entry == nil && s.api.Partial():
	case entry == nil:
		rule := shape.Suggest(ruleOverrideDangling, &b.names, operationID.Scalar(), s.api.IDs)
		b.out.Report(rule, operationID, "the override names operation %q, which is not in %s", operationID.Scalar(), s.label())
	case path.Text() == "" || !n.Get("value").Exists():
		b.out.Report(ruleOverrideIneffective, n, "the override lacks a fieldPath or a value")
	default:
		b.edits[entry] = append(b.edits[entry], openapi.Override{Path: overridePath(path.Text()), At: path, Value: n.Get("value")})
	}
}

// overridePath splits a path into names and indices, up to a depth that no
// operation has.
func overridePath(path string) (steps []string) {
	for _, segment := range strings.SplitN(path, ".", schema.MaxSegments) {
		name, indices := schema.CutIndices(segment)
		steps = append(append(steps, name), indices...)
	}
	return steps
}

// applyOverrides returns the operation as a flow will see it.
func (b *binder) applyOverrides(ctx context.Context, op *operation) *openapi.Operation {
	edits := slices.DeleteFunc(b.edits[op.model.Entry], op.supply)
	if len(edits) == 0 {
		return op.model
	}
	edited, failed := op.source.api.Override(ctx, op.model.Entry, edits)
	for _, problem := range failed {
		problem.Report(b.out, ruleOverrideIneffective)
	}
	return op.source.api.Operation(edited)
}

// supply notes the input that an override names, such as parameters.limit, and reports
// whether that is all it does. Any other edits the operation's description.
func (op *operation) supply(o openapi.Override) bool {
	switch path := o.Path; {
	case len(path) == 2 && path[0] == rootParameters && !schema.IsIndex(path[1]):
		op.supplied[rootParameters+"."+path[1]] = true
		// If there is no such parameter, the edit will say what is wrong.
		return op.model.Opaque || slices.ContainsFunc(op.model.Parameters, func(p openapi.Parameter) bool { return p.Name == path[1] })
	case len(path) >= 2 && path[0] == rootBody && !slices.Contains([]string{"content", "required", "description"}, path[1]):
		op.supplied[rootBody+"."+path[1]] = true
		return true
	}
	return false
}
