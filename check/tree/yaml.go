package tree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/lazy"
	"github.com/agentready/agentready/internal/limit"
	"github.com/agentready/agentready/internal/source"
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

// explainYAML names the mistake that a person most likely made.
func explainYAML(text []byte, err error, resource string) *SyntaxError {
	failed, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return syntaxErrorAt(resource, text, 0, err.Error())
	}
	if failed.Mark.Line == 0 {
		control := bytes.IndexFunc(text, func(r rune) bool {
			return r < ' ' && !strings.ContainsRune(jsonSpace, r) || r >= 0x7f && r < 0xa0 && r != 0x85
		})
		return syntaxErrorAt(resource, text, max(control, 0), failed.Message)
	}
	lines := source.NewLines(text)
	at := evidence.Location{Resource: resource, Line: failed.Mark.Line, Column: cmp.Or(failed.Mark.Column, 1)}
	reason := failed.Message
	if start, ok := lines.Offset(at.Line, 1); ok {
		line := text[start:]
		if indent := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]; bytes.IndexByte(indent, '\t') >= 0 {
			at.Column = bytes.IndexByte(indent, '\t') + 1
			return &SyntaxError{"the line is indented with a tab; YAML allows only spaces", at}
		}
	}
	for line := max(at.Line-1, 1); line <= at.Line; line++ {
		if offset, ok := noBreakSpace(lines, line); ok {
			return syntaxErrorAt(resource, text, offset, "a no-break space (U+00A0) stands where only a plain space may")
		}
	}
	if strings.Contains(reason, "mapping values are not allowed") {
		reason += ` (quote a value that holds ": ", or correct the indentation)`
	} else if failed.ContextMsg != "" && failed.ContextMark.Line > 0 && failed.ContextMark.Line != at.Line {
		reason += fmt.Sprintf(" %s that starts on line %d", failed.ContextMsg, failed.ContextMark.Line)
	}
	return &SyntaxError{reason, at}
}

// noBreakSpace finds one in the indent of a line or after its first colon, as in
// text that was pasted from a web page.
func noBreakSpace(lines *source.Lines, line int) (offset int, ok bool) {
	start, ok := lines.Offset(line, 1)
	_, text := lines.Around(start, 1024)
	before, _, found := bytes.Cut(text, []byte("\u00a0"))
	misplaced := len(bytes.Trim(before, " -")) == 0 || bytes.IndexByte(before, ':') == len(before)-1
	return start + len(before), ok && found && misplaced
}

type yamlValue struct {
	text         string
	line, column int32
}

// A converter copies YAML nodes into a document.
type converter struct {
	ctx       context.Context
	doc       *document
	opts      Options
	expanding map[*yaml.Node]bool // anchors whose aliases are being followed
	anchored  int                 // the collections around the current value that have an anchor
	growth    int                 // what aliases have added
	allowance int
}

func convertYAML(in *yamlInput, root *yaml.Node, opts Options) (*document, error) {
	if in.altered {
		restore(root)
	}
	c := converter{
		ctx: in.ctx, opts: opts, expanding: map[*yaml.Node]bool{},
		doc: &document{resource: opts.Resource, source: in.text, lines: source.NewLines(in.text), yaml: make([]yamlValue, 0, in.cost)},
		// A small file gets a small allowance, so that many cannot add up.
		allowance: min(opts.Growth, opts.Growth/50+in.cost*100),
	}
	return c.doc, c.value(root, 0)
}

func (c *converter) add(n *yaml.Node, kind Kind, text string) (uint32, error) {
	if c.doc.size%cancelEvery == 0 && c.ctx.Err() != nil {
		return 0, context.Cause(c.ctx)
	}
	c.doc.yaml = append(c.doc.yaml, yamlValue{text, int32(n.Line), int32(n.Column)})
	e := entry{start: uint32(len(c.doc.yaml) - 1), kind: kind}
	if len(c.expanding)+c.anchored == 0 && kind != Null {
		e.end = writtenLength(n)
	}
	return c.doc.add(e), c.grow(text)
}

