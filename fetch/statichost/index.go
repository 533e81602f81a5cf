package statichost

import (
	"slices"
	"strings"
)

// An index finds the few selectors of a list that may match a path. It files each
// under text that starts a segment of every path that it matches, or else under "".
type index map[string][]int

// maxKey bounds the lookups for one segment.
const maxKey = 100

// grouped takes in all that may be optional in a pattern of any host.
var grouped = lazy(`(?s)[({].*[)}]`)

// add files a position under the least used of the keys that its pattern gives.
func (x index) add(position int, source string) {
	best := ""
	for _, segment := range strings.Split(grouped().ReplaceAllString(strings.ToUpper(unescape(source)), "*"), "/")[1:] {
		key := strings.TrimRight(segment[:min(strings.IndexAny(segment+"*", `*:\%`), maxKey)], ".")
		if key != "" && (best == "" || len(x[key]) <= len(x[best])) {
			best = key
		}
	}
	x[best] = append(x[best], position)
}

// near returns, in order, the positions of the selectors that may match path.
func (x index) near(path string) []int {
	found := slices.Clone(x[""])
	for segment := range strings.SplitSeq(strings.ToUpper(path), "/") {
		for end := range min(len(segment), maxKey) {
			found = append(found, x[segment[:end+1]]...)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
