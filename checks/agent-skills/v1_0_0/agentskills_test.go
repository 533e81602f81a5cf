package agentskills

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const (
	sound     = "---\nname: ferry\ndescription: Books a crossing.\n---\n\n# Ferry\n"
	skillPath = "/.well-known/agent-skills/ferry/SKILL.md"
	oldIndex  = `{"skills": [{"name": "ferry", "description": "Books.", "files": ["SKILL.md"]}]}`
)

func entryOf(file string) string {
	return `{"name": "ferry", "type": "skill-md", "description": "Books.", "url": "ferry/SKILL.md", "digest": "` + digest([]byte(file)) + `"}`
}

func indexOf(entries ...string) string {
	return `{"$schema": "` + schema + `", "skills": [` + strings.Join(entries, ",\n") + `]}`
}

// shop serves a file, and its index with some replacements.
func shop(file string, replacements ...string) fetchtest.Routes {
	return fetchtest.Routes{indexPath: fetchtest.JSON(strings.NewReplacer(replacements...).Replace(indexOf(entryOf(file)))), skillPath: fetchtest.Text(file)}
}

func oldSite(replacements ...string) fetchtest.Routes {
	return fetchtest.Routes{oldPath: fetchtest.JSON(strings.NewReplacer(replacements...).Replace(oldIndex)), "/.well-known/skills/ferry/SKILL.md": fetchtest.Text(sound)}
}

func with(routes, more fetchtest.Routes) fetchtest.Routes {
	maps.Copy(routes, more)
	return routes
}

