package executability

import (
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/internal/formats/route"
)

// checkInvariants holds a result to what is true of every site.
func checkInvariants(t *testing.T, got *checktest.Result) {
	t.Helper()
	ladder := ladderOf(t, got)
	drawn := states(ladder)
	climbed, _, stopped := strings.Cut(strings.ReplaceAll(drawn, "?", "-"), "-")
	want := LevelNone
	if top := strings.LastIndexByte(climbed, '+'); top >= 0 {
		want = levels[top].level
	}
	if len(drawn) != len(levels) || ladder.Level != want || stopped && ladder.Next == "" {
		t.Fatalf("rungs %s give level %s and the next step %q", drawn, ladder.Level, ladder.Next)
	}
	for _, rung := range ladder.Rungs {
		if open := rung.State == StateNotMet || rung.State == StateUnknown; open != (len(rung.Missing) > 0) || rung.Seen == nil {
			t.Fatalf("%+v", rung)
		}
	}
	for _, f := range got.Findings() {
		if f.Location.Resource == "" {
			t.Fatalf("a finding has no place: %+v", f)
		}
	}
}

func TestRandomSites(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	values := []any{nil, true, 7, "", "n/a", "/book", "/api/bookings", "/api/bookings/1", "unsafe", "GET", []any{}, []any{"PUT"}, object{"url": "/book"}}
	paths := []string{"/", "/llms.txt", "/sitemap.xml", "/robots.txt", "/book", "/ai-manifest.json", "*"}
	replies := []fetchtest.Reply{{Status: 403}, {Status: 404}, {Status: 500}, {}, fetchtest.JSON("{}"), fetchtest.Redirect("/api/bookings")}
	allFields := slices.Concat(matrixFields, laterFields)
	for range 300 {
		var edits []edit
		for range random.IntN(4) {
			f := allFields[1+random.IntN(len(allFields)-1)] // any but the method
			edits = append(edits, set(booking+"/"+f.String(), values[random.IntN(len(values))]))
		}
		for range random.IntN(3) {
			edits = append(edits, serve(paths[random.IntN(len(paths))], replies[random.IntN(len(replies))]))
		}
		got := scan(t, L7, edits...)
		checkInvariants(t, got)
		if slices.Contains(requested(got), "/api/bookings") {
			t.Fatalf("a route was requested: %q", requested(got))
		}
		if diff := cmp.Diff(got, scan(t, L7, edits...)); diff != "" {
			t.Fatalf("two scans of one site differ:\n%s", diff)
		}
	}
}

func FuzzSite(f *testing.F) {
	for _, level := range []Level{L1, L4, L7} {
		site := load(f, level)
		f.Add(fetchtest.JSON(site.manifest).Body, site.routes["/llms.txt"].Body)
	}
	f.Add(`{"/a":{"methods":"GET","agentCompatibility":{"getSafety":"unsafe"}},"manifest":{"url":"/b"}}`, "default /dashboard\r[p](profile)")
	f.Fuzz(func(t *testing.T, manifest, llms string) {
		got := scan(t, L2, serve(manifestPath, fetchtest.JSON(manifest)), serve("/llms.txt", fetchtest.Text(llms)))
		checkInvariants(t, got)
		for _, url := range requested(got) {
			if strings.Contains(url, "?") || url[0] != '/' && (route.Site{}).With(checktest.Origin).Address(url).Host != "" {
				t.Fatalf("requested %s", url)
			}
		}
	})
}

func BenchmarkScan(b *testing.B) {
	for _, n := range []int{0, 500, 5000} {
		b.Run(strconv.Itoa(2*n+3)+"_routes", func(b *testing.B) {
			f := load(b, L7)
			manyRoutes(n)(f)
			f.site()
			b.ReportAllocs()
			for b.Loop() {
				checktest.Run(b, New(Options{}), f.site())
			}
		})
	}
}

// BenchmarkScanShapes scans texts that tempt a reader to start again at each
// address or member. The bytes per second should not fall as the size grows.
func BenchmarkScanShapes(b *testing.B) {
	for _, shape := range []struct {
		name, path string
		text       func(n int) string
	}{
		{"padded_slashes", manifestPath, func(n int) string {
			return `{"note": "` + strings.Repeat(" ", n) + strings.Repeat("/ ", n) + `"}`
		}},
		{"nested_children", manifestPath, func(n int) string {
			level := `{"route": "/a", ` + strings.Repeat(`"k": 0, `, 40) + `"agentCompatibility": `
			return strings.Repeat(level, n/1000) + "{}" + strings.Repeat("}", n/1000)
		}},
		{"one_line_of_links", "/llms.txt", func(n int) string { return "# Shop\n\n" + strings.Repeat("POST /a ", n/4) }},
	} {
		for _, n := range []int{10_000, 100_000} {
			b.Run(shape.name+"/"+strconv.Itoa(n), func(b *testing.B) {
				f, text := load(b, L0), shape.text(n)
				serve(shape.path, fetchtest.Text(text))(f)
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					checktest.Run(b, New(Options{}), f.site())
				}
			})
		}
	}
}

func TestManualsManifest(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/specifications.md")
	if err != nil {
		t.Fatal(err)
	}
	_, manifest, _ := strings.Cut(string(manual), "given a form at `/book`:\n\n```json")
	manifest, _, _ = strings.Cut(manifest, "```")
	got := scan(t, L2, serve(manifestPath, fetchtest.JSON(manifest)))
	got.Want(t)
	if level := ladderOf(t, got).Level; level != L5 {
		t.Errorf("level %s, want L5", level)
	}
}
