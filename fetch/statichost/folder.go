package statichost

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/agentready/agentready/internal/source"
)

const (
	redirectsFile = "_redirects"
	headersFile   = "_headers"
	maxRules      = 50_000 // in each list
	maxRuleFile   = 8 << 20
)

// A folder holds rule files. Its FS may be nil.
type folder struct {
	fsys fs.FS
	path string
}

func (f folder) place(name string) place { return place{file: path.Join(f.path, name)} }

// has reports whether f holds any of the named files or folders.
func (f folder) has(names ...string) bool {
	return f.fsys != nil && slices.ContainsFunc(names, func(name string) bool {
		_, err := fs.Stat(f.fsys, name)
		return err == nil
	})
}

func (f folder) list(dir string) []fs.DirEntry {
	if f.fsys == nil {
		return nil
	}
	if info, err := fs.Stat(f.fsys, dir); err != nil || !info.IsDir() {
		return nil
	}
	entries, _ := fs.ReadDir(f.fsys, dir) // what could be read is enough
	return entries
}

// text returns a file as UTF-8 whose lines end in LF.
func (f folder) text(name string) (string, error) {
	if f.fsys == nil {
		return "", fs.ErrNotExist
	}
	switch info, err := fs.Stat(f.fsys, name); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular(): // opening a pipe would wait for ever
		return "", errors.New("it is not a regular file")
	case info.Size() > maxRuleFile:
		return "", errors.New("it is larger than 8 MiB")
	}
	file, err := f.fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	body, err := io.ReadAll(io.LimitReader(file, maxRuleFile))
	text, _ := source.Decode(body, "")
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), err
}

// A ruleFile is empty if there is no such file.
type ruleFile struct {
	place
	text string
}

// read returns the file called name in the first of the folders that has one.
func (s *Site) read(name string, folders ...folder) ruleFile {
	for _, f := range folders {
		text, err := f.text(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		if err != nil {
			s.passOver(f.place(name), true, "%s could not be read: %v", name, err)
			break
		}
		return ruleFile{f.place(name), text}
	}
	return ruleFile{}
}

// refuseFile reports a file of JSON or TOML that could not be decoded.
func (s *Site) refuseFile(f ruleFile, err error) {
	lineOf := func(offset int64) int {
		return 1 + strings.Count(f.text[:min(max(int(offset)-1, 0), len(f.text))], "\n")
	}
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		f.line = lineOf(bad.Offset)
	} else if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		f.line = lineOf(bad.Offset)
	} else if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		f.line, _ = bad.Position()
	}
	why := strings.TrimPrefix(explainJSON(err), "toml: ")
	s.report(KindBadRule, f.place, "the file cannot be read, so none of its rules holds: %s", why)
}

// lines yields the lines that are neither blank nor comments, trimmed.
func (f ruleFile) lines() iter.Seq2[place, string] {
	return func(yield func(place, string) bool) {
		at := f.place
		for line := range strings.Lines(f.text) {
			at.line++
			if at.text = strings.TrimSpace(line); at.text != "" && at.text[0] != '#' && !yield(at, at.text) {
				return
			}
		}
	}
}

// fields splits a line of _redirects, less any comment.
func fields(line string) []string {
	all := strings.Fields(line)
	if i := slices.IndexFunc(all, func(field string) bool { return field[0] == '#' }); i >= 0 {
		return all[:i]
	}
	return all
}