func TestRules(t *testing.T) {
	const pass, warn, fail = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail
	serving := func(reply fetchtest.Reply) fetchtest.Routes {
		return with(shop(sound), fetchtest.Routes{skillPath: reply})
	}
	changed := func(from, to string) fetchtest.Routes { return shop(strings.Replace(sound, from, to, 1)) }
	want := func(findings ...string) []string { return findings }
	const branch = "https://raw.githubusercontent.com/ferries/skills/main/SKILL.md"
	checktest.Cases(t, New(Options{}), []checktest.Case{
		{Name: "sound", Routes: shop(sound), Status: pass},
		{Name: "saved on Windows", Routes: shop("\ufeff"+strings.ReplaceAll(sound, "\n", "\r\n"), `{"$`, "\ufeff{\"$"), Status: pass},
		{Name: "an archive", Routes: shop(packTar(t, file{skillFile, sound}), typeFile, typeArchive), Status: pass},
		{Name: "absent", Status: warn, Want: want("absent")},
		{Name: "absent and optional", Options: []checktest.Option{checktest.AsOptional()}, Status: evidence.StatusNotApplicable},
		{Name: "malformed", Routes: shop(sound, "]", ",]"), Status: fail, Want: want("malformed")},
		{Name: "a bare list", Routes: fetchtest.Routes{indexPath: fetchtest.JSON("[]")}, Status: fail, Want: want("not-an-index")},
		{Name: "empty", Routes: shop(sound, entryOf(sound), ""), Status: warn, Want: want("empty /skills")},
		{Name: "invented schema", Routes: shop(sound, "0.2.0", "0.2"), Status: fail, Want: want("unknown-schema /$schema")},
		{Name: "no schema", Routes: shop(sound, "$schema", "version"), Status: fail, Want: want("unknown-schema")},
		{Name: "bad name", Routes: shop(sound, `"ferry"`, `"Ferry"`), Status: fail, Want: want("bad-entry /skills/0/name", "name-differs :2")},
		{Name: "not an entry", Routes: shop(sound, entryOf(sound), `"ferry"`), Status: fail, Want: want("bad-entry /skills/0")},
		{Name: "invented type", Routes: shop(sound, typeFile, "skill"), Status: fail, Want: want("bad-entry /skills/0/type")},
		{Name: "a file as an archive", Routes: shop(sound, typeFile, typeArchive), Status: fail, Want: want("bad-entry /skills/0/type")},
		{Name: "an archive as a file", Routes: shop(packZip(t, file{skillFile, sound})), Status: fail, Want: want("bad-entry /skills/0/type")},
		{Name: "twice", Routes: shop(sound, "[", "["+entryOf(sound)+","), Status: warn, Want: want("duplicate-name /skills/1/name")},
		{Name: "no digest", Routes: shop(sound, "digest", "size"), Status: fail, Want: want("bad-digest /skills/0")},
		{Name: "no prefix", Routes: shop(sound, "sha256:", ""), Status: fail, Want: want("bad-digest /skills/0/digest")},
		{Name: "stale", Routes: serving(fetchtest.Text(sound + "More.")), Status: fail, Want: want("digest-mismatch /skills/0/digest")},
		{Name: "404", Routes: serving(fetchtest.Reply{Status: 404}), Status: fail, Want: want("skill-missing /skills/0/url")},
		{Name: "a page", Routes: serving(fetchtest.HTML("<!doctype html><p>Ferry")), Status: fail, Want: want("skill-missing")},
		{Name: "what any path gets", Routes: fetchtest.Routes{indexPath: shop(sound)[indexPath], "*": fetchtest.Text("No such file.")}, Status: fail, Want: want("skill-missing")},
		{
			Name: "a huge archive", Routes: with(shop(sound, typeFile, typeArchive), fetchtest.Routes{skillPath: {Body: strings.Repeat("PK", 27<<20)}}),
			Status: fail, Want: want("bad-archive"),
		},
		{Name: "private", Routes: shop(sound, "ferry/", "http://localhost/"), Status: fail, Want: want("skill-missing")},
		{Name: "offline", Routes: serving(fetchtest.Reply{Err: &fetch.Error{Cause: fetch.CauseOffline}}), Status: pass, Want: want("unverified")},
		{Name: "a branch", Routes: with(shop(sound, "ferry/SKILL.md", branch), fetchtest.Routes{branch: fetchtest.Text(sound)}), Status: pass, Want: want("moving-target")},
		{Name: "no front matter", Routes: shop("# Ferry\n"), Status: fail, Want: want("front-matter :1")},
		{Name: "a blank line first", Routes: shop("\n" + sound), Status: fail, Want: want("front-matter :1")},
		{Name: "a colon", Routes: changed("Books", "Use when: you book"), Status: fail, Want: want("front-matter :3")},
		{Name: "a number", Routes: changed("ferry", "42"), Status: fail, Want: want("front-matter :2")},
		{Name: "a name twice", Routes: changed("\n---", "\nname: again\n---"), Status: fail, Want: want("front-matter :4")},
		{Name: "internal", Routes: changed("\n---", "\nmetadata: {internal: true}\n---"), Status: pass, Want: want("internal-skill :4")},
		{Name: "a wrapper folder", Routes: shop(packZip(t, file{"ferry/SKILL.md", sound}), typeFile, typeArchive), Status: fail, Want: want("bad-archive /skills/0/url")},
		{Name: "packed without front matter", Routes: shop(packZip(t, file{skillFile, ""}), typeFile, typeArchive), Status: fail, Want: want("front-matter /skills/0/url")},

		{Name: "0.1", Routes: oldSite(), Status: pass, Want: want("old-version")},
		{Name: "0.1 with a schema", Routes: oldSite(`{"skills"`, `{"$schema": "0.1", "skills"`), Status: fail, Want: want("unknown-schema")},
		{Name: "0.1 without SKILL.md", Routes: oldSite("SKILL", "README"), Status: fail, Want: want("old-version", "bad-entry /skills/0/files")},
		{Name: "0.1 without a file", Routes: oldSite(`.md"`, `.md", "fares.csv"`), Status: warn, Want: want("old-version", "file-missing /skills/0/files/1")},
		{Name: "both sound", Routes: with(shop(sound), oldSite()), Status: pass},
		{Name: "falling back", Routes: with(shop(sound, "0.2.0", "0.2"), oldSite()), Status: warn, Want: want("old-version", "skipped-index /$schema")},
		{Name: "nothing to fall back on", Routes: with(shop(sound, "0.2.0", "0.2"), oldSite("ferry", "Ferry")), Status: fail, Want: want("unknown-schema")},
	})
}

func TestEditsGiveTheSoundIndex(t *testing.T) {
	right := digest([]byte(sound))
	for _, replacements := range [][]string{
		{"0.2.0", "0.2"}, {right, digest(nil)}, {right, strings.ToUpper(right)}, {`"digest": "sha256:`, `"sha256": "`}, {typeFile, typeArchive},
	} {
		routes := shop(sound, replacements...)
		text := routes[indexPath].Body
		edits := checktest.Run(t, New(Options{}), fetchtest.New(routes)).Findings()[0].Edits.All()
		for i := range edits {
			e := edits[len(edits)-1-i]
			text = text[:e.At.Column-1] + e.Text + text[e.At.EndColumn-1:]
		}
		if text != indexOf(entryOf(sound)) {
			t.Errorf("%q: got %s", replacements, text)
		}
	}
}

