package links

import (
	"context"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

// linking puts the first link on line 2.
func linking(title string, hrefs ...string) string {
	text := "<!doctype html><h1>" + title + "</h1>"
	for _, href := range hrefs {
		text += "\n<a href='" + href + "'>More</a>"
	}
	return text
}

func folder(files map[string]string) fs.FS {
	all := fstest.MapFS{}
	for name, text := range files {
		all[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return all
}

func underShop(t *testing.T, name string, files map[string]string, want string) checktest.Case {
	mux := new(fetch.Mux)
	if err := mux.Mount(checktest.Origin+"/shop/", folder(files), "."); err != nil {
		t.Fatal(err)
	}
	return checktest.Case{Name: name, Site: mux, Want: []string{want}, Options: []checktest.Option{checktest.WithOrigin(checktest.Origin + "/shop/")}}
}

func TestRules(t *testing.T) {
	menu := func(name string, hrefs []string, want ...string) checktest.Case {
		return checktest.Case{Name: name, Want: want, Routes: fetchtest.Routes{
			"/": fetchtest.HTML(linking("Home", hrefs...)), "/a": fetchtest.HTML(linking("A")), "/busy": {Status: 503},
			"/staff": {Status: 403}, "/admin": {Status: 403}, "/orders": {Status: 401},
		}}
	}
	unseen := menu("only queries", []string{"/?page=a", "/b?c"})
	unseen.Status = evidence.StatusNotApplicable
	checktest.Cases(t, New(Options{}), []checktest.Case{
		menu("one page", nil),
		menu("sound", []string{"/a", "mailto:a@example.com", "#top", "https://example.org/gone", "/staff", "/orders"}),
		menu("one dead", []string{"/a", "/gone", "/gone#again"}, "dead-link :3"),
		menu("the only one is dead", []string{"/gone"}, "dead-link :2"),
		menu("dead files are no menu", []string{"/a.pdf", "/b.pdf"}, "dead-link :2", "dead-link :3"),
		menu("all dead", []string{"/gone", "/lost", "/orders"}, "all-links-dead :2"),
		menu("all forbidden", []string{"/staff", "/admin"}, "all-links-forbidden :2"),
		menu("busy", []string{"/a", "/busy"}, "unverified-link :3"),
		menu("built for localhost", []string{"/a", "http://localhost:4000/a", "http://localhost:4000/b"}, "local-host :3"),
		menu("one link to localhost", []string{"http://localhost:4000/"}),
		unseen,
		{Name: "down", Routes: fetchtest.Routes{"/": {Status: 500}}, Status: evidence.StatusError},
		{Name: "an unread rule", Want: []string{"unread-rule :2"}, Site: fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
			if strings.HasSuffix(req.URL, "/a") {
				return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseDynamic, Err: fetch.ErrUnreadRule}
			}
			return fetchtest.New(fetchtest.Routes{"/": fetchtest.HTML(linking("Home", "/a"))}).Fetch(ctx, req)
		})},
		underShop(t, "another base", map[string]string{"index.html": linking("Home", "/a.html"), "a.html": linking("A")}, "other-base :2"),
		underShop(t, "a link upwards", map[string]string{"index.html": linking("Home", "a.html", "/"), "a.html": linking("A")}, "unseen-links :3"),
	})
}

func TestADeadTargetIsOneFindingInItsFile(t *testing.T) {
	got := checktest.Run(t, New(Options{}), fetch.FS(folder(map[string]string{
		"index.html": linking("Home", "a", "b.html"), "a/index.html": linking("A", "c.html", "../gone"), "a/c.html": linking("C", "/gone"), "b.html": linking("B"),
	})))
	got.Want(t, "dead-link :3")
	followed, _ := evidence.As[Followed](got.Steps[0].Evidence)
	if want := (DeadLink{checktest.Origin + "/gone", 2, checktest.Origin + "/a/", 3}); followed.Dead[0] != want || got.Findings()[0].Location.File != "a/index.html" {
		t.Errorf("%+v at %+v", followed, got.Findings()[0].Location)
	}
	if *got.Steps[0].Share != 0.75 || len(followed.Tables()) != 1 {
		t.Errorf("the share is %v", *got.Steps[0].Share)
	}
}
