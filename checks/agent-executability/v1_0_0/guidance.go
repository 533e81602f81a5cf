package executability

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/internal/formats/route"
)

// guidance is what a site tells agents outside its route records.
type guidance struct {
	writes     []mention // the first few calls such as "POST /orders"
	dashboards []mention // dashboard and template paths that are given as a default
	generated  string    // the first path of a profile, memory or package
	noOp       mention   // the first no-op statement in prose

	firstLink mention   // in llms.txt
	links     []mention // those of llms.txt that carry no caution
}

// The most that is kept of each.
const (
	maxWrites     = 100
	maxDashboards = 1000
	maxLinks      = 100_000
)

func (g *guidance) noteWrite(call mention) {
	if len(g.writes) < maxWrites {
		g.writes = append(g.writes, call)
	}
}

func (g *guidance) noteAddress(a route.Address, written string) {
	if g.generated == "" && a.Host == "" && containsAny(a.Path, "profile", "memory", "package") && !isDashboard(a) {
		g.generated = written
	}
}

func (g *guidance) noteDefault(a route.Address, m mention) {
	if a.Host == "" && isDashboard(a) && len(g.dashboards) < maxDashboards {
		g.dashboards = append(g.dashboards, m)
	}
}

func isDashboard(a route.Address) bool {
	return containsAny(a.Path+"/", "/dashboard/", "/custom-template/", "/template/")
}

// An offset is a place in a text file. Its line is worked out only if it is reported.
type offset struct {
	doc *check.Document
	at  int
}

func (o offset) Locate() evidence.Location { return o.doc.At(o.at) }

// readProse takes in what llms.txt and ai.txt can both say.
func (g *guidance) readProse(ctx context.Context, f *llmstxt.File) {
	for line := range f.Lines {
		if ctx.Err() != nil {
			return
		}
		if g.noOp.at == nil && containsAny(strings.ToLower(line.Text), "no-op", "human review", "human-review", "human_review") {
			g.noOp = mention{line.Text, offset{f.Doc, line.Offset}}
		}
		if at, call := writeCall(line.Text); call != "" {
			g.noteWrite(mention{call, offset{f.Doc, line.Offset + at}})
		}
	}
}

// readLinks takes in the addresses of llms.txt, which may be Markdown or bare lines.
func (g *guidance) readLinks(ctx context.Context, s route.Site, f *llmstxt.File) {
	heading, cautioned := -1, false // by this line, or an earlier one under its heading
	links := f.Links
	for line := range f.Lines {
		if ctx.Err() != nil {
			return
		}
		words := withoutAddresses(line.Text)
		cautioned = cautioned && line.Heading == heading || containsAny(prose.Fold(words), "openthisurlto", "consent", "sideeffect")
		heading = line.Heading
		byDefault := slices.Contains(prose.Affirmed(words), "default")
		note := func(written string, at int, isGet bool) {
			a, m := s.Address(written), mention{written, offset{f.Doc, at}}
			if g.firstLink.at == nil {
				g.firstLink = m
			}
			if isGet && !cautioned && len(g.links) < maxLinks {
				g.links = append(g.links, m)
			}
			if byDefault {
				g.noteDefault(a, m)
			}
			g.noteAddress(a, written)
		}
		for at, token := range route.All(line.Text) {
			_, verb := writeVerbBefore(line.Text, at)
			note(token, line.Offset+at, verb == "")
		}
		// A relative link is an address only to a reader of Markdown.
		for ; len(links) > 0 && links[0].Offset < line.Offset+len(line.Text); links = links[1:] {
			if ref := links[0].URL; ref != "" && ref[0] != '#' && ref[0] != '/' && !weburl.IsAbsolute(ref) {
				if url, err := f.Resolve(ref); err == nil {
					note(url, links[0].Offset, true)
				}
			}
		}
	}
}

func withoutAddresses(line string) string {
	var prose strings.Builder
	copied := 0
	for at, token := range route.All(line) {
		prose.WriteString(line[copied:at])
		copied = at + len(token)
	}
	return prose.String() + line[copied:]
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// writeCall returns the first call such as "POST /orders" in text, with its offset.
func writeCall(text string) (offset int, call string) {
	for at, token := range route.All(text) {
		if start, verb := writeVerbBefore(text, at); verb != "" {
			return start, verb + " " + token
		}
	}
	return 0, ""
}

// writeVerbBefore returns the method that stands before the address at an
// offset, if it is one that writes, and where it starts.
func writeVerbBefore(text string, at int) (start int, verb string) {
	before := strings.TrimRight(text[:at], " \t:`*|\"'")
	for _, verb := range [...]string{"POST", "PUT", "PATCH", "DELETE"} {
		rest, found := strings.CutSuffix(before, verb)
		if last, _ := utf8.DecodeLastRuneInString(rest); found && !unicode.IsLetter(last) {
			return len(rest), verb
		}
	}
	return 0, ""
}
