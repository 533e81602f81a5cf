package robotstxt

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/checks/internal/apisearch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/formats/sitemap"
)

// A discoveryFile is a path at which a site may publish something for agents.
type discoveryFile struct {
	check.Resource
	// declared is set if robots.txt itself says that the file is there.
	declared bool
	// blockedBy is the rule that disallows it.
	blockedBy *robots.Rule
}

// checkFiles requests only the files that are disallowed, to learn whether they
// exist: a rule that blocks nothing is no fault.
func (r *run) checkFiles(ctx context.Context, target *check.Target, out *check.Outcome) error {
	policy := r.file.For("*")
	if shutOutBy(policy) != nil {
		out.NotApplicable()
		return nil
	}
	found := &Files{}
	out.Record(found)
	var blocked []discoveryFile
	for _, file := range discoveryFiles(r.file, target.URL()) {
		found.Checked = append(found.Checked, prose.Name(file.URL))
		var allowed bool
		if allowed, file.blockedBy = policy.Decide(file.URL); allowed {
			continue
		}
		if blocked = append(blocked, file); !file.declared {
			target.Prefetch(ctx, file.Resource)
		}
	}

	var rules []*robots.Rule
	paths := map[*robots.Rule][]string{}
	for _, file := range blocked {
		var err error
		if !file.declared {
			_, err = target.Get(ctx, file.Resource)
		}
		switch by := file.blockedBy; {
		case err == nil:
			if paths[by] = append(paths[by], file.URL); len(paths[by]) == 1 {
				rules = append(rules, by)
			}
			found.Blocked = append(found.Blocked, prose.Name(file.URL))
		case !errors.Is(err, check.ErrAbsent):
			out.Report(ruleMayBlockFile, r.file.Doc.At(by.Offset), "%q blocks %s, which may exist: %v", spell(by), file.URL, err)
		}
	}
	for _, by := range rules {
		out.Report(ruleBlocksFile.WithFix("%s", allowAdvice(by, paths[by])), r.file.Doc.At(by.Offset),
			"%q keeps agents from %s, which the site publishes for them", spell(by), prose.List(paths[by]))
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

func discoveryFiles(f *robots.File, origin string) []discoveryFile {
	var files []discoveryFile
	add := func(file discoveryFile) {
		if !slices.ContainsFunc(files, func(other discoveryFile) bool { return other.URL == file.URL }) {
			files = append(files, file)
		}
	}
	for _, line := range f.Sitemaps[:min(len(f.Sitemaps), maxListed)] {
		u, err := weburl.Resolve(f.Doc.URL, line.Value)
		if err != nil || line.Value == "" || len(line.Value) > sitemap.MaxURL {
			continue
		}
		if weburl.SameOrigin(u.String(), origin) || weburl.SameOrigin(u.String(), f.Doc.URL) {
			add(discoveryFile{Resource: sitemap.Resource(u.RequestURI()), declared: true})
		}
	}
	if len(files) == 0 {
		add(discoveryFile{Resource: sitemap.Resource("/sitemap.xml")})
	}
	add(discoveryFile{Resource: llmstxt.Resource()})
	for _, path := range [...]string{"/.well-known/agents.json", "/agents.json"} {
		add(discoveryFile{Resource: check.Resource{URL: path, Plausible: func(doc *check.Document) bool {
			return bytes.Contains(doc.Text(), []byte("agentsJson"))
		}}})
	}
	add(discoveryFile{Resource: apisearch.CatalogResource(apisearch.CatalogPath)})
	for _, path := range apisearch.UsualPaths() {
		add(discoveryFile{Resource: apisearch.Resource(path)})
	}
	return files
}
