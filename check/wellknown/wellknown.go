// Package wellknown finds a JSON or YAML document that a site publishes at a
// usual path or links to. It tells apart, once for all checks, a document that is
// absent, one of another format, a link that leads nowhere, and what could not be
// read.
//
// A [Search] says what is sought, and [Rules.Judge] reports what came of it.
package wellknown

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
)

// MaxLinks is the most links that one search follows.
const MaxLinks = 5

// A Search describes a kind of document, and the ways to it.
type Search struct {
	// Paths are the usual paths, the best first, as in [check.Meta.Paths].
	Paths []string
	// Links, if set, returns the site's links to the document. It is called while
	// Paths are being fetched.
	Links func(context.Context, *check.Target) []Link
	// Accept is the Accept header, for a server that may negotiate.
	Accept string
	// Partial is [check.Resource.Partial], for where an event stream may answer.
	Partial bool
	// YAML admits YAML as well as JSON.
	YAML bool
	// Text, if set, takes the place of Is for a format that is neither JSON nor
	// YAML. The document is then not parsed.
	Text func(*check.Document) bool
	// Is reports whether root is plainly this kind of document. Whatever is not,
	// or does not parse, is compared with what a made-up path gets.
	Is func(root tree.Node) bool
	// IsForeign, if set, is asked about the rest of what stands at a usual path. It tells
	// another format, which Foreign names, such as "an agent directory", from what is to
	// be judged as a faulty document of this kind. Root may not exist.
	IsForeign func(path string, root tree.Node) bool
	Foreign   string
}

// A Link is a site's promise of a document.
type Link struct {
	// URL is the result of [check.Document.Resolve], or is as written if that failed.
	URL string
	// From is where the link stands.
	From evidence.Location
}

// An Attempt is what came of one path or link.
type Attempt struct {
	// Link has no From if only a usual path led here.
	Link
	// Path is the entry of [Search.Paths] that URL is, if any.
	Path string
	// Doc is nil unless a file is published there. Root exists if it parsed.
	Doc  *check.Document
	Root tree.Node
	// Foreign names the format of a file that is not what was sought.
	Foreign string
	// Err matches [check.ErrAbsent], is a [*tree.SyntaxError], or else says why
	// the document could not be read.
	Err error
}

// Found reports whether the attempt gave a document to judge.
func (a Attempt) Found() bool { return a.Err == nil && a.Foreign == "" }

// Linked reports whether the site itself names the URL.
func (a Attempt) Linked() bool { return a.From.Resource != "" }

// Lookup names the result, for evidence.
func (a Attempt) Lookup() evidence.Lookup {
	if a.syntax() != nil {
		return evidence.LookupFound
	}
	return check.LookupOf(a.Err)
}

func (a Attempt) syntax() *tree.SyntaxError {
	syntax, _ := errors.AsType[*tree.SyntaxError](a.Err)
	return syntax
}

// Find tries every usual path and then the links, and returns one attempt for
// each document, in that order. For a local target it reads just that file.
func (s Search) Find(ctx context.Context, target *check.Target) []Attempt {
	if target.Local() {
		return s.try(ctx, target, []Attempt{{Link: Link{URL: target.URL()}}})
	}
	var attempts []Attempt
	for _, name := range s.Paths {
		for _, path := range target.Upwards(name) {
			attempts = append(attempts, Attempt{Link: Link{URL: target.URL() + path}, Path: name})
			target.Prefetch(ctx, s.resource(path))
		}
	}
	if s.Links != nil {
		attempts = withLinks(attempts, s.Links(ctx, target))
	}
	return s.try(ctx, target, attempts)
}

// First tries the usual paths one at a time, and stops at the first that has a
// file, whatever it holds. That is the last attempt. Links are not followed.
func (s Search) First(ctx context.Context, target *check.Target) (attempts []Attempt) {
	for _, name := range s.Paths {
		for _, path := range target.Upwards(name) {
			a := Attempt{Link: Link{URL: target.URL() + path}, Path: name}
			s.read(ctx, target, &a)
			if attempts = append(attempts, a); a.Doc != nil {
				return attempts
			}
		}
	}
	return attempts
}

