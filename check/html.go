package check

import (
	"bytes"
	"strings"
	"unicode"
)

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
