package main

import (
	"os"
	"strings"
	"testing"

	"github.com/agentready/agentready/fetch"
)

func TestSurvey(t *testing.T) {
	var out strings.Builder
	if err := survey(t.Context(), &out, fetch.FS(os.DirFS("../../testdata/demo")), []string{"not a site", "ferries.example"}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"skipped:", "https://ferries.example: fail", "flows 1", `agents-json/unknown-operation at line 16: Did you mean "listDepartures"?`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the output lacks %q:\n%s", want, &out)
		}
	}
}
