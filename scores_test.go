package agentready_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
)

// A village is a random sound site, whose pages all hang from home.
type village struct {
	fstest.MapFS
	pages []string // less home
}

func newVillage(random *rand.Rand, pages int, listed bool) village {
	v, links := village{MapFS: fstest.MapFS{}}, map[string]string{}
	for i := 1; i < pages; i++ {
		name, parent := fmt.Sprintf("p%d.html", i), "index.html"
		if i > 2 {
			parent = v.pages[random.IntN(len(v.pages))]
		}
		v.pages, links[parent] = append(v.pages, name), links[parent]+"<a href=/"+name+">On</a>"
	}
	sitemap, guide := "", "# Village\n\n> Its houses.\n\n"
	for _, name := range append([]string{"index.html"}, v.pages...) {
		v.write(name, "<!doctype html><title>"+name+"</title><h1>"+name+"</h1><p>"+strings.Repeat("A house on the green. ", 9)+links[name])
		sitemap, guide = sitemap+"https://village.example/"+name+"\n", guide+"- [A house](/"+name+")\n"
	}
	if listed {
		v.write("sitemap.xml", sitemap)
		v.write("llms.txt", guide)
	}
	return v
}

func (v village) write(name, text string) { v.MapFS[name] = &fstest.MapFile{Data: []byte(text)} }

func (v village) leaf() string { return v.pages[len(v.pages)-1] }

func TestTheTableOfScores(t *testing.T) {
	const shell = "<!doctype html><script src=/app.js></script><div id=root></div>"
	for name, c := range map[string]struct {
		fewest, most int // pages
		listed       bool
		spoil        func(village)
		status       evidence.Status
		low, high    int
	}{
		"small and sound":       {1, 10, false, func(village) {}, evidence.StatusPass, 95, 100},
		"large and sound":       {11, 60, true, func(village) {}, evidence.StatusPass, 100, 100},
		"large, with no lists":  {11, 60, false, func(village) {}, evidence.StatusWarn, 80, 94},
		"one dead link":         {20, 60, true, func(v village) { delete(v.MapFS, v.leaf()) }, evidence.StatusWarn, 92, 99},
		"one shell":             {20, 60, true, func(v village) { v.write(v.leaf(), shell) }, evidence.StatusWarn, 92, 99},
		"a dead menu":           {3, 60, true, func(v village) { delete(v.MapFS, "p1.html"); delete(v.MapFS, "p2.html") }, evidence.StatusFail, 40, 79},
		"a dead menu, no lists": {3, 60, false, func(v village) { delete(v.MapFS, "p1.html"); delete(v.MapFS, "p2.html") }, evidence.StatusFail, 40, 79},
		"a shell for home":      {1, 60, true, func(v village) { v.write("index.html", shell) }, evidence.StatusFail, 0, 39},
		"agents are shut out":   {1, 60, true, func(v village) { v.write("robots.txt", "User-agent: *\nDisallow: /") }, evidence.StatusFail, 0, 39},
	} {
		for seed := range uint64(12) {
			random := rand.New(rand.NewPCG(seed, 0))
			v := newVillage(random, c.fewest+random.IntN(c.most-c.fewest+1), c.listed)
			c.spoil(v)
			rep := mustScan(t, "village.example", agentready.WithFetcher(fetch.FS(v.MapFS)))
			if rep.Status != c.status || !rep.Score.Valid || rep.Score.Points < c.low || rep.Score.Points > c.high {
				t.Errorf("%s, seed %d, %d pages: %s %s", name, seed, len(v.pages)+1, rep.Status, rep.Score)
			}
		}
	}
}

func TestAnotherDeadLinkNeverRaisesTheScore(t *testing.T) {
	for seed := range uint64(5) {
		v, last := newVillage(rand.New(rand.NewPCG(seed, 0)), 25, true), 100
		for _, name := range v.pages {
			v.write(name, string(v.MapFS[name].Data)+"<a href=/old/"+name+">Back</a>")
			points := mustScan(t, "village.example", agentready.WithFetcher(fetch.FS(v.MapFS))).Score.Points
			if points > last || points == 100 {
				t.Fatalf("seed %d: from %d to %d with one in %s", seed, last, points, name)
			}
			last = points
		}
	}
}
