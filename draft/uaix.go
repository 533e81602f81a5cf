package draft

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/formats/openapi"
)

type manifest struct {
	OpenAPI string   `json:"openapi,omitempty"`
	Errors  string   `json:"errors,omitempty"`
	Routes  []record `json:"routes"`
}

type record struct {
	Route      string `json:"route"`
	Method     string `json:"method"`
	Access     string `json:"access,omitempty"`
	SideEffect string `json:"side_effect_status"`
	*writeFields
}

type writeFields struct {
	ContentType    string   `json:"content_type"`
	RequiredFields []string `json:"required_fields"`
	ResultURL      string   `json:"result_url_field"`
	ReadbackURL    string   `json:"restore_readback_url_field"`
	CredentialPath string   `json:"write_credential_response_path"`
	BrowserForm    string   `json:"browser_form_equivalent"`
	GetSafety      string   `json:"get_safety"`
	PostBlocked    string   `json:"post_blocked_fallback"`
}

// UAIX drafts a manifest with a route record for each operation. What the description
// does not tell is left empty, so a draft that is published as it stands claims nothing.
func UAIX(ctx context.Context, opts Options) (*Draft, error) {
	return write(ctx, opts, func(d *drafter) (manifest, error) {
		m := manifest{OpenAPI: d.Source}
		d.lacks("add to the manifest", "limits", "unsupported_actions", "diagnostics")
		for _, entry := range d.chosen {
			op := d.operation(entry)
			m.Routes = append(m.Routes, d.record(op))
			m.Errors = cmp.Or(m.Errors, op.Failure().MediaType)
		}
		return m, nil
	})
}

func (d *drafter) record(op *openapi.Operation) record {
	r := record{Route: d.BasePath() + op.Path, Method: op.Method, SideEffect: "safe_read"}
	if server := d.Servers()[0]; d.Source != "" && weburl.IsAbsolute(server) && !weburl.SameOrigin(server, d.Source) {
		r.Route = weburl.Origin(server) + r.Route
	}
	if d.NeedsCredential(op.Entry) {
		r.Access = "protected"
	}
	switch {
	case op.Method == http.MethodDelete:
		r.SideEffect = "deletes-resource"
	case op.Method == http.MethodPut, op.Method == http.MethodPatch:
		r.SideEffect = "updates-resource"
	case op.Method != http.MethodPost:
		return r
	case slices.ContainsFunc(op.Responses, func(answer openapi.Response) bool { return answer.Status == "201" }):
		r.SideEffect = "creates-resource"
	default:
		r.SideEffect = ""
		d.lacks(`say in side_effect_status what changes, or "safe_read", for`, op.Name())
	}
	r.writeFields = &writeFields{RequiredFields: append([]string{}, op.RequiredFields()...)}
	if op.Body != nil {
		r.ContentType = op.Body.MediaType
	}
	for _, name := range slices.Sorted(d.Success(op).Names()) {
		if r.ResultURL == "" && slices.Contains([]string{"url", "htmlurl", "href", "self", "permalink"}, prose.Fold(name)) {
			r.ResultURL = name
		}
	}
	d.lacks("fill in the empty fields, above all a readback and a form or fallback page, for", op.Name())
	return r
}