// Follow is like [Search.Find] for links that another document gave.
func (s Search) Follow(ctx context.Context, target *check.Target, links ...Link) []Attempt {
	return s.try(ctx, target, withLinks(nil, links))
}

func withLinks(attempts []Attempt, links []Link) []Attempt {
	room := len(attempts) + MaxLinks
	for _, link := range links {
		at := slices.IndexFunc(attempts, func(a Attempt) bool { return a.URL == link.URL })
		if at >= 0 && !attempts[at].Linked() {
			attempts[at].From = link.From
		} else if at < 0 && len(attempts) < room {
			attempts = append(attempts, Attempt{Link: link})
		}
	}
	return attempts
}

// try reads the attempts, and drops those that redirect to an earlier one.
func (s Search) try(ctx context.Context, target *check.Target, attempts []Attempt) []Attempt {
	for _, a := range attempts {
		if a.Path == "" && len(attempts) > 1 && weburl.IsAbsolute(a.URL) {
			target.Prefetch(ctx, s.resource(a.URL))
		}
	}
	var distinct []Attempt
	for _, a := range attempts {
		s.read(ctx, target, &a)
		if a.Doc == nil || !slices.ContainsFunc(distinct, func(b Attempt) bool { return b.Doc == a.Doc && b.Foreign == "" }) {
			distinct = append(distinct, a)
		}
	}
	return distinct
}

func (s Search) resource(url string) check.Resource {
	return check.Resource{URL: url, Accept: s.Accept, Partial: s.Partial}
}

func (s Search) read(ctx context.Context, target *check.Target, a *Attempt) {
	parse := (*check.Document).JSON
	if s.YAML {
		parse = (*check.Document).Tree
	}
	plausible := func(doc *check.Document) bool {
		root, err := parse(doc, ctx)
		return err == nil && (s.Is == nil || s.Is(root))
	}
	r := s.resource(a.URL)
	r.Plausible = func(doc *check.Document) bool { return doc.Partial || plausible(doc) }
	if s.Text != nil {
		r.Plausible = s.Text
	}
	switch a.Doc, a.Err = target.Get(ctx, r); {
	case a.Err != nil, s.Text != nil:
		return
	case a.Doc.MediaType() == "text/event-stream":
		a.Foreign = "an event stream"
		return
	case a.Doc.Partial:
		r.Partial = false
		if a.Doc, a.Err = target.Get(ctx, r); a.Err != nil {
			return
		}
	}
	a.Root, a.Err = parse(a.Doc, ctx)
	guessed, read := a.Path != "" && !a.Linked(), a.Err == nil || a.syntax() != nil
	if guessed && read && s.IsForeign != nil && !plausible(a.Doc) && s.IsForeign(a.Path, a.Root) {
		a.Foreign = s.Foreign
	}
}

// Redirected reports whether the document lies behind a redirect of its own, for
// a format whose clients follow none. A site that has moved whole, as to its www
// host, is judged where it moved to.
func (a Attempt) Redirected(ctx context.Context, target *check.Target) bool {
	if a.Doc == nil || a.Doc.URL == a.URL || target.Local() {
		return false
	}
	if weburl.Path(a.Doc.URL) != weburl.Path(a.URL) {
		return true
	}
	home, err := target.Get(ctx, check.Resource{URL: target.Home(), HTML: true, Partial: true})
	return err == nil && !weburl.SameOrigin(home.URL, a.Doc.URL)
}

// Recognizer returns a [check.Meta.Recognize] for JSON whose root fits. A text that
// lacks mark, which all such documents have, is not parsed.
func Recognizer(mark string, fits func(root tree.Node) bool) func(text []byte) bool {
	return func(text []byte) bool {
		if !bytes.Contains(text, []byte(mark)) {
			return false
		}
		root, err := tree.ParseJSON(context.Background(), text, tree.Options{})
		return err == nil && fits(root)
	}
}