func TestNoEditPinsWhatAnotherHostServes(t *testing.T) {
	const elsewhere = "https://cdn.example/SKILL.md"
	routes := with(shop(sound, "ferry/SKILL.md", elsewhere), fetchtest.Routes{elsewhere: fetchtest.Text(sound + "More.")})
	if f := checktest.Run(t, New(Options{}), fetchtest.New(routes)).Findings()[0]; f.Rule != "digest-mismatch" || !f.Edits.IsZero() {
		t.Errorf("got %+v", f)
	}
}

func TestLineEndingsExplainADigest(t *testing.T) {
	routes := with(shop(strings.ReplaceAll(sound, "\n", "\r\n")), fetchtest.Routes{skillPath: fetchtest.Text(sound)})
	if message := checktest.Run(t, New(Options{}), fetchtest.New(routes)).Findings()[0].Message; !strings.Contains(message, "line endings") {
		t.Errorf("message %q", message)
	}
}

func TestOnlyASampleIsOpened(t *testing.T) {
	var entries []string
	for i := range 50 {
		entries = append(entries, strings.ReplaceAll(entryOf(sound), "ferry", fmt.Sprint("ferry-", i)))
	}
	routes := fetchtest.Routes{indexPath: fetchtest.JSON(indexOf(entries...)), oldPath: {Status: 404}, "*": fetchtest.Text(sound)}
	got := checktest.Run(t, New(Options{}), fetchtest.New(routes), checktest.WithSample(3))
	if x, _ := evidence.As[Index](got.Step(stepInstall).Evidence); x.SkillCount != 50 || x.InstallCount != 3 || x.DropCount != 0 || len(got.Requests) != 5 {
		t.Errorf("%d of %d installed, in %d requests", x.InstallCount, x.SkillCount, len(got.Requests))
	}
}

func TestABusySkillLeavesTheStepIncomplete(t *testing.T) {
	got := checktest.Run(t, New(Options{}), fetchtest.New(with(shop(sound), fetchtest.Routes{skillPath: {Status: 503}})))
	if got.Want(t, "unverified"); !got.Step(stepInstall).Incomplete {
		t.Error("the step is complete")
	}
}

func TestFiles(t *testing.T) {
	c := New(Options{})
	files := fstest.MapFS{
		indexPath[1:]: {Data: []byte(indexOf(entryOf(sound)))}, skillPath[1:]: {Data: []byte(sound)},
		"alone/index.json": {Data: []byte(indexOf(entryOf(sound)))}, "bare/SKILL.md": {Data: []byte("# Bare\n")},
	}
	checktest.RunFile(t, c, files, indexPath[1:]).Want(t)
	fromRoot := &fstest.MapFile{Data: []byte(strings.Replace(indexOf(entryOf(sound)), "ferry/SKILL.md", skillPath, 1))}
	files[oldPath[1:]], files["public"+oldPath], files["public"+skillPath], files["loose.json"] = fromRoot, fromRoot, files[skillPath[1:]], fromRoot
	checktest.RunFile(t, c, files, oldPath[1:]).Want(t)
	checktest.RunFile(t, c, files, "public"+oldPath).Want(t)
	checktest.RunFile(t, c, files, "loose.json").Want(t, "unverified")
	checktest.RunFile(t, c, files, skillPath[1:]).Want(t)
	checktest.RunFile(t, c, files, "alone/index.json").Want(t, "skill-missing")
	checktest.RunFile(t, c, files, "bare/SKILL.md").Want(t, "front-matter :1")
	for text, want := range map[string]bool{
		indexOf(): true, oldIndex: true, `{"name": "app", "skills": ["./skills"]}`: false, `{"skills": [{"name": "Book", "url": "/"}]}`: false, `{"pages": []}`: false,
	} {
		if c.Meta().Recognize([]byte(text)) != want {
			t.Errorf("recognized is not %v: %s", want, text)
		}
	}
}

// Any JSON gets a verdict, and an index that passes loses no skill.
func FuzzIndex(f *testing.F) {
	f.Add(indexOf(entryOf(sound)))
	f.Add(oldIndex)
	f.Fuzz(func(t *testing.T, text string) {
		got := checktest.Run(t, New(Options{}), fetchtest.New(with(shop(sound), fetchtest.Routes{indexPath: fetchtest.JSON(text)})))
		if x, _ := evidence.As[Index](got.Step(stepInstall).Evidence); got.Status == evidence.StatusPass && x.DropCount > 0 {
			t.Errorf("passed, and yet %+v", x)
		}
	})
}

func FuzzFrontMatter(f *testing.F) {
	f.Add(sound)
	f.Fuzz(func(t *testing.T, text string) {
		if front, err := frontMatter(t.Context(), []byte(text), tree.Options{}); err == nil && front.Get("name").Kind() != tree.String {
			t.Error("accepted without a name")
		}
	})
}
