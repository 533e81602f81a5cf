package report

import (
	"cmp"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
)

// A Repository tells SARIF what a report does not hold. Any function may be nil.
type Repository struct {
	// Path returns the slash-separated path, from the repository's root, of the
	// file that is served at url, or that would be. A finding without a place
	// asks for [Report.Site].
	Path func(url string) (path string, ok bool)
	// Has reports whether there is a file at a path that Path gave.
	Has func(path string) bool
	// Rule describes a rule of one version of a check.
	Rule func(check, version, rule string) (RuleHelp, bool)
}

// RuleHelp is what holds for every finding of a rule.
type RuleHelp struct {
	Summary string
	Fix     string
	// Clause cites what the rule comes from.
	Clause string
}

func (r *Repository) help(c Check, rule string) RuleHelp {
	if r != nil && r.Rule != nil {
		if help, ok := r.Rule(c.ID, c.Version, rule); ok {
			return help
		}
	}
	return RuleHelp{}
}

// artifact returns how a log names resource, and whether that is a file that exists. A URL
// without one becomes "host/path", because GitHub rejects a whole log for one
// URI whose scheme is not file.
func (r *Repository) artifact(resource string) (a sarifArtifact, isFile bool) {
	exists := true
	if web, err := weburl.Parse(resource); err == nil {
		if r != nil && r.Path != nil {
			resource, isFile = r.Path(resource)
		}
		if !isFile {
			u := url.URL{Path: strings.ReplaceAll(web.Host, ":", "_") + strings.TrimSuffix(web.Path, "/")}
			return sarifArtifact{u.String()}, false
		}
		exists = r.Has == nil || r.Has(resource)
	}
	u := url.URL{Path: cmp.Or(resource, "unknown")}
	if strings.HasPrefix(resource, "/") || strings.Index(resource, ":/") == 1 { // or a drive
		u.Scheme, u.Path = "file", "/"+strings.TrimLeft(resource, "/")
	}
	return sarifArtifact{u.String()}, exists
}

// regionOf returns a region with all four members, as code scanning asks. Where
// the end is not known, it is that of the word at the place, or of the line.
func regionOf(at evidence.Location) sarifRegion {
	r := sarifRegion{StartLine: max(at.Line, 1), StartColumn: max(at.Column, 1), EndLine: at.EndLine, EndColumn: at.EndColumn}
	if at.Line < 1 {
		return sarifRegion{1, 1, 1, 1}
	}
	if hasEnd(at) {
		return r
	}
	marked := splitAtMark(at)
	if at.Column < 1 {
		marked.Mark = at.Excerpt
	}
	r.EndLine, r.EndColumn = r.StartLine, r.StartColumn+utf8.RuneCountInString(marked.Mark)
	return r
}

// hasEnd reports whether at is a stretch of text, which may be empty.
func hasEnd(at evidence.Location) bool {
	return min(at.Line, at.Column, at.EndColumn) > 0 && cmp.Or(cmp.Compare(at.EndLine, at.Line), cmp.Compare(at.EndColumn, at.Column)) >= 0
}

// fixes returns f's edits as one fix, unless one of them has no place in a text.
func (r *Repository) fixes(f evidence.Finding) []sarifFix {
	var changes []sarifChange
	index := map[sarifArtifact]int{}
	for _, edit := range f.Edits.All() {
		if !hasEnd(edit.At) {
			return nil
		}
		artifact, _ := r.artifact(cmp.Or(edit.At.Resource, f.Location.Resource))
		at, known := index[artifact]
		if !known {
			at, index[artifact] = len(changes), len(changes)
			changes = append(changes, sarifChange{ArtifactLocation: artifact})
		}
		changes[at].Replacements = append(changes[at].Replacements, sarifReplacement{regionOf(edit.At), sarifText{edit.Text}})
	}
	if len(changes) == 0 {
		return nil
	}
	return []sarifFix{{sarifMessage(cmp.Or(f.Fix, f.Rule, "Apply the edits.")), changes}}
}
