package internal

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/llmstxt"
)

// Discover is the step [StepDiscover].
func (r *Run) Discover(ctx context.Context, target *check.Target, out *check.Outcome) (err error) {
	promised := false
	if target.Local() {
		r.file, err = get(ctx, target, check.Resource{URL: target.URL(), HTML: true})
	} else if r.file, err = llmstxt.Get(ctx, target); target.Has(ruleMissingFile) && (err == nil || errors.Is(err, check.ErrAbsent)) {
		promised = r.followAdverts(ctx, target, out)
	}
	if r.file == nil {
		absent, ok := errors.AsType[*check.AbsentError](err)
		if !ok {
			return err
		}
		out.Record(Discovery{URL: absent.URL, Result: check.LookupOf(err)})
		if !promised {
			out.Report(ruleAbsent.WithFix("%s", strings.Replace(ruleAbsent.Fix, "/", target.Base(), 1)), evidence.Location{Resource: absent.URL}, "the site has no llms.txt: %v", absent)
		}
		if !promised || !target.Optional() { // a broken promise is never excused
			out.Absent()
		}
		out.Conclude("no llms.txt")
		out.Stop()
		return nil
	}
	doc := r.file.Doc
	out.Record(Discovery{URL: doc.URL, Result: evidence.LookupFound, ContentType: prose.Name(doc.Header.Get("Content-Type")), Bytes: len(doc.Body)})
	if label := doc.MediaType(); label != "text/plain" && label != "text/markdown" && label != "text/x-markdown" && !target.Local() {
		out.Report(ruleMediaType, doc, "the file is served as %q, which some clients will not show as text", label)
	}
	if offset := firstInvalid(doc.Text()); offset >= 0 {
		out.Report(ruleEncoding, doc.At(offset), "the file is not UTF-8, and declares no other encoding")
	}
	return nil
}

func get(ctx context.Context, target *check.Target, r check.Resource) (*llmstxt.File, error) {
	doc, err := target.Get(ctx, r)
	if err != nil {
		return nil, err
	}
	return llmstxt.Read(ctx, doc)
}

// followAdverts asks for the files that the home page links to, and keeps the
// first if there is none at the usual paths. It reports whether any is missing.
func (r *Run) followAdverts(ctx context.Context, target *check.Target, out *check.Outcome) (missing bool) {
	var err error
	if r.adverts, err = findAdverts(ctx, target); r.file == nil {
		out.Incomplete(err)
	}
	resource := llmstxt.Resource()
	for _, ad := range r.adverts {
		if resource.URL = ad.url; isFullText(ad.url) {
			continue
		}
		switch file, err := get(ctx, target, resource); {
		case errors.Is(err, check.ErrAbsent):
			missing = true
			out.Report(ruleMissingFile.WithLink(ad.url), ad.at, "the home page points to an llms.txt that is not there: %v", err)
		case r.file == nil:
			r.file = file
			out.Incomplete(err)
		}
	}
	return missing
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
