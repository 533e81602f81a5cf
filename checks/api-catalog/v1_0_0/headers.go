package apicatalog

import (
	"context"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/apicatalog"
	"github.com/agentready/agentready/formats/page"
)

const profile = "https://www.rfc-editor.org/info/rfc9727"

func (r *run) checkHeaders(ctx context.Context, target *check.Target, out *check.Outcome) error {
	first := r.catalogs[0]
	if target.Local() || first.Doc.Static {
		if !target.Local() && first.Doc.MediaType() != apicatalog.MediaType {
			out.Report(ruleHostDecides, first.Doc, "the file has no extension, so a host serves it as %s only if it is told to", apicatalog.MediaType)
		}
		out.NotApplicable()
		return nil
	}
	for _, c := range r.catalogs {
		_, params, _ := mime.ParseMediaType(c.Doc.Header.Get("Content-Type")) // a bad label has no profile
		if served := c.Doc.MediaType(); served != apicatalog.MediaType {
			out.Report(ruleMediaType, c.Doc, "the catalog is served as %q, not as %s", served, apicatalog.MediaType)
		} else if !slices.Contains(strings.Fields(params["profile"]), profile) {
			out.Report(ruleProfile, c.Doc, "the media type does not say that the linkset is a catalog of APIs")
		}
	}
	if first.Path == "" {
		return nil
	}
	head, err := target.Fetch(ctx, fetch.Request{URL: first.URL, Method: http.MethodHead, Accept: apicatalog.Resource(first.URL).Accept})
	refused := err != nil || head.Status == http.StatusTooManyRequests || head.Status >= http.StatusInternalServerError
	if !refused && !slices.ContainsFunc(page.HeaderLinks(head.Header), func(l page.Link) bool { return l.Has(apicatalog.RelCatalog) }) {
		out.Report(ruleHeadLink, first.Doc, "the answer to HEAD has no Link header with the relation api-catalog")
	}
	return nil
}
