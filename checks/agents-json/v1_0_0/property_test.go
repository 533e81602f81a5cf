package agentsjson_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v4"

	"github.com/agentready/agentready/check/checktest"
	agentsjson "github.com/agentready/agentready/checks/agents-json/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

// verdict is what must not depend on how a file is laid out.
func verdict(r *checktest.Result) []string {
	lines := []string{string(r.Status) + " " + r.Score.String()}
	for _, f := range r.Findings() {
		if f.Rule != "encoding" {
			lines = append(lines, f.Rule)
		}
	}
	slices.Sort(lines)
	return lines
}

// shuffled writes v as JSON with its keys in any order and any white space.
func shuffled(rng *rand.Rand, v any) string {
	space := func() string { return []string{"", "", " ", "\n", "\r\n\t"}[rng.IntN(5)] }
	var parts []string
	switch v := v.(type) {
	case map[string]any:
		names := slices.Sorted(maps.Keys(v))
		rng.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		for _, name := range names {
			parts = append(parts, space()+shuffled(rng, name)+":"+space()+shuffled(rng, v[name]))
		}
		return "{" + strings.Join(parts, ",") + space() + "}"
	case []any:
		for _, item := range v {
			parts = append(parts, space()+shuffled(rng, item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	text, _ := json.Marshal(v)
	return string(text)
}

func inUTF16(text string) string {
	encoded := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

func TestLayoutChangesNoVerdict(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range slices.Concat(shapeCases, actionCases, flowCases, exampleCases, securityCases) {
		if c.routes != nil {
			continue
		}
		s := c.site()
		want := verdict(s.scan(t))
		var plain any
		if err := json.Unmarshal([]byte(shuffled(rng, s.api)), &plain); err != nil {
			t.Fatal(err)
		}
		twin, err := yaml.Marshal(plain)
		if err != nil {
			t.Fatal(err)
		}
		for form, routes := range map[string]fetchtest.Routes{
			"shuffled":  {preferred: fetchtest.JSON(shuffled(rng, s.contract)), "/openapi.json": fetchtest.JSON(shuffled(rng, s.api))},
			"UTF-16":    {preferred: fetchtest.JSON(inUTF16(shuffled(rng, s.contract))), "/openapi.json": fetchtest.JSON(inUTF16(string(twin)))},
			"YAML twin": {"/openapi.json": fetchtest.Text(string(twin))},
		} {
			s.routes = routes
			if diff := cmp.Diff(want, verdict(s.scan(t))); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", c.name, form, diff)
			}
		}
	}
}

func TestAddingADefectNeverRaisesTheScore(t *testing.T) {
	defects := list(
		`/agentsJson = "3.0.0"`, `/info`, `/auth = 7`, `/x-login/password = "t1de&Table"`, `/sources/- = {"id": "gone", "path": "/gone"}`,
		flow+`/loop = 1`, flow+`/description`, flow+`/actions/1/operationId = "nope"`, flow+`/links/2/target/actionId = "nope"`,
		param+`/description`, example+`/seatsLeft = "x"`, success+`/properties/leavesAt/type = "date"`, midOrigin+` = "response.id"`,
		findPiers+`/summary`, findPiers+`/responses/402 = {"description": "Pay."}`, pier+`/required = true`,
	)
	rng := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		rng.Shuffle(len(defects), func(i, j int) { defects[i], defects[j] = defects[j], defects[i] })
		before := 100
		for n := 1; n <= len(defects); n++ {
			after := newSite(defects[:n]...).scan(t).Score.Points
			if after > before || after == 100 {
				t.Fatalf("the score went from %d to %d with the last of %q", before, after, defects[:n])
			}
			before = after
		}
	}
}

// pointers lists every place in v.
func pointers(v any, at string) (all []string) {
	switch v := v.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			all = append(all, pointers(v[name], at+"/"+strings.ReplaceAll(name, "/", "~1"))...)
		}
	case []any:
		for i, item := range v {
			all = append(all, pointers(item, at+"/"+string(rune('0'+i)))...)
		}
	}
	return append(all, at)
}

func TestAnyValueAnywhereIsJudged(t *testing.T) {
	clean := newSite()
	for _, pointer := range slices.Concat(pointers(clean.contract, ""), pointers(clean.api, "api")) {
		for _, value := range list(`null`, `true`, `-1e999`, `""`, `"x.y[0]"`, `[null]`, `{}`, `{"$ref": "#"}`) {
			if got := newSite(pointer + " = " + value).scan(t); got.Status == evidence.StatusError {
				t.Errorf("%s = %s: could not look: %+v", pointer, value, got.Findings())
			}
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, c := range allCases() {
		if s := c.site(); c.says != "Growth" && c.says != "Values" {
			contract, _ := json.Marshal(s.contract)
			api, _ := json.Marshal(s.api)
			f.Add(string(contract), string(api))
		}
	}
	f.Fuzz(func(t *testing.T, contract, api string) {
		fake := fetchtest.New(fetchtest.Routes{preferred: fetchtest.JSON(contract), "*": fetchtest.Text(api)})
		first := checktest.Run(t, agentsjson.New(agentsjson.Options{}), fake) // which fails on a panic
		if diff := cmp.Diff(first, checktest.Run(t, agentsjson.New(agentsjson.Options{}), fake)); diff != "" {
			t.Errorf("two runs differ:\n%s", diff)
		}
	})
}
