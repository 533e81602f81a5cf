package executability

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

type object = map[string]any

// A fixture is one of the sites in testdata, in memory so that a test can change it.
type fixture struct {
	routes   fetchtest.Routes
	manifest object // served at manifestPath, unless routes has that path
}

func load(t testing.TB, level Level) *fixture {
	t.Helper()
	dir := os.DirFS("testdata/" + strings.ToLower(string(level)))
	read := func(name string) string {
		data, err := fs.ReadFile(dir, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Fatal(err)
		}
		return string(data)
	}
	f := &fixture{routes: fetchtest.Routes{
		"/":            fetchtest.HTML(read("index.html")),
		"/llms.txt":    fetchtest.Text(read("llms.txt")),
		"/sitemap.xml": {ContentType: "application/xml", Body: read("sitemap.xml")},
	}}
	f.routes["/contact"] = fetchtest.HTML("<!doctype html><p>Call the workshop.")
	if form := read("book.html"); form != "" {
		f.routes["/book"] = fetchtest.HTML(form)
	}
	if manifest := read(manifestPath[1:]); manifest != "" {
		if err := json.Unmarshal([]byte(manifest), &f.manifest); err != nil {
			t.Fatal(err)
		}
	}
	return f
}

// An edit changes a fixture.
type edit func(*fixture)

func all(edits ...edit) edit {
	return func(f *fixture) {
		for _, e := range edits {
			e(f)
		}
	}
}

// member returns the object in the manifest that holds a JSON pointer's target, and its name there.
func (f *fixture) member(pointer string) (object, string) {
	steps := strings.Split(pointer, "/")[1:]
	var at any = f.manifest
	for _, step := range steps[:len(steps)-1] {
		if i, err := strconv.Atoi(step); err == nil {
			at = at.([]any)[i]
		} else {
			at = at.(object)[step]
		}
	}
	return at.(object), steps[len(steps)-1]
}

func set(pointer string, value any) edit {
	return func(f *fixture) {
		in, name := f.member(pointer)
		in[name] = value
	}
}

func drop(pointer string) edit {
	return func(f *fixture) {
		in, name := f.member(pointer)
		if _, ok := in[name]; !ok {
			panic("the fixture has no " + pointer)
		}
		delete(in, name)
	}
}

// booking is the pointer of the write in every fixture that has one.
const booking = "/routes/1"

func addRoute(r object) edit {
	return func(f *fixture) { f.manifest["routes"] = append(f.manifest["routes"].([]any), r) }
}

// write returns a whole record of a write, with some members replaced.
func write(route, method string, changes object) object {
	r := object{
		"route": route, "method": method, "content_type": "application/json", "side_effect_status": "updates-booking",
		"required_fields": []any{}, "result_url_field": "links.page", "restore_readback_url_field": "links.readback",
		"write_credential_response_path": "n/a", "browser_form_equivalent": "/book", "get_safety": "safe",
		"post_blocked_fallback": "Ask at /contact.",
	}
	maps.Copy(r, changes)
	return r
}

func serve(path string, reply fetchtest.Reply) edit {
	return func(f *fixture) { f.routes[path] = reply }
}

func status(path string, code int) edit { return serve(path, fetchtest.Reply{Status: code}) }

func appendTo(path, text string) edit {
	return func(f *fixture) {
		reply := f.routes[path]
		reply.Body += text
		f.routes[path] = reply
	}
}

// moveManifest serves the manifest at another path, and nothing at its own.
func moveManifest(path string) edit {
	return func(f *fixture) { f.routes[path], f.manifest = fetchtest.JSON(f.manifest), nil }
}

func sitemapOf(url string) fetchtest.Reply {
	return fetchtest.Reply{ContentType: "application/xml", Body: "<urlset>\n<url><loc>" + url + "</loc></url>\n</urlset>"}
}

func (f *fixture) site() *fetchtest.Site {
	if _, served := f.routes[manifestPath]; !served && f.manifest != nil {
		f.routes[manifestPath] = fetchtest.JSON(f.manifest)
	}
	return fetchtest.New(f.routes)
}

func scan(t testing.TB, base Level, edits ...edit) *checktest.Result {
	t.Helper()
	f := load(t, base)
	all(edits...)(f)
	return checktest.Run(t, New(Options{}), f.site())
}

func ladderOf(t testing.TB, r *checktest.Result) Ladder {
	t.Helper()
	ladder, ok := evidence.As[Ladder](r.Step(stepSurvey).Evidence)
	if !ok {
		t.Fatalf("the first step has no ladder: %+v", r.Steps[0])
	}
	return ladder
}

func routesOf(t testing.TB, r *checktest.Result) Routes {
	t.Helper()
	routes, ok := evidence.As[Routes](r.Step(stepRoutes).Evidence)
	if !ok {
		t.Fatalf("the second step has no routes: %+v", r.Steps[1])
	}
	return routes
}

// states draws the rungs: + met, - not met, . not applicable, ? unknown.
func states(ladder Ladder) string {
	var drawn string
	for _, rung := range ladder.Rungs {
		drawn += map[State]string{StateMet: "+", StateNotMet: "-", StateNotApplicable: ".", StateUnknown: "?"}[rung.State]
	}
	return drawn
}

// requested lists what was asked for, as paths if they are on the scanned origin.
func requested(r *checktest.Result) []string {
	var urls []string
	for _, request := range r.Requests {
		urls = append(urls, strings.TrimPrefix(request.URL, checktest.Origin))
	}
	return slices.Sorted(slices.Values(urls))
}
