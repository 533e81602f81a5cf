// Package agentready tells whether AI agents can really use a website, with
// typed evidence and a score. It checks not only that a file such as
// agents.json or llms.txt exists, but that what the file promises holds.
//
//	rep, err := agentready.Scan(ctx, "example.com")
//	if err != nil {
//		return err // a mistake of the caller's, or ctx ended
//	}
//	fmt.Println(rep.Status, rep.Score)
//	for c, f := range rep.Findings() {
//		fmt.Println(c.ID, f.Location, f.Message, f.Fix)
//	}
//
// The defaults are safe to point at any site: only GET and HEAD, no
// credentials, no addresses that are not public, and a limit on every size,
// count and time. All that a site does, even being unreachable, is in the report.
//
// [Scan] examines one site and [Validate] one local file. A [Scanner] does both
// repeatedly with one set of options, and [Scanner.ScanAll] takes a stream of
// targets.
//
// # Packages
//
//   - report: the Report, its JSON form, renderings and differences
//   - evidence: findings, locations and typed evidence
//   - checks: the built-in checks and the default suite
//   - check: what a check is, for writing your own; check/checktest tests it
//   - fetch: the Fetcher and the safe HTTP client; fetch/fetchtest is a fake site
//   - score: policies and suites
package agentready
