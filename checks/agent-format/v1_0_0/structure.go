package agentformat

import (
	"context"
	"fmt"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/checks/internal/schema"
)

func (r *run) validateStructure(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	out.Record(r.agents[0].identity())
	return r.each(ctx, out, func(j judge) {
		for d := range format().Defects(ctx, j.root) {
			j.hasUnknown = j.hasUnknown || isUnknownField(d)
			j.defect(d)
		}
		j.versions()
	})
}

func (j judge) defect(d shape.Defect) {
	operator := d.Rule.ID == ruleUnknownOperator.ID
	switch {
	case d.Rule.ID == ruleUnknownField.ID: // for the next step
	case (operator || d.Fault == shape.NotAChoice) && versionOf(j.root).newer():
		rule := ruleNewerVersion.WithFix("Make sure that the later version has it. If not: %s", d.Rule.Fix)
		j.out.Report(rule, d.At, "%q is not in Agent Format 1.0, so it is not checked", d.At.Text())
	case operator:
		j.out.Report(d.Rule, d.At, "%q is not a match operator", d.At.Text())
	default:
		d.Report(j.out)
	}
}

// isUnknownField is also true of a key that is a required field, misspelt.
func isUnknownField(d shape.Defect) bool {
	return d.Rule.ID == ruleUnknownField.ID || d.Fault == shape.Missing && d.Nearest != ""
}

// findUnknownFields walks a file again, which is cheaper than keeping its defects.
func (r *run) findUnknownFields(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	found := &UnknownFields{Strict: r.opts.Strict}
	out.Record(found)
	return r.each(ctx, out, func(j judge) {
		if !j.hasUnknown {
			return
		}
		for d := range format().Defects(ctx, j.root) {
			if !isUnknownField(d) {
				continue
			}
			if found.FieldCount++; len(found.Fields) < maxListed {
				found.Fields = append(found.Fields, UnknownField{Name: prose.Name(d.At.Text()), Nearest: d.Nearest, Location: d.At.Locate()})
			}
			if d.Fault != shape.Missing {
				d.Rule.Severity, d.Rule.Fix = unknownFieldRule(r.opts).Severity, adviseOnField(d)
				d.Report(out)
			}
		}
	})
}

func adviseOnField(d shape.Defect) string {
	switch name := d.At.Text(); {
	case strings.HasPrefix(name, "allow_") && strings.HasPrefix(d.Nearest, "allowed_"):
		return fmt.Sprintf("Rename it to %q. The standard dropped the old name, so this allow-list restricts nothing.", d.Nearest)
	case strings.HasPrefix(name, "x-") && d.Fault == shape.Unknown:
		return "The standard has no extension fields. Move the data to metadata.annotations, or remove it."
	}
	return d.Rule.Fix
}

func adviseOnSchema(d shape.Defect) string {
	if schema.TypeNamed(d.At.Text()) == 0 {
		return ""
	}
	return "Write {type: " + d.At.Text() + "}."
}

func adviseOnGroup(d shape.Defect) string {
	if d.Fault != shape.Unknown || d.Nearest != "" {
		return ""
	}
	return "Put it under args_match. Without that, the condition always matches."
}

func adviseOnOperator(d shape.Defect) string {
	switch name := d.At.Text(); {
	case name == "eq" || name == "equals" || name == "==":
		return "To test for equality, write the value itself in place of the mapping."
	case d.Fault == shape.Unknown:
		return ruleUnknownOperator.Fix
	}
	return ""
}
