package check_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

var ruleNoHumans = check.Rule{ID: "absent", Severity: evidence.SeverityWarn, Fix: "Publish /humans.txt."}

type humansTxt struct{}

func (humansTxt) Meta() check.Meta {
	return check.Meta{ID: "humans-txt", Version: "1.0.0", Rules: []check.Rule{ruleNoHumans}}
}

func (humansTxt) Steps() []check.Step {
	find := func(ctx context.Context, target *check.Target, out *check.Outcome) error {
		_, err := target.Get(ctx, check.Resource{URL: "/humans.txt"})
		if errors.Is(err, check.ErrAbsent) {
			out.Report(ruleNoHumans, nil, "%v", err)
			return nil
		}
		return err // if it is not nil, the step could not look
	}
	return []check.Step{{ID: "find", Weight: 1, Run: find}}
}

func Example() {
	rep, err := agentready.Scan(context.Background(), "example.com",
		agentready.WithCheck(humansTxt{}), agentready.WithOnly("humans-txt"), agentready.WithFetcher(fetchtest.New(nil)))
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range rep.Findings() {
		fmt.Println(rep.Score, f.Message)
	}
	// Output: 50 https://example.com/humans.txt answers 404
}
