package check

import (
	"cmp"
	"errors"
	"time"

	"github.com/agentready/agentready/internal/limit"
)

// Limits bounds what a site can make one scan spend. A zero field has the
// default that is given here. Passing a limit is a [*fetch.LimitError] that
// names its field.
type Limits struct {
	// DocumentBytes is the size of a manifest, page or text file, after
	// decompression: 4 MiB.
	DocumentBytes int64
	// LargeDocumentBytes is the size of an OpenAPI document or sitemap: 52 MiB.
	LargeDocumentBytes int64
	// ScanBytes is the size of all bodies together: 128 MiB.
	ScanBytes int64

	// Requests is the number of URLs asked for, with each hop of a redirect and
	// each retry: 100, and 4 more for each link that a [Target.Sample] of the
	// site's three sources, and of [Meta.Lists], may open. By default a check
	// without lists keeps to the 100. When several run, none may take more than half.
	Requests int
	// Redirects is the number of hops in one request: 10.
	Redirects int
	// Files is the number of local files that one check reads: 10,000.
	Files int

	// RequestTimeout is the time for one try, once its turn has come: 15 s.
	RequestTimeout time.Duration
	// ScanTimeout is the time for the whole scan: 60 s. Requests end a tenth
	// earlier, which leaves time to judge what did arrive. A wait for memory, a file
	// descriptor or other scans' requests to the same host does not count.
	ScanTimeout time.Duration

	// Depth is the nesting of JSON and YAML: 200 levels.
	Depth int
	// Values is the number of values and names in one document: 5,000,000.
	// A YAML value counts as five. Once a scan holds half as many, it parses no
	// more documents over 64 KiB.
	Values int
	// Growth is the number of values that YAML aliases may add to a document,
	// and the steps that following schema references may take: 500,000. A small
	// document is allowed less.
	Growth int

	// Findings is the number kept for one rule in one step: 100. The rest are counted.
	Findings int
}

const defaultFindings = 100

func (l Limits) withDefaults() Limits {
	return Limits{
		DocumentBytes:      cmp.Or(l.DocumentBytes, 4<<20),
		LargeDocumentBytes: cmp.Or(l.LargeDocumentBytes, limit.LargeDocumentBytes),
		ScanBytes:          cmp.Or(l.ScanBytes, 128<<20),
		Requests:           cmp.Or(l.Requests, 100),
		Redirects:          cmp.Or(l.Redirects, 10),
		Files:              cmp.Or(l.Files, 10_000),
		RequestTimeout:     cmp.Or(l.RequestTimeout, 15*time.Second),
		ScanTimeout:        cmp.Or(l.ScanTimeout, time.Minute),
		Depth:              cmp.Or(l.Depth, limit.Depth),
		Values:             cmp.Or(l.Values, limit.Values),
		Growth:             cmp.Or(l.Growth, limit.Growth),
		Findings:           cmp.Or(l.Findings, defaultFindings),
	}
}

// Validate reports an error if a limit is negative.
func (l Limits) Validate() error {
	if min(l.DocumentBytes, l.LargeDocumentBytes, l.ScanBytes) < 0 || min(l.RequestTimeout, l.ScanTimeout) < 0 ||
		min(l.Requests, l.Redirects, l.Files, l.Depth, l.Values, l.Growth, l.Findings) < 0 {
		return errors.New("check: a limit is negative")
	}
	return nil
}
