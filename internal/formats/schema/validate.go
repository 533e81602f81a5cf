package schema

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
)

// A Verdict is the result of checking one example.
type Verdict struct {
	// Mismatches are the ways in which it breaks its schema, in document order.
	Mismatches []Problem
	// Unchecked are the parts of the schema that could not be evaluated.
	Unchecked []Problem
}

// Validate checks an example against its schema. It honours nullable, does not
// assert formats, and does not demand a required field that is read-only or
// write-only. What it cannot evaluate, it takes to hold.
func (r *Reader) Validate(example Example) Verdict {
	if !r.Spend(example.Value.Size() / 16) {
		return Verdict{}
	}
	v := validator{Reader: r, root: example.Schema}
	found := v.value(example.Schema, example.Value, 0)
	if v.abandoned {
		return Verdict{Unchecked: v.unchecked}
	}
	root, places := example.Value.Pointer(), map[tree.Node]evidence.Location{}
	for i, p := range found {
		subject := "it"
		if places[p.At] = p.At.Locate(); p.At != example.Value {
			path := strings.TrimPrefix(places[p.At].Pointer, root+"/")
			subject = strconv.Quote(prose.Name(strings.NewReplacer("/", ".", "~1", "/", "~0", "~").Replace(path)))
		}
		found[i].Message = subject + " " + p.Message
	}
	slices.SortFunc(found, func(p, q Problem) int {
		a, b := places[p.At], places[q.At]
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(p.Message, q.Message))
	})
	return Verdict{slices.Compact(found), v.unchecked}
}

// A validator takes one example through the references and applicators of a schema.
// The messages of its problems lack their subject.
type validator struct {
	*Reader
	root      tree.Node
	used      int // steps of the budget
	unchecked []Problem
	dropped   int  // how many keywords have been taken to hold
	abandoned bool // there is no verdict
}

const (
	// visitCost is the steps charged for one schema meeting one value.
	visitCost = 2
	// exampleShare keeps one example from taking the whole budget from the rest.
	exampleShare = 8
)

// drop takes a keyword to hold. It is worth a word only with a format.
func (v *validator) drop(at tree.Node, format string, args ...any) {
	if v.dropped++; format != "" && len(v.unchecked) < 10 {
		v.unchecked = append(v.unchecked, Problem{Kind: Unchecked, At: at, Message: fmt.Sprintf(format, args...)})
	}
}

func (v *validator) spend(n int) bool {
	share := v.budget / exampleShare
	if v.used += n; !v.abandoned && v.used > share {
		v.drop(v.root, "its schema takes more than %d steps for one example (Growth)", share)
	}
	v.abandoned = v.abandoned || !v.Spend(min(n, share)) || v.used > share
	return !v.abandoned
}

func mismatch(at tree.Node, format string, args ...any) []Problem {
	return []Problem{{At: at, Message: fmt.Sprintf(format, args...)}}
}

// value holds a value to the schema n. Chain counts the schemas that have been
// passed since the last step into a value.
func (v *validator) value(n, value tree.Node, chain int) (found []Problem) {
	switch nullable := n.Get("nullable").Bool() || n.Get("x-nullable").Bool(); {
	case !n.IsSet() || n.Bool() || nullable && value.Kind() == tree.Null || !v.spend(visitCost+n.Len()/8):
		return nil
	case n.Kind() == tree.Bool:
		return mismatch(value, "is not allowed")
	case n.Kind() != tree.Object: // Lint reports it
		v.drop(n, "")
		return nil
	case chain > maxChain:
		v.drop(n, "its schema refers to itself, or chains more than %d references", maxChain)
		v.abandoned = true
		return nil
	}
	if ref := n.Get("$ref"); ref.Exists() {
		target, problem := v.Resolve(ref)
		if problem != nil { // Lint reports it
			v.drop(ref, "")
		}
		if found = v.value(target, value, chain+1); v.bareReference(n) {
			return found
		}
	}
	if types := declaredTypes(n.Get("type")); types&typeOf(value) == 0 {
		return mismatch(value, "is %s, not of type %s", Article(value.Kind()), types)
	}
	return slices.Concat(found, v.assertions(n, value), v.combined(n, value, chain+1), v.members(n, value), v.items(n, value))
}

// holds reports whether value fits n, and whether that is certain.
func (v *validator) holds(n, value tree.Node, chain int) (fits, certain bool) {
	before := v.dropped
	fits = v.value(n, value, chain) == nil
	return fits, !fits || v.dropped == before
}

