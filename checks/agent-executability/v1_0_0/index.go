package executability

// A routeIndex finds the declared routes that an address matches. The zero
// routeIndex is empty.
type routeIndex struct {
	// A tree of path segments. Its nodes are numbered, from 0 at the root.
	edges map[edge]int
	ends  map[int]*record
}

type edge struct {
	from    int
	segment string
}

const (
	// maxBranches bounds the templates that one look-up follows side by side.
	maxBranches = 64
	// maxSegments bounds the depth that is compared. What lies deeper is taken to match.
	maxSegments = 32
)

// add files r under a. Of records with one address, the first stays.
func (x *routeIndex) add(a address, r *record) {
	if x.edges == nil {
		x.edges, x.ends = map[edge]int{}, map[int]*record{}
	}
	node, depth := 0, 0
	for segment := range a.segments() {
		if depth++; depth > maxSegments {
			break
		}
		step := edge{node, segment}
		if x.edges[step] == 0 {
			x.edges[step] = len(x.edges) + 1
		}
		node = x.edges[step]
	}
	if x.ends[node] == nil {
		x.ends[node] = r
	}
}

func (x *routeIndex) isEmpty() bool { return len(x.ends) == 0 }

// find returns the most literal record that a matches, or nil. It is not sure of
// a nil if there were too many templates to try.
func (x *routeIndex) find(a address) (found *record, sure bool) {
	sure = true
	nodes, next, depth := []int{0}, []int(nil), 0
	for segment := range a.segments() {
		if depth++; depth > maxSegments || len(nodes) == 0 {
			break
		}
		for _, node := range nodes {
			if child := x.edges[edge{node, segment}]; child != 0 {
				next = append(next, child)
			}
			if child := x.edges[edge{node, wildcard}]; child != 0 && segment != wildcard {
				next = append(next, child)
			}
		}
		if len(next) > maxBranches {
			next, sure = next[:maxBranches], false
		}
		nodes, next = next, nodes[:0]
	}
	for _, node := range nodes {
		if r := x.ends[node]; r != nil {
			return r, true
		}
	}
	return nil, sure
}

// indexOf files the records that keep accepts under their own addresses.
func indexOf(records []*record, keep func(*record) bool) *routeIndex {
	x := new(routeIndex)
	for _, r := range records {
		if keep(r) {
			x.add(r.address, r)
		}
	}
	return x
}
