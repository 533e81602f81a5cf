package openapi_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

// published returns the names of the reference descriptions that match pattern.
func published(t testing.TB, pattern string) []string {
	t.Helper()
	root := os.Getenv("AGENTREADY_REFERENCE")
	if root == "" {
		t.Skip("AGENTREADY_REFERENCE is not set")
	}
	names, err := filepath.Glob(filepath.Join(root, "corpus", pattern))
	if err != nil || len(names) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return names
}

func serve(t testing.TB, name string) *fetchtest.Site {
	t.Helper()
	stored, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	var r io.Reader = bytes.NewReader(stored)
	if filepath.Ext(name) == ".gz" {
		if r, err = gzip.NewReader(r); err != nil {
			t.Fatal(err)
		}
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return fetchtest.New(site(string(text)))
}

// The published files that break a rule of OpenAPI, as kin-openapi agrees.
var invalidFiles = []string{"linkup", "resend", "slack"}

func TestPublishedDescriptionsAreUsable(t *testing.T) {
	for _, name := range slices.Concat(published(t, "*/*/*openapi.[jy]*"), published(t, "large/*.json.gz")) {
		got := checktest.Run(t, standard(), serve(t, name))
		valid := !slices.ContainsFunc(got.Findings(), func(f evidence.Finding) bool { return strings.HasPrefix(f.Rule, "bad-") || f.Rule == "invalid" })
		if got.Status != evidence.StatusPass && got.Status != evidence.StatusWarn || valid == slices.Contains(invalidFiles, filepath.Base(filepath.Dir(name))) {
			t.Errorf("%s: %s: %v", name, got.Status, got.Step("validate-description").Findings)
		}
	}
}

func BenchmarkLargeDescription(b *testing.B) {
	site := serve(b, published(b, "large/*.json.gz")[0])
	for b.Loop() {
		checktest.Run(b, standard(), site)
	}
}
