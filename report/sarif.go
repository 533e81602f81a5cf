package report

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/plain"
)

// What is held until the end of the log.
const (
	maxSARIFRules         = 2000
	maxSARIFNotifications = 1000
)

// sarifRoom returns how many results a run may have before those of a level are
// left out. GitHub rejects a run of more than 25,000, so the last places are
// kept for what is graver.
func sarifRoom(level string) int {
	return map[string]int{"note": 5_000, "warning": 15_000, "error": 25_000}[level]
}

const sarifOpening = `{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0",` +
	`"runs":[{"columnKind":"unicodeCodePoints","results":[`

// A sarifLog writes one run. Its results come first, so that they can be
// streamed, and then the rules that they used.
type sarifLog struct {
	repository *Repository
	tool       Tool
	rules      map[string]sarifRule
	// written holds a hash of each result, as reports may share a file.
	written       map[[sha256.Size]byte]bool
	unwritten     int
	notifications []sarifNotification
	unnotified    int
	// blind is set once a report has seen nothing, and saw once one has seen something.
	blind, saw bool
}

func newSARIFLog(repository *Repository) sarifLog {
	return sarifLog{repository: repository, rules: map[string]sarifRule{}, written: map[[sha256.Size]byte]bool{}}
}

func (x *sarifLog) add(b *bytes.Buffer, r *Report) error {
	x.tool = cmp.Or(x.tool, r.Tool)
	repeats := map[identity]int{}
	for _, c := range r.Checks {
		for _, g := range groupsOf(c.Steps...) {
			id := plain.Line(keptName(c.ID) + "/" + keptName(g.Rule))
			x.describe(id, c, g)
			for i, f := range g.Findings {
				if i == len(g.Findings)-1 && g.Omitted > 0 {
					f.Message += " " + andMore(g.Omitted)
				}
				result, isFile := x.resultOf(id, r, f)
				result.PartialFingerprints = fingerprints(newEntry(r, evidence.Step{}, g.Findings[i]), result, isFile, repeats)
				if err := x.write(b, result); err != nil {
					return err
				}
			}
		}
	}
	for _, o := range obstaclesOf(r) {
		x.notify(r.Site(), o)
	}
	blind := r.Status == evidence.StatusError && !r.judged()
	x.blind, x.saw = x.blind || blind, x.saw || !blind
	return nil
}

func (x *sarifLog) resultOf(id string, r *Report, f evidence.Finding) (result sarifResult, isFile bool) {
	// Code scanning needs a file and a line for every result.
	artifact, isFile := x.repository.artifact(cmp.Or(f.Location.Resource, r.Site()))
	result = sarifResult{
		RuleID: id, Level: sarifLevelOf(f.Severity), Message: sarifMessage(cmp.Or(f.Message, f.Rule, "no message")),
		Locations:  []sarifLocation{{sarifPhysicalLocation{artifact, regionOf(f.Location)}}},
		Fixes:      x.repository.fixes(f),
		Properties: sarifProperties{Target: r.Site(), Resource: f.Location.Resource, Pointer: f.Location.Pointer},

		Suppressions: []sarifSuppression{},
	}
	result.Message.Text += unless0(len(f.Fix), "\nFix: "+sarifMessage(f.Fix).Text)
	if f.Ignored != "" {
		// A note, so that it blocks nothing even where suppressions are not read.
		result.Level, result.Suppressions = sarifLevelOf(evidence.SeverityInfo), []sarifSuppression{{"external", "accepted", f.Ignored}}
		result.Message.Text += "\nAccepted: " + sarifMessage(f.Ignored).Text
	}
	return result, isFile
}

// fingerprints returns what stays the same of a result when lines move. GitHub
// reads only primaryLocationLineHash, which its action works out for a file that exists.
func fingerprints(e entry, result sarifResult, isFile bool, repeats map[identity]int) map[string]string {
	name := "primaryLocationLineHash"
	if isFile {
		name, e.resource, e.message = "agentready/v1", result.Locations[0].PhysicalLocation.ArtifactLocation.URI, e.Message
	}
	same := e.steady()
	same.rule = result.RuleID
	repeats[same]++
	return map[string]string{name: fmt.Sprintf("%.8x:%d", sha256.Sum256(fmt.Appendf(nil, "%q", same)), repeats[same])}
}

func (x *sarifLog) write(b *bytes.Buffer, r sarifResult) error {
	key := sha256.Sum256(fmt.Appendf(nil, "%#v", []any{r.RuleID, r.Level, r.Message, r.Locations, r.Properties.Resource, r.Properties.Pointer}))
	switch {
	case x.written[key]:
		return nil
	case len(x.written) >= sarifRoom(r.Level):
		x.unwritten++
		return nil
	}
	x.written[key] = true
	return writeJSON(b, unless0(len(x.written)-1, ",")+"\n", r, "")
}

func (x *sarifLog) describe(id string, c Check, g group) {
	if _, known := x.rules[id]; known || len(x.rules) >= maxSARIFRules {
		return
	}
	const maxLength = 700 // GitHub takes 1,024 characters
	help := x.repository.help(c, g.Rule)
	summary := plain.Name(cmp.Or(help.Summary, c.ID+": "+strings.NewReplacer("-", " ", "_", " ").Replace(g.Rule)))
	about := fmt.Sprintf("A rule of the check %q.", plain.Name(cmp.Or(c.Title, c.ID)))
	x.rules[id] = sarifRule{
		ID:               id,
		ShortDescription: sarifMessage(summary),
		FullDescription:  sarifMessage(plain.Clip(strings.TrimSpace(help.Summary+" "+about+unless0(len(help.Clause), " Source: "+help.Clause)), maxLength)),
		Help: sarifMessage(cmp.Or(help.Fix, "Each result says how to fix it.") +
			" For the rule and its source, run: agentready explain " + id),
		DefaultConfiguration: sarifLevel{sarifLevelOf(g.Severity)},
	}
}

