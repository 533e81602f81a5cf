// Package webbotauth is the web-bot-auth check. It reads the key directory of a site whose
// own bots sign their requests; an ordinary site needs none. The draft and Cloudflare's
// verifier differ, so what stops just one of them warns.
//
// A signature binds a key to the directory if it has the key's thumbprint as keyid, the
// directory's tag, created and expires, and covers @authority. The draft also demands the flag
// req, and a content-digest that matches the body. Only Ed25519 signatures are verified. Times are held to the
// response's own Date and Age, so a recorded scan keeps its verdict. A folder does not show
// whether the server signs, which is a note.
//
// A private key fails, and never appears in a report, even when the file is malformed. A
// recording holds the file as it was served.
package webbotauth

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/checks/internal/jwk"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
)

// ID is the check's id.
const ID = "web-bot-auth"

const (
	stepDiscover   = "discover-directory"
	stepKeys       = "validate-keys"
	stepSignatures = "verify-signatures"

	directoryPath = "/.well-known/" + directoryTag
	mediaType     = "application/" + directoryTag + "+json"
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "1.1.0", Title: "Web Bot Auth keys",
		Summary:  "A verifier can use the keys with which the site's own bots sign their requests.",
		Spec:     "Web Bot Auth, https://datatracker.ietf.org/wg/webbotauth; RFC 9421",
		Category: "Actions", Maturity: "Emerging",
		Paths: []string{directoryPath}, Files: []string{directoryTag},
		Rules: rules, Recognize: wellknown.Recognizer(`"Ed25519"`, isDirectory),
	}, func() []check.Step {
		d := &directory{}
		return []check.Step{
			{ID: stepDiscover, Title: "Find the key directory", Weight: 0.2, Run: d.discover},
			{ID: stepKeys, Title: "Validate its keys", Weight: 0.5, Run: d.validateKeys},
			{ID: stepSignatures, Title: "Verify its signatures", Weight: 0.3, Run: d.verifySignatures},
		}
	})
}

// isDirectory minds that other key sets, such as an OpenID provider's, seldom hold only Ed25519 keys.
func isDirectory(root tree.Node) bool {
	isOther := func(key tree.Node) bool { return key.Get("crv").Text() != "Ed25519" }
	return root.Get("keys").Index(0).Exists() && !root.Get("keys").Any(isOther) && !root.Get("ucp").Exists()
}

// A directory is the state that the steps share.
type directory struct {
	doc  *check.Document
	root tree.Node
	now  time.Time
	// usable holds the Ed25519 keys that are valid now.
	usable []key
}

func (d *directory) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	attempts := wellknown.Search{
		Paths: []string{directoryPath}, Accept: mediaType + ", application/json;q=0.9, */*;q=0.1",
		Is: func(root tree.Node) bool { return root.Get("keys").Exists() },
	}.Find(ctx, target)
	out.Record(Discovery{wellknown.Results(attempts)})
	a := attempts[0]
	jwk.Redact(target, a.Doc, a.Root)
	if found, err := searchRules.Judge(out, attempts); len(found) == 0 {
		return err
	}
	date, _ := http.ParseTime(a.Doc.Header.Get("Date")) // the server's clock, so that a recorded scan keeps its verdict
	d.doc, d.root, d.now = a.Doc, a.Root, cmp.Or(date, time.Now())
	if a.Redirected(ctx, target) {
		out.Report(ruleRedirect, evidence.Location{Resource: a.URL}, "the directory redirects to %s, and verifiers follow no redirect", a.Doc.URL)
	} else if label := a.Doc.MediaType(); label != mediaType && !target.Local() {
		out.Report(ruleMediaType, a.Doc, "the directory is served as %q", label)
	}
	return nil
}

func (d *directory) verifySignatures(ctx context.Context, target *check.Target, out *check.Outcome) error {
	u, err := weburl.Parse(d.doc.URL)
	if target.Local() || len(d.usable) == 0 || err != nil {
		out.NotApplicable()
		return nil //nolint:nilerr // a file has no response to verify
	}
	r := response{u, d.doc.Header, d.doc.Body, d.now}
	signatures, err := r.signatures()
	record := &Signatures{SignatureCount: len(signatures)}
	out.Record(record)
	switch {
	case err != nil:
		out.Report(ruleBadSignature, d.doc, "%v", err)
		return nil
	case len(signatures) == 0 && d.doc.Static:
		out.Report(ruleUnverified, d.doc, "a folder does not show whether the server signs the response")
		out.NotApplicable()
		return nil
	case len(signatures) == 0:
		out.Report(ruleUnsigned, d.doc, "the response is not signed, so Cloudflare uses none of its keys")
		return nil
	}
	for _, k := range d.usable {
		switch err := r.binds(signatures, k); {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err == nil:
			record.Bound = append(record.Bound, k.Thumbprint)
		case errors.Is(err, errWeak):
			out.Report(ruleWeakSignature, k.node, "the signature by this key verifies, but %v", err)
		case errors.Is(err, errUnsigned):
			out.Report(ruleUnsigned.WithFix("Add a signature by this key, with keyid=%q.", k.Thumbprint), k.node, "%v, so Cloudflare does not use it", err)
		case errors.Is(err, errUncovered):
			out.Report(ruleUnverified, k.node, "the signature by this key was not verified: %v", err)
		default:
			out.Report(ruleBadSignature, k.node, "the signature by this key is refused: %v", err)
		}
	}
	if len(record.Bound) > 0 {
		out.Conclude("its bots sign with %s", prose.Count(len(record.Bound), "verified key"))
	}
	return nil
}

// Discovery is the evidence of the step discover-directory.
type Discovery wellknown.Discovery

// Kind returns "web-bot-auth/discovery".
func (Discovery) Kind() string { return ID + "/discovery" }

// Keys is the evidence of the step validate-keys.
type Keys struct {
	// Keys holds the first 100.
	Keys []Key `json:"keys,omitempty"`
}

// A Key is one entry of the directory. That of a malformed key is empty.
type Key struct {
	// Thumbprint is that of RFC 7638, which signatures give as their keyid.
	Thumbprint string `json:"thumbprint,omitempty"`
	Type       string `json:"type,omitempty"`
	Curve      string `json:"curve,omitempty"`
	// Valid is set when the key is well-formed and within its dates.
	Valid bool `json:"valid"`
}

// Kind returns "web-bot-auth/keys".
func (Keys) Kind() string { return ID + "/keys" }

// Tables shows the keys.
func (k Keys) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Bot keys", Rows: "keys", Columns: []evidence.Column{
		{Heading: "Thumbprint", Member: "thumbprint"}, {Heading: "Type", Member: "type"}, {Heading: "Curve", Member: "curve"},
		{Heading: "Valid", Member: "valid", Marks: map[string]evidence.Mark{"true": {Text: "yes", Status: evidence.StatusPass}, "false": {Text: "no"}}},
	}}}
}

// Signatures is the evidence of the step verify-signatures.
type Signatures struct {
	// SignatureCount is the number of signatures on the response.
	SignatureCount int `json:"signature_count"`
	// Bound holds the thumbprints of the keys whose signature verifies.
	Bound []string `json:"bound,omitempty"`
}

// Kind returns "web-bot-auth/signatures".
func (Signatures) Kind() string { return ID + "/signatures" }
