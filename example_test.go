package agentready_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/agentready/agentready"
	agentsjson "github.com/agentready/agentready/checks/agents-json/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/score"
)

func ExampleScan() {
	// Without WithFetcher, the scan goes to the network.
	site := fetch.FS(os.DirFS("testdata/demo"))
	rep, err := agentready.Scan(context.Background(), "ferries.example", agentready.WithFetcher(site))
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range rep.Findings() {
		if f.Severity == evidence.SeverityFail {
			fmt.Printf("%s\n%s\n%s\n", f.Location, f.Message, f.Fix)
		}
	}
	// Output:
	// https://ferries.example/.well-known/agents.json:16:68
	// operation "listDeparture" is not in source "ferries"
	// Did you mean "listDepartures"?
}

func ExampleValidate() {
	file := agentready.File{Name: "agents.json", Content: []byte(`{"agentsJson": "0.1.0",}`)}
	rep, err := agentready.Validate(context.Background(), file)
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range rep.Findings() {
		fmt.Println(f.Location, f.Message)
	}
	// Output: agents.json:1:23 the document is not JSON: JSON does not allow a trailing comma
}

func ExampleWithSuite() {
	suite := score.Suite{Name: "house", Version: "1.0.0", Entries: []score.Entry{
		{ID: "robots-txt", Weight: 3},
		{ID: "llms-txt", Weight: 5},
		{ID: "agents-json"},
	}}
	rep, err := agentready.Scan(context.Background(), "example.com",
		agentready.WithSuite(suite),
		agentready.WithCheck(agentsjson.New(agentsjson.Options{IfAbsent: evidence.StatusNotApplicable})),
		agentready.WithFetcher(fetchtest.New(nil)))
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range rep.Checks {
		fmt.Println(c.ID, c.Weight, c.Status)
	}
	// Output:
	// robots-txt 3 pass
	// llms-txt 5 warn
	// agents-json 1 not_applicable
}

func ExampleScanner_ScanAll() {
	scanner, err := agentready.New(agentready.WithOnly("agents-json"), agentready.WithFetcher(fetchtest.New(nil)))
	if err != nil {
		log.Fatal(err)
	}
	for rep, err := range scanner.ScanAll(context.Background(), slices.Values([]string{"a.example", "b.example"})) {
		if err != nil {
			log.Print(err)
			continue
		}
		fmt.Println(rep.Target, rep.Score)
	}
	// Unordered output:
	// https://a.example 10
	// https://b.example 10
}
