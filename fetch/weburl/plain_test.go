package weburl

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// A leading space keeps a URL off the quick way, and means nothing else.
func TestTheQuickWayAgreesWithParsing(t *testing.T) {
	pieces := []string{"/", "/", "/", ".", "..", "a", "B", "0", "-", ":", ":80", ":443", ":8080", ":08", ":70000", "%2e", "?", "#", "@", "é"}
	random := rand.New(rand.NewPCG(1, 2))
	some := func() (s string) {
		for range random.IntN(6) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 20_000 {
		base, ref := "https://example.com"+some(), []string{"/", "http://a"}[random.IntN(2)]+some()
		if quick, slow := fmt.Sprint(Resolve(base, ref)), fmt.Sprint(Resolve(" "+base, " "+ref)); quick != slow {
			t.Fatalf("%s from %s: %s, want %s", ref, base, quick, slow)
		}
		if quick, slow := Origin(base)+fmt.Sprint(Parse(base)), Origin(" "+base)+fmt.Sprint(Parse(" "+base)); quick != slow {
			t.Fatalf("%s: %s, want %s", base, quick, slow)
		}
	}
}
