package actions

import (
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/route"
)

// hasRoom counts one more entry, and reports whether it may be kept.
func (f *finder) hasRoom() bool {
	f.entries++
	return f.entries <= maxEntries
}

// value takes in the records, pages and links of n. What a record names is no link.
func (f *finder) value(ctx context.Context, n tree.Node, inRecord bool) {
	for _, item := range n.Items() {
		f.value(ctx, item, inRecord)
	}
	if n.Kind() != tree.Object || ctx.Err() != nil || f.entries > maxEntries {
		return
	}
	r := recordOf(n, f.Site)
	switch {
	case r.Route == "" || !f.hasRoom():
	case r.hasFields():
		f.Records, inRecord = append(f.Records, r), n != n.Root()
	default:
		f.Pages = append(f.Pages, r)
	}
	for _, m := range r.members {
		switch m.key {
		case "manifest", "routeinventory", "agentcompatibility", "uaixagentaccess":
			f.links = f.appendLink(f.links, m.value, inRecord)
		case "openapi":
			f.Descriptions = f.appendLink(f.Descriptions, m.value, inRecord)
		}
		f.value(ctx, m.value, inRecord)
	}
}

// appendLink appends a value that is an address, or the address in an object with
// nothing of a record about it.
func (f *finder) appendLink(links []tree.Node, value tree.Node, inRecord bool) []tree.Node {
	if inRecord {
		return links
	}
	if value.Kind() == tree.Object {
		r := recordOf(value, f.Site)
		if r.hasFields() {
			return links
		}
		value = r.At
	}
	if text := strings.TrimSpace(value.Text()); text != "" && route.First(text) == text && f.hasRoom() {
		return append(links, value)
	}
	return links
}

// IsGiven reports whether a value of a manifest says something: it exists, and is
// none of the ways in which sites write "nothing", such as false, [] and "n/a".
func IsGiven(n tree.Node) bool {
	switch n.Kind() {
	case tree.Missing, tree.Null:
		return false
	case tree.Bool:
		return n.Bool()
	case tree.Array, tree.Object:
		return n.Size() > 1
	case tree.Number:
		return true
	default:
		text := strings.TrimSpace(n.Text())
		const enough = len("not applicable") + 1
		phrase := strings.Join(prose.Words(text[:min(len(text), enough)]), " ") + " "
		return text != "" && !strings.EqualFold(text, "none") && !strings.EqualFold(text, "n/a") &&
			!strings.HasPrefix(phrase, "not applicable ") && !strings.HasPrefix(phrase, "not required ")
	}
}

// Text returns what a value of a manifest says: a scalar as it is, or the scalars
// directly inside a list or an object, up to 4,000 characters. It is "" unless
// the value [IsGiven].
func Text(n tree.Node) string {
	if !IsGiven(n) {
		return ""
	}
	return textOf(n)
}

// maxText is the most characters of one field that are read.
const maxText = 4000

func textOf(n tree.Node) string {
	if n.Kind() < tree.Array {
		return prose.Clip(strings.TrimSpace(n.Scalar()), maxText)
	}
	var parts []string
	for _, item := range n.Items() {
		parts = append(parts, item.Scalar())
	}
	for _, member := range n.Members() {
		parts = append(parts, member.Scalar())
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return prose.Clip(strings.Join(parts, ", "), maxText)
}
