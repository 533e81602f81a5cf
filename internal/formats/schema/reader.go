// Package schema reads JSON Schemas that a site wrote: it follows their
// references, finds their defects, looks up their fields and checks examples
// against them, all within a budget and with no I/O but the scan's own.
package schema

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
)

// A Reader serves one run of one check, and is not safe for concurrent use.
type Reader struct {
	// Follow, if set, says which other documents may be fetched for a reference.
	// A reference to any other is Unchecked.
	Follow func(url string) bool
	// Linted, if set, is called once with each schema object that Lint reads,
	// unless its keywords are ignored.
	Linted func(n tree.Node)
	// Remotes holds the first reference from each document to each other one, of
	// those resolved so far, and Unread why some of those documents were not read.
	Remotes []Remote
	Unread  []error

	ctx    context.Context
	target *check.Target
	budget int
	spent  int
	names  prose.Speller

	documents  map[string]*check.Document // by resource
	legacy     map[tree.Node]bool         // by root, of the documents that have been surveyed
	bases      map[tree.Node]string       // of the schemas that are embedded or have an $id, and documents with a $self
	identified map[string]tree.Node       // by $id or $self
	standsFor  map[tree.Node]tree.Node
	resolved   map[reference]resolution

	linted   map[tree.Node]bool
	looping  map[tree.Node]bool // true while a schema is on the current chain
	outlines map[tree.Node]*outline
	patterns map[tree.Node]pattern
	enums    map[tree.Node]map[string]bool // the canonical forms of their choices
}

// NewReader returns a Reader that fetches through target and stops when ctx ends.
func NewReader(ctx context.Context, target *check.Target) *Reader {
	return &Reader{
		ctx: ctx, target: target, budget: target.Limits().Growth,
		documents: map[string]*check.Document{}, standsFor: map[tree.Node]tree.Node{},
		legacy: map[tree.Node]bool{}, bases: map[tree.Node]string{}, identified: map[string]tree.Node{},
		resolved: map[reference]resolution{}, linted: map[tree.Node]bool{}, looping: map[tree.Node]bool{},
		outlines: map[tree.Node]*outline{}, patterns: map[tree.Node]pattern{}, enums: map[tree.Node]map[string]bool{},
	}
}

// Add makes doc the base of the relative references in it.
func (r *Reader) Add(doc *check.Document) { r.documents[doc.URL] = doc }

// Embed says that root is a schema of its own inside a larger document: "#" in
// it means root, and only a pointer that root lacks is tried on the document.
func (r *Reader) Embed(root tree.Node) { r.bases[root] = r.base(root) }

// StandFor makes the references in an edited copy resolve in its original document.
func (r *Reader) StandFor(edited, original tree.Node) { r.standsFor[edited.Root()] = original.Root() }

// Spend charges n steps, and reports whether work may go on.
func (r *Reader) Spend(n int) bool {
	r.spent += n
	return r.spent <= r.budget && r.ctx.Err() == nil
}

// Err returns a *fetch.LimitError once the budget is spent. From then on shapes
// are unknown and examples unchecked, which the check must tell its user.
func (r *Reader) Err() error {
	if r.spent <= r.budget {
		return nil
	}
	return &fetch.LimitError{Limit: "Growth", Max: fmt.Sprintf("%d steps through schemas", r.budget)}
}

// A Kind is a class of Problem.
type Kind int

// The kinds.
const (
	Malformed  Kind = iota // a defect: a bad keyword, or a reference that leads nowhere
	BadURL                 // a reference that is neither relative nor http(s)
	Unreadable             // a reference to a document that could not be read
	Unchecked              // beyond this package, and perhaps fine
)

// A Problem is something wrong with a schema or reference, or not known of it.
type Problem struct {
	Kind    Kind
	At      tree.Node
	Message string
	Fix     string // may be empty
	Err     error  // why the document that a reference names was not read
}

// Report raises p under rule, with its own fix if it has one.
func (p Problem) Report(out *check.Outcome, rule check.Rule) {
	rule.Fix = cmp.Or(p.Fix, rule.Fix)
	out.Report(rule, p.At, "%s", p.Message)
}

