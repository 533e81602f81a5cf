// Customcheck adds a check of its own, for security.txt, to the default suite.
//
//	go run ./examples/customcheck example.com
package main

import (
	"context"
	"errors"
	"log"
	"os"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/checks"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: customcheck SITE")
	}
	rep, err := scan(context.Background(), os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	w, err := report.NewWriter(os.Stdout, report.Text, report.WriterOptions{})
	if err == nil {
		err = errors.Join(w.Write(rep), w.Close())
	}
	if err != nil {
		log.Fatal(err)
	}
}

// scan registers the check and pins it in a suite. For a single version with
// its own weight, agentready.WithCheck(securityTxt{}) does the same.
func scan(ctx context.Context, site string, opts ...agentready.Option) (*report.Report, error) {
	registry := checks.Registry()
	if err := registry.Register(securityTxt{}); err != nil {
		return nil, err
	}
	suite := checks.SuiteV1().With(score.Entry{ID: "security-txt", Version: "1.0.0", Weight: 2})
	return agentready.Scan(ctx, site, append(opts, agentready.WithRegistry(registry), agentready.WithSuite(suite))...)
}
