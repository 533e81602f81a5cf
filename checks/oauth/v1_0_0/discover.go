package oauth

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/lazy"
	"github.com/agentready/agentready/internal/xslices"
)

var search = wellknown.Search{
	Paths:   []string{serverPath, openIDPath, resourcePath},
	Is:      func(root tree.Node) bool { return root.Get("issuer").Text() != "" || root.Get("resource").Text() != "" },
	Foreign: "JSON that says nothing of OAuth", IsForeign: func(_ string, root tree.Node) bool { return isForeign(root) },
}

// isForeign reports whether root has members, and none that metadata has.
func isForeign(root tree.Node) bool {
	names := slices.Collect(root.Names())
	return len(names) > 0 && !slices.ContainsFunc(names, metadataName().MatchString)
}

var metadataName = lazy.Regexp(`(?i)issuer|resource|authorization|token|supported|jwks`)

// A tracer finds the documents, and reports where the way from one to the next breaks.
type tracer struct {
	*run
	target *check.Target
	out    *check.Outcome
}

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	t := tracer{r, target, out}
	r.issuers = map[string]*metadata{}
	out.Record(&r.discovery)
	attempts := search.Find(ctx, target)
	r.discovery.Attempts = wellknown.Results(attempts)
	documents, promised, unread := found.Report(out, attempts)
	for _, a := range documents {
		switch {
		case a.Path == resourcePath:
			add(&t.resources, a, target.URL())
		case a.Path != "":
			add(&t.servers, a, target.URL())
		case !a.Root.Get("issuer").Exists() && (a.Root.Get("resource").Exists() || strings.Contains(a.URL, "protected-resource")):
			add(&t.resources, a, "")
		default:
			add(&t.servers, a, "")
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
			g.server = r.issuers[g.resource.Root.Get("authorization_servers").Index(0).Text()]
		}
	}
	if len(r.resources)+len(r.servers) == 0 {
		return found.Miss(out, attempts, promised, unread)
	}
	r.judgeMediaTypes(out)
	out.Incomplete(unread)
	return ctx.Err()
}

// add returns the metadata that a found, which joins list unless it is there.
func add(list *[]*metadata, a wellknown.Attempt, identifier string) *metadata {
	if i := slices.IndexFunc(*list, func(m *metadata) bool { return m.Doc.URL == a.Doc.URL }); i >= 0 {
		return (*list)[i]
	}
	m := &metadata{Attempt: a, identifier: identifier}
	*list = append(*list, m)
	return m
}

// judgeMediaTypes gives one finding for all the documents, as one rule of the host mends them.
func (r *run) judgeMediaTypes(out *check.Outcome) {
	docs := xslices.Map(slices.Concat(r.servers, r.resources), func(m *metadata) *check.Document { return m.Doc })
	docs = slices.DeleteFunc(docs, func(d *check.Document) bool { return d.MediaType() == "application/json" || !weburl.IsAbsolute(d.URL) })
	if len(docs) == 0 {
		return
	}
	which := "this" + prose.More(len(docs)-1)
	if docs[0].Static {
		out.Report(ruleForm.WithFix("%s", ruleMediaType.Fix), docs[0], "the MCP Go SDK will refuse %s unless the host sends the type application/json", which)
	} else {
		out.Report(ruleMediaType, docs[0], "the MCP Go SDK refuses %s: the type is %q, not application/json", which, docs[0].MediaType())
	}
}

// maxIssuers is the most authorization servers that are followed.
const maxIssuers = 5

// resourceURLs returns where a client seeks the metadata of a resource, in order.
// The identifier must be a URL.
func resourceURLs(identifier string) []string {
	origin, path := split(identifier)
	return slices.Compact([]string{origin + resourcePath + path, origin + resourcePath})
}

// serverURLs is like resourceURLs for an issuer.
func serverURLs(issuer string) []string {
	origin, path := split(issuer)
	return slices.Compact([]string{origin + serverPath + path, origin + openIDPath + path, origin + path + openIDPath})
}

// split returns the origin of a URL, and its path without a final slash.
func split(url string) (origin, path string) {
	u, err := weburl.Parse(url)
	if err != nil {
		return "", ""
	}
	return u.Scheme + "://" + u.Host, strings.TrimSuffix(u.EscapedPath(), "/")
}

