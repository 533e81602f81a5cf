package tree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/limit"
)

// ParseYAML reads the first YAML document of text, in UTF-8, by the YAML 1.2
// core schema: dates and words such as "no" are strings, and so is every key.
// Aliases and merge keys are expanded. Malformed text is a [*SyntaxError].
// Repeated keys are accepted; see [Node.Repeats] and [Node.NextDocument].
func ParseYAML(ctx context.Context, text []byte, opts Options) (Node, error) {
	opts = opts.withDefaults()
	if err := checkText(text, opts); err != nil {
		return Node{}, err
	}
	estimate := estimateValues(text)
	if most := opts.Values / limit.YAMLCost; estimate > most {
		return Node{}, opts.passed("Values", fmt.Sprintf("%d YAML values", most))
	}
	tooDeep := false
	loader, err := yaml.NewLoader(cancellable{ctx, withoutVersion(text)}, yaml.WithPlugin(loaderlimits.New(
		loaderlimits.DepthFunc(func(depth int, _ *loaderlimits.DepthContext) error {
			if tooDeep = depth > opts.Depth; tooDeep {
				return opts.tooDeep()
			}
			return nil
		}))))
	if err != nil {
		return Node{}, err
	}
	var root yaml.Node
	switch err := load(loader, &root); {
	case ctx.Err() != nil:
		return Node{}, context.Cause(ctx)
	case tooDeep:
		return Node{}, opts.tooDeep()
	case errors.Is(err, io.EOF), err == nil && len(root.Content) == 0:
		return Node{}, syntaxErrorAt(opts.Resource, text, 0, "the file is empty")
	case err != nil:
		return Node{}, explainYAML(text, err, opts.Resource)
	}
	d, err := convertYAML(ctx, text, root.Content[0], estimate, opts)
	if err != nil {
		return Node{}, err
	}
	d.extra = nextDocument(loader, text, opts.Resource)
	return Node{doc: d}, nil
}

// withoutVersion reads text with a "%YAML 1.x" directive turned into a comment,
// as the parser refuses every version but 1.1.
func withoutVersion(text []byte) io.Reader {
	offset := 0
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte("%YAML 1.")) {
			return io.MultiReader(bytes.NewReader(text[:offset]), strings.NewReader("#"), bytes.NewReader(text[offset+1:]))
		}
		if start := bytes.TrimSpace(line); len(start) > 0 && start[0] != '#' && start[0] != '%' {
			break
		}
		offset += len(line)
	}
	return bytes.NewReader(text)
}

// load turns a panic of the parser into an error.
func load(loader *yaml.Loader, into *yaml.Node) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	return loader.Load(into)
}

// nextDocument locates the next document that is not empty.
func nextDocument(loader *yaml.Loader, text []byte, resource string) evidence.Location {
	for {
		var next yaml.Node
		switch err := load(loader, &next); {
		case errors.Is(err, io.EOF):
			return evidence.Location{}
		case err != nil:
			return explainYAML(text, err, resource).Location
		case len(next.Content) > 0 && (next.Content[0].Kind != yaml.ScalarNode || next.Content[0].Value != ""):
			return evidence.Location{Resource: resource, Line: next.Line, Column: next.Column}
		}
	}
}

// estimateValues bounds from above the nodes that parsing text would make, by
// counting the marks that can start one.
func estimateValues(text []byte) int {
	count := 1
	for i, c := range text {
		if c > '?' && c != '[' && c != '{' || c == ' ' {
			continue
		}
		spaced := i+1 == len(text) || text[i+1] <= ' ' || text[i+1] >= 0x80
		inWord := !spaced && i > 0 && isWordByte(text[i-1]) && (isWordByte(text[i+1]) || text[i+1] == '/')
		switch {
		case c == ',', c == '{', (c == '?' || c == ':') && !inWord:
			count += 2
		case c == '[', c == '-' && spaced:
			count++
		}
	}
	return count
}

func isWordByte(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// cancellable ends the parser's work when its context ends.
type cancellable struct {
	ctx context.Context
	r   io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}
