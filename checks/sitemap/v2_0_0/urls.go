package sitemap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/site"
)

// A census is what the entries of the sample come to.
type census struct {
	URLs
	// other holds the pages on another origin, and stray those of them that are
	// not even on the origin that serves their sitemap.
	other, stray      tally
	otherOrigin       string // of the first
	invalid, repeated tally
	spaced, outside   tally
}

func (r *run) validateURLs(ctx context.Context, target *check.Target, out *check.Outcome) error {
	var c census
	for _, f := range r.sound {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		c.count(f, r.site)
	}
	c.OtherCount, c.InvalidCount = c.other.count, c.invalid.count
	out.Record(c.URLs)

	pages := c.OwnCount + c.OtherCount
	if pages == 0 && r.readEverything() {
		if nested := r.nestedRoot(); nested != nil {
			out.Report(ruleNoURLs.WithFix("%s", ruleNestedRoot.Fix), nested.Location, "the sitemap has no entries: %s", nested.Reason)
		} else if c.invalid.count > 0 {
			out.Report(ruleNoURLs.WithFix("%s", ruleBadURL.Fix), c.invalid.at, "no entry has a usable URL: %v", &c.invalid)
		} else {
			last := r.sound[len(r.sound)-1]
			out.Report(ruleNoURLs, last.At(last.Root), "the sitemap has no entries")
		}
		out.Conclude("the sitemap lists no page")
		out.Stop()
		return nil
	}
	c.invalid.report(ruleBadURL, out)
	c.repeated.report(ruleRepeatedURL, out)
	c.spaced.report(ruleUnescaped, out)
	if r.site.Declared+r.site.Children == 0 { // a sitemap that the site names may list any of its pages
		c.outside.report(ruleOutOfScope, out)
	}
	switch {
	case pages == 0:
		out.NotApplicable()
	case c.OwnCount == 0 && mayBePreview(c.otherOrigin, target.URL()) && (target.Local() || !site.Of(target).Sitemap.Elsewhere):
		out.Report(rulePreview.WithFix("%s", otherHostAdvice(c.otherOrigin, target.URL())), c.other.at,
			"the sitemap lists the pages of %s, not of %s; that is usual in a preview or a local build", c.otherOrigin, target.URL())
	case c.OwnCount == 0 && mayBePreview(c.otherOrigin, target.URL()):
		out.Report(ruleOtherHost.WithFix("Set the site's base URL to its public address, and build the sitemap again."), c.other.at,
			"the sitemap lists the pages of %s, and %s has none of those that were tried at the same paths", c.otherOrigin, target.URL())
	case c.OwnCount == 0:
		out.Report(ruleOtherHost.WithFix("%s", otherHostAdvice(c.otherOrigin, target.URL())), c.other.at,
			"the sitemap names %s, not %s: it lists %s, and none on the scanned site", c.otherOrigin, target.URL(), prose.Count(pages, "page"))
	default:
		c.stray.report(ruleOtherHost, out)
	}
	if pages > 0 {
		out.Conclude("the sitemap lists %s", prose.Count(pages, "page"))
	}
	return nil
}

// readEverything reports whether no sitemap is left that could list a page.
func (r *run) readEverything() bool {
	return r.site.Unread == 0 && r.site.Err() == nil && !slices.ContainsFunc(r.site.Sources, func(s sitemap.Source) bool {
		return s.Via == sitemap.ViaIndex && (s.File == nil || s.File.Format == sitemap.FormatIndex)
	})
}

// nestedRoot returns the flaw that leaves a file without entries, or nil.
func (r *run) nestedRoot() *sitemap.Defect {
	for _, f := range r.sound {
		if i := slices.IndexFunc(f.Flaws, func(d sitemap.Defect) bool { return d.Kind == sitemap.DefectNestedRoot }); i >= 0 && f.Count == 0 {
			return &f.Flaws[i]
		}
	}
	return nil
}

