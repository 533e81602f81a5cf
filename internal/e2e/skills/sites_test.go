package skills

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
)

const (
	schema  = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"
	current = "/.well-known/agent-skills/"
	old     = "/.well-known/skills/"
	sound   = "---\nname: ferry\ndescription: Books a crossing.\n---\n\n# Ferry\n"
)

type entry = map[string]any

func encode(v any) string {
	text, err := json.Marshal(v)
	must(err)
	return string(text)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func digest(body string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(body))) }

// publish lists each file under its name, and then lays changes over that name's entry.
func publish(kind string, files map[string]string, changes map[string]entry) site {
	s, entries := site{}, []entry{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		s[current+name] = files[name]
		e := entry{"name": name, "type": kind, "description": "A skill.", "url": name, "digest": digest(files[name])}
		maps.Copy(e, changes[name])
		maps.DeleteFunc(e, func(_ string, v any) bool { return v == nil })
		entries = append(entries, e)
	}
	s[current+"index.json"] = encode(entry{"$schema": schema, "skills": entries})
	return s
}

func legacy(folder string, entries ...entry) site {
	return site{folder + "index.json": encode(entry{"skills": entries}), folder + "ferry/SKILL.md": sound, folder + "bare/SKILL.md": "# Bare\n"}
}

func wide(text string) string {
	b := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		b = append(b, byte(unit), byte(unit>>8))
	}
	return string(b)
}

// sites returns the cases. From those whose names start with "refused", the client gets nothing.
func sites() map[string]site {
	index := func(change func(string) string) site {
		s := publish("skill-md", map[string]string{"ferry": sound}, nil)
		s[current+"index.json"] = change(s[current+"index.json"])
		return s
	}
	replace := func(from, to string) site {
		return index(func(text string) string { return strings.Replace(text, from, to, 1) })
	}
	with := func(a, b site) site { maps.Copy(a, b); return a }
	files := func(name string, files ...string) entry {
		return entry{"name": name, "description": "A skill.", "files": files}
	}
	ferry := files("ferry", "SKILL.md")
	moved := index(strings.Clone)
	moved["/cdn/index.json"], moved[current+"index.json"] = moved[current+"index.json"], "->/cdn/index.json"
	return map[string]site{
		"entries": entries(), "front matter": frontMatters(), "archives": archives(),
		"a byte-order mark":         index(func(text string) string { return "\ufeff" + text }),
		"a redirect":                moved,
		"0.1":                       legacy(old, files("ferry", "skill.md", "gone.txt"), files("bare", "SKILL.md"), files("gone", "SKILL.md")),
		"0.1 at the new path":       legacy(current, ferry),
		"fallback from a schema":    with(replace("0.2.0", "0.2"), legacy(old, ferry)),
		"fallback from bad JSON":    with(replace("{", "{,"), legacy(old, ferry)),
		"fallback from a digest":    with(index(strings.Clone), with(site{current + "ferry": sound + "\n"}, legacy(old, ferry))),
		"refused: invented schema":  replace("0.2.0", "0.2"),
		"refused: no schema":        replace("$schema", "version"),
		"refused: no list":          replace(`"skills"`, `"items"`),
		"refused: UTF-16":           index(wide),
		"refused: empty":            legacy(current),
		"refused: 0.1, a bad name":  legacy(old, ferry, files("Bare", "SKILL.md")),
		"refused: 0.1, no SKILL.md": legacy(old, ferry, files("bare", "README.md")),
		"refused: 0.1, two dots":    legacy(old, files("ferry", "SKILL.md", "a..b")),
		"refused: 0.1, a schema":    {old + "index.json": encode(entry{"$schema": "0.1.0", "skills": []entry{ferry}}), old + "ferry/SKILL.md": sound},
	}
}

func entries() site {
	changes := map[string]entry{
		"sound": nil, "unknown-member": {"license": "MIT"}, "from-root": {"url": current + "sound"}, "dotted": {"url": "./sound"},
		"Capital": nil, "two--hyphens": nil, "under_score": nil, strings.Repeat("n", 64): nil, strings.Repeat("n", 65): nil,
		"no-type": {"type": nil}, "invented-type": {"type": "skill"}, "wrong-type": {"type": "archive"},
		"no-description": {"description": nil}, "empty-description": {"description": ""},
		"longest": {"description": strings.Repeat("é", 1024)}, "too-long": {"description": strings.Repeat("a", 1025)},
		"too-long-in-emoji": {"description": strings.Repeat("⛴🚢", 400)},
		"no-url":            {"url": nil}, "gone": {"url": "nowhere"}, "no-digest": {"digest": nil},
		"misnamed": {"digest": nil, "sha256": digest(sound)[7:]}, "no-prefix": {"digest": digest(sound)[7:]},
		"upper-case": {"digest": "sha256:" + strings.ToUpper(digest(sound)[7:])}, "stale": {"digest": digest("older")},
	}
	files := map[string]string{}
	for name := range changes {
		files[name] = sound
	}
	return publish("skill-md", files, changes)
}

