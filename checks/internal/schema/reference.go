package schema

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
)

// A Remote is a reference that leaves its document.
type Remote struct {
	At  tree.Node
	URL string
}

// Remotes returns the first reference from each document to each other one, of
// those resolved so far.
func (r *Reader) Remotes() []Remote { return r.remote }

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
	r.remote = append(r.remote, Remote{at, target})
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
		return fail(Unreadable, fetch.AdviceOn(err), "is unverified: %v", err)
	}
	r.survey(root, r.Legacy(at))
	return resolution{node: root}
}

var errNotFollowed = errors.New("not followed")