// Article returns "a string", "an object" or "null".
func Article(k tree.Kind) string {
	switch k {
	case tree.Missing, tree.Null:
		return k.String()
	case tree.Array, tree.Object:
		return "an " + k.String()
	default:
		return "a " + k.String()
	}
}

// A Remote is a reference that leaves its document.
type Remote struct {
	At  tree.Node
	URL string
}

type reference struct {
	scope tree.Node
	ref   string
}

type resolution struct {
	node    tree.Node
	problem *Problem
}

// maxReference bounds the cost of each use of a reference.
const maxReference = 4096

// Resolve returns what the value of one $ref names.
func (r *Reader) Resolve(ref tree.Node) (tree.Node, *Problem) {
	if ref.Kind() != tree.String {
		return tree.Node{}, &Problem{At: ref, Message: "$ref is " + Article(ref.Kind()) + ", not a string"}
	}
	if len(ref.Text()) > maxReference {
		return tree.Node{}, &Problem{At: ref, Message: fmt.Sprintf("$ref is longer than %d bytes", maxReference)}
	}
	found := r.memo(reference{r.scope(ref), ref.Text()}, func(key reference) resolution { return r.lookup(ref, key) })
	if found.problem == nil {
		return found.node, nil
	}
	here := *found.problem
	here.At = ref
	return tree.Node{}, &here
}

func (r *Reader) memo(key reference, compute func(reference) resolution) resolution {
	found, ok := r.resolved[key]
	if !ok {
		found = compute(key)
		r.resolved[key] = found
	}
	return found
}

// maxChain is the most references or combinators followed without descending
// into a value.
const maxChain = 64

// Deref follows n while it is a reference object, such as an OpenAPI parameter.
func (r *Reader) Deref(n tree.Node) (tree.Node, *Problem) {
	start := n.Get("$ref")
	for range maxChain {
		ref := n.Get("$ref")
		if !ref.Exists() {
			return n, nil
		}
		var problem *Problem
		if n, problem = r.Resolve(ref); problem != nil {
			return n, problem
		}
	}
	return tree.Node{}, circular(start)
}

func circular(ref tree.Node) *Problem {
	return &Problem{
		At: ref, Message: fmt.Sprintf("reference %q leads back to itself without describing a value", prose.Name(ref.Text())),
		Fix: "Point the reference at a definition. A schema may refer to itself only inside properties or items.",
	}
}

func (r *Reader) lookup(at tree.Node, key reference) resolution {
	address, fragment, _ := strings.Cut(key.ref, "#")
	scope := key.scope
	if address != "" {
		file := r.locate(at, scope, address)
		if scope = file.node; file.problem != nil {
			return file
		}
	}
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	quoted := prose.Name(key.ref)
	if fragment != "" && fragment[0] != '/' {
		return resolution{problem: &Problem{Kind: Unchecked, Message: fmt.Sprintf("reference %q names an anchor, which is not followed", quoted)}}
	}
	// Authors and most tools also let a pointer start from an enclosing schema or document.
	for from := scope; ; from = r.scope(from) {
		if found := from.Find(fragment); found.Exists() {
			return resolution{node: found}
		}
		if from == from.Root() {
			break
		}
	}
	cut := strings.LastIndexByte(fragment, '/')
	fix := r.names.Hint(fragment[cut+1:], scope.Find(fragment[:cut]).Names(), "Define it, or correct the reference.")
	return resolution{problem: &Problem{Message: fmt.Sprintf("reference %q names nothing", quoted), Fix: fix}}
}

// locate returns the schema or document at an address that is written in scope.
func (r *Reader) locate(at, scope tree.Node, address string) resolution {
	if named, ok := r.identified[absolute(r.base(scope), address)]; ok {
		return resolution{node: named}
	}
	file := r.memo(reference{scope.Root(), address + "#"}, func(reference) resolution { return r.load(at, address) })
	if file.problem != nil && file.problem.Kind != Unreadable && absolute(r.base(scope), address) != absolute(scope.Resource(), address) {
		message := fmt.Sprintf("reference %q is relative to an $id or $self, which is not followed", prose.Name(address))
		return resolution{problem: &Problem{Kind: Unchecked, Message: message}}
	}
	return file
}

