package main

import (
	"context"
	"errors"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
)

const path = "/.well-known/security.txt"

var (
	ruleAbsent = check.Rule{
		ID: "absent", Step: "find", Severity: evidence.SeverityWarn, Clause: "RFC 9116, section 3",
		Summary: "The site has no security.txt.", Fix: "Publish /.well-known/security.txt.",
	}
	ruleNoContact = check.Rule{
		ID: "no-contact", Step: "contacts", Severity: evidence.SeverityFail, Clause: "RFC 9116, section 2.5.3",
		Summary: "No Contact field is there.", Fix: "Add a line such as Contact: mailto:security@example.com.",
	}
	rulePlainHTTP = check.Rule{
		ID: "plain-http", Step: "contacts", Severity: evidence.SeverityFail, Clause: "RFC 9116, section 2.5.3",
		Summary: "A contact is an http URL.", Fix: "Use https.",
	}
)

// Contacts is the check's evidence.
type Contacts struct {
	URIs []string `json:"uris"`
}

// Kind names the evidence in stored reports.
func (Contacts) Kind() string { return "security-txt/contacts" }

// securityTxt asks whether a site says where to report a vulnerability.
type securityTxt struct{}

func (securityTxt) Meta() check.Meta {
	return check.Meta{
		ID: "security-txt", Version: "1.0.0", Title: "security.txt", Category: "Trust", Weight: 2,
		Paths: []string{path},
		Rules: []check.Rule{ruleAbsent, ruleNoContact, rulePlainHTTP},
	}
}

func (securityTxt) Steps() []check.Step {
	var doc *check.Document // shared by the steps of one run

	find := func(ctx context.Context, target *check.Target, out *check.Outcome) (err error) {
		doc, err = target.Get(ctx, check.Resource{URL: path})
		if errors.Is(err, check.ErrAbsent) {
			out.Report(ruleAbsent, nil, "%v", err)
			out.Stop()
			return nil
		}
		return err // if it is not nil, the step could not look
	}
	contacts := func(_ context.Context, _ *check.Target, out *check.Outcome) error {
		judgeContacts(out, doc)
		return nil
	}
	return []check.Step{
		{ID: "find", Title: "Find security.txt", Weight: 1, Run: find},
		{ID: "contacts", Title: "Read its contacts", Weight: 3, Run: contacts},
	}
}

func judgeContacts(out *check.Outcome, doc *check.Document) {
	var seen Contacts
	for offset, line := range doc.Lines() {
		if name, value, _ := strings.Cut(line, ":"); strings.EqualFold(name, "Contact") {
			uri := strings.TrimSpace(value)
			if seen.URIs = append(seen.URIs, uri); strings.HasPrefix(uri, "http://") {
				out.Report(rulePlainHTTP, doc.At(offset), "the contact %s is not encrypted", uri)
			}
		}
	}
	if out.Record(seen); seen.URIs == nil {
		out.Report(ruleNoContact, doc, "security.txt names no contact")
	}
}
