package agentformat

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// An unknownField is a key that the walk of the structure did not recognise.
type unknownField struct {
	key      tree.Node
	in       *form
	nearest  string
	reported bool // as the misspelling of a required field
}

func (r *run) findUnknownFields(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	found := UnknownFields{Strict: r.opts.Strict, FieldCount: len(r.unknown)}
	rule := unknownFieldRule(r.opts)
	for _, u := range r.unknown {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if len(found.Fields) < maxListed {
			found.Fields = append(found.Fields, UnknownField{Name: prose.Name(u.key.Text()), Nearest: u.nearest, Location: u.key.Locate()})
		}
		if !u.reported {
			out.Report(rule.WithFix("%s", u.advice()), u.key, "unknown field %q has no effect", u.key.Text())
		}
	}
	out.Record(found)
	return nil
}

func (u unknownField) advice() string {
	name := u.key.Text()
	switch renamed := strings.Replace(name, "allow_", "allowed_", 1); {
	case u.in.field(renamed) != nil:
		return fmt.Sprintf("Rename it to %q. The standard dropped the old name, so this allow-list restricts nothing.", renamed)
	case strings.HasPrefix(name, "x-"):
		return "The standard has no extension fields. Move the data to metadata.annotations, or remove it."
	case u.nearest != "" && (homes()[name] == nil || !strings.Contains(name, u.nearest) && !strings.Contains(u.nearest, name)):
		return fmt.Sprintf("Did you mean %q?", u.nearest)
	case u.in.field("args_match") != nil:
		return "Put it under args_match. Without that, the condition always matches."
	case len(homes()[name]) == 1:
		return fmt.Sprintf("Move it to %s, or remove it.", homes()[name][0])
	}
	return "Remove it, or use a field that is known here: " + orList(u.in.fieldNames()) + "."
}

// homes returns, for each field name, the mappings that have such a field.
var homes = sync.OnceValue(func() map[string][]string {
	homes := map[string][]string{}
	var visit func(f *form, home, prefix, suffix string)
	visit = func(f *form, home, prefix, suffix string) {
		if f.item != nil && f.fields == nil {
			visit(f.item, "an entry of "+home, prefix, suffix)
		}
		for _, field := range f.fields {
			homes[field.name] = append(homes[field.name], home+suffix)
			visit(field.form, prefix+field.name, prefix+field.name+".", suffix)
		}
	}
	visit(format(), "the top level", "", "")
	configs := configForms()
	for _, id := range standardPolicies {
		visit(configs[id], "execution_policy.config", "execution_policy.config.", " of an "+id+" policy")
	}
	return homes
})
