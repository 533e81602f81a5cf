// Package agentsjsonclient tells whether Wildcard's own Python client would load a
// site's agents.json and run its flows. The client asks more than the specification
// does, as read in wild-card-ai/agents-json at 5f5e60a.
//
// The check applies only to a contract with Wildcard's own members. It warns once at
// each place, and passes over what fails agents-json. To run a flow the client also
// imports a Python module that is named for the source; no file can show whether
// there is one.
package agentsjsonclient

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/ruletable"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/formats/openapi"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/formats/wildcard"
)

// ID is the check's id.
const ID = "agents-json-client"

const stepLoad, stepRun = "load-contract", "run-flows"

var rules ruletable.Table

var (
	ruleRefused = rules.Warn(stepLoad, "refused-member", "The client's models/schema.py.",
		"A member is missing, mistyped or unknown, so the client refuses the whole contract.",
		"Write the contract as agentready draft agents-json does.")
	ruleSourceURL = rules.Warn(stepLoad, "source-url", "The client's loader.py.",
		"A source's path is not a whole URL that ends in .json, .yaml or .yml.",
		"Serve the description at such a URL, with no query, and give all of it.")
	ruleSecondSource = rules.Warn(stepLoad, "second-source", "The client's loader.py.",
		"An action needs another source than the first, which alone is loaded.",
		"Merge the descriptions into one, or publish a contract for each.")
	ruleRouteAsID = rules.Warn(stepRun, "route-as-operation-id", "The client's executor.py.",
		"An operationId is a method and a path.",
		"Give the operation an operationId in the description, and use that.")
	ruleLinkOwner = rules.Warn(stepRun, "link-without-action", "The client's executor.py.",
		"An end of a link has no actionId, which stops the run or drops the link.",
		"Give it the flow's id as its actionId.")
	ruleUnlinked = rules.Warn(stepRun, "inputs-unlinked", "The client's executor.py.",
		"No link reads a flow's inputs, so its actions are sent none of them.",
		"Add a link for each input, from the flow's id to the action's.")
	ruleOverride = rules.Warn(stepRun, "override-as-input", "The client's loader.py.",
		"An override is meant to supply an input, but the client only changes the description.",
		"Make it an input of the flow and link it, or give it a default in the API.")
)

// Options configures the check. It has no fields yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "1.0.0", Title: "agents.json in Wildcard's client",
		Summary:  "Wildcard's own client can load the site's agents.json, and run its flows.",
		Spec:     "The Python client of https://github.com/wild-card-ai/agents-json",
		Category: "Actions", Weight: 1, Paths: wildcard.Search.Paths, Files: []string{"agents.json", "*.agents.json"}, Rules: rules,
	}, func() []check.Step {
		r := new(run)
		return []check.Step{
			{ID: stepLoad, Title: "Load the contract as the client does", Weight: 1, Run: r.load},
			{ID: stepRun, Title: "Follow its flows as the client does", Weight: 1, Run: r.follow},
		}
	})
}

type run struct {
	doc  *check.Document
	root tree.Node
}

func (r *run) load(ctx context.Context, target *check.Target, out *check.Outcome) error {
	find := wildcard.Search.First
	if target.Local() {
		find = wildcard.Search.Find
	}
	var unread error
	for _, a := range find(ctx, target) {
		if r.doc, r.root = a.Doc, a.Root; a.Lookup() == evidence.LookupUnreadable {
			unread = cmp.Or(unread, a.Err)
		}
	}
	if unread != nil && !r.root.Exists() {
		return unread
	}
	if !wildcard.Is(r.root) { // agents-json says why
		out.Absent()
		out.NotApplicable()
		out.Stop()
		return nil
	}
	for d := range model().Defects(ctx, r.root) {
		if !failsTheSpecification(d) {
			d.Report(out)
		}
	}
	r.judgeSources(target, out)
	return context.Cause(ctx)
}

