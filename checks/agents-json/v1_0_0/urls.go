package agentsjson

import (
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
	"github.com/agentready/agentready/fetch/weburl"
)

func (r *run) judgeURLs(out *check.Outcome) {
	for _, bad := range r.badURLs {
		out.Report(ruleInvalidURL, bad.At, "%s", bad.Message)
	}
	root := r.contract.root
	judgeURL(out, first(root, "baseUrl", "base_url", "baseURL"))
	judgeURL(out, root.Get("url"))
	for _, server := range root.Get("servers").Items() {
		judgeURL(out, server.Get("url"))
	}
	for value := range root.Get("info").Walk() {
		if name := value.Key().Text(); isURLName(name) && !strings.HasPrefix(name, "x-") && !strings.HasPrefix(value.Text(), "mailto:") {
			judgeURL(out, value)
		}
	}
	for a := range r.contract.allActions() {
		if err := urlError(a.path); err != nil {
			out.Report(ruleInvalidURL, a.callee.at, "the endpoint %q is not usable: %v", a.path, err)
		}
	}
}

// judgeURL reports whether a value, if it is a string, is a usable URL.
func judgeURL(out *check.Outcome, value tree.Node) bool {
	err := urlError(value.Text())
	if err != nil {
		out.Report(ruleInvalidURL, value, "the URL %q is not usable: %v", value.Text(), err)
	}
	return err == nil
}

// urlError judges a URL template only up to its first variable.
func urlError(text string) error {
	if head, _, templated := strings.Cut(text, "{"); templated {
		scheme, _, absolute := strings.Cut(head, "://")
		if text = ""; absolute {
			text = scheme + "://host"
		}
	}
	_, err := weburl.ParseReference(text)
	return err
}

// judgeRemotes lists the other documents in use. A local file has no origin
// yet, so nothing is known to cross it.
func (r *run) judgeRemotes(out *check.Outcome, target *check.Target, seen *Security) {
	var remotes []schema.Remote
	for _, s := range r.contract.sources {
		if s.url != "" {
			remotes = append(remotes, schema.Remote{At: s.ref, URL: s.url})
		}
	}
	done := map[string]bool{}
	for _, remote := range append(remotes, r.schemas.Remotes()...) {
		if done[remote.URL] {
			continue
		}
		done[remote.URL] = true
		crosses := !target.Local() && !weburl.SameOrigin(remote.URL, r.doc.URL) && !weburl.SameOrigin(remote.URL, target.URL())
		seen.RemoteReferences = listed(seen.RemoteReferences, func() RemoteReference { return RemoteReference{remote.URL, crosses} })
		// A source's own files cross no further than the source did.
		if crosses && !weburl.SameOrigin(remote.URL, remote.At.Resource()) {
			out.Report(ruleCrossOriginReference, remote.At, "this is read from another origin, %s", weburl.Origin(remote.URL))
		}
	}
}
