package executability

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/apisearch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/formats/actions"
	"github.com/agentready/agentready/internal/formats/openapi"
	"github.com/agentready/agentready/internal/formats/route"
	"github.com/agentready/agentready/internal/formats/schema"
)

// apiFacts is what the site's OpenAPI descriptions add to its records.
type apiFacts struct {
	descriptions []*description
	write        mention   // an operation that changes state
	errorSchema  tree.Node // the answer to a failed call, if it has a schema
	unread       error     // of a description that the site links to
}

// A description has its operations filed by method and path.
type description struct {
	*openapi.API
	servers []route.Address
	routes  map[string]*route.Index[*openapi.Entry]
	calls   []string // such as "POST /api/orders"
}

const (
	maxDescriptions = 12  // that manifests link to
	maxOperations   = 200 // that are searched for an error schema
)

// readAPI reads the descriptions that manifests link to, or else searches for one.
func (g *gatherer) readAPI(ctx context.Context) {
	for _, link := range g.Descriptions[:min(len(g.Descriptions), maxDescriptions)] {
		if why := g.readLinkedAPI(ctx, strings.TrimSpace(link.Text())); why != "" {
			g.Skipped = append(g.Skipped, actions.SkippedLink{At: link, Reason: why})
		}
	}
	switch {
	case g.api.descriptions != nil:
	case g.local:
		for _, name := range apisearch.UsualNames() {
			g.readLinkedAPI(ctx, "/"+name)
		}
	default:
		for _, attempt := range apisearch.Find(ctx, g.target, apisearch.Options{Allow: g.allows}).Descriptions {
			if attempt.IsOpenAPI() {
				g.takeAPI(ctx, attempt.Doc)
			} else if attempt.Unreadable() && attempt.Via.Declared() {
				g.api.unread = cmp.Or(g.api.unread, g.noteUnread(attempt.Err))
			}
		}
	}
}

// readLinkedAPI says why the link is of no use, if it is not.
func (g *gatherer) readLinkedAPI(ctx context.Context, link string) (why string) {
	url, objection := g.Resolve(link)
	if objection != nil {
		return link + " was not read, as it " + objection.Error()
	}
	doc, err := g.Get(ctx, g.target, apisearch.Resource(url))
	if errors.Is(err, check.ErrAbsent) {
		return "the linked document is not there: " + err.Error()
	}
	if g.api.unread = cmp.Or(g.api.unread, g.noteUnread(err)); err == nil {
		g.takeAPI(ctx, doc)
	}
	return ""
}

// takeAPI passes over what is no description. Judging a faulty one is another check's job.
func (g *gatherer) takeAPI(ctx context.Context, doc *check.Document) {
	reader := schema.NewReader(ctx, g.target)
	reader.Follow = func(string) bool { return g.local }
	api, err := openapi.Read(ctx, reader, doc)
	if err != nil {
		return
	}
	d := &description{API: api, routes: map[string]*route.Index[*openapi.Entry]{}}
	for _, server := range api.Servers() {
		if u, err := weburl.Resolve(doc.URL, server); err == nil && server != "" {
			server = u.String()
		}
		d.servers = append(d.servers, g.Site.Address(server))
	}
	base := api.BasePath()
	for i, entry := range api.Entries() {
		if d.routes[entry.Method] == nil {
			d.routes[entry.Method] = new(route.Index[*openapi.Entry])
		}
		d.routes[entry.Method].Add(g.Site.Address(entry.Path), entry)
		d.calls = append(d.calls, entry.Method+" "+prose.Name(base+entry.Path))
		if _, call := writeCall(d.calls[i]); call != "" && g.api.write.at == nil && !g.isDeclaredRead(entry.Method, base+entry.Path) {
			g.api.write = mention{call, entry.Node}
		}
		if i < maxOperations && len(g.records) > 0 && !g.api.errorSchema.Exists() {
			g.api.errorSchema = api.Operation(entry).Failure().Node
		}
	}
	g.api.descriptions = append(g.api.descriptions, d)
}

