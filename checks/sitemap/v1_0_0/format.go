package sitemap

import (
	"context"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/sitemap"
)

const namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"

func (r *run) validateFormat(_ context.Context, _ *check.Target, out *check.Outcome) error {
	broken, listsPages := false, false
	for _, source := range r.site.Sources {
		switch f := source.File; {
		case f == nil:
		case judgeFormat(f, out):
			r.sound, listsPages = append(r.sound, f), listsPages || f.Format != sitemap.Index
		default:
			broken = true
		}
	}
	if broken && !listsPages {
		out.Stop()
	}
	return nil
}

// judgeFormat reports whether f was read to its end.
func judgeFormat(f *sitemap.File, out *check.Outcome) bool {
	whole := evidence.Location{Resource: f.URL}
	switch {
	case f.Bytes > sitemap.MaxBytes:
		out.Report(ruleTooLarge, whole, "the sitemap passes the protocol's limit of %s once unpacked", prose.Bytes(sitemap.MaxBytes))
		return false
	case f.Defect != nil:
		rule := ruleMalformed
		switch f.Defect.Kind {
		case sitemap.BareAmpersand:
			rule = rule.WithFix("Write each & in a URL as &amp;.")
		case sitemap.BrokenGzip:
			rule = rule.WithFix("Pack the file again, and serve it unchanged.")
		}
		out.Report(rule, f.Defect.Location, "the sitemap cannot be parsed: %s", f.Defect.Reason)
		return false
	case f.Count > sitemap.MaxEntries:
		out.Report(ruleTooLarge, whole, "the sitemap has %d entries, and the protocol's limit is %d", f.Count, sitemap.MaxEntries)
	}
	// The same name with https, and the namespace of version 0.84, are in wide use.
	switch declared := f.Root.Text; {
	case f.Format != sitemap.URLSet && f.Format != sitemap.Index, strings.Contains(declared, "/schemas/sitemap/0."):
	case declared == "":
		out.Report(ruleNamespace, f.At(f.Root), "the root element has no namespace")
	default:
		out.Report(ruleNamespace, f.At(f.Root), "the root element is in the namespace %q", declared)
	}
	return true
}
