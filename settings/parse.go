package settings

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks"
	"github.com/agentready/agentready/evidence"
)

// An Error is a mistake in a settings file.
type Error struct {
	At     evidence.Location
	Reason string
}

// Error returns the place and the reason.
func (e *Error) Error() string { return e.At.String() + ": " + e.Reason }

func errorAt(n tree.Node, err error) error {
	if err == nil {
		return nil
	}
	return &Error{n.Locate(), err.Error()}
}

// Parse reads the settings file called name, which is YAML or JSON in any
// Unicode encoding. Its checks and rules must be in registry, or among the
// built-in ones if that is nil. The first mistake in it is an [*Error].
func Parse(ctx context.Context, name string, content []byte, registry *check.Registry) (Settings, error) {
	registry = Registry(registry)
	root, err := parseTree(ctx, name, content)
	if err != nil || !root.IsSet() {
		return Settings{}, err
	}
	mistake := check.Rule{ID: "mistake"}
	file := fileKeys(registry).shape().Raising(mistake).Raising(mistake, shape.Misspelt, shape.Unknown).Allowing(shape.Null)
	for defect := range file.Defects(ctx, root) {
		return Settings{}, &Error{defect.At.Locate(), defect.Message + ". " + defect.Rule.Fix}
	}
	s := Settings{
		Gate:    Gate{FailOn: evidence.Status(root.Get("fail_on").Text()), MinScore: whole(root.Get("min_score"))},
		Suite:   root.Get("suite").Text(),
		Require: root.Get("require").Texts(),
		Skip:    root.Get("skip").Texts(),
		Sample:  whole(root.Get("sample")),
		Host:    root.Get("host").Text(),
		Strict:  root.Find("/options/agent-format/strict").Bool(),
		options: root.Get("options"),
	}
	s.Gate.Require = s.Require
	if root.Get("sample").Text() == "all" {
		s.Sample = check.SampleAll
	}
	for _, item := range root.Get("ignore").Items() {
		id, rule, _ := strings.Cut(item.Get("rule").Text(), "/")
		s.Gate.Ignore = append(s.Gate.Ignore, Ignore{
			Check: id, Rule: rule, Resource: item.Get("resource").Text(), Link: item.Get("link").Text(),
			Reason: strings.TrimSpace(item.Get("reason").Text()), At: item.Get("rule").Locate(),
		})
	}
	if err := cmp.Or(ctx.Err(), s.checkNames(root, registry)); err != nil {
		return Settings{}, err
	}
	return s, nil
}

// parseTree returns a missing node for a file that holds only comments.
func parseTree(ctx context.Context, name string, content []byte) (tree.Node, error) {
	text, empty := (&check.Document{Body: content}).Text(), true
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = bytes.Cut(line, []byte("#"))
		empty = empty && len(bytes.Trim(line, " \t")) == 0
	}
	if empty {
		return tree.Node{}, nil
	}
	root, err := tree.ParseYAML(ctx, text, tree.Options{Resource: name})
	if syntax, ok := errors.AsType[*tree.SyntaxError](err); ok {
		return root, &Error{syntax.Location, syntax.Reason}
	} else if err != nil {
		return root, fmt.Errorf("%s: %w", name, err)
	}
	if at, ok := root.NextDocument(); ok {
		return root, &Error{at, "a second document starts here; settings are one"}
	}
	for again, first := range root.Repeats() {
		return root, errorAt(again, fmt.Errorf("this key is already set on line %d", first.Locate().Line))
	}
	return root, nil
}

// keys gives the shape of each key of a mapping. None is required.
type keys map[string]shape.Shape

func (k keys) shape() shape.Shape {
	var members []shape.Member
	for _, name := range slices.Sorted(maps.Keys(k)) {
		members = append(members, shape.Optional(name, k[name]))
	}
	return shape.Object(members...)
}

func fileKeys(registry *check.Registry) keys {
	text := shape.String().NonEmpty()
	return keys{
		"$schema":   text,
		"fail_on":   shape.Enum("warn", "fail"),
		"min_score": shape.Between(0, 100),
		"suite":     text,
		"require":   shape.List(text),
		"skip":      shape.List(text),
		"sample":    shape.Either(shape.Whole(1), shape.Enum("all")),
		"host":      shape.Enum("cloudflare-pages", "netlify", "vercel", "github-pages", "none"),
		"options":   optionKeys(registry).shape(),
		"ignore": shape.List(shape.Object(
			shape.Required("rule", text),
			shape.Required("reason", shape.Matching("a reason in words", func(s string) bool { return strings.TrimSpace(s) != "" })),
			shape.Optional("resource", text),
			shape.Optional("link", text),
		)),
	}
}

// checkNames holds the values that a shape cannot.
func (s Settings) checkNames(root tree.Node, registry *check.Registry) error {
	var errs []error
	if score, _ := root.Get("min_score").Float(); score != float64(s.Gate.MinScore) {
		errs = append(errs, errorAt(root.Get("min_score"), errors.New("min_score must be a whole number")))
	}
	if s.Suite != "" {
		_, err := checks.Suite(s.Suite)
		errs = append(errs, errorAt(root.Get("suite"), err))
	}
	for _, id := range root.Get("require").Items() {
		errs = append(errs, errorAt(id, knownCheck(registry, id.Text())))
	}
	for _, id := range root.Get("skip").Items() {
		if errs = append(errs, errorAt(id, knownCheck(registry, id.Text()))); slices.Contains(s.Require, id.Text()) {
			errs = append(errs, errorAt(id, fmt.Errorf("%s is both required and skipped", id.Text())))
		}
	}
	for _, ignore := range s.Gate.Ignore {
		if err := knownRule(registry, ignore.Check, ignore.Rule); err != nil {
			errs = append(errs, &Error{ignore.At, err.Error()})
		}
	}
	return cmp.Or(errs...)
}

func knownCheck(registry *check.Registry, id string) error {
	if bare, _, pinned := strings.Cut(id, "@"); pinned {
		return fmt.Errorf("%q has a version; write %q", prose.Name(id), prose.Name(bare))
	}
	_, err := registry.Lookup(id)
	return err
}

// knownRule fails unless some version of the check has the rule.
func knownRule(registry *check.Registry, id, rule string) error {
	var rules []string
	for _, c := range registry.All() {
		meta := c.Meta()
		for _, r := range meta.Rules {
			if meta.ID == id {
				rules = append(rules, r.ID)
			} else if rule == "" && r.ID == id {
				return fmt.Errorf("a rule is named with its check, such as %q", meta.ID+"/"+id)
			}
		}
	}
	for _, r := range check.RunnerRules() {
		rules = append(rules, r.ID)
	}
	switch err := knownCheck(registry, id); {
	case err != nil || slices.Contains(rules, rule):
		return err
	case rule == "":
		return fmt.Errorf("name one rule, as %s/RULE, or put the check under skip", id)
	}
	hint := new(prose.Speller).Hint(rule, slices.Values(rules), fmt.Sprintf(`Run "agentready explain %s" for its rules.`, id))
	return fmt.Errorf("check %s has no rule %q. %s", id, prose.Name(rule), hint)
}

func whole(n tree.Node) int {
	value, _ := n.Float()
	return int(min(value, check.SampleAll))
}