// first tries each URL as a client does, up to the first that has a document. If
// none has, the attempt is one that could not be read, or else the first.
func (t tracer) first(ctx context.Context, urls ...string) wellknown.Attempt {
	var missed wellknown.Attempt
	for _, url := range urls {
		a := wellknown.Attempt{Link: wellknown.Link{URL: url}, Err: &fetch.Error{URL: url, Cause: fetch.CauseBlocked, Err: errors.New("the address is not public")}}
		if !weburl.IsLocal(url) || weburl.IsLocal(t.target.URL()) {
			a = search.Follow(ctx, t.target, a.Link)[0]
		}
		if a.Found() && isForeign(a.Root) {
			a.Doc, a.Err = nil, &check.AbsentError{URL: url, Status: a.Doc.Status, Reason: evidence.LookupCatchAll}
		}
		if !slices.ContainsFunc(t.discovery.Attempts, func(r wellknown.Result) bool { return r.URL == url }) {
			t.discovery.Attempts = append(t.discovery.Attempts, wellknown.Results([]wellknown.Attempt{a})...)
		}
		if a.Doc != nil {
			return a
		}
		if missed.Err == nil || isMissing(missed.Err) && !isMissing(a.Err) {
			missed = a
		}
		if failed, ok := errors.AsType[*fetch.Error](a.Err); ok && failed.Status == 0 && failed.Cause != fetch.CauseDynamic {
			break // the rest are on the same host
		}
	}
	return missed
}

// isMissing reports whether err shows that no client can have the document.
func isMissing(err error) bool {
	if failed, ok := errors.AsType[*fetch.Error](err); ok && failed.Cause == fetch.CauseStatus {
		return !fetch.Transient(err) && failed.Status != http.StatusForbidden
	}
	return errors.Is(err, check.ErrAbsent) || fetch.Dead(err)
}

// reportMiss says why an attempt, at what a place names, gave no document. Broken
// is the rule to raise if there is none to be had.
func (t tracer) reportMiss(a wellknown.Attempt, at check.Locator, broken check.Rule, what string) {
	switch {
	case isMissing(a.Err):
		t.out.Report(broken, at, "%s has no metadata: %v", what, a.Err)
	case fetch.CauseOf(a.Err) == fetch.CauseDNS:
		t.out.Report(found.Unverified, at, "%s was not judged: %v", what, a.Err)
	default:
		a.From = at.Locate()
		found.Report(t.out, []wellknown.Attempt{a}) //nolint:errcheck // it has noted what was unread
	}
}

// followServers finds the metadata of each server that res names.
func (t tracer) followServers(ctx context.Context, res *metadata) {
	for i, item := range res.Root.Get("authorization_servers").Items() {
		issuer := item.Text()
		s, followed := t.issuers[issuer]
		if i == maxIssuers || !followed && len(t.issuers) >= maxIssuers {
			t.out.Report(found.Unverified, item, "only the first %d authorization servers were followed", maxIssuers)
			return
		}
		if !followed {
			s = t.followServer(ctx, item, i == 0)
			t.issuers[issuer] = s
		}
		if s != nil {
			s.mentions = append(s.mentions, mention{issuer, item})
		}
	}
}

// followServer returns the server that an item names, or nil. Clients take the first.
func (t tracer) followServer(ctx context.Context, item tree.Node, isFirst bool) *metadata {
	issuer, broken := item.Text(), ruleSpareServer
	if isFirst {
		broken = found.BrokenLink
	}
	if _, err := weburl.Parse(issuer); err != nil {
		t.out.Report(broken.WithFix("Give the server's issuer, as a string that holds its whole https URL."), item,
			"an authorization server is given as %s", cmp.Or(item.Scalar(), "a JSON "+item.Kind().String()))
		return nil
	}
	urls := serverURLs(issuer)
	a := t.first(ctx, urls...)
	if a.Found() {
		return add(&t.servers, a, "")
	}
	broken = broken.WithFix("Serve its metadata at %s, or name the server by its issuer.", urls[0])
	if before, _, isMetadata := strings.Cut(issuer, "/.well-known/"); isMetadata {
		broken = broken.WithFix("Name the issuer, such as %q, and not its metadata.", before)
	}
	t.reportMiss(a, item, broken, "the authorization server "+issuer)
	return nil
}
