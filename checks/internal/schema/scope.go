package schema

import (
	"bytes"
	"net/url"
	"strings"

	"github.com/agentready/agentready/check/tree"
)

// A survey is what holds for all the schemas of one document.
type survey struct {
	legacy     bool
	identifies bool // some schema has an $id
}

// survey reads a document once. Legacy is what holds if it names no dialect.
func (r *Reader) survey(root tree.Node, legacy bool) survey {
	if known, ok := r.surveys[root]; ok {
		return known
	}
	s, old := survey{legacy: legacy}, legacy
	if version := root.Get("openapi"); version.IsSet() || root.Get("swagger").IsSet() {
		old = !version.IsSet() || strings.HasPrefix(version.Scalar()+".", "3.0.")
		s.legacy = old || IsOldDraft(root.Get("jsonSchemaDialect"))
	} else if dialect := root.Get("$schema"); dialect.IsSet() {
		old, s.legacy = false, IsOldDraft(dialect)
	}
	r.identify(root, root.Get("$self").Text())
	if doc := r.documents[root.Resource()]; !old && (doc == nil || bytes.Contains(doc.Text(), []byte("$id"))) {
		for n := range root.Walk() {
			if id := n.Get("$id").Text(); id != "" && r.Spend(1+len(id)/64) {
				s.identifies = r.identify(n, id) || s.identifies
			}
		}
	}
	r.surveys[root] = s
	return s
}

// IsOldDraft reports whether the value of a $schema names a draft before 2019-09.
func IsOldDraft(dialect tree.Node) bool {
	return len(dialect.Text()) < maxReference && strings.Contains(dialect.Text(), "/draft-0")
}

// Legacy reports whether n is in a dialect before 2019-09, as the schemas of
// OpenAPI 3.0 are. There, whatever stands beside a $ref is ignored.
func (r *Reader) Legacy(n tree.Node) bool {
	scope := r.scope(n)
	if dialect := scope.Get("$schema"); dialect.IsSet() && scope != scope.Root() {
		return IsOldDraft(dialect)
	}
	return r.survey(scope.Root(), false).legacy
}

// bareReference reports whether n is a reference whose siblings are ignored.
func (r *Reader) bareReference(n tree.Node) bool {
	ref := n.Get("$ref")
	return ref.Exists() && n.Size() > 3 && r.Legacy(ref)
}

// identify notes that n is known by id. Those that enclose n must come first.
func (r *Reader) identify(n tree.Node, id string) bool {
	if id, _, _ = strings.Cut(id, "#"); id == "" || len(id) > maxReference {
		return false
	}
	uri := absolute(r.base(r.enclosing(n)), id)
	if uri == "" || len(uri) > maxReference || !r.Spend(len(uri)/64) {
		return false
	}
	r.bases[n], r.identified[uri] = uri, n
	return true
}

// base returns the URI against which the references in a scope are resolved.
func (r *Reader) base(scope tree.Node) string {
	if uri, ok := r.bases[scope]; ok {
		return uri
	}
	return scope.Resource()
}

// absolute resolves a URI reference of any scheme, or returns "".
func absolute(base, ref string) string {
	from, err := url.Parse(base)
	if err != nil {
		return ""
	}
	uri, err := from.Parse(ref)
	if err != nil {
		return ""
	}
	return uri.String()
}

// scope returns what "#" means at n: the nearest schema around it that has an
// $id or is embedded, or else the document.
func (r *Reader) scope(n tree.Node) tree.Node {
	root := n.Root()
	if original, ok := r.standsFor[root]; ok {
		r.survey(original, false)
		return original
	}
	if !r.survey(root, false).identifies && len(r.embedded) == 0 {
		return root
	}
	return r.enclosing(n)
}

func (r *Reader) enclosing(n tree.Node) tree.Node {
	nearest := n.Root()
	for outer := range n.Ancestors() {
		if _, identified := r.bases[outer]; identified || r.embedded[outer] {
			nearest = outer
		}
	}
	return nearest
}
