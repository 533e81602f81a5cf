package executability

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/actions"
	"github.com/agentready/agentready/internal/formats/route"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/xslices"
)

// A record is one declared route.
type record struct {
	*actions.Record
	fields map[*field]tree.Node // those that it has
	noOp   bool                 // it has a no-op statement of its own

	needsCredential, humanOnly bool

	// These are filled in as the site is read.
	form, exit     form
	contradictions []schema.Problem
}

func newRecord(declared *actions.Record) *record {
	r := &record{Record: declared, fields: map[*field]tree.Node{fieldMethod: declared.Get("methods")}}
	for _, m := range declared.Members {
		if f := fieldByKey[m.Key]; f != nil {
			r.fields[f] = m.Value
		}
	}
	access, status := prose.Fold(r.text(fieldAccess)), r.text(fieldSideEffectStatus)
	r.needsCredential = access == "protected" || slices.Contains(prose.Affirmed(status), "authenticated")
	r.humanOnly = access == "humanonly" || strings.HasPrefix(prose.Fold(status), "humanonly")
	if r.link(fieldBrowserForm) != "" {
		r.form.state = formUnopened // only the forms of writes are opened
	}
	return r
}

// String returns the record as a message names it, such as "POST /orders".
func (r *record) String() string {
	return strings.TrimSpace(strings.Join(r.Methods, ",") + " " + prose.Clip(r.Route, 100))
}

// sets reports whether r has a member for f, even an empty one.
func (r *record) sets(f *field) bool { return r.fields[f].Exists() }

// gives reports whether f has a value. An empty list of required fields is one.
func (r *record) gives(f *field) bool {
	return actions.IsGiven(r.fields[f]) || f == fieldRequiredFields && r.fields[f].Kind() == tree.Array
}

// text returns the value of f, or "" if it is not given.
func (r *record) text(f *field) string { return actions.Text(r.fields[f]) }

// link returns the first path or URL in the value of f, or "".
func (r *record) link(f *field) string { return route.First(r.text(f)) }

// place returns the value of f, or the record if it has none.
func (r *record) place(f *field) tree.Node { return cmp.Or(r.fields[f], r.Node) }

// missing returns those of the matrix's fields that r has no member for.
func (r *record) missing() []*field {
	return slices.DeleteFunc(slices.Clone(matrixFields), func(f *field) bool { return r.sets(f) || f == fieldMethod && r.Methods != nil })
}

// inputs returns the names in required_fields, which may be a list of names or
// of objects with one, an object keyed by name, or a text.
func (r *record) inputs() []string {
	list := r.fields[fieldRequiredFields]
	names := slices.Collect(list.Names())
	for _, item := range list.Items() {
		names = append(names, item.Text()+item.Get("name").Text())
	}
	if list.Kind() == tree.String {
		names = strings.Split(r.text(fieldRequiredFields), ",")
	}
	return slices.DeleteFunc(xslices.Map(names, strings.TrimSpace), func(name string) bool { return name == "" })
}

func (r *record) has(verb string) bool { return slices.Contains(r.Methods, verb) }

func (r *record) isWrite() bool { return r.Writes }

func (r *record) isPost() bool { return r.has("POST") }

func (r *record) sendsBody() bool { return r.isPost() || r.has("PUT") || r.has("PATCH") }

func (r *record) postsJSON() bool { return r.Writes && r.isPost() && r.isJSON() }

// postsUntyped reports whether r may take a body, and does not say of what type.
func (r *record) postsUntyped() bool {
	noInputs := r.fields[fieldRequiredFields].Kind() == tree.Array && r.fields[fieldRequiredFields].Len() == 0
	return r.Writes && r.isPost() && !r.gives(fieldContentType) && !noInputs && !r.humanOnly
}

// isAPICall reports whether an OpenAPI description should know r: it sends or gets
// JSON and is no mere file, or it is a write that says nothing of its type.
func (r *record) isAPICall() bool {
	if r.Writes && !r.gives(fieldContentType) {
		return !r.humanOnly && !r.ChangesOnGet
	}
	return r.isJSON() && (r.Writes || !strings.HasSuffix(r.Address.Path, ".json"))
}

func (r *record) isJSON() bool {
	return strings.Contains(strings.ToLower(r.text(fieldContentType)), "json")
}

// leavesResult reports whether r is a write other than a pure delete.
func (r *record) leavesResult() bool {
	onlyDeletes := len(r.Changes) > 0 && !slices.ContainsFunc(r.Changes, func(word string) bool { return !strings.HasPrefix(word, "delet") })
	return r.Writes && !onlyDeletes && (r.sendsBody() || !r.has("DELETE"))
}

func (r *record) changesOnGet() bool { return r.ChangesOnGet }

