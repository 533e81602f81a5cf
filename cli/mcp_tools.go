package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fix"
	"github.com/agentready/agentready/formats/view"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/settings"
)

type scanArguments struct {
	Site string `json:"site" jsonschema:"the site's public address, such as example.com or https://example.com/docs/"`
	Dir  string `json:"dir,omitempty" jsonschema:"its build folder, such as dist; with it no request is made"`
}

func (a *assistant) scan(ctx context.Context, in scanArguments) (toolResult, error) {
	f, _, err := a.command(ctx, in.Site, in.Dir, a.scanFlags...)
	if err != nil {
		return nil, err
	}
	defer f.mounts.close()
	r, err := f.scanOne(ctx)
	if err != nil {
		return nil, err
	}
	if in.Dir != "" {
		a.sites[f.dir] = r.Site()
	}
	answered := slices.ContainsFunc(r.Requests, func(q evidence.Request) bool { return q.Status != 0 })
	if cause, _ := r.Obstacle(); cause == fetch.CauseBlocked && !answered {
		return nil, notPublic(r.Target)
	}
	// What fix can do is known by trying it. That takes several scans, so on a large site the kind of fault decides.
	mended := map[evidence.Finding]bool{}
	if r.OmittedRequests > 0 {
		for c, finding := range r.Findings() {
			c.Steps = []evidence.Step{{Findings: []evidence.Finding{finding}}}
			mended[finding] = fix.MayMend(&report.Report{Host: r.Host, Checks: []report.Check{c}})
		}
	} else if in.Dir != "" && len(r.Tasks()) > 0 {
		if planned, _, err := a.plan(ctx, in.Site, in.Dir); err == nil {
			defer planned.mounts.close()
			for _, c := range report.Compare(r, planned.folders[0].Reports[0]).Checks {
				for _, finding := range c.Fixed {
					mended[finding] = true
				}
			}
		}
	}
	return verdictOf(r, func(f evidence.Finding) bool { return mended[f] }), nil
}

func notPublic(site string) error {
	return fmt.Errorf("%s is not a public address; give its build folder as dir, "+
		"or start agentready mcp with --allow HOST:PORT or --allow-private", site)
}

// plan returns a fix whose changes are worked out. The caller closes its mounts.
func (a *assistant) plan(ctx context.Context, site, dir string) (*fixCommand, *printout, error) {
	f, printed, err := a.command(ctx, site, cmp.Or(dir, "."))
	if err != nil {
		return nil, nil, err
	}
	if err = f.planBuild(ctx); err != nil {
		f.mounts.close()
	}
	return f, printed, err
}

type fixArguments struct {
	Site string `json:"site" jsonschema:"the site's public address"`
	Dir  string `json:"dir" jsonschema:"its build folder"`
}

func (a *assistant) fix(ctx context.Context, in fixArguments) (toolResult, error) {
	f, printed, err := a.plan(ctx, in.Site, in.Dir)
	if err != nil {
		return nil, err
	}
	defer f.mounts.close()
	if err := f.deliver(); err != nil {
		return nil, err
	}
	result := patchResult{Notice: untrusted, Notes: notesOf(printed.notes.String())}
	// A file's part is whole or absent. robots.txt waits for the others, as it may name one.
	var robots string
	take := func(part string) {
		more := result
		if more.Patch += part; utf8.ValidString(part) && fits(more) {
			result = more
		} else {
			result.FilesLeftOut++
		}
	}
	for _, part := range strings.Split("\n"+printed.out.String(), "\ndiff --git ")[1:] {
		part = "diff --git " + strings.TrimSuffix(part, "\n") + "\n"
		if first, _, _ := strings.Cut(part, "\n"); strings.HasSuffix(strings.TrimSuffix(first, `"`), "/robots.txt") {
			robots += part
		} else {
			take(part)
		}
	}
	if result.FilesLeftOut == 0 && robots != "" {
		take(robots)
	} else if robots != "" {
		result.FilesLeftOut++
	}
	if result.FilesLeftOut > 0 {
		result.Rest = "Some files are too large for a result. To write them all, run: agentready fix --write --offline --dir DIR SITE"
	}
	return result, nil
}

type validateArguments struct {
	Path string `json:"path" jsonschema:"the file, such as public/llms.txt"`
}

func (a *assistant) validate(ctx context.Context, in validateArguments) (toolResult, error) {
	path, err := inRoot(in.Path)
	if err != nil {
		return nil, err
	} else if !isRegular(path) {
		return nil, fmt.Errorf("%s is not a file; for a build folder, call scan with it as dir", in.Path)
	}
	f, _, err := a.command(ctx, path, "")
	if err != nil {
		return nil, err
	}
	defer f.mounts.close()
	scanner, err := f.scanner(nil)
	if err != nil {
		return nil, err
	}
	set, err := (&validateCommand{setup: f.setup}).locate(path, false)
	if err != nil {
		return nil, err
	}
	r, err := scanner.Validate(ctx, set.file(set.names[0]))
	if err != nil {
		return nil, err
	}
	f.gate.rules.Mark(r)
	return verdictOf(r, func(f evidence.Finding) bool { return !f.Edits.IsZero() }), nil
}

type viewArguments struct {
	URL string `json:"url" jsonschema:"the page's address"`
	Dir string `json:"dir,omitempty" jsonschema:"the build folder; scan it first if the site lies under a path"`
	As  string `json:"as,omitempty" jsonschema:"the client: claude-code (the default) or opencode"`
}

func (a *assistant) view(ctx context.Context, in viewArguments) (toolResult, error) {
	profile, err := view.Named(in.As)
	if err != nil {
		return nil, err
	}
	f, _, err := a.command(ctx, in.URL, in.Dir)
	if err != nil {
		return nil, err
	}
	f.settings = settings.Settings{Host: f.settings.Host} // the rest is about checks
	f.folderSite = a.sites[f.dir]
	v, err := f.view(ctx, profile, in.URL)
	switch {
	case errors.Is(err, errNoPage) && fetch.CauseOf(err) == fetch.CauseBlocked:
		return nil, notPublic(in.URL)
	case err != nil:
		return nil, err
	}
	whole, notes := []rune(v.Text), notesOf(strings.Join(remarksOn(v, profile), "\n"))
	return largest(min(len(whole), maxResult), func(n int) toolResult {
		return pageResult{untrusted, notes, len(whole) - n, viewed{clip(v.URL), profile.Name, string(whole[:n]), v.Cut != nil}}
	}), nil
}

type explainArguments struct {
	Rule string `json:"rule" jsonschema:"check/rule, such as llms-txt/dead-link, or only a check"`
}

func (a *assistant) explain(ctx context.Context, in explainArguments) (toolResult, error) {
	var out strings.Builder
	_, err := explain(ctx, console{out: &out, registry: a.registry}, newFlagSet("explain", "CHECK[/RULE]"), []string{"--", in.Rule})
	lines := slices.Collect(strings.Lines(out.String()))
	return largest(len(lines), func(n int) toolResult { return explanation{strings.Join(lines[:n], ""), len(lines) - n} }), err
}