// grow charges for one value that an alias brought in; long text counts as several.
func (c *converter) grow(text string) error {
	if len(c.expanding) == 0 {
		return nil
	}
	if c.growth += 1 + len(text)/32; c.growth > c.allowance {
		return c.opts.passed("Growth", fmt.Sprintf("%d values added by YAML aliases", c.allowance))
	}
	return nil
}

func (c *converter) fault(n *yaml.Node, reason string) error {
	return &SyntaxError{reason, evidence.Location{Resource: c.opts.Resource, Line: n.Line, Column: n.Column}}
}

// through calls use with n, or with what n is an alias of.
func (c *converter) through(n *yaml.Node, use func(*yaml.Node) error) error {
	if n.Kind != yaml.AliasNode {
		return use(n)
	}
	if n.Alias == nil || c.expanding[n.Alias] {
		return c.fault(n, fmt.Sprintf("the alias *%s is inside its own anchor", n.Value))
	}
	if len(c.expanding) >= c.opts.Depth {
		return c.opts.tooDeep()
	}
	c.expanding[n.Alias] = true
	defer delete(c.expanding, n.Alias)
	if err := c.grow(""); err != nil {
		return err
	}
	return use(n.Alias)
}

func (c *converter) value(n *yaml.Node, depth int) error {
	switch {
	case n.Kind == yaml.AliasNode:
		return c.through(n, func(anchor *yaml.Node) error { return c.value(anchor, depth) })
	case n.Kind == yaml.ScalarNode:
		kind, text := resolveScalar(n)
		_, err := c.add(n, kind, text)
		return err
	case depth >= c.opts.Depth:
		return c.opts.tooDeep()
	}
	if n.Anchor != "" {
		c.anchored++
		defer func() { c.anchored-- }()
	}
	kind := Array
	if n.Kind == yaml.MappingNode {
		kind = Object
	}
	at, err := c.add(n, kind, "")
	if err == nil && kind == Object {
		err = c.members(n, depth+1, nil)
	}
	for i := 0; err == nil && kind == Array && i < len(n.Content); i++ {
		err = c.value(n.Content[i], depth+1)
	}
	c.doc.entry(at).end = c.doc.size
	return err
}

// members adds the pairs of a mapping, then those of the mappings merged into
// it. When n is itself being merged, taken holds the keys that override its own.
func (c *converter) members(n *yaml.Node, depth int, taken map[string]bool) error {
	var merged []*yaml.Node
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		var err error
		switch name := keyNode(key); {
		case name.Kind != yaml.ScalarNode:
			err = c.fault(key, "a key is a list or mapping (quote a value that starts with { or [)")
		case name.Value == "<<" && name.Style == 0 && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case name.Value == "<<" && name.Style == 0:
			merged = append(merged, value)
		case taken[name.Value]:
			err = c.grow(name.Value)
		default:
			err = c.member(key, value, depth)
		}
		if err != nil {
			return err
		}
	}
	if taken == nil && merged == nil {
		return nil
	}
	if taken == nil {
		taken = map[string]bool{}
	}
	for i := 0; i < len(n.Content); i += 2 {
		taken[keyNode(n.Content[i]).Value] = true
	}
	return c.merge(merged, depth, taken)
}