// combined applies the keywords that hold the same value to other schemas.
func (v *validator) combined(n, value tree.Node, chain int) (found []Problem) {
	for _, schema := range n.Get("allOf").Items() {
		if v.spend(1) {
			found = append(found, v.value(schema, value, chain)...)
		}
	}
	if n.Get("discriminator").Exists() {
		v.drop(n, "") // the alternatives may extend n, and overlap by design
	} else {
		found = slices.Concat(found, v.alternatives(n.Get("anyOf"), value, chain), v.alternatives(n.Get("oneOf"), value, chain))
	}
	if fits, certain := v.holds(n.Get("not"), value, chain); fits && certain && n.Get("not").IsSet() {
		found = append(found, mismatch(value, `fits the schema under "not"`)...)
	}
	switch fits, certain := v.holds(n.Get("if"), value, chain); {
	case !certain || !n.Get("if").IsSet():
		return found
	case fits:
		return append(found, v.value(n.Get("then"), value, chain)...)
	default:
		return append(found, v.value(n.Get("else"), value, chain)...)
	}
}

// alternatives applies anyOf or oneOf. If none fits, it speaks of the nearest: one
// of the value's own type, with the fewest faults.
func (v *validator) alternatives(list, value tree.Node, chain int) (nearest []Problem) {
	fitting, before, least := 0, v.dropped, math.MaxInt
	for _, schema := range list.Items() {
		if !v.spend(1) || fitting > 0 && list.Key().Text() == "anyOf" {
			break
		}
		found := v.value(schema, value, chain)
		distance := len(found)
		if found == nil {
			fitting++
		} else if v.Shape(schema).Types()&typeOf(value) == 0 {
			distance = math.MaxInt - 1
		}
		if distance < least {
			nearest, least = found, distance
		}
	}
	if fitting > 1 && v.dropped == before {
		return mismatch(value, "does not fit exactly one alternative of oneOf")
	}
	return nearest
}

// members applies the keywords that describe an object's members.
func (v *validator) members(n, object tree.Node) (found []Problem) {
	if object.Kind() != tree.Object || !v.spend(object.Len()/4) {
		return nil
	}
	found = v.required(n, n.Get("required"), object)
	for name, member := range object.Members() {
		if object.Get(name) != member || !v.spend(len(name)/64) { // of repeated names the last counts
			continue
		}
		found = append(found, v.required(n, n.Get("dependentRequired").Get(name), object)...)
		found = append(found, v.value(n.Get("propertyNames"), member.Key(), 0)...)
		property := n.Get("properties").Get(name)
		found = append(found, v.value(property, member, 0)...)
		described := property.Exists()
		for _, schema := range n.Get("patternProperties").Members() {
			matches, certain := v.matches(schema.Key(), name)
			if described = described || matches; v.abandoned {
				break
			} else if matches && certain {
				found = append(found, v.value(schema, member, 0)...)
			}
		}
		switch additional := n.Get("additionalProperties"); {
		case described:
		case additional.Kind() == tree.Bool && !additional.Bool():
			found = append(found, mismatch(object, "has the field %q, which is not allowed", prose.Name(name))...)
		default:
			found = append(found, v.value(additional, member, 0)...)
		}
	}
	return found
}

func (v *validator) required(n, names, object tree.Node) (found []Problem) {
	for _, name := range names.Items() {
		if !v.spend(1 + len(name.Text())/64) {
			break
		}
		switch property, _ := v.Deref(n.Get("properties").Get(name.Text())); {
		case name.Kind() != tree.String || object.Get(name.Text()).Exists():
		case property.Get("readOnly").Bool() || property.Get("writeOnly").Bool():
			v.drop(name, "")
		default:
			found = append(found, mismatch(object, "lacks the required field %q", prose.Name(name.Text()))...)
		}
	}
	return found
}

// items applies the keywords that describe an array's items.
func (v *validator) items(n, array tree.Node) (found []Problem) {
	tuple, rest, contains := n.Get("prefixItems"), n.Get("items"), n.Get("contains")
	if rest.Kind() == tree.Array {
		tuple, rest = rest, n.Get("additionalItems")
	}
	if array.Kind() != tree.Array || !v.spend(array.Len()/4) {
		return nil
	}
	contained := !contains.IsSet() || n.Get("minContains").Exists()
	for i, item := range array.Items() {
		schema := rest
		if i < tuple.Len() {
			schema = tuple.Index(i)
		}
		found = append(found, v.value(schema, item, 0)...)
		contained = contained || v.value(contains, item, 0) == nil
	}
	if !contained {
		found = append(found, mismatch(array, `has no item that fits the schema under "contains"`)...)
	}
	return found
}
