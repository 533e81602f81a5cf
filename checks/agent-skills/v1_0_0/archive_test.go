package agentskills

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing"
)

// A file whose content is link is packed as a symbolic link.
type file struct{ name, content string }

const link = "->"

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func gzipped(t testing.TB, write func(io.Writer)) string {
	var b bytes.Buffer
	w, err := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	write(w)
	must(t, err, w.Close())
	return b.String()
}

func packTar(t testing.TB, files ...file) string {
	return gzipped(t, func(to io.Writer) {
		w := tar.NewWriter(to)
		for _, f := range files {
			if f.content == link {
				must(t, w.WriteHeader(&tar.Header{Name: f.name, Typeflag: tar.TypeSymlink, Linkname: skillFile}))
				continue
			}
			must(t, w.WriteHeader(&tar.Header{Name: f.name, Size: int64(len(f.content))}))
			_, err := io.WriteString(w, f.content)
			must(t, err)
		}
		must(t, w.Close())
	})
}

func packZip(t testing.TB, files ...file) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name}
		if f.content == link {
			header.SetMode(fs.ModeSymlink)
		}
		to, err := w.CreateHeader(header)
		must(t, err)
		_, err = io.WriteString(to, f.content)
		must(t, err)
	}
	must(t, w.Close())
	return b.String()
}

func wantRefusal(t *testing.T, name, archive, reason string) {
	t.Helper()
	skill, err := unpack(t.Context(), []byte(archive))
	if reason == "" && (err != nil || string(skill) != sound) || reason != "" && (err == nil || !strings.Contains(err.Error(), reason)) {
		t.Errorf("%s: got %q, %v; want %q", name, skill, err, reason)
	}
}

func TestUnpack(t *testing.T) {
	skill := file{skillFile, sound}
	crowd := []file{skill}
	for i := range maxFiles {
		crowd = append(crowd, file{fmt.Sprint(i), ""})
	}
	for _, c := range []struct {
		name     string
		files    []file
		tar, zip string
	}{
		{"sound", []file{{"scripts/", ""}, {"scripts/book.sh", "exit"}, skill}, "", ""},
		{"full", crowd[:maxFiles], "", ""},
		{"crowded", crowd, "1000 files", "1000 files"},
		{"dotted", []file{{"./SKILL.md", sound}}, `"./"`, ""},
		{"wrapped", []file{{"ferry/SKILL.md", sound}}, `"ferry/SKILL.md"`, `"ferry/SKILL.md"`},
		{"without", []file{{"README.md", ""}}, "no SKILL.md", "no SKILL.md"},
		{"climbing", []file{skill, {"a/../../b", ""}}, "outside", "outside"},
		{"absolute", []file{skill, {"/b", ""}}, "outside", "outside"},
		{"linked", []file{skill, {"b", link}}, "link", "link"},
	} {
		wantRefusal(t, c.name+" tar", packTar(t, c.files...), c.tar)
		wantRefusal(t, c.name+" zip", packZip(t, c.files...), c.zip)
	}
	whole := packTar(t, skill)
	wantRefusal(t, "padded tar", whole+strings.Repeat("\x00", 512), "")
	wantRefusal(t, "cut tar", whole[:len(whole)-4], "damaged")
	wantRefusal(t, "altered zip", strings.Replace(packZip(t, skill), "Books", "Boats", 1), "damaged")
	wantRefusal(t, "text", sound, "neither")
}

func TestBombs(t *testing.T) {
	declared := gzipped(t, func(w io.Writer) { must(t, tar.NewWriter(w).WriteHeader(&tar.Header{Name: "zeros", Size: 1 << 50})) })
	wantRefusal(t, "a huge file", declared, "50 MiB")

	megabyte := gzipped(t, func(w io.Writer) { _, _ = w.Write(make([]byte, 1<<20)) })
	wantRefusal(t, "ten gigabytes of padding", packTar(t, file{skillFile, sound})+strings.Repeat(megabyte, 10<<10), "50 MiB")

	var b bytes.Buffer
	w := zip.NewWriter(&b)
	_, err := w.CreateRaw(&zip.FileHeader{Name: "zeros", Method: zip.Deflate, UncompressedSize64: 1 << 63})
	must(t, err, w.Close())
	wantRefusal(t, "a huge zip entry", b.String(), "50 MiB")
	wantRefusal(t, "a huge directory", strings.Repeat("PK\x01\x02", 1<<20), "1000 files")
}

func TestUnpackHeedsItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, archive := range []string{packTar(t, file{skillFile, sound}), packZip(t, file{skillFile, sound})} {
		if _, err := unpack(ctx, []byte(archive)); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add([]byte(packTar(f, file{skillFile, sound})))
	f.Add([]byte(packZip(f, file{skillFile, sound}, file{"a/b", link})))
	f.Fuzz(func(t *testing.T, archive []byte) {
		if skill, err := unpack(t.Context(), archive); (err == nil) == (skill == nil) || len(skill) > maxSkillStart {
			t.Errorf("got %d bytes and %v", len(skill), err)
		}
	})
}
