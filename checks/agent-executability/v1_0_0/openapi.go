package executability

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/apisearch"
	"github.com/agentready/agentready/internal/formats/actions"
	"github.com/agentready/agentready/internal/formats/openapi"
	"github.com/agentready/agentready/internal/formats/route"
	"github.com/agentready/agentready/internal/formats/schema"
)

// apiFacts is what the site's OpenAPI descriptions add to its records.
type apiFacts struct {
	write       mention   // an operation that changes state
	draft       string    // a record for it, as JSON
	errorSchema tree.Node // a 4xx response that has a schema
	unread      error     // of a description that the site links to
}

const (
	maxDescriptions = 12  // that manifests link to
	maxOperations   = 200 // that are searched for an error schema
)

// needsAPI reports whether a description could change a verdict.
func (s *survey) needsAPI() bool {
	return !slices.ContainsFunc(s.records, (*record).isWrite) ||
		!s.cues[cueErrors].Exists() && slices.ContainsFunc(s.records, (*record).postsJSON)
}

// readAPI reads the descriptions that manifests link to, or else searches for one.
func (g *gatherer) readAPI(ctx context.Context) {
	if !g.needsAPI() {
		return
	}
	found := false
	for _, link := range g.Descriptions[:min(len(g.Descriptions), maxDescriptions)] {
		found = g.readLinkedAPI(ctx, link) || found
	}
	if found {
		return
	}
	for _, attempt := range apisearch.Find(ctx, g.target, apisearch.Options{Allow: g.allows}).Descriptions {
		if attempt.IsOpenAPI() {
			g.takeAPI(ctx, attempt.Doc)
		} else if attempt.Unreadable() && attempt.Via.Declared() {
			g.api.unread = cmp.Or(g.api.unread, g.noteUnread(attempt.Err))
		}
	}
}

func (g *gatherer) readLinkedAPI(ctx context.Context, link tree.Node) bool {
	written := strings.TrimSpace(link.Text())
	url, objection := g.Resolve(written)
	if objection != nil {
		g.Skipped = append(g.Skipped, actions.SkippedLink{At: link, Reason: written + " was not read, as it " + objection.Error()})
		return false
	}
	doc, err := g.Get(ctx, g.target, apisearch.Resource(url))
	if errors.Is(err, check.ErrAbsent) {
		g.Skipped = append(g.Skipped, actions.SkippedLink{At: link, Reason: "the linked document is not there: " + err.Error()})
	}
	g.api.unread = cmp.Or(g.api.unread, g.noteUnread(err))
	return err == nil && g.takeAPI(ctx, doc)
}

// takeAPI reports whether doc is a description. Judging a faulty one is another check's job.
func (g *gatherer) takeAPI(ctx context.Context, doc *check.Document) bool {
	root, err := doc.Tree(ctx)
	if err != nil {
		return false
	}
	reader := schema.NewReader(ctx, g.target)
	reader.Follow = func(string) bool { return false }
	reader.Add(doc)
	api, err := openapi.Open(reader, root)
	if err != nil {
		return false
	}
	entries := api.Entries()
	if slices.ContainsFunc(g.records, (*record).isWrite) {
		g.api.findErrorSchema(ctx, api, entries[:min(len(entries), maxOperations)])
	} else if g.api.write.at == nil {
		g.draftRecord(api, entries)
	}
	return true
}

func (f *apiFacts) findErrorSchema(ctx context.Context, api *openapi.API, entries []*openapi.Entry) {
	for _, entry := range entries {
		if f.errorSchema.Exists() || ctx.Err() != nil {
			return
		}
		for _, response := range api.Operation(entry).Responses {
			if strings.HasPrefix(response.Status, "4") && response.HasSchema {
				f.errorSchema = entry.Node.Get("responses").Get(response.Status)
				break
			}
		}
	}
}

// draftRecord drafts from a POST if there is one. A POST that a record declares
// to be a read, such as a search, is not a write.
func (s *survey) draftRecord(api *openapi.API, entries []*openapi.Entry) {
	base := basePath(api)
	for _, method := range [...]string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		for _, entry := range entries {
			if entry.Method != method || s.isDeclaredRead(method, base+entry.Path) {
				continue
			}
			path := prose.Name(base + entry.Path)
			s.api.write, s.api.draft = mention{method + " " + path, entry.Node}, draftOf(api, api.Operation(entry), path)
			return
		}
	}
}

// basePath returns what stands before every path of api.
func basePath(api *openapi.API) string {
	base := api.Root.Get("basePath").Text() + api.Root.Get("servers").Index(0).Get("url").Text()
	return strings.TrimSuffix(route.First(base), "/")
}

// draftOf leaves empty what the operation does not tell, so that a draft which is
// published as it stands claims nothing.
func draftOf(api *openapi.API, op *openapi.Operation, path string) string {
	draft := struct {
		Route          string   `json:"route"`
		Method         string   `json:"method"`
		ContentType    string   `json:"content_type"`
		SideEffect     string   `json:"side_effect_status"`
		RequiredFields []string `json:"required_fields"`
		ResultURL      string   `json:"result_url_field"`
		ReadbackURL    string   `json:"restore_readback_url_field"`
		CredentialPath string   `json:"write_credential_response_path"`
		BrowserForm    string   `json:"browser_form_equivalent"`
		GetSafety      string   `json:"get_safety"`
		PostBlocked    string   `json:"post_blocked_fallback"`
	}{Route: path, Method: op.Method, SideEffect: "updates-resource"}
	switch op.Method {
	case http.MethodPost:
		draft.SideEffect = "creates-resource"
	case http.MethodDelete:
		draft.SideEffect = "deletes-resource"
	}
	var required []string
	for _, parameter := range op.Parameters {
		if parameter.Required && parameter.In == "query" {
			required = append(required, parameter.Name)
		}
	}
	if op.Body != nil {
		draft.ContentType, required = prose.Name(op.Body.MediaType), append(required, op.Body.Shape.Required()...)
	}
	draft.RequiredFields = clipNames(required)
	for _, name := range slices.Sorted(api.Success(op).Names()) {
		if slices.Contains([]string{"url", "htmlurl", "href", "self", "permalink"}, prose.Fold(name)) {
			draft.ResultURL = name
			break
		}
	}
	// One line, with spaces at which a report can wrap it.
	text, _ := json.MarshalIndent(draft, "", "") // strings always encode
	return strings.NewReplacer(",\n", ", ", "\n", "").Replace(string(text))
}
