package agentskills

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/internal/xslices"
)

const (
	schema = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"

	typeFile    = "skill-md"
	typeArchive = "archive"

	// maxSkills is the most entries that are judged.
	maxSkills = 10_000
)

// An index is what the client makes of one index. Its faults wait to be reported,
// since they weigh less if the client has another index to fall back on.
type index struct {
	wellknown.Attempt
	// legacy is set for version 0.1.
	legacy bool
	// refused is set when the client drops the index whole.
	refused bool
	skills  []*skill
	faults  []fault
	unread  []error
}

// A skill is one entry of an index.
type skill struct {
	entry tree.Node
	name  string
	state State
}

type fault struct {
	rule check.Rule
	at   check.Locator
	said prose.Sentence
}

func (x *index) fault(rule check.Rule, at check.Locator, format string, args ...any) {
	x.faults = append(x.faults, fault{rule, at, prose.Sentence(fmt.Sprintf(format, args...))})
}

func (x *index) report(out *check.Outcome) {
	for _, f := range x.faults {
		out.Report(f.rule, f.at, "%s", f.said)
	}
	for _, err := range x.unread {
		out.Incomplete(err)
	}
}

func (x *index) count(state State) int {
	return len(xslices.Filter(x.skills, func(s *skill) bool { return s.state == state }))
}

// readIndex judges all that can be told without opening a skill, but for digests.
func readIndex(ctx context.Context, a wellknown.Attempt) *index {
	x := &index{Attempt: a}
	list := a.Root.Get("skills")
	switch syntax, malformed := errors.AsType[*tree.SyntaxError](a.Err); {
	case malformed:
		x.fault(ruleNotAnIndex.WithFix("%s", searchRules.Malformed.Fix), syntax, "the index does not parse: %s", syntax.Reason)
	case list.Kind() != tree.Array:
		x.fault(ruleNotAnIndex, list, `the index is not an object with an array called "skills"`)
	case list.Len() == 0:
		x.fault(ruleEmpty, list, "the index lists no skills")
	default:
		x.judgeVersion()
	}

	table, seen := entryShape(x.legacy), map[string]bool{}
	for i, entry := range list.Items() {
		if i == maxSkills {
			break
		}
		s := &skill{entry, prose.Name(entry.Get("name").Text()), StateNotOpened}
		x.skills = append(x.skills, s)
		for d := range table.Defects(ctx, entry) {
			x.drop(s, d.Rule, d.At, "%s", d.Message)
		}
		if files := entry.Get("files"); x.legacy && s.state != StateDropped && !slices.ContainsFunc(files.Texts(), isSkillFile) {
			x.drop(s, ruleBadEntry.WithFix(`Add "SKILL.md" to the files.`), files, "the files of %q do not include SKILL.md", s.name)
		}
		if seen[s.name] && s.name != "" {
			x.fault(ruleDuplicate, entry.Get("name"), "%q is listed twice, and both are installed in one folder", s.name)
		}
		seen[s.name] = true
	}
	x.refused = slices.ContainsFunc(x.faults, func(f fault) bool {
		return f.rule.ID == ruleNotAnIndex.ID || f.rule.ID == ruleSchema.ID || x.legacy && f.rule.ID == ruleBadEntry.ID
	})
	return x
}

// drop records a fault for which the client leaves a skill out.
func (x *index) drop(s *skill, rule check.Rule, at check.Locator, format string, args ...any) {
	s.state = StateDropped
	x.fault(rule, at, format, args...)
}

// judgeVersion goes by the entries where $schema is wrong, so that they are held
// to what their author meant.
func (x *index) judgeVersion() {
	declared, first := x.Root.Get("$schema"), x.Root.Get("skills").Index(0)
	x.legacy = declared.Text() != schema && (first.Has("files") || !declared.Exists() && !first.Has("url"))
	const wrong = "the $schema is %q, so the client drops the whole index"
	switch written := prose.Name(declared.Scalar()); {
	case x.legacy && declared.Exists():
		x.fault(ruleSchema.WithFix(`Remove "$schema": an index of version 0.1 has none.`), declared, wrong, written)
	case x.legacy:
		x.fault(ruleOldVersion, x.Doc, "the index is of version 0.1, which has no digests")
	case !declared.Exists():
		x.fault(ruleSchema, x.Root, "the entries are of version 0.2, but without a $schema the client reads them as 0.1 and drops the whole index")
	case declared.Text() != schema:
		x.fault(ruleSchema.WithEdit(declared, `"`+schema+`"`), declared, wrong, written)
	}
	if x.Doc.Encoding() == "UTF-16" {
		x.fault(ruleNotAnIndex.WithFix("Save it as UTF-8."), x.Doc, "the index is UTF-16, and the client reads it as UTF-8")
	}
}

func entryShape(legacy bool) shape.Shape {
	name := shape.Required("name", shape.Matching("1 to 64 of a-z, 0-9 and single inner hyphens", isName).Advising(func(d shape.Defect) string {
		if slug := strings.Join(strings.FieldsFunc(strings.ToLower(d.At.Text()), outsideName), "-"); isName(slug) {
			return fmt.Sprintf("Write %q.", slug)
		}
		return ""
	}))
	if legacy {
		file := shape.Matching(`a path inside the skill's folder, without ".."`, func(s string) bool {
			return s != "" && s[0] != '/' && s[0] != '\\' && !strings.Contains(s, "..") && !strings.Contains(s, "\x00")
		})
		return shape.Object(name, shape.Required("description", shape.String().NonEmpty()), shape.Required("files", shape.List(file).NonEmpty())).
			Raising(ruleBadEntry).Noting("the client drops the whole index")
	}
	return shape.Object(
		name,
		shape.Required("description", shape.Matching("at most 1,024 characters", func(s string) bool { return len(utf16.Encode([]rune(s))) <= 1024 }).NonEmpty()),
		shape.Required("type", shape.Enum(typeFile, typeArchive)),
		shape.Required("url", shape.String().NonEmpty()).MistakenAs("href", "path"),
	).Raising(ruleBadEntry).Noting("the client drops the skill")
}

func outsideName(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }

func isName(s string) bool {
	return len(s) <= 64 && !slices.ContainsFunc(strings.Split(s, "-"), func(word string) bool { return word == "" || strings.ContainsFunc(word, outsideName) })
}

func isSkillFile(name string) bool { return strings.EqualFold(name, skillFile) }
