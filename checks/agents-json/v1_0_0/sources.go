package agentsjson

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/openapi"
	"github.com/agentready/agentready/checks/internal/schema"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
)

// loadSources loads the sources that actions name, all at once, and then the
// rest, so that those can never use up a limit first.
func (r *run) loadSources(ctx context.Context, target *check.Target, out *check.Outcome) {
	c := r.contract
	used := map[string]bool{}
	for a := range c.allActions() {
		used[a.sourceID.Scalar()] = true
	}
	var wanted, others []*source
	for _, s := range c.sources {
		switch {
		case !r.locateSource(out, s):
		case used[s.name]:
			wanted = append(wanted, s)
		default:
			others = append(others, s)
		}
	}
	apis := map[tree.Node]*openapi.API{}
	for _, group := range [][]*source{wanted, others} {
		if len(group) > 1 { // a lone source is not worth a goroutine
			for _, s := range group {
				target.Prefetch(ctx, s.resource())
			}
		}
		for i := 0; i < len(group) && ctx.Err() == nil; i++ {
			s := group[i]
			err := r.loadSource(ctx, target, s, apis)
			out.Incomplete(err)
			if s.state = sourceState(err); err != nil && !s.optional {
				r.judgeSource(out, s, err)
			}
		}
	}
	c.sources = slices.DeleteFunc(c.sources, func(s *source) bool { return s.optional && s.api == nil })
}

// ruleOfUnread returns the rule for a file that could not be read.
func (r *run) ruleOfUnread(err error) check.Rule {
	if r.optional && fetch.Unseen(err) {
		return ruleSourceUnseen
	}
	return ruleSourceUnreadable.WithFix("%s", fetch.AdviceOn(err))
}

func (s *source) resource() check.Resource { return check.Resource{URL: s.url, Large: true} }

// locateSource finds the URL of s, and reports whether there is anything to fetch.
func (r *run) locateSource(out *check.Outcome, s *source) bool {
	var err error
	switch {
	case s.inline:
		s.api, err = openapi.Open(r.schemas, s.node)
		if s.state = sourceState(err); err != nil {
			out.Report(ruleSourceNotOpenAPI, s.node, "%s is not OpenAPI: %v", s.label(), err)
		}
	case s.ref.IsSet() && s.ref.Kind() != tree.String:
		s.state = SourceInvalidURL
		r.badURLs = append(r.badURLs, schema.Problem{At: s.ref, Message: "the URL of " + s.label() + " is " + schema.Article(s.ref.Kind()) + ", not a string"})
	case strings.TrimSpace(s.ref.Text()) == "":
		s.state = SourceMissing
		out.Report(ruleSourceMissing, s.ref, "%s has no path", s.label())
	default:
		if s.url, err = r.doc.Resolve(s.ref.Text()); err == nil {
			return true
		}
		s.state = SourceInvalidURL
		r.badURLs = append(r.badURLs, schema.Problem{At: s.ref, Message: "the URL of " + s.label() + " is not usable: " + err.Error()})
	}
	return false
}

func (s *source) label() string {
	if s.name == "" {
		return "the source"
	}
	return "source " + s.quoted()
}

// loadSource indexes each description once, however many sources name it.
func (r *run) loadSource(ctx context.Context, target *check.Target, s *source, apis map[tree.Node]*openapi.API) error {
	doc, err := target.Get(ctx, s.resource())
	if err != nil {
		return err
	}
	root, err := doc.Tree(ctx)
	if err != nil {
		return err
	}
	if apis[root] == nil {
		r.schemas.Add(doc)
		if apis[root], err = openapi.Open(r.schemas, root); err != nil {
			return err
		}
	}
	s.api = apis[root]
	return nil
}

func sourceState(err error) SourceState {
	_, unreadable := errors.AsType[*fetch.Error](err)
	switch {
	case err == nil:
		return SourceLoaded
	case unreadable:
		return SourceUnreadable
	case check.LookupOf(err) == evidence.LookupNotFound:
		return SourceMissing
	}
	return SourceNotOpenAPI
}

func (r *run) judgeSource(out *check.Outcome, s *source, err error) {
	rule := ruleSourceNotOpenAPI
	if strings.Contains(s.url, "://github.com/") && strings.Contains(s.url, "/blob/") {
		raw := strings.Replace(strings.Replace(s.url, "://github.com/", "://raw.githubusercontent.com/", 1), "/blob/", "/", 1)
		rule = rule.WithFix("This is GitHub's page about the file. Use the file itself: %s", raw)
	}
	switch _, malformed := errors.AsType[*tree.SyntaxError](err); {
	case s.state == SourceUnreadable:
		out.Report(r.ruleOfUnread(err), s.ref, "the operations of %s are unverified: %v", s.label(), err)
	case s.state == SourceMissing:
		out.Report(ruleSourceMissing, s.ref, "%s is not there: %v", s.label(), err)
	case malformed:
		out.Report(rule, s.ref, "%s is neither JSON nor YAML: %v", s.label(), err)
	default:
		out.Report(rule, s.ref, "%s is not OpenAPI: %v", s.label(), err)
	}
}
