package site

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch/weburl"
)

// Sample returns up to n distinct links of a list, chosen by a hash of their
// paths, so that the choice stays put as the list grows or is reordered. Pages come
// before files. It requests nothing. Total counts the distinct links.
func Sample(ctx context.Context, list iter.Seq[Link], n int) (sample []Link, total int) {
	chosen, total := rank(ctx, list, n)
	for _, e := range chosen {
		sample = append(sample, Link{URL: e.url, At: e.at})
	}
	return sample, total
}

// An entry is one link of a list.
type entry struct {
	url   string
	at    check.Locator
	index int // in the list
	rank  uint64
	node  *node
}

func rank(ctx context.Context, list iter.Seq[Link], n int) (chosen []entry, total int) {
	var all []entry
	for link := range list {
		if len(all)%1024 == 0 && ctx.Err() != nil {
			break
		}
		url, _, _ := strings.Cut(link.URL, "#")
		all = append(all, entry{url: url, at: link.At, index: len(all), rank: rankOf(url)})
	}
	slices.SortFunc(all, func(a, b entry) int {
		if a.rank != b.rank {
			return cmp.Compare(a.rank, b.rank)
		}
		return cmp.Or(strings.Compare(a.url, b.url), a.index-b.index)
	})
	all = slices.CompactFunc(all, func(a, b entry) bool { return a.url == b.url })
	for i := 0; i < len(all) && len(chosen) < n; i++ {
		if u, err := weburl.Parse(all[i].url); err == nil {
			all[i].url = u.String()
			chosen = append(chosen, all[i])
		}
	}
	return chosen, len(all)
}

// rankOf leaves the host out, so that a preview has the sample of the real site.
func rankOf(url string) uint64 {
	_, path := split(url)
	sum := uint64(14695981039346656037) // FNV-1a, then mixed, as paths differ little
	for i := range len(path) {
		sum = (sum ^ uint64(path[i])) * 1099511628211
	}
	sum = (sum ^ sum>>32) * 0x9e3779b97f4a7c15
	if sum = (sum ^ sum>>29) >> 1; !MayBePage(url) {
		sum |= 1 << 63
	}
	return sum
}
