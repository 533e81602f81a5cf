package agentsjson_test

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agentready/agentready/check/checktest"
	agentsjson "github.com/agentready/agentready/checks/agents-json/v1_0_0"
	"github.com/agentready/agentready/fetch/fetchtest"
)

var (
	//go:embed testdata/agents.json
	cleanContract string
	//go:embed testdata/openapi.json
	cleanAPI string
)

const (
	preferred = "/.well-known/agents.json"

	// Pointers into the clean site. Those that start with "api" are in its source.
	flow       = "/flows/0"
	param      = flow + "/fields/parameters/0"
	success    = flow + "/fields/responses/success"
	example    = flow + "/fields/responses/example"
	midOrigin  = flow + "/links/1/origin/fieldPath"
	midTarget  = flow + "/links/1/target/fieldPath"
	findPiers  = "api/paths/~1piers/get"
	departures = "api/paths/~1piers~1{pierId}~1departures/get"
	pier       = "api/components/schemas/Pier"
)

// madeUp has the form of a credential, and is none.
const madeUp = "h3Vq8ZtK2mWx7RbN4cLp9DfY6sJg1TeA"

// A site is a clean contract and its source, to be edited.
type site struct {
	contract, api any
	routes        fetchtest.Routes
}

func decode(text string) any {
	var v any
	dec := json.NewDecoder(strings.NewReader(text))
	dec.UseNumber()
	if err := dec.Decode(&v); err != nil {
		panic(err.Error() + ": " + text)
	}
	return v
}

// newSite applies edits, each "pointer = JSON", or a bare pointer to remove a value.
func newSite(edits ...string) *site {
	s := &site{contract: decode(cleanContract), api: decode(cleanAPI), routes: fetchtest.Routes{}}
	for _, e := range edits {
		pointer, value, _ := strings.Cut(e, " = ")
		root := &s.contract
		if rest, ok := strings.CutPrefix(pointer, "api"); ok {
			root, pointer = &s.api, rest
		}
		*root = edit(*root, strings.Split(pointer, "/")[1:], value)
	}
	return s
}

func edit(at any, path []string, value string) any {
	if len(path) == 0 {
		return decode(value)
	}
	remove := len(path) == 1 && value == ""
	if list, ok := at.([]any); ok {
		i, err := strconv.Atoi(path[0])
		if err != nil {
			i, list = len(list), append(list, nil)
		}
		if remove {
			return slices.Delete(list, i, i+1)
		}
		list[i] = edit(list[i], path[1:], value)
		return list
	}
	object, ok := at.(map[string]any)
	if !ok {
		object = map[string]any{}
	}
	if name := strings.ReplaceAll(path[0], "~1", "/"); remove {
		delete(object, name)
	} else {
		object[name] = edit(object[name], path[1:], value)
	}
	return object
}

func (s *site) fake() *fetchtest.Site {
	routes := fetchtest.Routes{preferred: fetchtest.JSON(s.contract), "/openapi.json": fetchtest.JSON(s.api)}
	for path, reply := range s.routes {
		routes[path] = reply
	}
	return fetchtest.New(routes)
}

func (s *site) scan(t testing.TB) *checktest.Result {
	t.Helper()
	return checktest.Run(t, agentsjson.New(agentsjson.Options{}), s.fake())
}

// A ruleCase is the clean site with some changes, and all that must be found in it.
type ruleCase struct {
	name   string
	edits  []string
	routes fetchtest.Routes
	want   []string
	says   string // in some message or fix
}

func list(items ...string) []string { return items }

func (c ruleCase) site() *site {
	s := newSite(c.edits...)
	s.routes = c.routes
	return s
}
