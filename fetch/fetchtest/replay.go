package fetchtest

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/agentready/agentready/fetch/warc"
)

// Replay returns a fetcher that answers as a site did in a recording, such as
// "agentready scan --record" writes. An empty site means the only one in the
// file. It ends the test if the file cannot be read or lacks the site.
func Replay(t testing.TB, file, site string) *warc.Replay {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	recording, err := warc.NewReader(t.Context(), bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	sites := slices.Collect(recording.Sites())
	if site == "" && len(sites) == 1 {
		site = sites[0]
	}
	if !recording.Has(site) {
		t.Fatalf("%s has finished scans of %q; name one of them, not %q", file, sites, site)
	}
	replay, err := recording.Replay(t.Context(), site)
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return replay
}
