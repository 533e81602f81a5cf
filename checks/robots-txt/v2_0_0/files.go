package robotstxt

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/internal/xslices"
)

// A discoveryFile is a path at which a site may publish something for agents.
type discoveryFile struct {
	check.Resource
	// declared is set if robots.txt itself says that the file is there.
	declared bool
	// blockedBy is the rule that disallows it.
	blockedBy *robots.Rule
}

// checkFiles requests only the files that are
// disallowed, to learn whether they exist: a rule that blocks nothing is no fault.
func (r *run) checkFiles(ctx context.Context, target *check.Target, out *check.Outcome) error {
	policy := r.file.For("*")
	if target.Local() || shutOutBy(policy, target.Base()) != nil {
		out.NotApplicable()
		return nil
	}
	found := &Files{}
	out.Record(found)
	var blocked []discoveryFile
	for _, file := range r.discoveryFiles(target) {
		found.Checked = append(found.Checked, prose.Name(file.URL))
		var allowed bool
		if allowed, file.blockedBy = policy.Decide(file.URL); allowed {
			continue
		}
		if blocked = append(blocked, file); !file.declared {
			target.Prefetch(ctx, file.Resource)
		}
	}

	var published []discoveryFile
	for _, file := range blocked {
		var err error
		if !file.declared {
			_, err = target.Get(ctx, file.Resource)
		}
		if by := file.blockedBy; err == nil {
			published, found.Blocked = append(published, file), append(found.Blocked, prose.Name(file.URL))
		} else if !errors.Is(err, check.ErrAbsent) {
			out.Incomplete(err)
			out.Report(ruleMayBlockFile, r.file.Doc.At(by.Offset), "%q blocks %s, which may exist: %v", by, file.URL, err)
		}
	}
	for _, files := range xslices.GroupBy(published, func(f discoveryFile) *robots.Rule { return f.blockedBy }) {
		by, paths := files[0].blockedBy, xslices.Map(files, func(f discoveryFile) string { return f.URL })
		out.Report(ruleBlocksFile.WithFix("%s", allowAdvice(by, paths)), r.file.Doc.At(by.Offset),
			"%q keeps agents from %s, which the site publishes for them", by, prose.List(paths))
	}
	return nil
}

// allowAdvice minds that an Allow line wins only if it is as long as the rule.
func allowAdvice(by *robots.Rule, paths []string) string {
	switch {
	case slices.ContainsFunc(paths, func(path string) bool { return len(path) < len(by.Value) }):
		return "Remove this rule, or narrow it."
	case len(paths) == 1:
		return `Add "Allow: ` + paths[0] + `" to this group.`
	}
	return `Add "Allow: ` + paths[0] + `" to this group, and likewise for the others.`
}

func (r *run) discoveryFiles(target *check.Target) []discoveryFile {
	f, origin := r.file, target.URL()
	var files []discoveryFile
	add := func(file discoveryFile) {
		if !slices.ContainsFunc(files, func(other discoveryFile) bool { return other.URL == file.URL }) {
			files = append(files, file)
		}
	}
	for _, line := range xslices.Take(f.Sitemaps, maxListed) {
		u, err := weburl.Resolve(f.Doc.URL, line.Value)
		if err != nil || line.Value == "" || len(line.Value) > sitemap.MaxURL {
			continue
		}
		if weburl.SameOrigin(u.String(), origin) || weburl.SameOrigin(u.String(), f.Doc.URL) {
			add(discoveryFile{Resource: sitemap.Resource(u.RequestURI()), declared: true})
		}
	}
	if len(files) == 0 {
		for _, path := range target.Upwards("sitemap.xml") {
			add(discoveryFile{Resource: sitemap.Resource(path)})
		}
	}
	// Only the other checks know their formats, so anything at such a path counts, unless every path gets it.
	unknown := func(*check.Document) bool { return false }
	for _, url := range slices.Concat(target.Upwards("llms.txt"), target.Paths()) {
		if name := path.Base(url); !strings.HasSuffix(url, "/") && name != "robots.txt" && name != "sitemap.xml" {
			add(discoveryFile{Resource: check.Resource{URL: url, Large: true, Plausible: unknown}})
		}
	}
	return files
}
