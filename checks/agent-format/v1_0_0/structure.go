package agentformat

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
)

func (r *run) validateStructure(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	out.Record(r.agents[0].identity())
	return r.each(ctx, out, func(j judge) {
		j.conform(j.root, format())
		j.versions()
	})
}

// conform holds n to f. It recurses only as deep as the format does.
func (j judge) conform(n tree.Node, f *form) {
	switch kind := n.Kind(); {
	case !f.allows(kind):
		j.out.Report(ruleWrongType.WithFix("%s", retype(n, f)), n, "%s is %s, not %s", subject(n), describe(n), f.want)
	case f.nonEmpty && (kind == tree.String && n.Text() == "" || kind == tree.Array && n.Len() == 0):
		j.out.Report(ruleEmptyValue, n, "%s is empty", subject(n))
	case kind == tree.String:
		j.conformString(n, f)
	case kind == tree.Number:
		if v := numberOf(n); v < f.least || v > f.most || f.whole && v != math.Trunc(v) {
			j.out.Report(ruleOutOfRange.WithFix("Make it %s.", f.want), n, "%s is %s, not %s", subject(n), n.Scalar(), f.want)
		}
	case kind == tree.Array:
		for _, item := range n.Items() {
			j.conform(item, f.item)
		}
	case kind == tree.Object:
		j.conformMapping(n, f)
	}
}

// numberOf returns an infinity for a number beyond the range of float64.
func numberOf(n tree.Node) float64 {
	v, _ := n.Float()
	return v
}

func (j judge) conformString(n tree.Node, f *form) {
	switch value := n.Text(); {
	case f.choices != nil && !slices.Contains(f.choices, value):
		fix := j.names.Hint(value, slices.Values(f.choices), "Use "+f.want+".")
		j.out.Report(ruleUnknownChoice.WithFix("%s", fix), n, "%s is %q, not %s", subject(n), value, f.want)
	case f.spelling != nil && !f.spelling.matches(value):
		j.out.Report(ruleMalformedValue.WithFix("%s", f.spelling.repair(value)), n, "%s %q is not %s", subject(n), value, f.spelling.want)
	}
}

func (j judge) conformMapping(n tree.Node, f *form) {
	if f.variant != nil {
		if variant := f.variant(n); variant != nil {
			f = variant
		}
	}
	var misspelt []string // the missing fields that a key was meant to be
	for name, value := range members(n) {
		switch known := f.field(name); {
		case known != nil:
			j.conform(value, known.form)
		case f.value != nil:
			j.conform(value, f.value)
		case f.others == keysRefused:
			j.unknownOperator(value.Key(), f)
		case f.others == keysUnknown:
			u := unknownField{key: value.Key(), in: f, nearest: j.nearestField(name, n, f)}
			if u.reported = f.needs(n, u.nearest) && !slices.Contains(misspelt, u.nearest); u.reported {
				misspelt = append(misspelt, u.nearest)
				j.out.Report(ruleMissingField.WithFix("Rename %q to %q.", name, u.nearest), u.key,
					"%s has no %s, but has the unknown field %q", subject(n), u.nearest, name)
			}
			j.unknown = append(j.unknown, u)
		}
	}
	for _, field := range f.fields {
		if field.required && !n.Get(field.name).Exists() && !slices.Contains(misspelt, field.name) {
			j.out.Report(ruleMissingField.WithFix("Add %s: %s.", field.name, field.form.outline()), n, "%s has no %s", subject(n), field.name)
		}
	}
	if set := f.exclusiveSet(n); len(set) > 1 {
		j.out.Report(ruleOutputChoice, n, "%s sets %s, which exclude each other", subject(n), strings.Join(set, " and "))
	} else if f.exactlyOne != nil && set == nil && misspelt == nil {
		j.out.Report(ruleOutputChoice, n, "%s sets none of %s", subject(n), orList(f.exactlyOne))
	}
}

// nearestField returns the field that an unknown key of object may stand for, or "".
func (j judge) nearestField(name string, object tree.Node, f *form) string {
	switch { // agf.parallel has its own word for the list of steps
	case name == "steps" && f.needs(object, "agents"):
		return "agents"
	case name == "agents" && f.needs(object, "steps"):
		return "steps"
	}
	nearest, _ := j.names.Find(name, f.absentFrom(object))
	return nearest
}

// needs reports whether object is invalid for lack of the field name.
func (f *form) needs(object tree.Node, name string) bool {
	field := f.field(name)
	return field != nil && !object.Get(name).Exists() &&
		(field.required || slices.Contains(f.exactlyOne, name) && f.exclusiveSet(object) == nil)
}

// exclusiveSet returns those of f.exactlyOne that object sets.
func (f *form) exclusiveSet(object tree.Node) (set []string) {
	for _, name := range f.exactlyOne {
		if object.Get(name).Exists() {
			set = append(set, name)
		}
	}
	return set
}

func (j judge) unknownOperator(key tree.Node, f *form) {
	fix := "To test for equality, write the value itself in place of the mapping."
	if name := key.Text(); name != "eq" && name != "equals" && name != "==" {
		fix = "Use " + orList(f.fieldNames()) + "."
	}
	j.out.Report(ruleUnknownOperator.WithFix("%s", fix), key, "%q is not a match operator", key.Text())
}
