package agentformat_test

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready/check/checktest"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
)

const (
	mainFile = "main.agf.yaml"

	// head takes the first nine lines of a file.
	head = `schema_version: "1.0.0"
metadata:
  id: sample
  name: Sample
  version: 1.0.0
  description: An agent for tests.
interface:
  input: {type: object, properties: {text: {type: string}, size: {type: integer}, rows: {type: array, items: {properties: {cell: {type: string}}}}}, required: [text]}
  output: {type: object, properties: {text: {type: string}, score: {type: number}}}
`
	react = `execution_policy:
  id: agf.react
  config:
    model: small
    instructions: Be brief.
`
	leaf = head + react
)

// files maps paths to contents.
type files map[string]string

func (f files) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

// withChildren returns f, with main, and with a.agf.yaml and b.agf.yaml unless it has them.
func withChildren(main string, f files) files {
	all := files{mainFile: main, "a.agf.yaml": leaf, "b.agf.yaml": leaf}
	for name, text := range f {
		all[name] = text
	}
	return all
}

func validate(t testing.TB, opts agentformat.Options, f files) *checktest.Result {
	t.Helper()
	return checktest.RunFile(t, agentformat.New(opts), f.fs(), mainFile)
}

// edit replaces the first old in text, which must have one.
func edit(text, old, replacement string) string {
	if !strings.Contains(text, old) {
		panic("the fixture has no " + old)
	}
	return strings.Replace(text, old, replacement, 1)
}

// policy returns an agent that has the sub-agents a and b.
func policy(id, config string) string {
	return head + "action_space: {local_agents: [{alias: a, source: a.agf.yaml}, {alias: b, source: b.agf.yaml}]}\n" +
		"execution_policy: {id: " + id + ", config: " + config + "}\n"
}

// twoSteps returns a policy that runs a, then b, each with its text from a path.
func twoSteps(id, pathOfA, pathOfB string) string {
	return policy(id, "{steps: [{agent: a, input_mapping: {text: '"+pathOfA+"'}}, {agent: b, input_mapping: {text: '"+pathOfB+"'}}]}")
}

func prompt(template string) string { return leaf + "    user_prompt_template: '" + template + "'\n" }

// withInput returns a reasoning agent with this input schema.
func withInput(schema string) string { return edit(leaf, "  input: ", "  input: "+schema+" # ") }

// actions returns a reasoning agent with this action_space.
func actions(space string) string { return leaf + "action_space: " + space + "\n" }

// runs returns a reasoning agent with a sub-agent for each source.
func runs(sources ...string) string {
	var b strings.Builder
	b.WriteString(leaf + "action_space:\n  local_agents:\n")
	for i, source := range sources {
		b.WriteString("    - {alias: sub" + strconv.Itoa(i) + ", source: '" + source + "'}\n")
	}
	return b.String()
}

// registry knows the policies that it lists.
type registry []string

func (r registry) HasPolicy(_ context.Context, ref string) (bool, error) {
	return slices.Contains(r, ref), nil
}

const helpdeskRoot = "helpdesk.agf.yaml"

var helpdeskRegistry = registry{"example.privacy.redact-v2", "example.brand.tone"}

// helpdesk returns a faultless tree that uses every policy.
func helpdesk(t testing.TB) files {
	t.Helper()
	f, dir := files{}, os.DirFS("testdata/helpdesk")
	err := fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(dir, name)
		f[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return f
}