// find returns the operation that answers a call, or nil. Lacks is set if a description
// would have it: the route lies under its server, and all of its paths were read.
func (s *survey) find(method string, a route.Address) (_ *description, _ *openapi.Entry, lacks *description) {
	// A file, or a site on this machine, stands for whichever host its API names.
	anyHost := s.local || weburl.IsLocal(s.origin)
	for _, d := range s.api.descriptions {
		for _, server := range d.servers {
			rest, under := strings.CutPrefix(a.Path+"/", strings.TrimSuffix(server.Path, "/")+"/")
			if !under || a.Host != server.Host && !anyHost {
				continue
			}
			routes := cmp.Or(d.routes[method], new(route.Index[*openapi.Entry]))
			if entry, sure := routes.Find(route.Address{Path: "/" + rest}); entry != nil {
				return d, entry, nil
			} else if sure && len(d.Gaps) == 0 {
				lacks = cmp.Or(lacks, d)
			}
		}
	}
	return nil, nil, lacks
}

// holdToAPI notes in r what the descriptions say of it, and where they contradict it.
func (s *survey) holdToAPI(r *record) {
	for i, method := range r.Methods {
		switch d, entry, lacks := s.find(method, r.Address); {
		case method == http.MethodHead, method == http.MethodOptions: // few describe these
		case lacks != nil && r.isAPICall():
			call := method + " " + r.Route
			fix := s.names.Hint(call, slices.Values(lacks.calls), "Correct the route or its method, or describe the operation.")
			r.contradict(r.At, fix, "the OpenAPI description has no %s", prose.Name(call))
		case entry != nil && (method != http.MethodGet || len(r.Methods) == 1):
			r.needsCredential = r.needsCredential || d.NeedsCredential(entry)
			// Of several methods, the fields are those of the POST, or else of the last.
			if r.isAPICall() && (method == http.MethodPost || !r.isPost() && i == len(r.Methods)-1) {
				s.holdFields(r, d, d.Operation(entry))
			}
		}
	}
}

func (s *survey) holdFields(r *record, d *description, op *openapi.Operation) {
	omitted := without(op.RequiredFields(), partsOf(r.inputs()))
	if len(omitted) > 0 && r.sets(fieldRequiredFields) {
		r.contradict(r.place(fieldRequiredFields), "Add that to required_fields.", "in OpenAPI, %v also requires %s", r, prose.List(omitted))
	}
	for _, f := range [...]*field{fieldResultURL, fieldReadbackURL} {
		if fault := missingFrom(d.Success(op), r.text(f)); fault != nil {
			fix := "Name a field that the answer has, or add this one to the API."
			if fault.Among != nil {
				fix = s.names.Hint(fault.Name, fault.Among, fix)
			}
			r.contradict(r.place(f), fix, "in OpenAPI, the answer to %v lacks %q: %s", r, prose.Name(r.text(f)), fault.Reason)
		}
	}
}

// missingFrom says why an answer lacks the field that text names. Sites also give
// a URL, a header or a sentence there, or several fields joined by "_or_".
func missingFrom(answer schema.Shape, text string) (first *schema.PathFault) {
	if folded := prose.Fold(text); text == "" || strings.ContainsAny(text, " /:,|") || containsAny(folded, "header") || folded == "location" {
		return nil
	}
	for _, name := range append([]string{text}, strings.Split(text, "_or_")...) {
		for _, prefix := range []string{"$.", "response.", "body."} {
			_, _, fault := schema.NewPath("answer", strings.TrimPrefix(name, prefix)).Follow(answer)
			if fault == nil || fault.Syntax {
				return nil
			}
			first = cmp.Or(first, fault)
		}
	}
	return first
}

func (r *record) contradict(at tree.Node, fix, format string, args ...any) {
	r.contradictions = append(r.contradictions, schema.Problem{At: at, Message: fmt.Sprintf(format, args...), Fix: fix})
}
