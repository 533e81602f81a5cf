package agentformat

import (
	"context"
	"net/url"
	"path"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
)

// load gets the target and every file that it leads to, each once, breadth
// first. It judges nothing.
func load(ctx context.Context, target *check.Target) []*file {
	files := []*file{{path: target.URL()}}
	byPath := map[string]*file{path.Clean(target.URL()): files[0]}
	for i := 0; i < len(files) && ctx.Err() == nil; i++ {
		f := files[i]
		if f.get(ctx, target); f.err != nil || !isAgent(f.root) || versionOf(f.root).unsupported() {
			continue
		}
		f.agent = newAgent(f)
		for _, sub := range f.agent.subAgents {
			name, ok := sub.resolve(f.doc)
			if !ok {
				continue
			}
			if byPath[name] == nil {
				byPath[name] = &file{path: name}
				files = append(files, byPath[name])
				target.Prefetch(ctx, byPath[name].resource())
			}
			sub.file = byPath[name]
		}
	}
	return files
}

// resource accepts HTML: a local file that holds it is wrong, not absent.
func (f *file) resource() check.Resource { return check.Resource{URL: f.path, HTML: true} }

func (f *file) get(ctx context.Context, target *check.Target) {
	if f.doc, f.err = target.Get(ctx, f.resource()); f.err == nil {
		f.root, f.err = f.doc.Tree(ctx)
	}
}

func (s *subAgent) source() tree.Node { return s.entry.Get("source") }

// sourceType returns "" if the field is malformed.
func (s *subAgent) sourceType() string {
	if declared := s.entry.Get("source_type"); declared.Exists() {
		return declared.Text()
	}
	return "file"
}

// relativeSource returns the path that s gives, if it names a file that can be followed.
func (s *subAgent) relativeSource() (string, bool) {
	source := strings.ReplaceAll(s.source().Text(), `\`, "/")
	return source, s.sourceType() == "file" && source != "" && isRelative(source)
}

// resolve returns the path of the file that s names in doc, if it names one.
func (s *subAgent) resolve(doc *check.Document) (string, bool) {
	source, ok := s.relativeSource()
	if !ok {
		return "", false
	}
	// A source is a path, not a URL, so % and # in it are ordinary characters.
	name, err := doc.Resolve((&url.URL{Path: "./" + source}).String())
	return name, err == nil
}

// isRelative is false for a URL, and for an absolute path of any system.
func isRelative(source string) bool {
	first, _, nested := strings.Cut(source, "/")
	return !nested || first != "" && first != "~" && !strings.HasSuffix(first, ":")
}
