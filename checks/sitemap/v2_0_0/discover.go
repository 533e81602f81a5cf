package sitemap

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/internal/xslices"
	"github.com/agentready/agentready/site"
)

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	r.site = sitemap.Find(ctx, target, nil)
	out.Record(discovery(r.site))
	sources := r.site.Sources
	if i := slices.IndexFunc(sources, func(s sitemap.Source) bool { return s.File != nil }); i >= 0 {
		if out.Incomplete(r.site.RobotsErr); !target.Local() && !slices.ContainsFunc(sources, mayList) {
			site.NewGate(target) // which learns the generator, as a setting of that is the usual cause
			out.Report(ruleEmpty, sources[i].File.At(sources[i].File.Root), "the sitemap has no entries")
			out.Conclude("the sitemap lists no page")
			out.Stop()
			return nil
		}
		if r.site.Declared == 0 && r.site.RobotsErr == nil && !target.Local() {
			reportUndeclared(ctx, target, sources[i], out)
		}
		return nil
	}
	// A robots.txt that is withheld from all names no sitemap to anyone, and one above a folder
	// could name none in it that is not there.
	withheld := robots.Unavailable(r.site.RobotsErr) || target.Base() != "/" && fetch.Unseen(r.site.RobotsErr)
	if err := r.site.Err(); err != nil && (!withheld || !errors.Is(err, r.site.RobotsErr)) {
		out.Stop()
		return unlessUnseen(target, err, out)
	}
	switch first := sources[0]; first.Via {
	case sitemap.ViaRobotsTxt:
		out.Report(ruleAbsent.WithFix("Publish the sitemap there, or correct this line."), first.From, "robots.txt names a sitemap that is not there: %v", first.Err)
	case sitemap.ViaLink:
		out.Report(ruleAbsent.WithFix("Publish the sitemap there, or correct this link."), first.From, "the home page links to a sitemap that is not there: %v", first.Err)
	default:
		if excused, err := rulesOfLinks.Excuse(target, "sitemap", first.Err, out); excused || err != nil {
			return err
		}
		out.Report(ruleAbsent, evidence.Location{Resource: first.URL}, "the site has no sitemap: no Sitemap line names one, and %v", first.Err)
	}
	out.Conclude("no sitemap")
	if sources[0].Via == sitemap.ViaUsualPath || !target.Optional() { // a broken promise is never excused
		out.Absent()
	}
	out.Stop()
	return nil
}

// mayList is false for a sitemap that is sound and empty.
func mayList(s sitemap.Source) bool {
	return s.File == nil || s.File.Count > 0 || s.File.Defect != nil || len(s.File.Flaws) > 0 || s.File.Bytes > sitemap.MaxBytes
}

// unlessUnseen returns err, or makes a note of it if it only says that the file
// lies beyond the folder that is scanned.
func unlessUnseen(target *check.Target, err error, out *check.Outcome) error {
	failed, ok := errors.AsType[*fetch.Error](err)
	if !ok || !fetch.Unseen(err) || weburl.SameOrigin(failed.URL, target.URL()) {
		return err
	}
	out.Report(ruleUnseen, evidence.Location{Resource: failed.URL}, "this sitemap is on another host, which the scan does not reach")
	out.NotApplicable()
	return nil
}

func reportUndeclared(ctx context.Context, target *check.Target, found sitemap.Source, out *check.Outcome) {
	url := found.URL
	// A build is served under another origin than the one that it is for.
	if u, err := weburl.Parse(url); err == nil && len(found.File.Entries) > 0 {
		if origin := weburl.Origin(found.File.Entries[0].Loc.Text); origin != "" && !weburl.IsLocal(origin) {
			url = origin + u.RequestURI()
		}
	}
	rule := ruleUndeclared.WithFix(`Add "Sitemap: %s" to robots.txt.`, url)
	file, err := robots.Get(ctx, target)
	if err != nil || slices.ContainsFunc(file.Others, isSitemapTypo) {
		return // robots-txt reports the missing file or the typo
	}
	if !file.Doc.Partial && !weburl.IsLocal(url) {
		text, line := file.Doc.Text(), "Sitemap: "+url+"\n"
		if len(text) > 0 && !bytes.ContainsAny(text[len(text)-1:], "\r\n") {
			line = "\n" + line
		}
		if bytes.Contains(text, []byte("\r\n")) {
			line = strings.ReplaceAll(line, "\n", "\r\n")
		}
		rule = rule.WithEdit(file.Doc.Span(len(text), len(text)), line)
	}
	out.Report(rule, evidence.Location{Resource: found.File.URL}, "robots.txt does not name the sitemap, so agents must guess its path")
}

// isSitemapTypo reports whether line may name the sitemap once it is corrected.
func isSitemapTypo(line robots.Line) bool { return strings.HasPrefix(line.Name, "site") }

func discovery(site *sitemap.Site) Discovery {
	d := Discovery{DeclaredCount: site.Declared, ChildCount: site.Children}
	for _, s := range xslices.Take(site.Sources, 50) {
		file := Candidate{URL: prose.Name(s.URL), Via: s.Via, Result: check.LookupOf(s.Err)}
		if f := s.File; f != nil {
			file.Format, file.Gzip, file.EntryCount, file.Bytes = f.Format, f.Gzip, f.Count, f.Bytes
			if f.URL != s.URL {
				file.ReadFrom = prose.Name(f.URL)
			}
		}
		d.Candidates = append(d.Candidates, file)
	}
	return d
}

func (r *run) checkListed(_ context.Context, target *check.Target, out *check.Outcome) error {
	listed := xslices.Filter(r.site.Sources, func(s sitemap.Source) bool { return s.Via != sitemap.ViaUsualPath })
	if len(listed) == 0 {
		out.NotApplicable()
		return nil
	}
	if r.site.Unread > 0 {
		out.Report(ruleSampled, evidence.Location{Resource: r.sound[0].URL},
			"a sample of %d of the %d listed sitemaps was read", len(listed), len(listed)+r.site.Unread)
	}
	if dead := r.deadChildren(); len(dead) > 0 {
		out.Report(ruleDeadIndex, dead[0].From, "the index leads to no sitemap: %v", dead[0].Err)
		out.Conclude("the sitemap index leads nowhere")
		out.Stop()
		return nil
	}
	for _, s := range listed {
		if errors.Is(s.Err, check.ErrAbsent) {
			out.Report(ruleMissing.WithLink(s.URL), s.From, "this sitemap is not there: %v", s.Err)
		} else if s.Via == sitemap.ViaIndex && s.File != nil && s.File.Format == sitemap.FormatIndex {
			out.Report(ruleNestedIndex, s.From, "%s is itself an index", s.URL)
		}
	}
	return unlessUnseen(target, r.site.Err(), out)
}

// deadChildren returns the sample of an index if that is all the site has, and
// all of it is absent.
func (r *run) deadChildren() []sitemap.Source {
	var dead []sitemap.Source
	for _, s := range r.site.Sources {
		switch absent := errors.Is(s.Err, check.ErrAbsent); {
		case absent && s.Via == sitemap.ViaIndex:
			dead = append(dead, s)
		case !absent && (s.Via == sitemap.ViaIndex || s.File == nil || s.File.Format != sitemap.FormatIndex):
			return nil
		}
	}
	return dead
}