func (r *Reader) load(at tree.Node, address string) resolution {
	fail := func(kind Kind, fix, format string, why error) resolution {
		message := fmt.Sprintf("reference %q "+format, prose.Name(address), why)
		return resolution{problem: &Problem{Kind: kind, Message: message, Fix: fix, Err: why}}
	}
	base := r.documents[at.Resource()]
	if base == nil || strings.HasPrefix(address, "urn:") {
		return fail(Unchecked, "", "is %v", errNotFollowed)
	}
	target, err := base.Resolve(address)
	if err != nil {
		return fail(BadURL, "", "is not a usable URL: %v", err)
	}
	if target == base.URL {
		return resolution{node: r.scope(at).Root()}
	}
	r.Remotes = append(r.Remotes, Remote{at, target})
	if r.Follow != nil && !r.Follow(target) {
		return fail(Unchecked, "", "is %v", errNotFollowed)
	}
	var root tree.Node
	doc, err := r.target.Get(r.ctx, check.Resource{URL: target, Large: true})
	if err == nil {
		r.Add(doc)
		root, err = doc.Tree(r.ctx)
	}
	switch _, malformed := errors.AsType[*tree.SyntaxError](err); {
	case malformed:
		return fail(Malformed, "Correct the file that it names.", "names a file that does not parse: %v", err)
	case errors.Is(err, check.ErrAbsent):
		return fail(Malformed, "Publish the file, or correct the reference.", "names nothing: %v", err)
	case err != nil:
		r.Unread = append(r.Unread, err)
		return fail(Unreadable, fetch.AdviceOn(err), "is unverified: %v", err)
	}
	r.survey(root, r.Legacy(at))
	return resolution{node: root}
}

var errNotFollowed = errors.New("not followed")

// survey reads a document once, and reports whether its dialect is one before 2019-09.
// Legacy is what holds if it names none.
func (r *Reader) survey(root tree.Node, legacy bool) bool {
	if known, ok := r.legacy[root]; ok {
		return known
	}
	lacksIDs := legacy
	if version := root.Get("openapi"); version.IsSet() || root.Get("swagger").IsSet() {
		lacksIDs = !version.IsSet() || strings.HasPrefix(version.Scalar()+".", "3.0.")
		legacy = lacksIDs || IsOldDraft(root.Get("jsonSchemaDialect"))
	} else if dialect := root.Get("$schema"); dialect.IsSet() {
		lacksIDs, legacy = false, IsOldDraft(dialect)
	}
	r.identify(root, root.Get("$self").Text())
	if doc := r.documents[root.Resource()]; !lacksIDs && (doc == nil || bytes.Contains(doc.Text(), []byte("$id"))) {
		for n := range root.Walk() {
			if id := n.Get("$id").Text(); id != "" && r.Spend(1+len(id)/64) {
				r.identify(n, id)
			}
		}
	}
	r.legacy[root] = legacy
	return legacy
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
	return r.survey(scope.Root(), false)
}

// bareReference reports whether n is a reference whose siblings are ignored.
func (r *Reader) bareReference(n tree.Node) bool {
	ref := n.Get("$ref")
	return ref.Exists() && n.Size() > 3 && r.Legacy(ref)
}

// identify notes that n is known by id. Those that enclose n must come first.
func (r *Reader) identify(n tree.Node, id string) {
	if id, _, _ = strings.Cut(id, "#"); id == "" || len(id) > maxReference {
		return
	}
	if uri := absolute(r.base(r.enclosing(n)), id); uri != "" && len(uri) <= maxReference && r.Spend(len(uri)/64) {
		r.bases[n], r.identified[uri] = uri, n
	}
}

// base returns the URI against which the references in a scope are resolved.
func (r *Reader) base(scope tree.Node) string { return cmp.Or(r.bases[scope], scope.Resource()) }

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
	n = cmp.Or(r.standsFor[n.Root()], n)
	r.survey(n.Root(), false)
	if len(r.bases) == 0 {
		return n.Root()
	}
	return r.enclosing(n)
}

func (r *Reader) enclosing(n tree.Node) tree.Node {
	nearest := n.Root()
	for outer := range n.Ancestors() {
		if _, isScope := r.bases[outer]; isScope {
			nearest = outer
		}
	}
	return nearest
}
