package agentsjson_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/agentready/agentready/check"
	agentsjson "github.com/agentready/agentready/checks/agents-json/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/internal/driver"
	"github.com/agentready/agentready/internal/synthetic"
	"github.com/agentready/agentready/score"
)

// BenchmarkGrowth shows time and memory at two sizes, ten times apart, in each
// dimension of a contract.
func BenchmarkGrowth(b *testing.B) {
	operations := func(n int, id func(int) string) (ids []string) {
		for i := range n {
			ids = append(ids, id(i))
		}
		return ids
	}
	small, first := synthetic.API{Operations: 10, Schemas: 10, Properties: 10}, []string{synthetic.OperationID(0)}
	for _, dimension := range []struct {
		name   string
		status evidence.Status
		at     func(n int) (synthetic.API, [][]string)
	}{
		{"flows", evidence.StatusPass, func(n int) (synthetic.API, [][]string) { return small, slices.Repeat([][]string{first}, n) }},
		{"links", evidence.StatusPass, func(n int) (synthetic.API, [][]string) { return small, [][]string{slices.Repeat(first, n)} }},
		{"operations", evidence.StatusWarn, func(n int) (synthetic.API, [][]string) {
			return synthetic.API{Operations: n, Schemas: 10, Properties: 10}, [][]string{operations(n, synthetic.OperationID)}
		}},
		{"properties", evidence.StatusPass, func(n int) (synthetic.API, [][]string) {
			return synthetic.API{Operations: 10, Schemas: 10, Properties: n}, [][]string{slices.Repeat(first, 2)}
		}},
		{"findings", evidence.StatusFail, func(n int) (synthetic.API, [][]string) {
			return small, [][]string{operations(n, func(i int) string { return fmt.Sprint("operaton", i) })}
		}},
	} {
		for _, n := range []int{300, 3000} {
			b.Run(fmt.Sprint(dimension.name, "/", n), func(b *testing.B) {
				api, flows := dimension.at(n)
				site := fetchtest.New(fetchtest.Routes{preferred: fetchtest.JSON(synthetic.Contract("/api", flows...)), "/api": fetchtest.JSON(api.JSON())})
				job, c := driver.Job{Target: "https://example.com", Fetcher: site}, agentsjson.New(agentsjson.Options{})
				b.ReportAllocs()
				for b.Loop() {
					result, err := check.Run(b.Context(), job, check.Limits{}, c)
					if err != nil {
						b.Fatal(err)
					}
					if status, _ := score.DefaultPolicy().Check(result.Steps[0]); status != dimension.status {
						b.Fatalf("status %s: %+v", status, result.Steps)
					}
				}
			})
		}
	}
}
