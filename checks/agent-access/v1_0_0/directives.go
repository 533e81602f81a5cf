package agentaccess

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/formats/agents"
	"github.com/agentready/agentready/internal/xslices"
	"github.com/agentready/agentready/site"
)

// maxDirectives is the most that are kept of one page.
const maxDirectives = 10

const (
	unindexed = "keeps it out of search indexes, and so of the answers that draw on them"
	unquoted  = "keeps its text out of Google's AI answers"
)

// effects says what each directive does to a page's use by AI.
var effects = map[string]string{
	"noindex": unindexed, "none": unindexed, "nosnippet": unquoted, "max-snippet:0": unquoted,
	"noarchive": "keeps it out of Bing's AI answers",
	"nocache":   "leaves Bing's AI answers only its title and snippet",
	"noai":      "asks that AI not use it, though no large operator says that it obeys",
}

// A sighting is a directive where it was found.
type sighting struct {
	Directive
	at evidence.Location
	// hides is set if it keeps from search a page that is meant to be found.
	hides bool
}

func (r *run) notePage(ctx context.Context, doc *check.Document, _ *check.Outcome) error {
	sightings, err := directivesOf(ctx, doc)
	if len(sightings) > 0 {
		r.sightings[doc.URL] = sightings
	}
	return err
}

// maxListed is the most directives in evidence.
const maxListed = 50

func (r *run) readDirectives(ctx context.Context, target *check.Target, out *check.Outcome) error {
	walked := site.Of(target)
	var found Directives
	var all []sighting
	for _, p := range walked.Pages {
		isHome := p == walked.Home.Page
		if home := site.NewGate(target).Home(); isHome && !p.HTML && home != nil {
			_ = r.notePage(ctx, home, out) // only HTML can fail to be read
		} else if !p.HTML { // a Markdown twin is rightly not indexed
			continue
		}
		found.PageCount++
		for _, s := range r.sightings[p.URL] {
			agent, _ := agents.Lookup(s.Agent)
			if effects[s.Value] == unindexed && !isHome && !p.InSitemap && !p.InLLMSTxt { // as pages of tags and searches rightly are
				continue
			}
			s.hides = effects[s.Value] == unindexed && (isHome || p.InSitemap) && agent.Purpose != evidence.PurposeTraining
			all = append(all, s)
		}
	}
	if found.PageCount == 0 {
		out.NotApplicable()
		return nil
	}
	found.Directives = xslices.Map(xslices.Take(all, maxListed), func(s sighting) Directive { return s.Directive })
	out.Record(found)
	for _, alike := range xslices.GroupBy(all, sighting.kind) {
		s, rule, read := alike[0], ruleLimited, prose.Count(found.PageCount, "page")
		pages := len(xslices.GroupBy(alike, func(s sighting) string { return s.URL }))
		if s.hides {
			rule = ruleNoIndex
			r.conclude(out, "%d of %s ask not to be indexed", pages, read)
			if s.URL != walked.Home.URL {
				out.Share(found.PageCount-pages, found.PageCount)
			}
		}
		out.Report(rule, s.at, "%s has %s, which %s (%d of %s)", s.URL, s.spell(), effects[s.Value], pages, read)
	}
	return nil
}

// kind is equal for the sightings that make one finding.
func (s sighting) kind() string { return fmt.Sprint(effects[s.Value], s.hides, s.InHeader) }

func (s sighting) spell() string {
	text := strconv.Quote(s.Value)
	if s.Agent != "" {
		text += " for " + s.Agent
	}
	if s.InHeader {
		return text + " in its X-Robots-Tag header"
	}
	return text + " in a meta tag"
}

func directivesOf(ctx context.Context, doc *check.Document) ([]sighting, error) {
	var found []sighting
	add := func(agent, value string, inHeader bool, at func() evidence.Location) {
		d := Directive{URL: prose.Name(doc.URL), Value: value, Agent: agent, InHeader: inHeader}
		if effects[value] != "" && counts(agent) && len(found) < maxDirectives &&
			!slices.ContainsFunc(found, func(s sighting) bool { return s.Directive == d }) {
			found = append(found, sighting{Directive: d, at: at()})
		}
	}
	for _, field := range doc.Header.Values("X-Robots-Tag") {
		eachDirective(field, func(agent, value string) { add(agent, value, true, doc.Locate) })
	}
	if !page.Is(doc) {
		return found, nil
	}
	p, err := page.Read(ctx, doc)
	if err != nil {
		return nil, err
	}
	for _, meta := range p.Metas {
		if agent := strings.TrimPrefix(meta.Name, "robots"); meta.Name != "" && counts(agent) {
			at := func() evidence.Location { return doc.At(meta.Offset) }
			eachDirective(meta.Content, func(_, value string) { add(agent, value, false, at) })
		}
	}
	return found, nil
}

// counts reports whether a directive for this crawler, or for all, bears on AI answers.
func counts(agent string) bool {
	_, known := agents.Lookup(agent)
	return known || agent == "" || agent == "*"
}

// eachDirective calls use with each directive of a list, in lower case, and with the
// crawler that was last named before it, as in "googlebot: noindex, nofollow".
func eachDirective(list string, use func(agent, value string)) {
	valued := []string{"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"}
	agent := ""
	for item := range strings.FieldsFuncSeq(strings.ToLower(list), func(r rune) bool { return r == ',' || r == ';' }) {
		name, rest, paired := strings.Cut(item, ":")
		if name = strings.TrimSpace(name); paired && !slices.Contains(valued, name) && robots.Token(name) == name {
			agent, item = name, rest
		}

		// A value stays with its name, so that max-image-preview: none is not none.
		item = strings.ReplaceAll(strings.Join(strings.Fields(item), " "), " :", ":")
		for value := range strings.FieldsSeq(strings.ReplaceAll(item, ": ", ":")) {
			use(agent, value)
		}
	}
}