// mayBePreview is false where the origin that a sitemap names cannot be the one
// that the scanned site is to be published at.
func mayBePreview(named, scanned string) bool {
	isPlaceholder := func(origin string) bool {
		return slices.Contains([]string{"example.com", "example.org", "example.net"}, weburl.Site(origin))
	}
	switch {
	case weburl.IsLocal(scanned):
		return true
	case weburl.IsLocal(named), isPlaceholder(named) && !isPlaceholder(scanned):
		return false
	}
	return strings.Replace(named, "http:", "https:", 1) != scanned
}

func otherHostAdvice(named, scanned string) string {
	switch {
	case weburl.IsLocal(named) && !weburl.IsLocal(scanned):
		return fmt.Sprintf("Set the site's base URL to %s, and build the sitemap again.", scanned)
	case weburl.IsLocal(scanned) && !weburl.IsLocal(named):
		return fmt.Sprintf(`That is right for a local build. To score it as the site it will be, run "agentready scan --dir FOLDER %s".`, named)
	}
	return fmt.Sprintf("If this is a preview or a local build of %[1]s, nothing needs to change; to score the build as that site, run \"agentready scan --dir FOLDER %[1]s\". Otherwise set the site's base URL to %[2]s.", named, scanned)
}

func (c *census) count(f *sitemap.File, all *sitemap.Site) {
	servedBy := weburl.Origin(f.URL)
	address, _, _ := strings.Cut(f.URL, "?")
	folder, _ := path.Split(address)
	if folder == servedBy+"/" {
		folder = ""
	}
	seen := make(map[string]bool, len(f.Entries))
	for _, e := range f.Entries {
		loc := e.Loc
		origin, err := originOf(loc.Text)
		switch {
		case err != nil:
			c.invalid.add(f, loc, "%q cannot be used: %s", prose.Name(err.Error()))
			continue
		case f.Format == sitemap.FormatIndex:
		case all.Owns(origin):
			c.OwnCount++
			if origin == servedBy && strings.HasPrefix(loc.Text, origin) && !strings.HasPrefix(loc.Text+"/", folder) {
				c.outside.add(f, loc, "%q is not below %s, the folder of its sitemap", prose.Name(folder))
			}
		default:
			c.otherOrigin = cmp.Or(c.otherOrigin, origin)
			if c.other.add(f, loc, "%q is on another origin"); origin != servedBy {
				c.stray.add(f, loc, "%q is not on %s", cmp.Or(servedBy, "the origin of the first entry"))
			}
		}
		if strings.Contains(loc.Text, " ") {
			c.spaced.add(f, loc, "%q has a space that is not escaped")
		}
		if seen[loc.Text] {
			c.repeated.add(f, loc, "%q is listed again")
		}
		seen[loc.Text] = true
	}
}

func originOf(loc string) (string, error) {
	if loc == "" {
		return "", errors.New("the entry has no URL")
	}
	if len(loc) > sitemap.MaxURL && utf8.RuneCountInString(loc) > sitemap.MaxURL {
		return "", errors.New("it has 2,048 characters or more")
	}
	if strings.ContainsAny(loc, "\r\n") {
		return "", errors.New("it runs over several lines")
	}
	u, err := weburl.Parse(loc)
	if err != nil {
		return "", err
	}
	return u.Scheme + "://" + u.Host, nil
}

// A tally makes one finding of a defect that a generator repeats in many entries.
type tally struct {
	count   int
	at      evidence.Location
	message string
}

// add counts v. Of the first it keeps the place, and the message. That is formatted
// with the text of v as its first argument.
func (t *tally) add(f *sitemap.File, v sitemap.Value, format string, more ...any) {
	if t.count++; t.count == 1 {
		t.at, t.message = f.At(v), fmt.Sprintf(format, append([]any{prose.Name(v.Text)}, more...)...)
	}
}

func (t *tally) report(rule check.Rule, out *check.Outcome) {
	if t.count > 0 {
		out.Report(rule, t.at, "%v", t)
	}
}

func (t *tally) String() string { return t.message + prose.More(t.count-1) }
