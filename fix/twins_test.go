package fix

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestASmallSiteGetsNoLists(t *testing.T) {
	if got, _ := settled(t, files{"index.html": pageOf("Bakery", "")}.fs(), buildingWith(t, origin+"/", nil)); len(got) > 0 {
		t.Errorf("wrote %v", got)
	}
}

func TestTwins(t *testing.T) {
	fsys := files{
		"index.html": pageOf("Bakery", ""), "rye/index.html": pageOf("Rye", ""), "clean.html": pageOf("Clean", ""),
		"own.html": pageOf("Own", ""), "own.md": "The owner's notes.", "link.html": pageOf("Link", ""), "unlisted.html": pageOf("Staff", ""),
		"key.html": strings.Replace(pageOf("Key", ""), "bread", "ghp_"+strings.Repeat("aB3x9Zq", 5)+"k", 1),
	}.linked()
	fsys["link.md"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("nowhere")}
	plan := buildingWith(t, origin+"/", nil, WithMarkdown())
	got, first := settled(t, fsys, plan)
	if names := strings.Join(slices.Sorted(maps.Keys(got)), " "); names != "clean.md index.md llms.txt rye/index.md sitemap.xml" {
		t.Errorf("wrote %s", names)
	}
	if listed := pathsIn(got["llms.txt"]); listed != "index.md clean.md key.html link.html own.html rye/index.md" {
		t.Errorf("lists %s", listed)
	}
	start := twinStart + "<" + origin + "/rye/>. The site's pages are listed in <" + origin + "/llms.txt>.\n\n# Rye\n\nWe bake bread."
	if !strings.HasPrefix(got["rye/index.md"], start) || !strings.Contains(fmt.Sprint(first.Notes), "key.md is not written") {
		t.Errorf("the twin is %q, and the notes are %q", got["rye/index.md"], first.Notes)
	}

	fsys["rye/index.html"].Data = []byte(pageOf("Dark rye", ""))
	if got, _ = settled(t, fsys, plan); len(got) != 1 || !strings.Contains(got["rye/index.md"], "# Dark rye") {
		t.Errorf("after a page has changed, wrote %v", got)
	}
}

func TestNoTwinsAtALocalAddress(t *testing.T) {
	got, plan := settled(t, files{"index.html": pageOf("Bakery", "")}.fs(), buildingWith(t, "http://localhost:8080/", nil, WithMarkdown()))
	if strings.Contains(fmt.Sprint(got), ".md") || !strings.Contains(fmt.Sprint(plan.Notes), "Markdown is not written") {
		t.Errorf("wrote %v, with the notes %q", got, plan.Notes)
	}
}

func TestATwinDoesNotOutliveItsPage(t *testing.T) {
	for name, change := range map[string]func(fstest.MapFS){
		"gone": func(fsys fstest.MapFS) { delete(fsys, "pay.html") },
		"noindex": func(fsys fstest.MapFS) {
			fsys["pay.html"].Data = []byte(pageOf("Wages", "<meta name=robots content=noindex>"))
		},
		"refused": func(fsys fstest.MapFS) {
			fsys["robots.txt"] = &fstest.MapFile{Data: []byte("User-agent: *\nDisallow: /pay.html\n")}
		},
	} {
		fsys := files{"index.html": pageOf("Bakery", ""), "pay.html": pageOf("Wages", ""), "own.md": "The owner's notes."}.linked()
		plan := buildingWith(t, origin+"/", nil, WithMarkdown())
		if got, _ := settled(t, fsys, plan); !strings.Contains(got["pay.md"], "Wages") {
			t.Fatalf("%s: wrote %v", name, got)
		}
		change(fsys)
		if got, _ := settled(t, fsys, plan); got["pay.md"] != withdrawn || got["index.md"]+got["own.md"] != "" {
			t.Errorf("%s: wrote %v", name, got)
		}
	}
}
