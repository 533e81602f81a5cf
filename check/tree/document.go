package tree

import (
	"hash/maphash"
	"iter"
	"slices"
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

// narrow is the most children that a look-up reads one by one.
const narrow = 24

// An index makes look-ups in a wide container quick. It is built on first use.
type index struct {
	children []uint32
	once     sync.Once
	names    nameTable
}

func (d *document) index(at uint32) *index {
	if known, ok := d.indexes.Load(at); ok {
		return known.(*index)
	}
	known, _ := d.indexes.LoadOrStore(at, &index{children: slices.Collect(d.children(at))})
	return known.(*index)
}

func (x *index) member(d *document, name string) (uint32, bool) {
	x.once.Do(func() {
		x.names.reset(len(x.children))
		for _, child := range x.children {
			*x.names.slot(d, d.text(child-1)) = child
		}
	})
	child := *x.names.slot(d, name)
	return child, child != 0
}

// A nameTable finds the members of one object. It holds only their positions, so
// it takes a tenth of the memory of a map.
type nameTable struct {
	seed  maphash.Seed
	slots []uint32 // 0, the root's position, marks a free one
}

func (t *nameTable) reset(members int) {
	size := 2*members + 1
	t.seed, t.slots = maphash.MakeSeed(), slices.Grow(t.slots[:0], size)[:size]
	clear(t.slots)
}

// slot returns the place of the member called name, or else a free one.
func (t *nameTable) slot(d *document, name string) *uint32 {
	i := maphash.String(t.seed, name) % uint64(len(t.slots))
	for t.slots[i] != 0 && !d.equals(t.slots[i]-1, name) {
		i = (i + 1) % uint64(len(t.slots))
	}
	return &t.slots[i]
}
