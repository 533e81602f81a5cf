package route

// An Index finds the routes that an address matches, whatever its query, in time
// that does not grow with their number. The zero Index is empty.
type Index[T any] struct {
	// A tree of path segments. Its nodes are numbered, from 0 at the root.
	edges map[edge]int
	ends  map[int]T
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

// Add files v under a. Of values with one address, the first stays.
func (x *Index[T]) Add(a Address, v T) {
	if x.edges == nil {
		x.edges, x.ends = map[edge]int{}, map[int]T{}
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
	if _, taken := x.ends[node]; !taken {
		x.ends[node] = v
	}
}

// Find returns the value of the most literal route that a matches, or else the
// zero value. It is not sure of that if there were too many templates to try.
func (x *Index[T]) Find(a Address) (found T, sure bool) {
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
		if v, ok := x.ends[node]; ok {
			return v, true
		}
	}
	return found, sure
}
