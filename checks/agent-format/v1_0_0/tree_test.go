package agentformat_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready/check"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/driver"
)

func fileName(i int) string {
	if i == 0 {
		return mainFile
	}
	return fmt.Sprintf("%d.agf.yaml", i)
}

// generate returns size files, each a pipeline of those of its children that exist.
func generate(size int, children func(i int) []int) files {
	f := files{}
	for i := range size {
		var agents, steps []string
		from := "parent.input"
		for _, child := range children(i) {
			if child < size {
				agents = append(agents, fmt.Sprintf("{alias: n%d, source: %s}", child, fileName(child)))
				steps = append(steps, fmt.Sprintf("{agent: n%d, input_mapping: {text: %s.text}}", child, from))
				from = fmt.Sprintf("n%d.output", child)
			}
		}
		if f[fileName(i)] = leaf; agents != nil {
			f[fileName(i)] = head + "action_space: {local_agents: [" + strings.Join(agents, ", ") + "]}\n" +
				"execution_policy: {id: agf.sequential, config: {steps: [" + strings.Join(steps, ", ") + "]}}\n"
		}
	}
	return f
}

// shapes are ways to connect size files. The diamonds have exponentially many paths.
var shapes = []struct {
	name  string
	build func(size int) files
	depth int // for 1,000 files
}{
	{"balanced", func(size int) files {
		return generate(size, func(i int) []int { return []int{3*i + 1, 3*i + 2, 3*i + 3} })
	}, 6},
	{"deep", func(size int) files { return generate(size, func(i int) []int { return []int{i + 1} }) }, 999},
	{"diamonds", func(size int) files { return generate(size, func(i int) []int { return []int{i + 2, i + 1} }) }, 999},
	{"wide", func(size int) files {
		return generate(size, func(i int) (children []int) {
			for child := 1; i == 0 && child < size; child++ {
				children = append(children, child)
			}
			return children
		})
	}, 1},
}

func TestLargeTrees(t *testing.T) {
	for _, shape := range shapes {
		t.Run(shape.name, func(t *testing.T) {
			f := shape.build(1000)
			f[mainFile] += "constraints: {limits: {max_llm_calls: 5}}\n"
			f[fileName(999)] += "constraints: {limits: {max_llm_calls: 6}}\n"
			got := validate(t, agentformat.Options{}, f)
			got.Want(t, "loosened-limit")
			tree := evidenceOf[agentformat.Tree](t, got, "validate-tree")
			wantEqual(t, []int{1000, 1000, 500, shape.depth}, []int{len(got.Requests), tree.AgentCount, len(tree.Agents), tree.Depth})
		})
	}
}

func runJob(t testing.TB, fetcher fetch.Fetcher, limits check.Limits) []evidence.Step {
	t.Helper()
	result, err := check.Run(t.Context(), driver.Job{Target: mainFile, Fetcher: fetcher}, limits, agentformat.New(agentformat.Options{}))
	if err != nil {
		t.Fatal(err)
	}
	return result.Steps[0]
}

func TestTooManyFilesIsALimit(t *testing.T) {
	steps := runJob(t, fetch.FS(shapes[0].build(30).fs()), check.Limits{Files: 10})
	if last := steps[len(steps)-1]; last.Cause != "limit" || len(last.Findings) != 1 {
		t.Errorf("the last step is %+v", last)
	}
}

// The single passes over a graph must agree with following every path in it.
func TestRandomGraphsAgreeWithEveryPath(t *testing.T) {
	const size = 7
	random := rand.New(rand.NewPCG(2, 3))
	for round := range 300 {
		children, limit := make([][]int, size), make([]int, size)
		for i := range size {
			for child := range size {
				if child > i && random.IntN(3) == 0 || round%3 == 0 && random.IntN(15) == 0 {
					children[i] = append(children[i], child)
				}
			}
		}
		f := generate(size, func(i int) []int { return children[i] })
		for i := range size {
			if limit[i] = random.IntN(4); limit[i] > 0 {
				f[fileName(i)] += fmt.Sprintf("constraints: {limits: {max_llm_calls: %d}}\n", limit[i])
			}
		}

		cyclic, depth, loosened := false, 0, map[string]bool{}
		var walk func(i int, ancestors []int)
		walk = func(i int, ancestors []int) {
			if slices.Contains(ancestors, i) {
				cyclic = true
				return
			}
			depth = max(depth, len(ancestors))
			if slices.ContainsFunc(ancestors, func(a int) bool { return limit[a] > 0 && limit[a] < limit[i] }) {
				loosened[fileName(i)] = true
			}
			for _, child := range children[i] {
				walk(child, append(ancestors, i))
			}
		}
		walk(0, nil)

		got, reported := validate(t, agentformat.Options{}, f), map[string]bool{}
		wantEqual(t, cyclic, slices.ContainsFunc(got.Findings(), func(f evidence.Finding) bool { return f.Rule == "cycle" }))
		if cyclic {
			continue
		}
		for _, finding := range got.Findings() {
			reported[finding.Location.Resource] = true
		}
		wantEqual(t, loosened, reported)
		wantEqual(t, depth, evidenceOf[agentformat.Tree](t, got, "validate-tree").Depth)
	}
}

// BenchmarkTree shows that the time for one file stays level as a tree grows.
func BenchmarkTree(b *testing.B) {
	for _, shape := range shapes {
		for _, size := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, size), func(b *testing.B) {
				fetcher := fetch.FS(shape.build(size).fs())
				b.ReportAllocs()
				for b.Loop() {
					if steps := runJob(b, fetcher, check.Limits{}); steps[len(steps)-1].Status != evidence.StatusPass {
						b.Fatal(steps)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*size), "µs/file")
			})
		}
	}
}
