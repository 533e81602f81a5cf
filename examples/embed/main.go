// Embed shows agentready inside a scanner that has an http.Client and a result
// type of its own.
//
//	go run ./examples/embed example.com example.org
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/agentready/agentready"
	agentsjson "github.com/agentready/agentready/checks/agents-json/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/report"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: embed SITE...")
	}
	// The client lends its transport and timeout, and the address guard stays on.
	client := &http.Client{Timeout: 10 * time.Second}
	fetcher, err := fetch.NewHTTP(fetch.HTTPOptions{Client: client, UserAgent: "my-scanner/1.0"})
	if err != nil {
		log.Fatal(err)
	}
	if err := survey(context.Background(), os.Stdout, fetcher, os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

// survey prints one line for each site, and one for each failure.
func survey(ctx context.Context, w io.Writer, fetcher fetch.Fetcher, sites []string) error {
	scanner, err := agentready.New(agentready.WithFetcher(fetcher))
	if err != nil {
		return err
	}
	for rep, err := range scanner.ScanAll(ctx, slices.Values(sites)) {
		if err != nil {
			fmt.Fprintln(w, "skipped:", err)
			continue
		}
		flows, _ := report.EvidenceOf[agentsjson.Flows](rep)
		fmt.Fprintf(w, "%s: %s, score %s, flows %d\n", rep.Target, rep.Status, rep.Score, flows.FlowCount)
		for c, f := range rep.Findings() {
			if f.Severity == evidence.SeverityFail {
				fmt.Fprintf(w, "  %s/%s at line %d: %s\n", c.ID, f.Rule, f.Location.Line, f.Fix)
			}
		}
	}
	return nil
}
