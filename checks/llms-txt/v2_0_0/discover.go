package llmstxt

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/formats/view"
	"github.com/agentready/agentready/internal/lazy"
)

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) (err error) {
	promised := false
	if target.Local() {
		r.file, err = llmstxt.GetAs(ctx, target, check.Resource{URL: target.URL(), HTML: true})
	} else if r.file, err = llmstxt.Get(ctx, target); err == nil || errors.Is(err, check.ErrAbsent) {
		promised = r.followAdverts(ctx, target, out)
	}
	absent, isAbsent := errors.AsType[*check.AbsentError](err)
	if isAbsent {
		out.Record(Discovery{URL: absent.URL, Result: check.LookupOf(err)})
	}
	switch {
	case isAbsent && promised: // a broken promise is never excused
		out.Conclude("no llms.txt")
		if out.Stop(); !target.Optional() {
			out.Absent()
		}
		return nil
	case isAbsent:
		return miss(target, absent, evidence.Location{Resource: absent.URL}, out)
	case err != nil:
		return err
	}
	doc := r.file.Doc
	out.Record(Discovery{URL: doc.URL, Result: evidence.LookupFound, ContentType: prose.Name(doc.Header.Get("Content-Type")), Bytes: len(doc.Body)})
	if label := doc.MediaType(); label != "text/plain" && label != "text/markdown" && label != "text/x-markdown" && !target.Local() {
		out.Report(ruleMediaType, doc, "the file is served as %q, which some clients will not show as text", label)
	}
	if offset := firstInvalid(doc.Text()); offset >= 0 {
		out.Report(ruleEncoding, doc.At(offset), "the file is not UTF-8, and declares no other encoding")
	}
	if marks := garbled().FindAllIndex(doc.Text(), 2); len(marks) > 1 {
		out.Report(ruleGarbled, doc.At(marks[0][0]), "%q is UTF-8 that was read as Windows-1252 and saved again", doc.Text()[marks[0][0]:marks[0][1]])
	}
	client := view.Profiles()[0]
	if length := utf8.RuneCount(doc.Text()); length > client.Characters {
		out.Report(ruleTooLong, doc, "the file has %d characters, and %s gives its model the first %d", length, client.Client, client.Characters)
	}
	if !target.Local() && !target.Required() && len(r.file.Headings) > 0 && len(r.file.Links) == 0 && !slices.ContainsFunc(r.file.Unlinked, triesToLink) {
		return miss(target, errors.New(doc.URL+" links to nothing"), doc, out)
	}
	return nil
}

func miss(target *check.Target, why error, at check.Locator, out *check.Outcome) error {
	excused, err := rulesOfLinks.Excuse(target, "llms.txt", why, out)
	if !excused && err == nil {
		out.Absent()
		out.Report(ruleAbsent.WithFix("%s", strings.Replace(ruleAbsent.Fix, "/", target.Base(), 1)), at, "the site has no llms.txt: %v", why)
	}
	return err
}

// garbled matches what the commonest letters and marks become. Each starts with a
// letter that real text seldom puts before a symbol.
var garbled = lazy.Regexp(`â€.|ðŸ|[ÃÂÐÑ]` + trail + `|[ãäåæç]` + trail + trail)

// trail matches what Windows-1252 makes of a byte that continues a character in UTF-8.
const trail = `[\x{80}-\x{9f}\x{a1}-\x{bf}€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]`

// followAdverts asks for the files that the home page links to, and reports whether any is missing.
func (r *run) followAdverts(ctx context.Context, target *check.Target, out *check.Outcome) (missing bool) {
	var err error
	if r.adverts, err = llmstxt.Adverts(ctx, target); r.file == nil {
		out.Incomplete(err)
	}
	resource := llmstxt.Resource()
	for _, ad := range r.adverts {
		if resource.URL = ad.URL; llmstxt.IsFullText(ad.URL) {
			continue
		}
		switch _, err := llmstxt.GetAs(ctx, target, resource); {
		case errors.Is(err, check.ErrAbsent):
			missing = true
			out.Report(ruleMissingFile.WithLink(ad.URL), ad.At, "the home page points to an llms.txt that is not there: %v", err)
		case r.file == nil:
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

func triesToLink(item llmstxt.Item) bool {
	return strings.Contains(item.Text, "://") || strings.Contains(item.Text, "](")
}
