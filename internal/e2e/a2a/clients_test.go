package a2a

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"

	client03 "github.com/a2aproject/a2a-go/a2aclient"
	card03 "github.com/a2aproject/a2a-go/a2aclient/agentcard"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"

	"github.com/agentready/agentready"
	check "github.com/agentready/agentready/checks/a2a/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/internal/e2e/node"
)

// agree fails for each SDK whose verdict on a card is not the one that the check gives.
func agree(t *testing.T, name, card string, verdicts map[string]bool) {
	t.Helper()
	site := fetchtest.New(fetchtest.Routes{"/.well-known/agent-card.json": fetchtest.JSON(card)})
	report, err := agentready.Scan(t.Context(), "https://example.com", agentready.WithOnly(check.ID), agentready.WithFetcher(site))
	if err != nil {
		t.Fatal(err)
	}
	ours, ok := evidence.As[check.Card](report.Check(check.ID).Step("validate-card").Evidence)
	if !ok {
		t.Fatalf("%s: no evidence", name)
	}
	for sdk, accepts := range verdicts {
		if said := ours.SDKs[slices.IndexFunc(ours.SDKs, func(s check.SDK) bool { return s.Name == sdk })]; said.Accepts != accepts {
			t.Errorf("%s: %s accepts it: %v; the check says %v %s", name, sdk, accepts, said.Accepts, said.Reason)
		}
	}
}

func TestGoClientsRefuseWhatWeSayTheyDo(t *testing.T) {
	all := cards()
	for name, card := range all {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, card) }))
		agree(t, name, card, map[string]bool{"Go 0.3": builds03(t, site.URL), "Go 2": builds2(t, site.URL)})
		site.Close()
	}
	t.Logf("%d cards", len(all))
}

// Building a client requests nothing. A client with no address is none.
func builds03(t *testing.T, origin string) bool {
	card, err := card03.DefaultResolver.Resolve(t.Context(), origin)
	if err != nil {
		return false
	}
	_, err = client03.NewFromCard(t.Context(), card)
	return err == nil && (card.URL != "" || card.PreferredTransport != "JSONRPC")
}

func builds2(t *testing.T, origin string) (ok bool) {
	defer func() { ok = recover() == nil && ok }() // a null interface makes it panic
	card, err := agentcard.DefaultResolver.Resolve(t.Context(), origin)
	if err != nil {
		return false
	}
	_, err = a2aclient.NewFromCard(t.Context(), card)
	return err == nil && card.SupportedInterfaces[0].URL != ""
}

func TestJavaScriptClientsRefuseWhatWeSayTheyDo(t *testing.T) {
	node.Modules(t, "@a2a-js/sdk", "a2a-js-sdk-0.3")
	all := cards()
	names := slices.Sorted(maps.Keys(all))
	var bodies [][]byte
	for _, name := range names {
		bodies = append(bodies, []byte(all[name]))
	}
	input, _ := json.Marshal(bodies)
	cmd := node.Command(t, "testdata/clients.mjs")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var verdicts []map[string]bool
	if err := json.Unmarshal(output, &verdicts); err != nil || len(verdicts) != len(names) {
		t.Fatalf("%d verdicts on %d cards: %v", len(verdicts), len(names), err)
	}
	for i, name := range names {
		agree(t, name, all[name], verdicts[i])
	}
}
