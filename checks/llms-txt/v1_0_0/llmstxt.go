// Package llmstxt is version 1.0.0 of the llms-txt check. It reads /llms.txt as
// Markdown and judges its title and links.
//
// Only the H1 is required, so a summary and links are merely advised. Links may
// be relative, and none is ever requested.
package llmstxt

import (
	"context"
	"errors"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/llmstxt"
)

// ID is the check's id.
const ID = "llms-txt"

const (
	stepDiscover = "discover-llms-txt"
	stepOutline  = "validate-outline"
	stepLinks    = "validate-links"
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check { return llmsCheck{} }

type llmsCheck struct{}

func (llmsCheck) Meta() check.Meta {
	return check.Meta{
		ID: ID, Version: "1.0.0", Title: "llms.txt",
		Summary:  "The site has an llms.txt that names it, and whose links an agent can follow.",
		Spec:     "The /llms.txt file, https://llmstxt.org",
		Category: "Discoverability", Subcategory: "Guide for models",
		Group: "Site files", GroupID: "site-files", Maturity: "Emerging",
		Scope: check.ScopeSite, Weight: 1, Requests: 3,
		Rules: rules(), Criteria: criteria(),
	}
}

func (llmsCheck) Steps() []check.Step {
	r := &run{}
	return []check.Step{
		{ID: stepDiscover, Title: "Find llms.txt", Weight: 0.2, Run: r.discover},
		{ID: stepOutline, Title: "Validate its title and outline", Weight: 0.4, Run: r.validateOutline},
		{ID: stepLinks, Title: "Validate its links", Weight: 0.4, Run: r.validateLinks},
	}
}

// A run is the state that the steps share.
type run struct{ file *llmstxt.File }

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) (err error) {
	r.file, err = llmstxt.Get(ctx, target)
	if absent, ok := errors.AsType[*check.AbsentError](err); ok {
		out.Record(Discovery{URL: absent.URL, Result: check.LookupOf(err)})
		out.Report(ruleAbsent, evidence.Location{Resource: absent.URL}, "the site has no llms.txt: %v", absent)
		out.Stop()
		return nil
	} else if err != nil {
		return err
	}
	doc := r.file.Doc
	out.Record(Discovery{URL: doc.URL, Result: evidence.LookupFound, ContentType: prose.Name(doc.Header.Get("Content-Type")), Bytes: len(doc.Body)})
	if label := doc.MediaType(); label != "text/plain" && label != "text/markdown" && label != "text/x-markdown" {
		out.Report(ruleMediaType, doc, "the file is served as %q, which some clients will not show as text", label)
	}
	if offset := firstInvalid(doc.Text()); offset >= 0 {
		out.Report(ruleEncoding, doc.At(offset), "the file is not UTF-8, and declares no other encoding")
	}
	return nil
}

// firstInvalid returns the offset of the first byte that is not UTF-8, or -1.
func firstInvalid(text []byte) int {
	for offset := 0; offset < len(text); {
		r, size := utf8.DecodeRune(text[offset:])
		if r == utf8.RuneError && size == 1 {
			return offset
		}
		offset += size
	}
	return -1
}
