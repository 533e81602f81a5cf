package main

import (
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func TestEveryLineNamesItsSite(t *testing.T) {
	var out strings.Builder
	logger := slog.New(slog.NewTextHandler(&out, &slog.HandlerOptions{Level: slog.LevelDebug}))
	web := fetchtest.New(fetchtest.Routes{
		"https://up.example/robots.txt":   fetchtest.Redirect("/rules.txt?visitor=7"),
		"/rules.txt":                      fetchtest.Text("User-agent: *\nAllow: /\n"),
		"https://down.example/robots.txt": {Err: &fetch.Error{Cause: fetch.CauseRefused}},
	})
	scanner, err := agentready.New(agentready.WithFetcher(web), agentready.WithOnly("robots-txt"), agentready.WithHooks(logTo(logger)))
	if err != nil {
		t.Fatal(err)
	}
	for _, err := range scanner.ScanAll(t.Context(), slices.Values([]string{"up.example", "down.example"})) {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, want := range []string{
		`DEBUG msg=request site=https://up.example method=GET url=https://up.example/rules.txt took=\S+ status=200 bytes=23`,
		`DEBUG msg=check site=https://up.example id=robots-txt took=\S+s`,
		`INFO msg=scan site=https://up.example status=pass score=100 requests=\d+ took=\S+s`,
		`WARN msg="request failed" site=https://down.example method=GET url=https://down.example/robots.txt took=\S+ cause=refused`,
		`INFO msg=scan site=https://down.example status=error`,
	} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("no line matches %s:\n%s", want, &out)
		}
	}
}
