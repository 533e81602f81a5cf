package fetchtest_test

import (
	"testing"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func TestReplayServesTheOnlySite(t *testing.T) {
	site := fetchtest.Replay(t, "../warc/testdata/format1.warc.gz", "")
	resp, err := site.Fetch(t.Context(), fetch.Request{URL: site.Site + "/?page=2", NoRedirect: true})
	if err != nil || resp.Status != 301 {
		t.Errorf("the redirect is %v, %v", resp, err)
	}
	if _, err := site.Fetch(t.Context(), fetch.Request{URL: site.Site + "/llms.txt"}); fetch.CauseOf(err) != fetch.CauseUnrecorded {
		t.Errorf("what was not recorded gives %v", err)
	}
}
