package check

import (
	"bytes"
	"iter"
	"net/http"
	"path"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/source"
)

// A Document is a published file, as [Target.Get] returns it. All the checks of
// a scan share it, so it must not be modified. It is safe for concurrent use.
type Document struct {
	// URL is where it was found, after any redirects, or a local file's path.
	URL    string
	Status int
	Header http.Header
	// Body is the bytes as they were served. Most checks want Text.
	Body []byte
	// Partial is set when Body is only the start; see [Resource.Partial].
	Partial bool
	// Static is set when it came from a folder of files, not from a server.
	Static bool

	passing  bool // the scan does not keep it, and so cannot quote it later
	places   places
	scan     *scan
	judge    sync.Once
	status   error
	sniff    sync.Once
	html     bool
	decode   sync.Once
	text     []byte
	encoding string
	lines    *source.Lines
	parses   sync.Map
}

// MediaType returns the Content-Type in lower case, without parameters.
func (d *Document) MediaType() string {
	mediaType, _, _ := strings.Cut(d.Header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// Text returns the body as UTF-8 without a byte-order mark, decoded from UTF-16
// or from the charset that the header or a page's meta element declares. In any
// other file, bytes in an encoding that nothing declares are left as they are.
func (d *Document) Text() []byte {
	d.decode.Do(func() {
		d.text, d.encoding = source.Decode(d.Body, d.Header.Get("Content-Type"))
		d.lines = source.NewLines(d.text)
	})
	return d.text
}

// Encoding names what Text decoded, such as "UTF-16", or is "" for plain UTF-8.
func (d *Document) Encoding() string {
	d.Text()
	return d.encoding
}

// Locate returns the location of the document as a whole.
func (d *Document) Locate() evidence.Location { return evidence.Location{Resource: d.URL} }

// At returns the location of a byte offset in Text.
func (d *Document) At(offset int) evidence.Location {
	d.Text()
	line, column := d.lines.Position(offset)
	d.places.add(line, column)
	at := evidence.Location{Resource: d.URL, Line: line, Column: column}
	if d.passing {
		before, after := d.lines.Around(min(max(offset, 0), len(d.text)), passingReach)
		at.Excerpt, at.ExcerptColumn = string(before)+string(after), utf8.RuneCount(before)+1
	}
	return at
}

// Lines yields each line of Text, without its ending, after its offset for [Document.At].
func (d *Document) Lines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		offset := 0
		for line := range bytes.Lines(d.Text()) {
			if !yield(offset, string(bytes.TrimRight(line, "\r\n"))) {
				return
			}
			offset += len(line)
		}
	}
}

// Span returns the location of Text[start:end], with its end.
func (d *Document) Span(start, end int) evidence.Location {
	at := d.At(start)
	at.EndLine, at.EndColumn = d.lines.Position(max(end, start))
	return at
}

// Resolve returns the URL, or local path, of a reference in d, without its
// fragment. It refuses a reference that is not relative, http or https, so
// nothing that a site serves can name a local file.
//
// In a local file, a reference that starts with a slash is read from the folder
// above .well-known if the file is under one, and else from the file's own folder.
func (d *Document) Resolve(ref string) (string, error) {
	r, err := weburl.ParseReference(ref)
	if err != nil {
		return "", err
	}
	base := d.URL
	switch local := !weburl.IsAbsolute(base); {
	case local && r.Host != "":
		base = "https://" + r.Host
	case local && r.Path == "":
		return base, nil
	case local:
		dir := path.Dir(base)
		if at := strings.LastIndex("/"+dir+"/", "/.well-known/"); at >= 0 && path.IsAbs(r.Path) {
			dir = path.Clean(dir[:at])
		}
		return path.Join(dir, r.Path), nil
	}
	u, err := weburl.Resolve(base, ref)
	if err != nil {
		return "", err
	}
	return u.String(), nil
}

// IsHTML reports whether d is a web page, judging by its body. The label decides
// only for a fragment, which Markdown could also start with.
func (d *Document) IsHTML() bool {
	d.sniff.Do(func() { d.html = d.startsAsHTML() })
	return d.html
}

func (d *Document) startsAsHTML() bool {
	head := d.Text()
	head = skipProlog(head[:min(len(head), 64<<10)])
	if !bytes.HasPrefix(head, []byte("<")) {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(string(head[1:min(len(head), 32)]))+" . .", func(r rune) bool {
		return r == '>' || r == '/' || unicode.IsSpace(r)
	})
	switch words[0] {
	case "!doctype":
		return words[1] == "html"
	case "html", "head", "body", "script", "meta", "title", "link", "style", "noscript", "iframe", "frameset":
		return true
	case "div", "main", "section", "header", "nav", "h1", "h2", "p", "pre", "center", "span", "a", "br", "b", "img", "form", "table":
		return d.MediaType() == "text/html" || !bytes.Contains(head, []byte("\n#"))
	case "urlset", "sitemapindex", "rss", "feed":
		return false
	}
	return d.MediaType() == "text/html" && !strings.Contains(words[0], ":") // a prefix means XML
}

// skipProlog drops the space, comments and declarations before the first tag.
func skipProlog(text []byte) []byte {
	for {
		switch text = bytes.TrimLeft(text, " \t\r\n\f"); {
		case bytes.HasPrefix(text, []byte("<!--")):
			_, text, _ = bytes.Cut(text, []byte("-->"))
		case bytes.HasPrefix(text, []byte("<?")):
			_, text, _ = bytes.Cut(text, []byte(">"))
		default:
			return text
		}
	}
}
