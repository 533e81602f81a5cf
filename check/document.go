package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"path"
	"reflect"
	"strings"
	"sync"

	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/limit"
	"github.com/agentready/agentready/internal/source"
)

// A Document is a published file, as [Target.Get] returns it. All the checks of
// a scan share it, so it must not be modified. It is safe for concurrent use.
type Document struct {
	// URL is where it was found, after any redirects, or a local file's path.
	URL    string
	Status int
	Header http.Header
	// Body is the bytes as they were served. Most checks want Text.
	Body []byte

	scan     *scan
	decode   sync.Once
	text     []byte
	encoding string
	lines    *source.Lines
	parses   sync.Map // parseKey → func() (T, error)
}

// MediaType returns the Content-Type in lower case, without parameters.
func (d *Document) MediaType() string {
	mediaType, _, _ := strings.Cut(d.Header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// Text returns the body as UTF-8 without a byte-order mark, decoded from UTF-16
// or from a declared charset. Bytes in an encoding that nothing declares are
// left as they are.
func (d *Document) Text() []byte {
	d.decode.Do(func() {
		_, params, _ := mime.ParseMediaType(d.Header.Get("Content-Type")) // a bad label declares nothing
		d.text, d.encoding = source.Decode(d.Body, params["charset"])
		d.lines = source.NewLines(d.text)
	})
	return d.text
}

// Encoding names what Text decoded, such as "UTF-16", or is "" for plain UTF-8.
func (d *Document) Encoding() string {
	d.Text()
	return d.encoding
}

// Locate returns the location of the document as a whole.
func (d *Document) Locate() evidence.Location { return evidence.Location{Resource: d.URL} }

// At returns the location of a byte offset in Text.
func (d *Document) At(offset int) evidence.Location {
	d.Text()
	line, column := d.lines.Position(offset)
	return evidence.Location{Resource: d.URL, Line: line, Column: column}
}

// Resolve returns the URL, or local path, of a reference in d, without its
// fragment. It refuses a reference that is not relative, http or https, so
// nothing that a site serves can name a local file.
//
// In a local file, a reference that starts with a slash is read from the folder
// above .well-known if the file is in one, and else from the file's own folder.
func (d *Document) Resolve(ref string) (string, error) {
	r, err := weburl.ParseReference(ref)
	if err != nil {
		return "", err
	}
	base := d.URL
	switch local := !weburl.IsAbsolute(base); {
	case local && r.Host != "":
		base = "https://" + r.Host
	case local && r.Path == "":
		return base, nil
	case local:
		dir := path.Dir(base)
		if path.IsAbs(r.Path) && path.Base(dir) == ".well-known" {
			dir = path.Dir(dir)
		}
		return path.Join(dir, r.Path), nil
	}
	u, err := weburl.Resolve(base, ref)
	if err != nil {
		return "", err
	}
	return u.String(), nil
}

// Parse returns the result of parse, calling it only for the first check in the
// scan that asks d for a T under that name. The name stands for the parser, so
// two versions of one need two names. The result must not be modified.
func Parse[T any](d *Document, name string, parse func() (T, error)) (T, error) {
	key := parseKey{name, reflect.TypeFor[T]()}
	once, ok := d.parses.Load(key)
	if !ok {
		once, _ = d.parses.LoadOrStore(key, sync.OnceValues(parse))
	}
	return once.(func() (T, error))()
}

type parseKey struct {
	name   string
	result reflect.Type
}

// JSON parses d as JSON. Malformed text is a [*tree.SyntaxError], which is for
// the check to judge; any other error means that it could not look.
func (d *Document) JSON(ctx context.Context) (tree.Node, error) {
	return Parse(d, "check.JSON", func() (tree.Node, error) { return d.index(ctx, tree.ParseJSON, 1) })
}

// Tree is like [Document.JSON] for a format that may be JSON or YAML.
func (d *Document) Tree(ctx context.Context) (tree.Node, error) {
	var malformed error
	if start := bytes.TrimLeft(d.Text(), " \t\r\n"); len(start) > 0 && (start[0] == '{' || start[0] == '[') {
		root, err := d.JSON(ctx)
		if _, ok := errors.AsType[*tree.SyntaxError](err); !ok || strings.HasSuffix(d.MediaType(), "json") || strings.HasSuffix(d.URL, ".json") {
			return root, err
		}
		malformed = err // it may still be YAML in flow style
	}
	root, err := Parse(d, "check.YAML", func() (tree.Node, error) { return d.index(ctx, tree.ParseYAML, limit.YAMLCost) })
	if err != nil && malformed != nil && !strings.HasSuffix(d.MediaType(), "yaml") {
		err = malformed
	}
	return root, err
}

// smallText is the size up to which a document is parsed however many values
// the scan holds, so that one check's large documents do not spoil the others.
const smallText = 64 << 10

// index parses d within the scan's limits. Cost is what one value counts as.
func (d *Document) index(ctx context.Context, parse func(context.Context, []byte, tree.Options) (tree.Node, error), cost int) (tree.Node, error) {
	s := d.scan
	if s == nil { // a Document that a test made by hand
		return parse(ctx, d.Text(), tree.Options{Resource: d.URL})
	}
	if len(d.Text()) > smallText && s.values.Load() > int64(s.limits.Values/2) {
		passed := &fetch.LimitError{Limit: "Values", Max: fmt.Sprintf("%d values in the documents before it", s.limits.Values/2)}
		return tree.Node{}, &fetch.Error{URL: d.URL, Cause: fetch.CauseLimit, Err: passed}
	}
	root, err := parse(ctx, d.Text(), tree.Options{Resource: d.URL, Depth: s.limits.Depth, Values: s.limits.Values, Growth: s.limits.Growth})
	s.values.Add(int64(root.Size() * cost))
	return root, err
}
