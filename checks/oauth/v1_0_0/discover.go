package oauth

import (
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
)

func search() wellknown.Search {
	return wellknown.Search{
		Paths: []string{serverPath, openIDPath, resourcePath},
		Is: func(root tree.Node) bool {
			return root.Get("issuer").Text() != "" || root.Get("resource").Text() != ""
		},
		Foreign: func(_ string, root tree.Node) string {
			if isForeign(root) {
				return "JSON that says nothing of OAuth"
			}
			return ""
		},
	}
}

// isForeign reports whether root has members, and none that metadata has.
func isForeign(root tree.Node) bool {
	for name := range root.Names() {
		name = strings.ToLower(name)
		if slices.ContainsFunc([]string{"issuer", "resource", "authorization", "token", "supported", "jwks"}, func(word string) bool { return strings.Contains(name, word) }) {
			return false
		}
	}
	return root.Kind() == tree.Object && root.Len() > 0
}

// A tracer finds the documents, and reports where the way from one to the next breaks.
type tracer struct {
	*run
	target *check.Target
	out    *check.Outcome
}

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	t := tracer{r, target, out}
	r.issuers = map[string]*server{}
	out.Record(&r.discovery)
	attempts := search().Find(ctx, target)
	r.discovery.Attempts = wellknown.Results(attempts)
	documents, promised, unread := found.Report(out, attempts)
	for _, a := range documents {
		switch {
		case a.Path == resourcePath:
			t.addResource(a, target.URL())
		case a.Path != "":
			t.addServer(a).origin = target.URL()
		case !a.Root.Get("issuer").Exists() && (a.Root.Get("resource").Exists() || strings.Contains(a.URL, "protected-resource")):
			t.addResource(a, "")
		default:
			t.addServer(a)
		}
	}
	if !target.Local() {
		promised = t.traceEndpoints(ctx) || promised
	}
	for _, res := range r.resources {
		t.followServers(ctx, res)
	}
	for _, g := range r.gates {
		if g.resource != nil {
			g.server = r.issuers[g.resource.root.Get("authorization_servers").Index(0).Text()]
		}
	}
	switch {
	case len(r.resources)+len(r.servers) > 0:
		r.judgeMediaTypes(out)
		out.Incomplete(unread)
		return ctx.Err()
	case promised:
		out.Incomplete(unread)
	case unread != nil:
		return unread
	default:
		out.Absent()
		out.Report(found.Absent, evidence.Location{Resource: attempts[0].URL}, "the site has no OAuth metadata")
	}
	out.NotApplicable()
	out.Stop()
	return nil
}

func (t tracer) addResource(a wellknown.Attempt, identifier string) *resource {
	if i := slices.IndexFunc(t.resources, func(r *resource) bool { return r.doc.URL == a.Doc.URL }); i >= 0 {
		return t.resources[i]
	}
	r := &resource{doc: a.Doc, root: a.Root, identifier: identifier}
	t.resources = append(t.resources, r)
	return r
}

func (t tracer) addServer(a wellknown.Attempt) *server {
	if i := slices.IndexFunc(t.servers, func(s *server) bool { return s.doc.URL == a.Doc.URL }); i >= 0 {
		return t.servers[i]
	}
	s := &server{doc: a.Doc, root: a.Root, openID: strings.Contains(a.URL, "openid-configuration")}
	t.servers = append(t.servers, s)
	return s
}

// judgeMediaTypes gives one finding for all the documents, as one rule of the host mends them.
func (r *run) judgeMediaTypes(out *check.Outcome) {
	var docs []*check.Document
	for _, s := range r.servers {
		docs = append(docs, s.doc)
	}
	for _, res := range r.resources {
		docs = append(docs, res.doc)
	}
	docs = slices.DeleteFunc(docs, func(d *check.Document) bool { return d.MediaType() == "application/json" || !weburl.IsAbsolute(d.URL) })
	if len(docs) == 0 {
		return
	}
	which := "this"
	if len(docs) > 1 {
		which += " and " + prose.Count(len(docs)-1, "other document")
	}
	if docs[0].Static {
		out.Report(ruleForm.WithFix("%s", ruleMediaType.Fix), docs[0], "the MCP Go SDK will refuse %s unless the host sends the type application/json", which)
	} else {
		out.Report(ruleMediaType, docs[0], "the MCP Go SDK refuses %s: the type is %q, not application/json", which, docs[0].MediaType())
	}
}
