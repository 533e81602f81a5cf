package xslices_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/internal/xslices"
)

func TestOrderIsKeptAndTheListUnchanged(t *testing.T) {
	words := []string{"ebb", "tide", "sea", "wave", "a"}
	before := slices.Clone(words)
	for name, diff := range map[string]string{
		"Take":     cmp.Diff(words[:2], xslices.Take(words, 2)),
		"Take all": cmp.Diff(words, xslices.Take(words, 9)),
		"Filter":   cmp.Diff([]string{"tide", "wave"}, xslices.Filter(words, func(w string) bool { return len(w) == 4 })),
		"Map":      cmp.Diff([]string{"EBB", "TIDE"}, xslices.Map(words[:2], strings.ToUpper)),
		"GroupBy":  cmp.Diff([][]string{{"ebb", "sea"}, {"tide", "wave"}, {"a"}}, xslices.GroupBy(words, utf8.RuneCountInString)),
	} {
		if diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	if !slices.Equal(words, before) {
		t.Errorf("the list became %q", words)
	}
}