// involvesCredential reports whether r is a write that takes or issues a secret.
func (r *record) involvesCredential() bool {
	return r.Writes && (r.needsCredential || r.gives(fieldCredentialPath))
}

// targetsBrowsers reports whether agents that cannot POST JSON are sent to r:
// it says so, or says nothing that would turn them away.
func (r *record) targetsBrowsers() bool {
	lowest, stated := levelNamed(r.text(fieldLowestLevel))
	return stated && lowest <= L2 ||
		slices.Contains(prose.Words(r.text(fieldFetchClass)), "browser") ||
		!r.gives(fieldLowestLevel) && !r.gives(fieldPostBlocked)
}

// levelNamed reads a label such as "L2" or "L2-browser-form".
func levelNamed(text string) (Level, bool) {
	if len(text) < 2 || text[0] != 'L' && text[0] != 'l' || text[1] < '0' || text[1] > '7' ||
		len(text) > 2 && !strings.ContainsRune(" -_:", rune(text[2])) {
		return "", false
	}
	return Level("L" + text[1:2]), true
}

// indexOf files the records that keep accepts under their own addresses.
func indexOf(records []*record, keep func(*record) bool) *route.Index[*record] {
	x := new(route.Index[*record])
	for _, r := range xslices.Filter(records, keep) {
		x.Add(r.Address, r)
	}
	return x
}

// distinct keeps one record for each path and set of methods: the first, unless
// that is a bare mention and a later one has the matrix's fields.
func distinct(records []*record) []*record {
	isBare := func(r *record) bool { return !slices.ContainsFunc(matrixFields[1:], r.sets) } // it has a method at most
	var kept []*record
	position := map[string]int{}
	for _, r := range records {
		key := strings.Join(r.Methods, ",") + " " + r.Address.Host + r.Address.Path
		if i, seen := position[key]; !seen {
			position[key], kept = len(kept), append(kept, r)
		} else if isBare(kept[i]) && !isBare(r) {
			kept[i] = r
		}
	}
	return kept
}

// A field is a member of a route record that the check understands.
type field struct{ name, holds string }

var (
	fieldMethod           = &field{"method", `the HTTP method, such as "POST"`}
	fieldContentType      = &field{"content_type", `the media type of the request, such as "application/json"`}
	fieldSideEffectStatus = &field{"side_effect_status", `what a call changes, such as "creates-public-resource"`}
	fieldRequiredFields   = &field{"required_fields", "the names of the inputs that a call must send, or []"}
	fieldResultURL        = &field{"result_url_field", `where the reply holds the URL of the result, such as "urls.page"`}
	fieldReadbackURL      = &field{"restore_readback_url_field",
		`where the reply holds a public URL that reads the write back, such as "urls.readback"`}
	fieldCredentialPath = &field{"write_credential_response_path",
		`where the reply holds the token, such as "owner.token", or how to get it`}
	fieldBrowserForm = &field{"browser_form_equivalent", "the path of a page whose HTML form does the same"}
	fieldGetSafety   = &field{"get_safety", `what a GET of the route does, such as "safe"`}
	fieldPostBlocked = &field{"post_blocked_fallback", "what an agent that cannot POST JSON should do, with a URL"}

	fieldFetchClass     = &field{name: "fetch_execution_class"}
	fieldLowestLevel    = &field{name: "lowest_safe_ability_level"}
	fieldHumanReviewURL = &field{name: "human_review_url"}
	fieldAccess         = &field{name: "access"}

	// ownFields are those that no other format is known to have.
	ownFields = []*field{fieldResultURL, fieldReadbackURL, fieldCredentialPath, fieldBrowserForm, fieldGetSafety, fieldPostBlocked}
	// matrixFields are the matrix's ten, in its order.
	matrixFields = append([]*field{fieldMethod, fieldContentType, fieldSideEffectStatus, fieldRequiredFields}, ownFields...)
	// laterFields are those of later versions, and of sites that follow them.
	laterFields = []*field{
		fieldFetchClass, {name: "live_get_blocked_fallback"}, fieldLowestLevel, {name: "highest_supported_ability_level"},
		{name: "mcp_unavailable_fallback"}, {name: "auth_unavailable_fallback"}, {name: "tool_unavailable_fallback"},
		fieldHumanReviewURL, {name: "no_op_behavior"}, fieldAccess,
	}
)

// fieldByKey holds each field under its folded name.
var fieldByKey = func() map[string]*field {
	all := map[string]*field{}
	for _, f := range slices.Concat(matrixFields, laterFields) {
		all[prose.Fold(f.name)] = f
	}
	return all
}()

// String returns the name in snake_case.
func (f *field) String() string { return f.name }

// advice says how to fill the field in.
func (f *field) advice() string { return `Set "` + f.name + `" to ` + f.holds }
