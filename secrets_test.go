package agentready_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/fetch/warc"
)

func TestKeysToAPreviewAreInNoReport(t *testing.T) {
	const key = "9f2c41d07be8a5136cd0e47f1b9a3c58"
	for _, c := range []struct {
		path, moved string
		shown       bool
	}{
		{path: "/preview/" + key + "/"},
		{moved: "?x-vercel-protection-bypass=" + key},
		{moved: "?_vercel_share=" + key},
		{moved: "?preview_token=" + key},
		{moved: "?invite_token=" + key},
		{moved: "?next_page_token=" + key, shown: true},
	} {
		site := millSite(fetchtest.Routes{"/flour": fetchtest.Redirect("/meal" + c.moved)})
		rep, err := agentready.Scan(t.Context(), mill+c.path, agentready.WithFetcher(site))
		must(t, err)
		if text, _ := json.Marshal(rep); bytes.Contains(text, []byte(key)) != c.shown {
			t.Errorf("%s%s: shown is not %v", c.path, c.moved, c.shown)
		}
	}
	const words = "/how-we-grind-spelt-in-2026-and-why/"
	if rep, err := agentready.Scan(t.Context(), mill+words, agentready.WithFetcher(millSite(nil))); err != nil || rep.Base != words {
		t.Errorf("the base is %q: %v", rep.Base, err)
	}
}

func TestARecordingLeavesOutCredentials(t *testing.T) {
	home := millPage("Tide Mill", "")
	home.Header = http.Header{
		"Authorization": {"hidden-1"}, "X-Auth-Token": {"hidden-2"}, "X-Api-Key": {"hidden-3"}, "Set-Cookie": {"hidden-4"},
		"Www-Authenticate": {"kept-1"}, "Signature": {"kept-2"}, "Access-Control-Allow-Credentials": {"kept-3"},
	}
	var file bytes.Buffer
	_, err := agentready.Scan(t.Context(), mill, agentready.WithFetcher(millSite(fetchtest.Routes{"/": home})), agentready.WithRecording(warc.NewWriter(&file)))
	must(t, err)
	unpacked, err := gzip.NewReader(&file)
	must(t, err)
	text, _ := io.ReadAll(unpacked)
	for name, values := range home.Header {
		if bytes.Contains(text, []byte(values[0])) != strings.HasPrefix(values[0], "kept") {
			t.Errorf("%s: %s", name, values[0])
		}
	}
}
