// Package statichost reports what a static host would refuse or leave out of a
// build folder. A bad rule is left out, as the host would, and the scan goes on.
//
// It makes no request, and no built-in suite has it. The command adds it, without
// weight, when it knows which host serves the folder. Its warnings close the gate
// under --fail-on warn, and can be ignored or skipped like any other's.
package statichost

import (
	"context"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/internal/ruletable"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/statichost"
)

// ID is the check's id.
const ID = "static-host"

const stepRead = "read-rules"

// Options configures the check.
type Options struct {
	// Site is the folder that is scanned. Without one, the check does not apply.
	Site *statichost.Site
}

// The id of a rule is the kind of problem that it reports.
var rules = func() (rules ruletable.Table) {
	rules.Warn(stepRead, string(statichost.KindBadRule), "The host's documentation of _redirects, _headers, netlify.toml or vercel.json.",
		"The host refuses a redirect or header rule, or a whole file of them.",
		"Correct the rule or remove it. If another host serves the site, name that one with --host.")
	rules.Warn(stepRead, string(statichost.KindJekyll), "Jekyll, Directory Structure.",
		"GitHub Pages leaves out .well-known, or a folder that starts with an underscore.",
		"Add an empty file called .nojekyll at the top of the build folder; "+
			"in a site that Jekyll builds, add .well-known to include in _config.yml instead.")
	rules.Warn(stepRead, string(statichost.KindConverted), "Jekyll, Front Matter.",
		"Jekyll turns a Markdown file in .well-known, such as a SKILL.md, into HTML.",
		"Add an empty .nojekyll if the site needs no Jekyll. "+
			"Otherwise deploy with a workflow that copies .well-known into _site after the build.")
	rules.Warn(stepRead, string(statichost.KindUpload), "actions/upload-pages-artifact, action.yml.",
		"The workflow that deploys to GitHub Pages leaves out .well-known.",
		"Use actions/upload-pages-artifact@v5 with include-hidden-files: true. A .nojekyll file does not help there.")
	rules.Info(stepRead, string(statichost.KindUnused), "The check's own.",
		"The folder has a rule file that its host does not read.",
		"Move the rules to where this host reads them, or name the right host with --host.")
	rules.Info(stepRead, string(statichost.KindUnfollowed), "The check's own.",
		"The scan cannot follow a rule or a deployment, so it cannot tell what some paths get.",
		"Scan the deployed site, or a preview of it.")
	return rules
}()

// New returns the check.
func New(opts Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "1.1.0", Title: "Static host",
		Summary:  "The host of a build folder accepts its rules and publishes its files.",
		Spec:     "The documentation of Cloudflare Pages, Netlify, Vercel and GitHub Pages",
		Category: "Access", Rules: rules,
	}, func() []check.Step {
		return []check.Step{{ID: stepRead, Title: "Read the host's rules", Weight: 1, Run: opts.read}}
	})
}

func (o Options) read(_ context.Context, _ *check.Target, out *check.Outcome) error {
	if o.Site == nil {
		out.NotApplicable()
		return nil
	}
	for _, p := range o.Site.Problems() {
		if i := slices.IndexFunc(rules, func(r check.Rule) bool { return r.ID == string(p.Kind) }); i >= 0 {
			out.Report(rules[i], evidence.Location{Resource: p.File, Line: p.Line, Excerpt: p.Text}, "%s", p.Reason)
		}
	}
	return nil
}
