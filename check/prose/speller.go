package prose

import (
	"fmt"
	"iter"
	"strings"
	"unicode"
)

const (
	longestName = 128        // bytes; longer names get no suggestion
	workBudget  = 30_000_000 // cells of edit-distance tables, per Speller
)

// A Speller suggests names within a fixed budget of work, so that many wrong
// names among many right ones cannot take quadratic time. Once the budget is
// spent it suggests nothing. The zero Speller is ready; use one per run of a
// check.
type Speller struct {
	spent int
}

// Find returns the candidate nearest to name, if one is near enough to be what
// the author meant. Ties go to the candidate that sorts first.
func (s *Speller) Find(name string, candidates iter.Seq[string]) (string, bool) {
	if name == "" || len(name) > longestName || s.spent > workBudget {
		return "", false
	}
	want := []rune(Fold(name))
	best, bestScore := "", 0
	for candidate := range candidates {
		if s.spent += 50; s.spent > workBudget {
			return "", false
		}
		if candidate == name || candidate == "" || len(candidate) > longestName {
			continue
		}
		score, near := s.score(want, []rune(Fold(candidate)))
		if near && (best == "" || score < bestScore || score == bestScore && candidate < best) {
			best, bestScore = candidate, score
		}
	}
	if s.spent > workBudget { // so that the candidates' order cannot matter
		return "", false
	}
	return best, best != ""
}

// Hint returns `Did you mean "x"?` for the nearest candidate, or else otherwise.
func (s *Speller) Hint(name string, candidates iter.Seq[string], otherwise string) string {
	if best, ok := s.Find(name, candidates); ok {
		return fmt.Sprintf("Did you mean %q?", best)
	}
	return otherwise
}

// score is lower for nearer names. A name that only lacks or adds a prefix or
// suffix is near, but ranks behind any misspelling.
func (s *Speller) score(a, b []rune) (score int, near bool) {
	if len(a) > len(b) {
		a, b = b, a
	}
	extra, allowed := len(b)-len(a), min(max(len(b)/3, 1), 3)
	if extra <= allowed {
		s.spent += len(a) * len(b)
		if d := distance(a, b); d <= allowed && d < len(a) {
			return d, true
		}
	}
	short, long := string(a), string(b)
	affixed := strings.HasPrefix(long, short) || strings.HasSuffix(long, short)
	return 10 + extra, affixed && len(a) >= 4 && 3*len(a) >= len(b)
}

// distance counts insertions, deletions, substitutions and swaps of neighbours.
func distance(a, b []rune) int {
	var rows [3][longestName + 1]int
	before, previous, row := &rows[0], &rows[1], &rows[2]
	for j := range len(b) + 1 {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			substitute := previous[j-1]
			if a[i-1] != b[j-1] {
				substitute++
			}
			row[j] = min(substitute, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], before[j-2]+1)
			}
		}
		before, previous, row = previous, row, before
	}
	return previous[len(b)]
}

// Fold drops a name's case and separators, so that onError equals on_error.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
