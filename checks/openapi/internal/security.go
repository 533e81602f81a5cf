package internal

import (
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/openapi"
)

func (r *run) checkSecurity(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	if len(r.described) == 0 {
		out.NotApplicable()
		return nil
	}
	found := &Security{}
	out.Record(found)
	for _, d := range r.described {
		for name, scheme := range d.Schemes().Members() {
			if !d.reader.Spend(1) {
				break
			}
			if len(found.Schemes) < maxListed {
				found.Schemes = append(found.Schemes, prose.Name(name))
			}
			if d.validator != nil {
				d.validator.scheme(ctx, out, scheme)
			} else if scheme, problem := d.reader.Deref(scheme); problem == nil {
				judgeScheme(name, scheme, d.Swagger(), out)
			}
		}
		if stated := judgeRequirements(d, found, out); !stated {
			judgeSilence(d, out)
		}
		if err := d.err(ctx); err != nil {
			return err
		}
	}
	return nil
}

func judgeScheme(name string, scheme tree.Node, swagger bool, out *check.Outcome) {
	var required []string
	switch kind := scheme.Get("type").Text(); {
	case kind == "apiKey":
		required = []string{"name", "in"}
	case kind == "oauth2" && swagger:
		required = []string{"flow"}
	case kind == "oauth2":
		required = []string{"flows"}
	case kind == "http":
		required = []string{"scheme"}
	case kind == "openIdConnect":
		required = []string{"openIdConnectUrl"}
	case kind != "mutualTLS" && (kind != "basic" || !swagger):
		out.Report(ruleBadScheme, scheme.Get("type"), "the security scheme %q has the unknown type %q", name, kind)
	}
	for _, member := range required {
		if value := scheme.Get(member); value.Text() == "" && value.Len() == 0 {
			out.Report(ruleBadScheme.WithFix("Add %q to the scheme.", member), value, "the security scheme %q has no %q", name, member)
			return
		}
	}
}

// judgeRequirements counts the operations into found, and reports whether any
// has a requirement, even an empty one.
func judgeRequirements(d *description, found *Security, out *check.Outcome) (stated bool) {
	j := requirementJudge{description: d, schemes: d.Schemes(), out: out, unknown: map[string]bool{}}
	protects := map[tree.Node]bool{} // many operations share one list
	for _, op := range d.operations {
		list := d.Security(op.Entry)
		if !list.IsSet() {
			found.UnstatedCount++
			continue
		}
		if _, judged := protects[list]; !judged {
			protects[list] = j.judge(list)
		}
		if protects[list] {
			found.ProtectedCount++
		} else {
			found.PublicCount++
		}
	}
	return len(protects) > 0
}

type requirementJudge struct {
	*description
	schemes tree.Node
	out     *check.Outcome
	unknown map[string]bool
	names   prose.Speller
}

// judge reports whether list names a scheme.
func (j *requirementJudge) judge(list tree.Node) (protects bool) {
	malformed := list.Kind() != tree.Array
	for _, requirement := range list.Items() {
		malformed = malformed || requirement.Kind() != tree.Object
		if !j.reader.Spend(requirement.Len() / 4) {
			return true
		}
		for name, scopes := range requirement.Members() {
			if protects = true; !j.schemes.Get(name).Exists() && !j.unknown[name] && !j.schemes.Get("$ref").Exists() && !j.isURI(name) && j.reader.Spend(1) {
				j.unknown[name] = true
				fix := j.names.Hint(name, j.schemes.Names(), ruleUnknownScheme.Fix)
				j.out.Report(ruleUnknownScheme.WithFix("%s", fix), scopes.Key(), "the security scheme %q is not defined", name)
			}
		}
	}
	if malformed && j.validator == nil { // which has reported it
		j.out.Report(ruleUnknownScheme.WithFix(`Write it as [{"schemeName": []}].`), list, "security is not an array of objects")
	}
	return protects || malformed
}

// isURI reports whether a requirement names its scheme by a URI, as 3.2 allows.
func (j *requirementJudge) isURI(name string) bool {
	return j.AtLeast(2) && strings.ContainsAny(name, "/#")
}

// judgeSilence judges a description that states no requirement. For an API that
// only reads and never refuses, that plainly means it is public.
func judgeSilence(d *description, out *check.Outcome) {
	const silence = "no operation says whether it needs credentials"
	if schemes := d.Schemes(); schemes.Len() > 0 {
		out.Report(ruleUndeclaredSecurity, schemes, "security schemes are defined, but %s", silence)
		return
	}
	for _, op := range d.operations {
		if i := slices.IndexFunc(op.Responses, func(r openapi.Response) bool { return r.Status == "401" }); i >= 0 {
			out.Report(ruleUndeclaredSecurity, op.Responses[i].Node, "%s can answer 401, but %s", name(op.Entry), silence)
			return
		}
	}
	for _, op := range d.operations {
		if slices.Contains([]string{"POST", "PUT", "PATCH", "DELETE"}, op.Method) {
			out.Report(ruleUndeclaredSecurity, op.Node, "the API has writes such as %s, but %s", name(op.Entry), silence)
			return
		}
	}
}
