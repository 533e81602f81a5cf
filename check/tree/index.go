package tree

import (
	"hash/maphash"
	"slices"
	"sync"
)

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
