package draft

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/openapi"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/formats/wildcard"
	"github.com/agentready/agentready/internal/lazy"
)

type contract struct {
	AgentsJSON string              `json:"agentsJson"`
	Info       map[string]string   `json:"info"`
	Sources    []map[string]string `json:"sources"`
	Flows      []*flow             `json:"flows"`
}

type flow struct {
	ID          string   `json:"id"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Actions     []action `json:"actions"`
	Links       []link   `json:"links,omitempty"`
	Fields      struct {
		Parameters []parameter `json:"parameters"`
		Body       *body       `json:"requestBody,omitempty"`
		Responses  struct {
			Success *schema.Sketch  `json:"success"`
			Example json.RawMessage `json:"example,omitempty"`
		} `json:"responses"`
	} `json:"fields"`
}

type action struct {
	ID          string `json:"id"`
	SourceID    string `json:"sourceId"`
	OperationID string `json:"operationId"`
}

type link struct {
	Origin end `json:"origin"`
	Target end `json:"target"`
}

type end struct {
	ActionID  string `json:"actionId"`
	FieldPath string `json:"fieldPath"`
}

type parameter struct {
	Name        string   `json:"name"`
	Type        string   `json:"type,omitempty"`
	Required    bool     `json:"required,omitempty"`
	Description string   `json:"description,omitempty"`
	Enum        []string `json:"enum,omitempty"`
}

type body struct {
	Required bool             `json:"required,omitempty"`
	Content  map[string]media `json:"content"`
}

type media struct {
	Schema  *schema.Sketch  `json:"schema"`
	Example json.RawMessage `json:"example,omitempty"`
}

const (
	sourceID            = "api"
	firstStep, nextStep = "call", "then"
	// bodyDepth is how many levels of a body's fields are spelt out. An answer gets one.
	bodyDepth = 3
)

// AgentsJSON drafts a contract that Wildcard's client loads: a flow for each
// operation, with each input linked, and one for each of the description's own links.
func AgentsJSON(ctx context.Context, opts Options) (*Draft, error) {
	if err := wildcard.CheckSource(opts.Source); err != nil {
		return nil, fmt.Errorf("the source must be a URL such as https://example.com/openapi.json, but %w", err)
	}
	return write(ctx, opts, (*drafter).contract)
}

func (d *drafter) contract() (contract, error) {
	c := contract{AgentsJSON: "0.1.0", Info: map[string]string{}, Sources: []map[string]string{{"id": sourceID, "path": d.Source}}}
	for _, name := range []string{"title", "version", "description"} {
		if c.Info[name] = schema.Public(d.Root.Get("info").Get(name).Scalar()); c.Info[name] == "" {
			d.lacks("fill in", "info."+name)
		}
	}
	taken := map[string]int{firstStep: 1, nextStep: 1}
	for _, entry := range d.chosen {
		if d.ByID(entry.ID) != entry {
			d.lacks("give these an operationId of their own, as they are left out", entry.Name())
			continue
		}
		op := d.operation(entry)
		c.Flows = append(c.Flows, d.flow(taken, op, nil, tree.Node{}))
		for _, answer := range op.Responses {
			declared, _ := d.schemas.Deref(answer.Node)
			for name, written := range declared.Get("links").Members() {
				l, _ := d.schemas.Deref(written)
				switch next := d.linked(l); {
				case next == nil || !strings.HasPrefix(answer.Status, "2") || next.Body != nil && (op.Body != nil || l.Get("requestBody").Exists()):
					d.lacks("write a flow yourself for the links", op.ID+" "+name)
				case d.Operations == nil || slices.Contains(d.Operations, next.ID):
					c.Flows = append(c.Flows, d.flow(taken, op, next, l))
				}
			}
		}
	}
	if c.Flows == nil {
		return c, fmt.Errorf("no operation of %s has an operationId, by which a contract names it", d.Name)
	}
	return c, nil
}

// linked returns the operation that a link of the description leads to, or nil.
func (d *drafter) linked(l tree.Node) *openapi.Operation {
	id := l.Get("operationId").Text()
	if ref := l.Get("operationRef"); strings.HasPrefix(ref.Text(), "#") {
		target, _ := d.schemas.Resolve(ref)
		id = target.Get("operationId").Text()
	}
	if entry := d.ByID(id); entry != nil {
		return d.Operation(entry)
	}
	return nil
}

var wordPattern = lazy.Regexp(`[A-Z]+[a-z\d]*|[a-z\d]+`)

// flow drafts the call of op, and then of next by way of l, unless next is nil.
func (d *drafter) flow(taken map[string]int, op, next *openapi.Operation, l tree.Node) *flow {
	name, last, description := op.ID, op, op.Description
	if next != nil {
		name, last = op.ID+" then "+next.ID, next
		description = cmp.Or(l.Get("description").Text(), strings.TrimSpace(op.Description+" Then: "+next.Description))
	}
	words := strings.ToLower(cmp.Or(strings.Join(wordPattern().FindAllString(name, -1), " "), "flow"))
	f := &flow{Title: strings.ToUpper(words[:1]) + words[1:], Description: schema.Public(description)}
	stem := strings.ReplaceAll(words[:min(len(words), 58)], " ", "_") // the name of a tool may have 64 characters
	for f.ID = stem; taken[f.ID] > 0; f.ID = fmt.Sprintf("%s_%d", stem, taken[stem]) {
		taken[stem]++
	}
	taken[f.ID], f.Fields.Parameters = 1, []parameter{}
	if prose.Fold(f.Description) == prose.Fold(f.Title) || len(strings.Fields(f.Description)) <= 2 {
		d.lacks("say in a sentence what these flows do", f.ID)
	}
	d.call(f, firstStep, op, tree.Node{})
	if next != nil {
		d.call(f, nextStep, next, l.Get("parameters"))
	}
	d.answer(f, last)
	return f
}

// call adds an action, and links each of its inputs: to what the expressions name,
// or else to an input of the flow.
func (d *drafter) call(f *flow, step string, op *openapi.Operation, expressions tree.Node) {
	f.Actions = append(f.Actions, action{step, sourceID, op.ID})
	for _, p := range op.Parameters {
		if p.In == "header" && slices.Contains([]string{"accept", "content-type", "authorization"}, strings.ToLower(p.Name)) {
			continue // OpenAPI says to ignore these
		}
		origin, ok := originOf(f, expressions.Get(p.Name).Text()+expressions.Get(p.In+"."+p.Name).Text())
		if !ok {
			origin = end{f.ID, "parameters." + d.input(f, step, p)}
		}
		f.Links = append(f.Links, link{origin, end{step, "parameters." + p.Name}})
	}
	if op.Body != nil && op.Body.MediaType != "" {
		content := media{Schema: op.Body.Shape.Sketch(bodyDepth, schema.Described)}
		content.Example = d.example(op, op.Body.Content, content.Schema)
		fields := slices.Collect(maps.Values(content.Schema.Properties))
		if content.Example == nil && !slices.ContainsFunc(fields, func(k *schema.Sketch) bool { return k.Example != nil }) {
			d.lacks("add an example of the request body to", f.ID)
		}
		f.Fields.Body = &body{op.Body.Required, map[string]media{op.Body.MediaType: content}}
		f.Links = append(f.Links, link{end{f.ID, "requestBody"}, end{step, "requestBody"}})
	}
}

// originOf reads one of OpenAPI's runtime expressions, if a contract can say the same.
func originOf(f *flow, expression string) (origin end, ok bool) {
	source, pointer, _ := strings.Cut(expression, "#")
	path := strings.NewReplacer("/", ".", "~1", "/", "~0", "~").Replace(pointer)
	switch parts := strings.SplitN(source, ".", 3); {
	case source == "$response.body":
		return end{firstStep, "responses.success" + path}, true
	case source == "$request.body":
		return end{f.ID, "requestBody" + path}, f.Fields.Body != nil
	case len(parts) == 3 && parts[0] == "$request":
		return end{f.ID, "parameters." + parts[2]}, f.takes(parts[2])
	}
	return end{}, false
}

func (f *flow) takes(name string) bool {
	return slices.ContainsFunc(f.Fields.Parameters, func(p parameter) bool { return p.Name == name })
}

// input adds a parameter to the flow, and returns its name there.
func (d *drafter) input(f *flow, step string, p openapi.Parameter) string {
	sketch := p.Shape.Sketch(0, schema.Bare)
	own := parameter{Name: p.Name, Type: sketch.Type, Required: p.Required, Description: schema.Public(p.Description), Enum: sketch.Enum}
	if f.takes(own.Name) {
		own.Name = step + "_" + p.In + "_" + own.Name
	}
	if own.Description == "" {
		d.lacks("describe the parameters", f.ID+" "+own.Name)
	}
	f.Fields.Parameters = append(f.Fields.Parameters, own)
	return own.Name
}

// answer gives the flow the result of op. It has an example only where agents-json
// asks for one, as those of a large API would make the contract too large to read.
func (d *drafter) answer(f *flow, op *openapi.Operation) {
	responses := &f.Fields.Responses
	responses.Success = d.Success(op).Sketch(1, schema.Bare)
	required := slices.DeleteFunc(slices.Clone(f.Fields.Parameters), func(p parameter) bool { return !p.Required })
	if len(required) < 3 || f.Fields.Body != nil {
		return
	}
	for _, r := range op.Responses {
		if strings.HasPrefix(r.Status, "2") && responses.Example == nil {
			responses.Example = d.example(op, r.Content, responses.Success)
		}
	}
	if responses.Example == nil {
		d.lacks(`add "examples" of the parameters to`, f.ID)
	}
}

// example returns the first of the description's that is a small object, fits the
// sketch and holds no credential, or nil.
func (d *drafter) example(op *openapi.Operation, content openapi.Content, sketch *schema.Sketch) json.RawMessage {
	const largest = 100 // values
	candidates := []tree.Node{content.Shape.Keyword("example"), content.Shape.Keyword("examples").Index(0)}
	for _, e := range op.Examples {
		if d.schemas.Shape(e.Schema) == content.Shape {
			candidates = append(candidates, e.Value)
		}
	}
	for _, value := range candidates {
		if value.Kind() == tree.Object && value.Size() <= largest && !holdsSecret(value) && sketch.Fits(value) {
			data, _ := json.Marshal(value.Value()) // it was read as JSON
			return data
		}
	}
	return nil
}

func holdsSecret(example tree.Node) bool {
	return slices.ContainsFunc(slices.Collect(example.Walk()), func(n tree.Node) bool { return check.Secrets(n.Key().Text(), n.Text()) != nil })
}
