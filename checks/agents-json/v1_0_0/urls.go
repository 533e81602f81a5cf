package agentsjson

import (
	"errors"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
	"github.com/agentready/agentready/fetch/weburl"
)

func (r *run) judgeURLs(out *check.Outcome) {
	for _, bad := range r.badURLs {
		out.Report(ruleInvalidURL, bad.At, "%s", bad.Message)
	}
	c := r.contract
	for name, value := range c.root.Members() {
		judgeNamedURL(out, name, value)
	}
	for _, server := range c.root.Get("servers").Items() {
		judgeURL(out, server.Get("url"))
	}
	for value := range c.root.Get("info").Walk() {
		if value.Kind() == tree.String {
			judgeNamedURL(out, value.Key().Text(), value)
		}
	}
	judgeMembers := func(holder, except tree.Node) {
		for name, value := range holder.Members() {
			if value != except {
				judgeNamedURL(out, name, value)
			}
		}
	}
	for _, s := range c.sources {
		if !s.inline {
			judgeMembers(s.node, s.ref)
		}
	}
	for _, f := range c.flows {
		judgeMembers(f.node, tree.Node{})
	}
	for a := range c.allActions() {
		judgeMembers(a.node, first(a.node, "endpoint", "path", "url"))
		if err := urlError(a.path); err != nil {
			out.Report(ruleInvalidURL, a.callee.at, "the endpoint %q is not usable: %v", a.path, err)
		}
	}
}

// judgeNamedURL judges a member if its name says that it is a URL, or documentation
// that has one. An address for people may be of mail or a telephone.
func judgeNamedURL(out *check.Outcome, name string, value tree.Node) {
	scheme, _, _ := strings.Cut(value.Text(), ":")
	switch folded := prose.Fold(name); {
	case strings.HasPrefix(name, "x-"), folded != "baseurl" && (scheme == "mailto" || scheme == "tel"):
	case folded == "externaldocs":
		judgeURL(out, value.Get("url"))
	case isURLName(name) && (folded == "issuer" || strings.HasSuffix(folded, "endpoint")):
		if !strings.Contains(value.Text(), " ") { // not a name, nor "POST /path"
			judgeURL(out, value)
		}
	case isURLName(name):
		judgeURL(out, value)
	}
}

// judgeURL reports whether a value, if it is a string, is a usable URL.
func judgeURL(out *check.Outcome, value tree.Node) bool {
	err := urlError(value.Text())
	if text := strings.TrimSpace(value.Text()); err == nil && strings.Contains(text, " ") && !strings.ContainsAny(text, "/{") {
		err = errors.New("it is words, not an address")
	}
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
