package fix

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/limit"
	"github.com/agentready/agentready/report"
)

// A site is a build folder, with its latest scan.
type site struct {
	draft   *draft
	project fs.FS // or nil
	report  *report.Report
	fetcher fetch.Fetcher

	tried map[string][]string // the files written for a check's missing subject
	notes []string
}

// base returns the URL of the folder, with its final slash.
func (s *site) base() string { return strings.TrimSuffix(s.report.Site(), "/") + "/" }

// get returns what the host serves at a URL of the folder, and the file that it
// read. Without one that answers 200, the name is "".
func (s *site) get(ctx context.Context, req fetch.Request) (name string, resp *fetch.Response) {
	req.AllowRedirect = func(url string) bool { return strings.HasPrefix(url+"/", s.base()) }
	if !req.AllowRedirect(req.URL) {
		return "", nil
	}
	s.draft.opened.Store("")
	resp, err := s.fetcher.Fetch(ctx, req)
	if err != nil || resp.Status != http.StatusOK {
		return "", nil
	}
	name, _ = s.draft.opened.Load().(string)
	return name, resp
}

// fileOf returns the file whose very bytes are served at url, or "".
func (s *site) fileOf(ctx context.Context, url string) string {
	name, resp := s.get(ctx, fetch.Request{URL: url, MaxBytes: limit.LargeDocumentBytes})
	if content, err := fs.ReadFile(s.draft, name); name == "" || err != nil || !bytes.Equal(content, resp.Body) {
		return ""
	}
	return name
}

// misses reports whether a check says that its subject is not there. Under a base
// path, it may have found none in the folder and been unable to look above it.
func (s *site) misses(id string) bool {
	c := s.report.Check(id)
	if c == nil || len(c.Steps) == 0 {
		return false
	}
	first := c.Steps[0]
	unseen := first.Status == evidence.StatusError && fetch.Unseen(&fetch.Error{Cause: first.Cause}) ||
		first.Status == evidence.StatusNotApplicable && s.finds(id, "unreadable")
	return unseen && s.report.Base != "" && id != "robots-txt" || s.finds(id, "absent", "missing-file")
}

// finds reports whether a check raises one of the rules, and is not ignored.
func (s *site) finds(id string, rules ...string) bool {
	for c, f := range s.report.Findings() {
		if c.ID == id && f.Ignored == "" && slices.Contains(rules, f.Rule) {
			return true
		}
	}
	return false
}

// withdraw takes back the new files that did not help, as when the home page points
// to another llms.txt or a rule of the host hides them.
func (s *site) withdraw() (changed bool) {
	for _, f := range firstFiles() {
		if names := s.tried[f.check]; names != nil && s.misses(f.check) {
			for _, name := range names {
				delete(s.draft.changes, name)
			}
			s.tried[f.check], changed = nil, true
			s.holdBack(f.name, "the scan would still miss it, as it is expected or served elsewhere")
		}
	}
	return changed
}

func (s *site) holdBack(name, why string) {
	s.notes = append(s.notes, fmt.Sprintf("%s is not written: %s", name, why))
}

// A firstFile is one that is written for a site that lacks it.
type firstFile struct {
	name, check string
	// write returns files by name. It is nil for robots.txt, which needs no pages.
	write func(base string, pages []entry) map[string][]byte
}

func firstFiles() []firstFile {
	return []firstFile{{"robots.txt", "robots-txt", nil}, {"sitemap.xml", "sitemap", writeSitemap}, {"llms.txt", "llms-txt", writeGuide}}
}

// openToAll says what a missing robots.txt means. The sitemap check adds its line.
const openToAll = "User-agent: *\nAllow: /\n"

// writeMissing tries each missing file once.
func (s *site) writeMissing(ctx context.Context) (changed bool, err error) {
	var l *listing
	for _, f := range firstFiles() {
		if _, tried := s.tried[f.check]; tried || !s.misses(f.check) {
			continue
		}
		if s.tried[f.check] = nil; l == nil {
			if l, err = s.list(ctx); err != nil {
				return false, err
			}
		}
		var files map[string][]byte
		switch {
		case l.unseen:
			s.holdBack(f.name, "robots.txt is out of sight and may refuse any page; add --map "+s.report.Target+"/robots.txt=FILE")
		case f.check == "sitemap" && l.sitemap != "":
			s.holdBack(f.name, "the folder has the sitemap "+l.sitemap+"; name that in robots.txt")
		case len(l.pages) == 0:
			s.holdBack(f.name, "the folder has no page that may be listed")
		case f.write == nil && s.report.Base != "":
			s.holdBack(f.name, "it belongs at the top of "+s.report.Target+", above this folder")
		case s.isAnsweredByCode(ctx, f.name):
			s.holdBack(f.name, "code or a proxy may answer for it")
		case f.write == nil:
			files = map[string][]byte{f.name: []byte(openToAll)}
		case f.check == "sitemap" && weburl.IsLocal(s.base()):
			s.holdBack(f.name, "it needs the site's public address in place of "+s.report.Target)
		default:
			files = f.write(s.base(), l.pages)
		}
		changed = s.add(f, files) || changed
	}
	return changed, nil
}

func (s *site) isAnsweredByCode(ctx context.Context, name string) bool {
	_, err := s.fetcher.Fetch(ctx, fetch.Request{URL: s.base() + name, Method: http.MethodHead, NoRedirect: true})
	return err != nil && fetch.CauseOf(err) == fetch.CauseDynamic
}

// add creates all of files or none.
func (s *site) add(f firstFile, files map[string][]byte) bool {
	names := slices.Sorted(maps.Keys(files))
	if at := slices.IndexFunc(names, func(name string) bool { return !s.draft.lacks(name) }); at >= 0 {
		s.holdBack(f.name, "the folder already has something named "+names[at])
		return false
	}
	for _, name := range names {
		s.draft.create(name, files[name], f.check+"/absent")
	}
	s.tried[f.check] = names
	return len(names) > 0
}
