// Package schema reads JSON Schemas that a site wrote: it follows their
// references, finds their defects, looks up their fields and checks examples
// against them, all within a budget and with no I/O but the scan's own.
package schema

import (
	"context"
	"fmt"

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

	ctx    context.Context
	target *check.Target
	budget int
	spent  int
	names  prose.Speller

	documents  map[string]*check.Document // by resource
	embedded   map[tree.Node]bool
	surveys    map[tree.Node]survey // by root
	bases      map[tree.Node]string // of the schemas with an $id, and documents with a $self
	identified map[string]tree.Node // the reverse
	standsFor  map[tree.Node]tree.Node
	resolved   map[reference]resolution
	remote     []Remote
	linted     map[tree.Node]bool
	looping    map[tree.Node]bool // true while a schema is on the current chain
	outlines   map[tree.Node]*outline
	patterns   map[string]*pattern
}

// NewReader returns a Reader that fetches through target and stops when ctx ends.
func NewReader(ctx context.Context, target *check.Target) *Reader {
	return &Reader{
		ctx: ctx, target: target, budget: target.Limits().Growth,
		documents: map[string]*check.Document{}, embedded: map[tree.Node]bool{}, standsFor: map[tree.Node]tree.Node{},
		surveys: map[tree.Node]survey{}, bases: map[tree.Node]string{}, identified: map[string]tree.Node{},
		resolved: map[reference]resolution{}, linted: map[tree.Node]bool{}, looping: map[tree.Node]bool{},
		outlines: map[tree.Node]*outline{}, patterns: map[string]*pattern{},
	}
}

// Add makes doc the base of the relative references in it.
func (r *Reader) Add(doc *check.Document) { r.documents[doc.URL] = doc }

// Embed says that root is a schema of its own inside a larger document: "#" in
// it means root, and only a pointer that root lacks is tried on the document.
func (r *Reader) Embed(root tree.Node) { r.embedded[root] = true }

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