// notify records an obstacle. It is no result, as it is no defect of a file.
func (x *sarifLog) notify(site string, o obstacle) {
	if len(x.notifications) >= maxSARIFNotifications {
		x.unnotified++
		return
	}
	x.warn(fmt.Sprintf("%s: %s could not look (%s): %s", site, commas(o.Checks...), o.Cause, cmp.Or(o.Messages...)))
}

func (x *sarifLog) warn(text string) {
	x.notifications = append(x.notifications, sarifNotification{"warning", sarifMessage(plain.Clip(text, 1000))})
}

func (x *sarifLog) finish(b *bytes.Buffer) error {
	var tool sarifTool
	tool.Driver.Name, tool.Driver.Version = cmp.Or(x.tool.Name, "agentready"), x.tool.Version
	tool.Driver.Rules = []sarifRule{}
	for _, id := range slices.Sorted(maps.Keys(x.rules)) {
		tool.Driver.Rules = append(tool.Driver.Rules, x.rules[id])
	}
	if x.unnotified > 0 {
		x.warn(andMore(x.unnotified))
	}
	if x.unwritten > 0 {
		x.warn(fmt.Sprintf("This run leaves out %s, to stay within the 25,000 that code scanning takes. Upload fewer reports at once.", plain.Count(x.unwritten, "result")))
	}
	if err := writeJSON(b, "\n],\n\"tool\":", tool, ",\n"); err != nil {
		return err
	}
	return writeJSON(b, `"invocations":`, []sarifInvocation{{x.saw || !x.blind, x.notifications}}, "}]}\n")
}

func sarifLevelOf(s evidence.Severity) string {
	return [...]string{"note", "warning", "error"}[gravity(s)]
}

// sarifMessage escapes the placeholders and links that SARIF finds in plain text.
func sarifMessage(text string) sarifText {
	text = strings.ReplaceAll(strings.ReplaceAll(plain.Line(text), "{", "{{"), "}", "}}")
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{text}
}

// The parts of SARIF 2.1.0 that are written.

type sarifText struct {
	Text string `json:"text"`
}

type sarifLevel struct {
	Level string `json:"level"`
}

type sarifRule struct {
	ID                   string     `json:"id"`
	ShortDescription     sarifText  `json:"shortDescription"`
	FullDescription      sarifText  `json:"fullDescription"`
	Help                 sarifText  `json:"help"`
	DefaultConfiguration sarifLevel `json:"defaultConfiguration"`
}

type sarifResult struct {
	RuleID              string            `json:"ruleId"`
	Level               string            `json:"level"`
	Message             sarifText         `json:"message"`
	Locations           []sarifLocation   `json:"locations"`
	PartialFingerprints map[string]string `json:"partialFingerprints"`
	Fixes               []sarifFix        `json:"fixes,omitempty"`
	// Suppressions is never null: either every result of a run has it, or none does.
	Suppressions []sarifSuppression `json:"suppressions"`
	Properties   sarifProperties    `json:"properties"`
}

type sarifProperties struct {
	Target   string `json:"target"`
	Resource string `json:"resource,omitempty"`
	Pointer  string `json:"pointer,omitempty"`
}

type sarifLocation struct {
	PhysicalLocation sarifPhysicalLocation `json:"physicalLocation"`
}

type sarifPhysicalLocation struct {
	ArtifactLocation sarifArtifact `json:"artifactLocation"`
	Region           sarifRegion   `json:"region"`
}

type sarifArtifact struct {
	URI string `json:"uri"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

type sarifFix struct {
	Description     sarifText     `json:"description"`
	ArtifactChanges []sarifChange `json:"artifactChanges"`
}

type sarifChange struct {
	ArtifactLocation sarifArtifact      `json:"artifactLocation"`
	Replacements     []sarifReplacement `json:"replacements"`
}

type sarifReplacement struct {
	DeletedRegion   sarifRegion `json:"deletedRegion"`
	InsertedContent sarifText   `json:"insertedContent"`
}

type sarifSuppression struct {
	Kind          string `json:"kind"`
	Status        string `json:"status"`
	Justification string `json:"justification"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifTool struct {
	Driver struct {
		Name    string      `json:"name"`
		Version string      `json:"version,omitempty"`
		Rules   []sarifRule `json:"rules"`
	} `json:"driver"`
}

type sarifInvocation struct {
	ExecutionSuccessful bool                `json:"executionSuccessful"`
	Notifications       []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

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

// path returns the file that is served at url, or else url.
func (r *Repository) path(url string) (name string, ok bool) {
	if r != nil && r.Path != nil {
		if name, ok := r.Path(url); ok {
			return name, true
		}
	}
	return url, false
}

// artifact returns how a log names resource, and whether that is a file that exists. A URL
// without one becomes "host/path", because GitHub rejects a whole log for one
// URI whose scheme is not file.
func (r *Repository) artifact(resource string) (a sarifArtifact, isFile bool) {
	exists := true
	if web, err := weburl.Parse(resource); err == nil {
		if resource, isFile = r.path(resource); !isFile {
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