func (c *converter) merge(sources []*yaml.Node, depth int, taken map[string]bool) error {
	for _, source := range sources {
		err := c.through(source, func(mapping *yaml.Node) error {
			if mapping.Kind != yaml.MappingNode {
				return c.fault(source, "the merge key << needs a mapping, or a list of mappings")
			}
			return c.members(mapping, depth, taken)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *converter) member(key, value *yaml.Node, depth int) error {
	err := c.through(key, func(name *yaml.Node) error {
		at, err := c.add(key, String, name.Value)
		c.doc.entry(at).isKey = true
		return err
	})
	if err != nil {
		return err
	}
	return c.value(value, depth)
}

func keyNode(key *yaml.Node) *yaml.Node {
	if key.Kind == yaml.AliasNode && key.Alias != nil {
		return key.Alias
	}
	return key
}

// resolveScalar returns the kind of a scalar by the YAML 1.2 core schema, and
// its text as JSON spells it. Infinity and NaN, which JSON lacks, stay strings.
func resolveScalar(n *yaml.Node) (Kind, string) {
	typed := n.Style&yaml.TaggedStyle != 0 && (n.Tag == "!!int" || n.Tag == "!!float" || n.Tag == "!!bool" || n.Tag == "!!null")
	if n.Style != 0 && !typed {
		return String, n.Value
	}
	switch n.Value {
	case "", "~", "null", "Null", "NULL":
		return Null, "null"
	case "true", "True", "TRUE":
		return Bool, "true"
	case "false", "False", "FALSE":
		return Bool, "false"
	}
	if number, ok := jsonNumber(n.Value); ok {
		return Number, number
	}
	return String, n.Value
}

// decimal matches a number of the core schema: its minus sign, its whole part less the
// zeros before it, its point, its fraction and its exponent.
var decimal = lazy.Regexp(`^(?:\+|(-))?0*(\d*)(?:(\.)(\d*))?([eE][-+]?\d+)?$`)

func jsonNumber(s string) (string, bool) {
	if s[0] > '9' {
		return "", false
	}
	if strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0o") {
		n, err := strconv.ParseUint(s, 0, 64)
		return strconv.FormatUint(n, 10), err == nil && !strings.Contains(s, "_")
	}
	m := decimal().FindStringSubmatch(s)
	if m == nil || !strings.ContainsAny(strings.TrimSuffix(s, m[5]), "0123456789") {
		return "", false
	}
	if m[3] != "" {
		m[4] = cmp.Or(m[4], "0")
	}
	return m[1] + cmp.Or(m[2], "0") + m[3] + m[4] + m[5], true
}

// toClosingQuote stands for the length of a quoted scalar, which is measured
// only when it is asked for.
const toClosingQuote = math.MaxUint32

// writtenLength returns the bytes that a scalar takes if it is on one line, or
// zero if text put in its place might not simply replace its value.
func writtenLength(n *yaml.Node) uint32 {
	switch {
	case n.Kind != yaml.ScalarNode || n.Anchor != "":
		return 0
	case n.Style == 0:
		return uint32(len(n.Value))
	case n.Style == yaml.SingleQuotedStyle || n.Style == yaml.DoubleQuotedStyle:
		return toClosingQuote
	default:
		return 0
	}
}

// yamlEnd returns the offset after a scalar, if the source bears it out.
func (d *document) yamlEnd(e *entry) (int, bool) {
	value := d.yaml[e.start]
	start, ok := d.lines.Offset(int(value.line), int(value.column))
	rest := d.source[start:]
	switch {
	case !ok || e.end == 0 || len(rest) == 0 || rest[0] == '!':
		return 0, false
	case e.end == toClosingQuote:
		length, ok := quotedLength(rest)
		return start + length, ok
	case e.kind == String:
		return start + int(e.end), bytes.HasPrefix(rest, []byte(value.text))
	default:
		return start + int(e.end), true
	}
}

// quotedLength measures the quoted scalar that starts text, if it ends on its line.
func quotedLength(text []byte) (int, bool) {
	quote, escaped := text[0], false
	for i := 1; i < len(text) && text[i] != '\n' && text[i] != '\r'; i++ {
		switch c := text[i]; {
		case escaped:
			escaped = false
		case quote == '"' && c == '\\', quote == '\'' && bytes.HasPrefix(text[i:], []byte("''")):
			escaped = true
		case c == quote:
			return i + 1, quote == '"' || quote == '\''
		}
	}
	return 0, false
}
