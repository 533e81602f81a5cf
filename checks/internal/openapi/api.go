// Package openapi reads an OpenAPI 3 or Swagger 2 description at the cost of
// the operations in use. It indexes the operations of a parsed document, and
// builds a kin-openapi model of one only when asked.
//
// kin-openapi never sees a reference, a schema, an example or a pattern: each
// is a way for it to do I/O, take exponential time or keep memory. Those stay
// in the document, for package schema.
package openapi

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
)

// An API is one description, as one run of one check sees it. It is not safe
// for concurrent use.
type API struct {
	Root tree.Node
	// Version is as declared, such as "3.1.0" or "2.0".
	Version string
	// Gaps says why some paths could not be indexed. If one is Unreadable, an
	// operation that is not found may still exist.
	Gaps []schema.Problem

	// Exact makes a path parameter match only its whole name in the path.
	Exact bool

	reader   *schema.Reader
	entries  []*Entry
	byID     map[string]*Entry
	byRoute  map[string]*Entry
	cutShort bool     // the budget ended before the paths did
	servers  []string // the path prefixes that a route may include
	pending  []func() // paths kept in other files, which are read only when needed
}

// An Entry is an operation in the index.
type Entry struct {
	ID     string // may be empty
	Method string // in upper case
	Path   string
	Node   tree.Node

	pathItem tree.Node
}

// ErrNotOpenAPI is Open's error for a document that does not claim to be one.
var ErrNotOpenAPI = errors.New(`it has no "openapi" or "swagger" member`)

// Open indexes the description at root, whose document has been added to r. It
// fails with ErrNotOpenAPI, or for a version other than 2 or 3.
func Open(r *schema.Reader, root tree.Node) (*API, error) {
	version := root.Get("openapi")
	if !version.IsSet() {
		version = root.Get("swagger")
	}
	a := &API{Root: root, Version: version.Scalar(), reader: r, byID: map[string]*Entry{}}
	major, _, _ := strings.Cut(a.Version, ".")
	switch {
	case !version.IsSet() || version.Kind() >= tree.Array:
		return nil, ErrNotOpenAPI
	case major != "3" && major != "2":
		return nil, fmt.Errorf("its version is %q, not OpenAPI 3.x or Swagger 2.0", prose.Clip(a.Version, 40))
	}
	for path, item := range root.Get("paths").Members() {
		if !a.afford(item, 1) {
			break
		}
		if len(path) > maxPath && !strings.HasPrefix(path, "x-") {
			a.Gaps = append(a.Gaps, schema.Problem{At: item.Key(), Message: fmt.Sprintf("a path is longer than %d bytes, which servers refuse", maxPath), Fix: "Shorten it."})
		} else if !strings.HasPrefix(path, "x-") {
			a.whenRead(item, func(item tree.Node) { a.indexPath(path, item) })
		}
	}
	return a, nil
}

// afford charges for indexing n, and notes a gap when the budget first fails.
func (a *API) afford(n tree.Node, steps int) bool {
	if !a.reader.Spend(steps) && !a.cutShort {
		a.cutShort = true
		a.Gaps = append(a.Gaps, schema.Problem{Kind: schema.Unreadable, At: n, Message: fmt.Sprintf("the paths from here on are not indexed: %v", a.reader.Err())})
	}
	return !a.cutShort
}

// maxPath bounds the cost of each use of a path.
const maxPath = 8192

// text returns a string or number, cut at a length that no name and no useful
// description passes. A reference can make one string serve many times.
func text(n tree.Node) string {
	if !n.IsSet() {
		return ""
	}
	return prose.Clip(n.Scalar(), 500)
}

// Swagger reports whether the description is in version 2.
func (a *API) Swagger() bool { return a.Version[0] == '2' }

// AtLeast reports whether the description is in OpenAPI 3.minor or later.
func (a *API) AtLeast(minor int) bool {
	_, rest, _ := strings.Cut(prose.Name(a.Version), ".")
	written, _, _ := strings.Cut(rest, ".")
	own, err := strconv.Atoi(written)
	return !a.Swagger() && (own >= minor || err != nil && written != "")
}

// whenRead calls use with what n refers to: now, or later if that takes a request.
func (a *API) whenRead(n tree.Node, use func(tree.Node)) {
	read := func() {
		if target, problem := a.reader.Deref(n); problem == nil {
			use(target)
		} else {
			a.Gaps = append(a.Gaps, *problem)
		}
	}
	if ref := n.Get("$ref").Text(); ref != "" && ref[0] != '#' {
		a.pending = append(a.pending, read)
	} else {
		read()
	}
}

func (a *API) indexPath(path string, item tree.Node) {
	add := func(method string, operation tree.Node) {
		if operation.Kind() != tree.Object || !a.afford(operation, 1+len(path)/64) {
			return
		}
		a.whenRead(operation, func(operation tree.Node) {
			e := &Entry{text(operation.Get("operationId")), strings.ToUpper(prose.Name(method)), path, operation, item}
			a.reader.Spend((len(e.ID) + len(e.Method)) / 64)
			if a.entries = append(a.entries, e); e.ID != "" && a.byID[e.ID] == nil {
				a.byID[e.ID] = e
			}
		})
	}
	for _, method := range [...]string{"get", "head", "options", "post", "put", "patch", "delete", "trace", "query"} {
		add(method, item.Get(method))
	}
	if more := item.Get("additionalOperations"); more.Exists() && a.reader.Spend(more.Len()) {
		for method, operation := range more.Members() {
			add(method, operation)
		}
	}
}

// readMore indexes one more path from another file.
func (a *API) readMore() {
	read := a.pending[0]
	a.pending = a.pending[1:]
	read()
}

// Entries returns every operation, reading other files if paths are kept there.
func (a *API) Entries() []*Entry {
	for len(a.pending) > 0 {
		a.readMore()
	}
	return a.entries
}

// Indexed returns the number of operations that are known without reading more.
func (a *API) Indexed() int { return len(a.entries) }

// Partial reports whether some operations could not be read.
func (a *API) Partial() bool {
	return slices.ContainsFunc(a.Gaps, func(p schema.Problem) bool { return p.Kind == schema.Unreadable })
}

// ByID returns the first operation with an operationId, or nil.
func (a *API) ByID(id string) *Entry {
	for a.byID[id] == nil && len(a.pending) > 0 {
		a.readMore()
	}
	return a.byID[id]
}

// Has reports whether an operationId is known without reading more.
func (a *API) Has(id string) bool { return a.byID[id] != nil }

// Schemes returns the object that maps names to security schemes.
func (a *API) Schemes() tree.Node {
	if a.Swagger() {
		return a.Root.Get("securityDefinitions")
	}
	return a.Root.Get("components").Get("securitySchemes")
}

// Security returns the list of security requirements that applies to e.
func (a *API) Security(e *Entry) tree.Node {
	if own := e.Node.Get("security"); own.IsSet() {
		return own
	}
	return a.Root.Get("security")
}