func (r *run) judgeSources(target *check.Target, out *check.Outcome) {
	used := map[string]bool{}
	for _, flow := range r.root.Get("flows").Items() {
		for _, action := range flow.Get("actions").Items() {
			used[action.Get("sourceId").Text()] = true
		}
	}
	sources := r.root.Get("sources")
	for i, source := range sources.Items() {
		if id := source.Get("id").Text(); i > 0 && id != "" && used[id] && id != sources.Index(0).Get("id").Text() {
			out.Report(ruleSecondSource, source, "the client loads only the first source, and not %q", id)
		}
	}
	at := sources.Index(0).Get("path")
	whole, err := r.doc.Resolve(at.Text())
	why := wildcard.CheckSource(at.Text())
	if err != nil || why == nil || strings.TrimSpace(at.Text()) == "" {
		return
	}
	rule := ruleSourceURL
	if wildcard.CheckSource(whole) == nil && !target.Local() && !weburl.IsLocal(whole) {
		rule = rule.WithFix("Write %q.", whole).WithEdit(at, quoted(whole))
	}
	out.Report(rule, at, "the client cannot load the source %q: %v", at.Text(), why)
}

func quoted(text string) string {
	data, _ := json.Marshal(text) // a string always encodes
	return string(data)
}

func (r *run) follow(ctx context.Context, target *check.Target, out *check.Outcome) error {
	var routes []tree.Node
	for _, flow := range r.root.Get("flows").Items() {
		judgeLinks(flow, out)
		for _, action := range flow.Get("actions").Items() {
			if id := action.Get("operationId"); strings.Contains(id.Text(), " /") {
				routes = append(routes, id)
			}
		}
	}
	for _, override := range r.root.Get("overrides").Items() {
		at := override.Get("fieldPath")
		switch root, name, _ := strings.Cut(at.Text(), "."); {
		case root == "parameters" && strings.Trim(name, "-0123456789") != "" && !strings.Contains(name, "."),
			root == "requestBody" && !slices.Contains([]string{"", "content", "required", "description"}, strings.Split(name, ".")[0]):
			out.Report(ruleOverride, at, "the client sends no value for %s", at.Text())
		}
	}
	if routes != nil {
		r.judgeRoutes(ctx, target, routes, out)
	}
	return context.Cause(ctx)
}

func judgeLinks(flow tree.Node, out *check.Outcome) {
	id, fields, links := flow.Get("id").Text(), flow.Get("fields"), flow.Get("links")
	isAction := map[string]bool{}
	for _, action := range flow.Get("actions").Items() {
		isAction[action.Get("id").Text()] = action.Get("id").Text() != id
	}
	readsInputs := links.IsSet() && links.Kind() != tree.Array // which fails agents-json
	for _, link := range links.Items() {
		readsInputs = readsInputs || !isAction[link.Get("origin").Get("actionId").Text()]
		for _, side := range [][2]string{{"origin", "stops the run"}, {"target", "drops the link"}} {
			end, rule := link.Get(side[0]), ruleLinkOwner
			owner := end.Get("actionId")
			if owner.Exists() && id != "" {
				rule = rule.WithEdit(owner, quoted(id))
			}
			if end.Kind() == tree.Object && (!owner.IsSet() || owner.Kind() == tree.String && owner.Text() == "") {
				out.Report(rule, owner, "the %s has no actionId, so the client %s", side[0], side[1])
			}
		}
	}
	if fields.Get("parameters").Len()+fields.Get("requestBody").Len() > 0 && len(isAction) > 0 && !readsInputs {
		out.Report(ruleUnlinked, flow, "no link reads the inputs of flow %q, so the client sends none of them", id)
	}
}

// judgeRoutes passes over a route that the description lacks, which fails agents-json.
func (r *run) judgeRoutes(ctx context.Context, target *check.Target, routes []tree.Node, out *check.Outcome) {
	url, _ := r.doc.Resolve(r.root.Find("/sources/0/path").Text()) // then nothing is there
	api, err := openapi.Get(ctx, target, schema.NewReader(ctx, target), url)
	if err != nil {
		return
	}
	for _, at := range routes {
		method, route, _ := strings.Cut(at.Text(), " ")
		entry, rule := api.ByRoute(method, route), ruleRouteAsID
		if entry == nil || api.ByID(at.Text()) != nil {
			continue
		}
		if api.ByID(entry.ID) == entry {
			rule = rule.WithFix("Write %q.", entry.ID).WithEdit(at, quoted(entry.ID))
		}
		out.Report(rule, at, "the client finds an operation only by its operationId, not as %q", at.Text())
	}
}

