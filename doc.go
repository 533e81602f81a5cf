// Package agentready tells whether AI agents can really use a website, with
// typed evidence and a score. It asks whether an agent can get in, read the
// site, find its way and act. It demands nothing optional, and checks that
// whatever a site declares holds for a real client.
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
//   - checks: the built-in checks and suites
//   - check: what a check is, and beneath it the parts for writing your own
//   - formats: readers of robots.txt, sitemaps, llms.txt, pages and more
//   - fetch: the safe HTTP client, and beneath it a fake site, static hosts and recordings
//   - score: policies, roles and suites
//   - settings, sitelist, fix and cli: the parts of the command
package agentready
