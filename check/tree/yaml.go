package tree

import (
	"context"
	"errors"
	"fmt"
	"io"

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
	most := opts.Values / limit.YAMLCost
	tooMany := func() error { return opts.passed("Values", fmt.Sprintf("%d YAML values", most)) }
	input := newYAMLInput(ctx, text, most)
	if input.cost > most {
		return Node{}, tooMany()
	}
	tooDeep := false
	loader, err := yaml.NewLoader(input, yaml.WithPlugin(loaderlimits.New(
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
	case input.masksCommas && (err != nil || len(root.Content) > 0 && joinsItems(root.Content[0])):
		return Node{}, tooMany()
	case errors.Is(err, io.EOF), err == nil && len(root.Content) == 0:
		return Node{}, syntaxErrorAt(opts.Resource, text, 0, "the file is empty")
	case err != nil:
		return Node{}, explainYAML(text, err, opts.Resource)
	}
	d, err := convertYAML(input, root.Content[0], opts)
	if err != nil {
		return Node{}, err
	}
	d.extra = nextDocument(loader, text, opts.Resource)
	return Node{doc: d}, nil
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