// model is the client's. A member that it requires is optional here if its absence
// fails agents-json.
var model = sync.OnceValue(func() shape.Shape {
	required, optional := shape.Required, shape.Optional
	text, object := shape.String(), shape.Map(shape.Any())
	closed := func(members ...shape.Member) shape.Shape {
		return shape.Object(members...).Raising(ruleRefused, shape.Misspelt, shape.Unknown).Advising(adviseOnUnknown)
	}
	end := shape.Object(optional("actionId", text), required("fieldPath", text)).Allowing(shape.Misspelt, shape.Unknown)
	fields := shape.Object(
		required("parameters", shape.List(closed(
			optional("name", text), optional("description", text), optional("required", shape.Bool()),
			optional("type", text), optional("enum", shape.List(text)),
		))),
		optional("requestBody", closed(
			optional("content", shape.Map(closed(optional("schema", object), optional("example", object)))),
			optional("required", shape.Bool()),
		)),
		required("responses", closed(required("success", object), optional("example", object))),
	)
	flow := shape.Object(
		required("id", text), required("title", text), required("description", text),
		required("actions", shape.List(shape.Object(required("id", text), required("sourceId", text), required("operationId", text)))),
		optional("links", shape.List(closed(optional("origin", end).MistakenAs("from", "source"), optional("target", end).MistakenAs("to")))),
		required("fields", fields),
	)
	source := shape.Object(optional("id", text), optional("path", text).MistakenAs("url", "openapi", "spec", "href"))
	override := shape.Object(optional("sourceId", text), optional("operationId", text), required("fieldPath", text), required("value", shape.Any()))
	return shape.Object(
		required("agentsJson", text),
		required("info", shape.Object(required("title", text), required("version", text), required("description", text))),
		optional("sources", shape.List(source.Raising(ruleRefused, shape.Misspelt))),
		optional("overrides", shape.List(override)),
		optional("flows", shape.List(flow)),
	).Raising(ruleRefused).Allowing(shape.Null).Noting("Wildcard's client refuses the contract")
})

func adviseOnUnknown(d shape.Defect) string {
	switch name := d.At.Text(); {
	case d.Fault != shape.Unknown:
		return ""
	case name == "example" || name == "examples":
		return `Wildcard's client refuses it here. Move it to the flow, as "examples": [{"parameters": {…}}].`
	}
	return "Wildcard's client refuses it here. Remove it, or say it in a description."
}

// leniencies holds the members whose type agents-json judges too, each with the
// kinds that it lets pass and the client does not.
var leniencies = map[string][]tree.Kind{
	"agentsJson": {tree.Null}, "info": {tree.Null}, "fields": {tree.Null}, "responses": {tree.Null},
	"sources": {tree.Object}, "flows": {tree.Object}, "overrides": {tree.Object},
	"actions": {tree.Object, tree.Null}, "parameters": {tree.Object, tree.Null}, "id": {tree.Number, tree.Null},
	"origin": {tree.String}, "target": {tree.String}, "type": {tree.Array}, "schema": {tree.Bool}, "success": {tree.Bool, tree.Null},
	"sourceId": {tree.Null},
	"links":    nil, "requestBody": nil, "content": nil, "path": nil, "operationId": nil, "actionId": nil, "enum": nil,
}

func failsTheSpecification(d shape.Defect) bool {
	if d.Fault == shape.Missing { // an action that names only its source
		return d.Nearest == "" && d.At.Get("sourceId").IsSet() && d.At.Len() <= 2 && !d.At.Get("operationId").Exists()
	}
	passes, judged := leniencies[d.At.Key().Text()]
	switch holders := slices.Collect(d.At.Ancestors()); {
	case d.Fault != shape.WrongType:
		return false
	case holders[len(holders)-1].Kind() == tree.Array: // it takes a source, an action or a parameter as a string too
		list := holders[len(holders)-1].Key().Text()
		return list != "enum" && (d.At.Kind() != tree.String || !slices.Contains([]string{"sources", "actions", "parameters"}, list))
	case holders[len(holders)-1].Get("name").Exists() && slices.Contains([]string{"name", "description", "required"}, d.At.Key().Text()):
		return true // a parameter is its own schema
	}
	return judged && !slices.Contains(passes, d.At.Kind())
}
