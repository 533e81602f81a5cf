package fix

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/internal/lazy"
)

var (
	// dropped matches a name up to the first part of it that Jekyll leaves out.
	dropped = lazy.Regexp(`^(?:.*?/)??([._#][^/]*|[^/]*~|node_modules|Gemfile[^/]*)(/|$)`)
	// loading matches the elements through which a page loads a file.
	loading    = lazy.Regexp(`<(?:script|link|img|source|video|audio)\s[^>]*`)
	underscore = lazy.Regexp(`[/"'=](_[\w.-]+)/`)
)

// turnJekyllOff stops GitHub Pages from dropping .well-known and the folders that
// pages load from, if that changes nothing else.
func (b *build) turnJekyllOff() (changed bool) {
	const marker, check, rule = ".nojekyll", "static-host", "jekyll-drops"
	if _, tried := b.tried[check]; tried || !b.finds(check, rule) || !b.draft.lacks(marker) {
		return false
	}
	b.tried[check] = nil
	if err := needsJekyll(b.draft); err != nil {
		b.holdBack(marker, err.Error())
		return false
	}
	b.draft.create(marker, nil, check+"/"+rule)
	return true
}

// needsJekyll names a file that Jekyll builds, or keeps private.
func needsJekyll(fsys fs.FS) error {
	wanted := map[string]bool{".well-known": true}
	var hidden []string
	err := fs.WalkDir(fsys, ".", func(name string, file fs.DirEntry, err error) error {
		switch ext := strings.ToLower(path.Ext(name)); {
		case err != nil:
			return err
		case file.IsDir() && (name == ".git" || name == ".github"): // never published
			return fs.SkipDir
		case file.IsDir() || name == ".git" || name == "README.md" && isFile(fsys, "index.html"):
		case dropped().MatchString(name):
			hidden = append(hidden, name)
		case ext == ".md" || ext == ".markdown" || hasFrontMatter(fsys, name):
			return fmt.Errorf("Jekyll would no longer build %s", name) //nolint:staticcheck // it starts with a name
		case isHTML(name) && isFile(fsys, name):
			text, err := fs.ReadFile(fsys, name)
			for _, m := range underscore().FindAllSubmatch(bytes.Join(loading().FindAll(text, -1), nil), -1) {
				wanted[string(m[1])] = true
			}
			return err
		}
		return nil
	})
	at := slices.IndexFunc(hidden, func(name string) bool {
		m := dropped().FindStringSubmatch(name)
		return !wanted[m[1]] || strings.Contains("/"+name[len(m[0]):], "/.") || strings.HasSuffix(name, "~")
	})
	if err == nil && at >= 0 {
		return fmt.Errorf("it would publish %s", hidden[at])
	}
	return err
}

// isFile tells a file from a pipe, which must not be opened.
func isFile(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	return err == nil && info.Mode().IsRegular()
}

func hasFrontMatter(fsys fs.FS, name string) bool {
	if !isFile(fsys, name) {
		return false
	}
	file, err := fsys.Open(name)
	if err != nil {
		return true
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 4))
	return err != nil || string(bytes.TrimSpace(start)) == "---"
}
