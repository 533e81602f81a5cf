package agentsjson

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
)

const (
	preferredPath = "/.well-known/agents.json"
	fileName      = "agents.json" // the fallback
)

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	found := new(Discovery)
	out.Record(found)
	r.optional = target.Optional()
	if target.Local() {
		out.NotApplicable()
		found.URL, found.Path = target.URL(), PathLocal
		var err error
		r.doc, err = target.Get(ctx, check.Resource{URL: target.URL(), HTML: true})
		return err
	}
	hedge(ctx, target)
	var misses []error
	for _, path := range append([]string{preferredPath}, target.Upwards(fileName)...) {
		err := r.try(ctx, target, path, found)
		if err == nil {
			break
		}
		misses = append(misses, err)
	}
	if r.doc == nil {
		return r.judgeAbsence(out, target, misses)
	}
	if found.Path = PathPreferred; misses != nil {
		found.Path = PathFallback
		out.Report(ruleFallbackPath, r.doc, "the document is only at %s: %v", found.Candidates[len(misses)].Path, misses[0])
	}
	for _, err := range misses {
		out.Incomplete(err) // agents may find another document there
	}
	header := func(name string) string { return prose.Name(r.doc.Header.Get(name)) }
	found.URL, found.Status, found.ContentType = r.doc.URL, r.doc.Status, header("Content-Type")
	found.Cache = CacheHeaders{header("Cache-Control"), header("ETag"), header("Last-Modified"), header("Expires")}
	if mediaType := r.doc.MediaType(); mediaType != "application/json" && !strings.HasSuffix(mediaType, "+json") {
		out.Report(ruleContentType, r.doc, "the document is served as %s, not application/json", cmp.Or(mediaType, "no media type"))
	}
	return nil
}

// hedge starts on the fallback if the preferred path has not answered in half of
// a short scan, as it could otherwise hang until no time is left.
func hedge(ctx context.Context, target *check.Target) {
	limits := target.Limits()
	if limits.RequestTimeout <= limits.ScanTimeout/2 {
		return
	}
	half, cancel := context.WithTimeout(ctx, limits.ScanTimeout/2)
	defer cancel()
	if _, err := target.Get(half, check.Resource{URL: preferredPath}); err != nil && half.Err() != nil {
		target.Prefetch(ctx, check.Resource{URL: target.Upwards(fileName)[0]})
	}
}

// try requests one candidate, and keeps it as r.doc if it is there.
func (r *run) try(ctx context.Context, target *check.Target, path string, found *Discovery) (err error) {
	r.doc, err = target.Get(ctx, check.Resource{URL: path, Plausible: func(doc *check.Document) bool {
		root, _ := doc.JSON(ctx) // what does not parse is no contract
		return classify(root).isContract()
	}})
	tried := Candidate{Path: path, Result: check.LookupOf(err)}
	if absent, ok := errors.AsType[*check.AbsentError](err); ok {
		tried.Status = absent.Status
	} else if err == nil {
		tried.Status = r.doc.Status
	}
	found.Candidates = append(found.Candidates, tried)
	return err
}

// judgeAbsence calls the file absent only if every path said so.
func (r *run) judgeAbsence(out *check.Outcome, target *check.Target, misses []error) error {
	for _, err := range misses {
		if !errors.Is(err, check.ErrAbsent) {
			return err
		}
	}
	rule := ruleAbsent
	switch r.opts.IfAbsent {
	case evidence.StatusFail:
		rule.Severity = evidence.SeverityFail
	case evidence.StatusNotApplicable:
		rule.Severity = evidence.SeverityInfo
		out.NotApplicable()
	default:
	}
	out.Report(rule, evidence.Location{Resource: target.URL() + preferredPath}, "there is no agents.json: %v, and %v", misses[0], misses[1])
	out.Absent()
	out.Stop()
	return nil
}
