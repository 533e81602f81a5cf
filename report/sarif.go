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

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/plain"
)

// What is held until the end of the log.
const (
	maxSARIFRules         = 2000
	maxSARIFNotifications = 1000
)

// A sarifRenderer writes one run. Its results come first, so that they can be
// streamed, and then the rules that they used.
type sarifRenderer struct {
	started       bool
	results       int
	tool          Tool
	rules         map[string]sarifRule
	notifications []sarifNotification
	unnotified    int
}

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
	Properties          sarifProperties   `json:"properties"`
}

type sarifProperties struct {
	Target   string `json:"target"`
	Resource string `json:"resource,omitempty"`
	Pointer  string `json:"pointer,omitempty"`
}

type sarifLocation struct {
	PhysicalLocation struct {
		ArtifactLocation struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine   int `json:"startLine"`
			StartColumn int `json:"startColumn,omitempty"`
		} `json:"region"`
	} `json:"physicalLocation"`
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

func (x *sarifRenderer) start(b *bytes.Buffer) {
	if !x.started {
		x.started, x.rules = true, map[string]sarifRule{}
		b.WriteString(`{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0",` +
			`"runs":[{"columnKind":"unicodeCodePoints","results":[`)
	}
}

func (x *sarifRenderer) add(b *bytes.Buffer, r *Report) error {
	x.start(b)
	x.tool = cmp.Or(x.tool, r.Tool)
	repeats := map[identity]int{}
	for _, c := range r.Checks {
		for _, g := range groupsOf(c.Steps...) {
			id := plain.Line(keptName(c.ID) + "/" + keptName(g.Rule))
			x.describe(id, c, g)
			for i, f := range g.Findings {
				e := newEntry(r.Target, "", f)
				same := e.steady()
				same.rule = id
				repeats[same]++
				if i == len(g.Findings)-1 && g.Omitted > 0 {
					f.Message += " " + andMore(g.Omitted)
				}
				result := sarifResultOf(r.Target, f)
				result.RuleID = id
				// This is the one fingerprint that GitHub reads.
				result.PartialFingerprints = map[string]string{
					"primaryLocationLineHash": fmt.Sprintf("%.8x:%d", sha256.Sum256(fmt.Appendf(nil, "%q", same)), repeats[same]),
				}
				if err := writeJSON(b, unless0(x.results, ",")+"\n", result, ""); err != nil {
					return err
				}
				x.results++
			}
		}
	}
	for _, o := range obstaclesOf(r) {
		x.notify(r.Target, o)
	}
	return nil
}

func (x *sarifRenderer) describe(id string, c Check, g group) {
	if _, known := x.rules[id]; known || len(x.rules) >= maxSARIFRules {
		return
	}
	name := strings.NewReplacer("-", " ", "_", " ").Replace(plain.Name(g.Rule))
	x.rules[id] = sarifRule{
		ID:                   id,
		ShortDescription:     sarifMessage(plain.Name(c.ID) + ": " + name),
		FullDescription:      sarifMessage(fmt.Sprintf("The rule %s of the check %q.", id, plain.Name(cmp.Or(c.Title, c.ID)))),
		Help:                 sarifMessage("Each result says how to fix it. For the rule and its source, run: agentready explain " + id),
		DefaultConfiguration: sarifLevel{sarifLevelOf(g.Severity)},
	}
}

// notify records an obstacle. It is no result, as it is no defect of a file.
func (x *sarifRenderer) notify(target string, o obstacle) {
	if len(x.notifications) >= maxSARIFNotifications {
		x.unnotified++
		return
	}
	text := fmt.Sprintf("%s: %s could not look (%s): %s", target, commas(o.Checks...), o.Cause, cmp.Or(o.Messages...))
	x.notifications = append(x.notifications, sarifNotification{"warning", sarifMessage(plain.Clip(text, 1000))})
}

func (x *sarifRenderer) finish(b *bytes.Buffer) error {
	x.start(b)
	var tool sarifTool
	tool.Driver.Name, tool.Driver.Version = cmp.Or(x.tool.Name, "agentready"), x.tool.Version
	tool.Driver.Rules = []sarifRule{}
	for _, id := range slices.Sorted(maps.Keys(x.rules)) {
		tool.Driver.Rules = append(tool.Driver.Rules, x.rules[id])
	}
	if x.unnotified > 0 {
		x.notifications = append(x.notifications, sarifNotification{"warning", sarifMessage(andMore(x.unnotified))})
	}
	if err := writeJSON(b, "\n],\n\"tool\":", tool, ",\n"); err != nil {
		return err
	}
	return writeJSON(b, `"invocations":`, []sarifInvocation{{true, x.notifications}}, "}]}\n")
}

func sarifResultOf(target string, f evidence.Finding) sarifResult {
	message := sarifMessage(cmp.Or(f.Message, f.Rule, "no message"))
	if f.Fix != "" {
		message.Text += "\nFix: " + sarifMessage(f.Fix).Text
	}
	// Code scanning needs a file and a line for every result.
	var where sarifLocation
	at, physical := f.Location, &where.PhysicalLocation
	physical.ArtifactLocation.URI = sarifURI(cmp.Or(at.Resource, target))
	if physical.Region.StartLine = max(at.Line, 1); at.Line > 0 {
		physical.Region.StartColumn = max(at.Column, 0)
	}
	return sarifResult{
		Level: sarifLevelOf(f.Severity), Message: message, Locations: []sarifLocation{where},
		Properties: sarifProperties{Target: target, Resource: at.Resource, Pointer: at.Pointer},
	}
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

// sarifURI returns a URL as "host/path", because GitHub rejects a whole log for
// one URI whose scheme is not file. A relative path stays relative.
func sarifURI(resource string) string {
	u := &url.URL{Path: cmp.Or(resource, "unknown")}
	if web, err := weburl.Parse(resource); err == nil {
		u.Path = strings.ReplaceAll(web.Host, ":", "_") + strings.TrimSuffix(web.Path, "/")
	} else if strings.HasPrefix(resource, "/") || strings.Index(resource, ":/") == 1 { // or a drive
		u.Scheme, u.Path = "file", "/"+strings.TrimLeft(resource, "/")
	}
	return u.String()
}
