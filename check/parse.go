package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/limit"
)

// JSON parses d as JSON. Malformed text is a [*tree.SyntaxError], which is for
// the check to judge; any other error means that it could not look.
func (d *Document) JSON(ctx context.Context) (tree.Node, error) {
	return Parse(d, "check.JSON", func() (tree.Node, error) { return d.index(ctx, tree.ParseJSON, jsonCost) })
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
	root, err := Parse(d, "check.YAML", func() (tree.Node, error) { return d.index(ctx, tree.ParseYAML, yamlCost) })
	if err != nil && malformed != nil && !strings.HasSuffix(d.MediaType(), "yaml") {
		err = malformed
	}
	return root, err
}

// smallText is the size up to which a document is parsed however many values
// the scan holds, so that one check's large documents do not spoil the others.
const smallText = 64 << 10

// A cost is what parsing takes: what one value counts as, and about how many
// bytes of memory one byte of text needs while it is parsed, and afterwards.
type cost struct{ value, parsing, kept int }

// mostParsing is about what a parse can take before the limit on values stops it.
const mostParsing = 260 << 20

var (
	jsonCost = cost{value: 1, parsing: 2, kept: 2}
	yamlCost = cost{value: limit.YAMLCost, parsing: 32, kept: 6}
)

// index parses d within the scan's limits.
func (d *Document) index(ctx context.Context, parse func(context.Context, []byte, tree.Options) (tree.Node, error), c cost) (tree.Node, error) {
	s := d.scan
	if s == nil { // a Document that a test made by hand
		return parse(ctx, d.Text(), tree.Options{Resource: d.URL})
	}
	if len(d.Text()) > smallText && s.values.Load() > int64(s.limits.Values/2) {
		passed := &fetch.LimitError{Limit: "Values", Max: fmt.Sprintf("%d values in the documents before it", s.limits.Values/2)}
		return tree.Node{}, &fetch.Error{URL: d.URL, Cause: fetch.CauseLimit, Err: passed}
	}
	size := int64(len(d.Text()))
	taken := min(size*int64(c.parsing), mostParsing)
	if err := s.guest.Reserve(ctx, taken); err != nil {
		return tree.Node{}, interruption{err}
	}
	defer s.guest.Release(max(taken-size*int64(c.kept), 0))
	d.places.parsed.Store(true)
	root, err := parse(ctx, d.Text(), tree.Options{Resource: d.URL, Depth: s.limits.Depth, Values: s.limits.Values, Growth: s.limits.Growth})
	s.values.Add(int64(root.Size() * c.value))
	if err != nil && ctx.Err() != nil {
		err = interruption{err}
	}
	return root, err
}
