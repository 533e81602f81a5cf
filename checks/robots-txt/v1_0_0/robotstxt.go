// Package robotstxt is version 1.0.0 of the robots-txt check. It reads
// /robots.txt as RFC 9309 tells a crawler to, and records for each known AI agent
// whether it may read the site and which line decides.
//
// To block a named agent is the owner's choice, and is only evidence. The check
// warns when the file is absent, shuts every agent out, or blocks a file that
// the site publishes for agents.
package robotstxt

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/robots"
)

// ID is the check's id.
const ID = "robots-txt"

const (
	stepDiscover = "discover-robots-txt"
	stepSyntax   = "validate-lines"
	stepSignals  = "content-signals"
	stepAccess   = "agent-access"
	stepFiles    = "discovery-files"
)

// Options configures the check. The zero value is the default.
type Options struct {
	// Agents holds the product tokens of more agents to report on, such as
	// "ExampleBot".
	Agents []string
}

// New returns the check.
func New(opts Options) check.Check { return robotsCheck{agents: withAgents(opts.Agents)} }

type robotsCheck struct{ agents []agent }

func (robotsCheck) Meta() check.Meta {
	return check.Meta{
		ID: ID, Version: "1.0.0", Title: "robots.txt",
		Summary:  "The site's robots.txt is usable, lets agents in, and does not block the files that the site publishes for them.",
		Spec:     "RFC 9309, https://www.rfc-editor.org/rfc/rfc9309",
		Category: "Discoverability", Subcategory: "Crawl rules",
		Group: "Site files", GroupID: "site-files", Maturity: "Established",
		Scope: check.ScopeSite, Weight: 1, Requests: 3,
		Rules: rules(), Criteria: criteria(),
	}
}

func (c robotsCheck) Steps() []check.Step {
	r := &run{agents: c.agents}
	return []check.Step{
		{ID: stepDiscover, Title: "Find robots.txt", Weight: 0.2, Run: r.discover},
		{ID: stepSyntax, Title: "Validate its lines", Weight: 0.1, Run: r.validateLines},
		{ID: stepSignals, Title: "Read its content signals", Weight: 0.1, Run: r.readSignals},
		{ID: stepAccess, Title: "Decide which agents may read the site", Weight: 0.3, Run: r.decideAccess},
		{ID: stepFiles, Title: "Check that discovery files are not blocked", Weight: 0.3, Run: r.checkFiles},
	}
}

// A run is the state that the steps share.
type run struct {
	agents []agent
	file   *robots.File
}

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) (err error) {
	r.file, err = robots.Get(ctx, target)
	if absent, ok := errors.AsType[*check.AbsentError](err); ok {
		out.Record(Discovery{URL: absent.URL, Result: check.LookupOf(err)})
		out.Report(ruleAbsent, evidence.Location{Resource: absent.URL}, "the site has no robots.txt: %v", absent)
		out.Stop()
		return nil
	} else if err != nil {
		return err
	}
	doc := r.file.Doc
	out.Record(Discovery{URL: doc.URL, Result: evidence.LookupFound, ContentType: prose.Name(doc.Header.Get("Content-Type")), Bytes: len(doc.Body)})
	if others := r.file.Others; len(r.file.Groups)+len(r.file.Sitemaps)+len(r.file.Orphans) == 0 && len(others) > 0 && !slices.ContainsFunc(others, isRecord) {
		out.Report(ruleNotRobots, doc.At(others[0].Offset), `no line of the file has the form "name: value"`)
		out.Stop()
		return nil
	}
	if doc.MediaType() != "text/plain" {
		out.Report(ruleMediaType, doc, "the file is served as %q, not text/plain", doc.MediaType())
	}
	if encoding := doc.Encoding(); encoding != "" && !strings.HasPrefix(encoding, "UTF-8") {
		out.Report(ruleEncoding, doc, "the file is in %s, which crawlers need not decode", encoding)
	}
	return nil
}

// isRecord tells a field, even an unknown one, from a sentence with a colon.
func isRecord(line robots.Line) bool {
	return line.Name != "" && robots.Token(line.Name) == line.Name
}
