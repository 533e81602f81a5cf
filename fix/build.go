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
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/limit"
	"github.com/agentready/agentready/report"
)

// A build is a folder, with its latest scan.
type build struct {
	draft    *draft
	project  fs.FS // or nil
	markdown bool
	patterns []string
	excluded robots.Policy // by the patterns

	report  *report.Report
	fetcher fetch.Fetcher
	listing *listing            // once it is needed
	tried   map[string][]string // the files written for a check's missing subject
	notes   []string
}

// base returns the URL of the folder, with its final slash.
func (b *build) base() string { return strings.TrimSuffix(b.report.Site(), "/") + "/" }

// get returns what the host serves at a URL of the folder, and the file that it
// read. Without one that answers 200, the name is "".
func (b *build) get(ctx context.Context, req fetch.Request) (name string, resp *fetch.Response) {
	req.AllowRedirect = func(url string) bool { return strings.HasPrefix(url+"/", b.base()) }
	if !req.AllowRedirect(req.URL) {
		return "", nil
	}
	b.draft.opened.Store("")
	resp, err := b.fetcher.Fetch(ctx, req)
	if err != nil || resp.Status != http.StatusOK {
		return "", nil
	}
	name, _ = b.draft.opened.Load().(string)
	return name, resp
}

// fileOf returns the file whose very bytes are served at url, or "".
func (b *build) fileOf(ctx context.Context, url string) string {
	name, resp := b.get(ctx, fetch.Request{URL: url, MaxBytes: limit.LargeDocumentBytes})
	if content, err := fs.ReadFile(b.draft, name); name == "" || err != nil || !bytes.Equal(content, resp.Body) || b.excludes(url) {
		return ""
	}
	return name
}

// read returns a file as the folder has it, or nil.
func (b *build) read(name string) (content []byte) {
	if isFile(b.draft.base, name) {
		content, _ = fs.ReadFile(b.draft.base, name) // or none
	}
	return content
}

// misses reports whether a check says that its subject is not there. Under a base
// path, it may have found none in the folder and been unable to look above it.
func (b *build) misses(id string) bool {
	c := b.report.Check(id)
	if c == nil || len(c.Steps) == 0 {
		return false
	}
	first := c.Steps[0]
	unseen := first.Status == evidence.StatusError && fetch.Unseen(&fetch.Error{Cause: first.Cause}) ||
		first.Status == evidence.StatusNotApplicable && b.finds(id, "unreadable")
	return unseen && b.report.Base != "" && id != "robots-txt" || b.finds(id, "absent", "missing-file")
}

// finds reports whether a check raises one of the rules, and is not ignored.
func (b *build) finds(id string, rules ...string) bool {
	for c, f := range b.report.Findings() {
		if c.ID == id && f.Ignored == "" && slices.Contains(rules, f.Rule) {
			return true
		}
	}
	return false
}

// withdraw takes back the new files that did not help, as when the home page points
// to another llms.txt or a rule of the host hides them.
func (b *build) withdraw() (changed bool) {
	for _, f := range firstFiles() {
		if names := b.tried[f.check]; names != nil && b.misses(f.check) {
			for _, name := range names {
				delete(b.draft.changes, name)
			}
			b.tried[f.check], changed = nil, true
			b.holdBack(f.name, "the scan would still miss it, as it is expected or served elsewhere")
		}
	}
	return changed
}

func (b *build) holdBack(name, why string) {
	b.notes = append(b.notes, fmt.Sprintf("%s is not written: %s", name, why))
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

const needsAddress = "it needs the site's public address in place of "

// openToAll says what a missing robots.txt means. The sitemap check adds its line.
const openToAll = "User-agent: *\nAllow: /\n"

// wants reports whether f is to be written. A small site needs no lists, but its twins are found through them.
func (b *build) wants(f firstFile) bool {
	return !b.excludes(b.base()+f.name) && (b.misses(f.check) || b.markdown && f.write != nil && b.finds(f.check, "not-needed"))
}

// writeMissing tries each missing file once.
func (b *build) writeMissing(ctx context.Context) (changed bool, err error) {
	for _, f := range firstFiles() {
		if _, tried := b.tried[f.check]; tried || !b.wants(f) {
			continue
		}
		b.tried[f.check] = nil
		l, err := b.list(ctx)
		if err != nil {
			return false, err
		}
		var files map[string][]byte
		switch {
		case l.doubt != "":
			b.holdBack(f.name, l.doubt)
		case f.check == "sitemap" && l.sitemap != "":
			b.holdBack(f.name, "the folder has the sitemap "+l.sitemap+"; name that in robots.txt")
		case f.write == nil && b.report.Base != "":
			b.holdBack(f.name, "it belongs at the top of "+b.report.Target+", above this folder")
		case b.isAnsweredByCode(ctx, f.name):
			b.holdBack(f.name, "code or a proxy may answer for it")
		case f.write == nil:
			files = map[string][]byte{f.name: []byte(openToAll)}
		case f.check == "sitemap" && weburl.IsLocal(b.base()):
			b.holdBack(f.name, needsAddress+b.report.Target)
		default:
			files = f.write(b.base(), l.pages)
		}
		changed = b.add(f, files) || changed
	}
	return changed, nil
}

func (b *build) isAnsweredByCode(ctx context.Context, name string) bool {
	_, err := b.fetcher.Fetch(ctx, fetch.Request{URL: b.base() + name, Method: http.MethodHead, NoRedirect: true})
	return err != nil && fetch.CauseOf(err) == fetch.CauseDynamic
}

// add creates all of files or none.
func (b *build) add(f firstFile, files map[string][]byte) bool {
	names := slices.Sorted(maps.Keys(files))
	if at := slices.IndexFunc(names, func(name string) bool { return !b.draft.lacks(name) }); at >= 0 {
		b.holdBack(f.name, "the folder already has something named "+names[at])
		return false
	}
	for _, name := range names {
		b.draft.create(name, files[name], f.check+"/absent")
	}
	b.tried[f.check] = names
	return len(names) > 0
}
