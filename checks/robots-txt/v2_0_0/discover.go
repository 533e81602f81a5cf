package robotstxt

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/site"
)

// maxRedirects is how many crawlers must follow (RFC 9309, section 2.3.1.2).
const maxRedirects = 5

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	resource, redirects := robots.Resource(), 0
	resource.AllowRedirect = func(string) bool { redirects++; return true }
	if target.Local() {
		resource = check.Resource{URL: target.URL(), HTML: true}
	}
	file, err := robots.GetAs(ctx, target, resource)
	if absent, ok := errors.AsType[*check.AbsentError](err); ok {
		return r.doWithout(target, absent, out)
	} else if err != nil {
		return explainNoFile(ctx, target, err, out)
	}
	r.file = file
	doc := file.Doc
	out.Record(Discovery{URL: doc.URL, Result: evidence.LookupFound, ContentType: prose.Name(doc.Header.Get("Content-Type")), Bytes: len(doc.Body)})
	if !hasRecord(r.file) {
		out.Report(ruleNotRobots, doc.At(r.file.Others[0].Offset), `no line of the file has the form "name: value"`)
		out.Stop()
		return nil
	}
	if redirects > maxRedirects {
		out.Report(ruleRedirects, doc, "the file lies %d redirects away, and crawlers may take it as missing after %d", redirects, maxRedirects)
	}
	if doc.MediaType() != "text/plain" && !target.Local() {
		out.Report(ruleMediaType, doc, "the file is served as %q, not text/plain", doc.MediaType())
	}
	if encoding := doc.Encoding(); encoding != "" && !strings.HasPrefix(encoding, "UTF-8") {
		out.Report(ruleEncoding, doc, "the file is in %s, which crawlers need not decode", encoding)
	}
	return nil
}

// doWithout judges the empty file that crawlers then assume, unless one is needed or a wall may hide it.
func (r *run) doWithout(target *check.Target, absent *check.AbsentError, out *check.Outcome) error {
	needed, at := target.Required() || target.Local(), evidence.Location{Resource: absent.URL}
	if !needed && absent.Reason != evidence.LookupNotFound {
		if s := site.Of(target); s.Err != nil && s.Home.Verdict == site.Walled {
			return s.Err
		}
	}
	out.Record(Discovery{URL: absent.URL, Result: absent.Reason})
	out.Absent()
	if needed {
		out.Report(ruleAbsent, at, "the site has no robots.txt: %v", absent)
		out.Conclude("no robots.txt")
		out.Stop()
	} else {
		r.file = robots.Parse(nil)
		out.Report(ruleNone, at, "there is no robots.txt, so agents may read everything: %v", absent)
		out.Conclude("no robots.txt, so nothing is refused")
	}
	return nil
}

func explainNoFile(ctx context.Context, target *check.Target, err error, out *check.Outcome) error {
	refusal, ok := errors.AsType[*fetch.Error](err)
	switch {
	case ok && refusal.Cause == fetch.CauseStatus && refusal.Status >= http.StatusInternalServerError:
		return fmt.Errorf("%w; while it does, crawlers must take the whole site as closed", err)
	case !ok || !robots.Unavailable(err):
		return err
	}
	if _, homeErr := target.Get(ctx, page.Resource(target.Home())); homeErr != nil {
		return err // the whole site refuses this scan
	}
	out.Record(Discovery{URL: refusal.URL, Result: check.LookupOf(err)})
	if out.Stop(); refusal.Cause == fetch.CauseRedirect {
		out.Report(ruleRedirects, evidence.Location{Resource: refusal.URL}, "crawlers take robots.txt as missing: %v", refusal.Err)
		return nil
	}
	out.Report(ruleWithheld, evidence.Location{Resource: refusal.URL}, "robots.txt answers %d, so crawlers take it that there are no rules", refusal.Status)
	out.Conclude("robots.txt answers %d", refusal.Status)
	return nil
}

// hasRecord is false for a file that has text, all of it something else. It
// tells a field, even an unknown one, from a sentence with a colon.
func hasRecord(f *robots.File) bool {
	return len(f.Groups)+len(f.Sitemaps)+len(f.Orphans) > 0 || len(f.Others) == 0 || slices.ContainsFunc(f.Others, func(line robots.Line) bool {
		return line.Name != "" && robots.Token(line.Name) == line.Name || lacksColon(f, line) != ""
	})
}
