package tree

import (
	"iter"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/source"
)

// A document is a table of entries in document order. A member's name is the
// entry before its value, and a container is followed by all that it holds.
type document struct {
	resource string
	pages    [][]entry // in pages, so that growing never copies
	size     uint32

	source []byte
	lines  *source.Lines
	texts  sync.Map // for JSON: position of a long string → its value

	yaml  []yamlValue       // what entries point to; nil for JSON, where they point into source
	extra evidence.Location // for YAML: where a second document starts

	indexes sync.Map // position of a wide container → *index
}

type entry struct {
	start   uint32 // JSON: a byte offset. YAML: a position in document.yaml.
	end     uint32 // a container: the entry after its last. A JSON scalar: a byte offset. A YAML scalar: see writtenLength.
	kind    Kind
	isKey   bool
	escaped bool // a JSON string with a backslash
}

const (
	pageBits = 13
	pageSize = 1 << pageBits
)

func (d *document) entry(at uint32) *entry { return &d.pages[at>>pageBits][at&(pageSize-1)] }

func (d *document) add(e entry) uint32 {
	page := int(d.size >> pageBits)
	switch {
	case page < len(d.pages):
	case page == 0:
		d.pages = append(d.pages, make([]entry, 0, 64))
	default:
		d.pages = append(d.pages, make([]entry, 0, pageSize))
	}
	d.pages[page] = append(d.pages[page], e)
	d.size++
	return d.size - 1
}

// next returns the entry after at and all that it holds.
func (d *document) next(at uint32) uint32 {
	if e := d.entry(at); e.kind >= Array {
		return e.end
	}
	return at + 1
}

// children yields the items of an array, or the values of an object.
func (d *document) children(at uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		container := d.entry(at)
		for child := at + 1; child < container.end; child = d.next(child) {
			if container.kind == Object {
				child++
			}
			if !yield(child) {
				return
			}
		}
	}
}

func (d *document) text(at uint32) string {
	e := d.entry(at)
	switch {
	case d.yaml != nil:
		return d.yaml[e.start].text
	case e.end-e.start < longText:
		return d.decode(e)
	}
	known, ok := d.texts.Load(at)
	if !ok {
		known, _ = d.texts.LoadOrStore(at, d.decode(e))
	}
	return known.(string)
}

// longText is the length from which a string is decoded only once, so that many
// references to it cost no more than one.
const longText = 256

func (d *document) decode(e *entry) string {
	if e.escaped {
		text, _ := jsontext.AppendUnquote(nil, d.source[e.start:e.end]) // a lone surrogate becomes U+FFFD
		return string(text)
	}
	return string(d.unescaped(e))
}

func (d *document) equals(at uint32, s string) bool {
	if e := d.entry(at); d.yaml == nil && !e.escaped {
		return string(d.unescaped(e)) == s
	}
	return d.text(at) == s
}

func (d *document) unescaped(e *entry) []byte {
	if e.kind == String {
		return d.source[e.start+1 : e.end-1]
	}
	return d.source[e.start:e.end]
}