func frontMatters() site {
	described := func(value string) string { return strings.Replace(sound, "Books a crossing.", value, 1) }
	return publish("skill-md", map[string]string{
		"sound": sound, "bom": "\ufeff" + sound, "crlf": strings.ReplaceAll(sound, "\n", "\r\n"), "utf-16": wide(sound),
		"none": "# Ferry\n", "blank-first": "\n" + sound, "space-after-opening": "--- " + sound[3:], "unclosed": strings.Replace(sound, "\n---", "", 1),
		"space-after-closing": strings.Replace(sound, "\n---", "\n--- ", 1), "nothing-after": strings.TrimSuffix(sound, "\n\n# Ferry\n"),
		"empty": "---\n---\n", "a-list": "---\n- name\n---\n", "no-name": strings.Replace(sound, "name", "title", 1),
		"colon": described("Use when: sailing"), "colon-at-end": described("Use when:"), "colon-in-url": described("See https://example.com"),
		"quoted": described(`"Use when: sailing"`), "half-quoted": described(`"Ferry" bookings`), "empty-string": described(`""`),
		"folded": described(">\n  Use when: sailing"), "continued": described("Books\n  a crossing"), "null": described(""),
		"number": described("1.5"), "yes": described("yes"), "true": described("true"), "date": described("2026-01-31"),
		"brackets": described("[beta] Books"), "braces": described("{a}"), "at-sign": described("@ferry books"), "backtick": described("`ferry` books"),
		"asterisk": described("*Books* a seat"), "hash": described("Books #1"), "tab": described("Books\n\tmore: x"), "bad-escape": described(`"C:\ferry\seats"`),
		"twice": described("Books.\nname: again"), "latin-1": described("Caf\xe9"), "long": described(strings.Repeat("a", 2000)),
		"control": described("Books\x1b[0m"), "tagged": described("!note Books"), "exclamation": described("! Books"),
		"metadata": described("Books.\nmetadata:\n  version: 1.0"), "hint": described("Books.\nargument-hint: [from] [to]"),
	}, nil)
}

func archives() site {
	many := func(n int) []string {
		names := []string{"SKILL.md"}
		for i := 1; i < n; i++ {
			names = append(names, fmt.Sprint("f", i))
		}
		return names
	}
	files := map[string]string{}
	for name, names := range map[string][]string{
		"sound": {"SKILL.md", "scripts/", "scripts/book.sh"}, "wrapped": {"ferry/SKILL.md"}, "dotted": {"./", "./SKILL.md"},
		"climbing": {"SKILL.md", "../x"}, "absolute": {"SKILL.md", "/x"}, "drive": {"SKILL.md", "C:/x"}, "colon": {"SKILL.md", "1:x"}, "backslash": {"SKILL.md", `a\b`},
		"linked": {"SKILL.md", "link"}, "lower-case": {"skill.md"}, "full": many(1000), "crowded": many(1001), "large": {"SKILL.md", "large"},
	} {
		files["tar-"+name], files["zip-"+name] = packTar(names), packZip(names)
	}
	files["tar-cut"], files["zip-cut"] = files["tar-sound"][:len(files["tar-sound"])-6], files["zip-sound"][:60]
	files["mistyped"] = files["zip-sound"]
	return publish("archive", files, map[string]entry{"mistyped": {"type": "skill-md"}})
}

func content(name string) []byte {
	if name == "large" {
		return make([]byte, 50<<20)
	} else if strings.HasSuffix(strings.ToUpper(name), "SKILL.MD") {
		return []byte(sound)
	}
	return nil
}

func packTar(names []string) string {
	var b bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	w := tar.NewWriter(zipped)
	for _, name := range names {
		body := content(name)
		header := &tar.Header{Name: name, Size: int64(len(body))}
		if name == "link" {
			header.Typeflag, header.Linkname = tar.TypeSymlink, "SKILL.md"
		}
		must(w.WriteHeader(header))
		_, err := w.Write(body)
		must(err)
	}
	must(w.Close())
	must(zipped.Close())
	return b.String()
}

func packZip(names []string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, name := range names {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		if name == "link" {
			header.SetMode(fs.ModeSymlink)
		}
		file, err := w.CreateHeader(header)
		must(err)
		_, err = file.Write(content(name))
		must(err)
	}
	must(w.Close())
	return b.String()
}
