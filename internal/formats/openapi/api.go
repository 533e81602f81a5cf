// Package openapi reads an OpenAPI 3 or Swagger 2 description at the cost of
// the operations in use. It indexes the operations of a parsed document, and
// builds the model of one only when asked.
//
// kin-openapi never sees a reference, a schema, an example or a pattern: each
// is a way for it to do I/O, take exponential time or keep memory. Those stay
// in the document, for package schema.
package openapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/xslices"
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

// Name returns such as "GET /books".
func (e *Entry) Name() string { return prose.Name(e.Method + " " + e.Path) }

// ErrNotOpenAPI is Open's error for a document that does not claim to be one.
var ErrNotOpenAPI = errors.New(`it has no "openapi" or "swagger" member`)

// VersionOf returns the member by which a document claims to be OpenAPI or Swagger.
func VersionOf(root tree.Node) tree.Node {
	if version := root.Get("openapi"); version.IsSet() {
		return version
	}
	return root.Get("swagger")
}

// Open indexes the description at root, whose document has been added to r. It
// fails with ErrNotOpenAPI, or for a version other than 2 or 3.
func Open(r *schema.Reader, root tree.Node) (*API, error) {
	version := VersionOf(root)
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

// Get reads and indexes the description at url, which may be a local file.
func Get(ctx context.Context, target *check.Target, r *schema.Reader, url string) (*API, error) {
	doc, err := target.Get(ctx, check.Resource{URL: url, Large: true})
	if err != nil {
		return nil, err
	}
	return Read(ctx, r, doc)
}

// Read parses and indexes a description.
func Read(ctx context.Context, r *schema.Reader, doc *check.Document) (*API, error) {
	root, err := doc.Tree(ctx)
	if err != nil {
		return nil, err
	}
	r.Add(doc)
	return Open(r, root)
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

// Methods are the members of a path item that are operations, in some version.
var Methods = []string{"get", "head", "options", "post", "put", "patch", "delete", "trace", "query"}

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
	for _, method := range Methods {
		add(method, item.Get(method))
	}
	if more := item.Get("additionalOperations"); more.Exists() && a.reader.Spend(more.Len()) {
		for method, operation := range more.Members() {
			add(method, operation)
		}
	}
}

// readUntil indexes the paths in other files, one at a time, until it meets an operationId.
// It never meets the empty one.
func (a *API) readUntil(id string) {
	for a.byID[id] == nil && len(a.pending) > 0 {
		read := a.pending[0]
		a.pending = a.pending[1:]
		read()
	}
}

// Entries returns every operation, reading other files if paths are kept there.
func (a *API) Entries() []*Entry {
	a.readUntil("")
	return a.entries
}

// IDs yields every operationId, reading other files as Entries does.
func (a *API) IDs(yield func(string) bool) {
	a.readUntil("")
	maps.Keys(a.byID)(yield)
}

// Indexed returns the number of operations that are known without reading more.
func (a *API) Indexed() int { return len(a.entries) }

// Partial reports whether some operations could not be read.
func (a *API) Partial() bool {
	return slices.ContainsFunc(a.Gaps, func(p schema.Problem) bool { return p.Kind == schema.Unreadable })
}

// ByID returns the first operation with an operationId, or nil.
func (a *API) ByID(id string) *Entry {
	a.readUntil(id)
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

// NeedsCredential reports whether every way to call e takes one.
func (a *API) NeedsCredential(e *Entry) bool {
	list := a.Security(e)
	anonymous := list.Kind() == tree.Array && list.Any(func(requirement tree.Node) bool { return requirement.Len() == 0 })
	return list.Len() > 0 && !anonymous
}

// Servers returns the URLs of the first servers, with their variables filled in.
// There is at least one, which may be relative or empty.
func (a *API) Servers() (urls []string) {
	const most, longest = 16, 2048
	for i := range min(a.Root.Get("servers").Len(), most) {
		var b strings.Builder
		server := a.Root.Get("servers").Index(i)
		for rest := prose.Clip(server.Get("url").Text(), longest); b.Len() < longest && rest != ""; {
			literal, opened, _ := strings.Cut(rest, "{")
			variable, after, _ := strings.Cut(opened, "}")
			b.WriteString(literal + prose.Clip(server.Get("variables").Get(variable).Get("default").Scalar(), longest))
			rest = after
		}
		urls = append(urls, b.String())
	}
	switch host, base, schemes := text(a.Root.Get("host")), text(a.Root.Get("basePath")), a.Root.Get("schemes"); {
	case urls != nil:
		return urls
	case host == "":
		return []string{base}
	case schemes.Len() == 1 && schemes.Index(0).Text() == "http":
		return []string{"http://" + host + base}
	default:
		return []string{"https://" + host + base}
	}
}

// BasePath returns the path that stands before every path at the first server.
func (a *API) BasePath() string {
	base := a.Servers()[0]
	if _, rest, isURL := strings.Cut(base, "//"); isURL {
		_, base, _ = strings.Cut(rest, "/")
	}
	return strings.TrimSuffix(path.Clean("/"+base), "/")
}

// ByRoute returns the operation at a method and a path or URL, or nil. The path
// may include a server's prefix, and may name its parameters differently.
func (a *API) ByRoute(method, path string) *Entry {
	if a.byRoute == nil {
		a.byRoute = map[string]*Entry{}
		for _, e := range slices.Backward(a.Entries()) {
			a.byRoute[e.Method+" "+routeKey(e.Path)] = e
		}
		a.servers = append([]string{""}, xslices.Map(a.Servers(), routeKey)...)
	}
	method, path = strings.ToUpper(method), routeKey(path)

	for _, prefix := range a.servers {
		if rest, ok := strings.CutPrefix(path, prefix); ok && a.byRoute[method+" "+rest] != nil {
			return a.byRoute[method+" "+rest]
		}
	}
	return nil
}

// routeKey drops a route's origin, query, last slash and parameter names.
func routeKey(route string) string {
	if _, rest, ok := strings.Cut(route, "://"); ok {
		_, route, _ = strings.Cut(rest, "/")
	}
	route, _, _ = strings.Cut(route, "?")
	var b strings.Builder
	for segment := range strings.FieldsFuncSeq(route, func(r rune) bool { return r == '/' }) {
		if segment[0] == ':' || segment[0] == '{' && strings.IndexByte(segment, '}') == len(segment)-1 {
			segment = "{}"
		} else if unescaped, err := url.PathUnescape(segment); err == nil {
			segment = unescaped
		}
		b.WriteString("/" + segment)
	}
	return b.String()
}

type object = map[string]any

// An Override sets the value at a path inside an operation.
type Override struct {
	Path      []string
	At, Value tree.Node // At is where the path is written
}

// Override returns a copy of e with the overrides applied, and a problem for each that
// could not be. Places inside the copy mean nothing, so report none.
func (a *API) Override(ctx context.Context, e *Entry, overrides []Override) (_ *Entry, failed []schema.Problem) {
	if !a.reader.Spend(e.Node.Size()) {
		return e, nil
	}
	operation := e.Node.Value()
	for _, o := range overrides {
		var err error
		if operation, err = a.set(e.Node.Root(), operation, o.Path, o.Value.Value()); err != nil {
			message := fmt.Sprintf("the override's path %q cannot be set: %v", prose.Name(o.At.Text()), err)
			failed = append(failed, schema.Problem{At: o.At, Message: message})
		}
	}
	data, _ := json.Marshal(operation) // if that fails, so does parsing
	node, err := tree.ParseJSON(ctx, data, tree.Options{Resource: e.Node.Resource()})
	if err != nil {
		return e, failed
	}
	a.reader.StandFor(node, e.Node)
	return &Entry{e.ID, e.Method, e.Path, node, e.pathItem}, failed
}

// set returns at with the value at path replaced, or else as it was. It creates missing
// members, and copies in what a local reference names before editing inside it.
func (a *API) set(root tree.Node, at any, path []string, value any) (any, error) {
	if len(path) == 0 {
		return value, nil
	}
	switch container := at.(type) {
	case nil:
		return a.set(root, object{}, path, value)
	case object:
		if ref, ok := container["$ref"].(string); ok && path[0] != "$ref" && ref != "" && ref[0] == '#' {
			if target, _ := a.reader.Deref(root.Find(ref[1:])); target.Kind() == tree.Object && a.reader.Spend(target.Size()) {
				container = target.Value().(object)
			}
		}
		inner, err := a.set(root, container[path[0]], path[1:], value)
		if err != nil {
			return at, err
		}
		container[path[0]] = inner
		return container, nil
	case []any:
		i, notNumber := strconv.Atoi(path[0])
		if notNumber != nil && a.reader.Spend(len(container)/8) {
			i = slices.IndexFunc(container, func(item any) bool {
				named, _ := item.(object)
				return named["name"] == path[0]
			})
		} else if i < 0 {
			i += len(container)
		}
		switch {
		case i < 0 || i > len(container) || notNumber != nil && !a.reader.Spend(0):
			return at, fmt.Errorf("%q is neither an index nor the name of an entry in a list of %d", path[0], len(container))
		case i == len(container):
			container = append(container, nil)
		}
		var err error
		container[i], err = a.set(root, container[i], path[1:], value)
		return container, err
	}
	return at, fmt.Errorf("%q is used inside a value that has no fields", path[0])
}
