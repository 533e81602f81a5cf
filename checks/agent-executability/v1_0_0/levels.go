package executability

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/xslices"
)

// levels is the ladder, from the bottom.
var levels = [...]struct {
	level Level
	title string
	rule  check.Rule
	judge func(*survey) verdict
}{
	{L0, "Read plain pages", ruleL0, judgeL0},
	{L1, "Read JSON manifests", ruleL1, judgeL1},
	{L2, "Fill in forms", ruleL2, onWrites(judgeL2)},
	{L3, "POST JSON", ruleL3, onWrites(judgeL3)},
	{L4, "Hold an owner's secret", ruleL4, onWrites(judgeL4)},
	{L5, "Read a write back", ruleL5, onWrites(judgeL5)},
	{L6, "Hand work over", ruleL6, judgeL6},
	{L7, "Negotiate", ruleL7, judgeL7},
}

// minText is the fewest characters of static text that make a page more than a shell.
const minText = 200

func judgeL0(s *survey) verdict {
	if s.local {
		return verdict{inapplicable("a file does not show the site's pages")}
	}
	text := lacks(s.base+" is not an HTML page", s.place(s.base), "Serve an HTML page at "+s.base+".")
	switch {
	case s.home == nil:
	case s.home.TextLength >= minText:
		text = holds("static text", s.home.Doc)
	default:
		text = lacks(fmt.Sprintf("%s has %s of text without JavaScript, and needs %d", s.base, prose.Count(s.home.TextLength, "character"), minText),
			s.home.Doc, "Render the home page's text on the server.")
	}
	sitemapPath, llmsPath := s.base+"sitemap.xml", s.base+llmsTxt
	sitemap := lacks("no sitemap lists a URL", s.place(sitemapPath), "Publish "+sitemapPath+" with the URLs of your public pages.")
	if file := s.listing(); file != nil {
		sitemap = holds("a sitemap", evidence.Location{Resource: file.URL})
	}
	llms := lacks("there is no "+llmsPath, s.place(llmsPath), "Publish "+llmsPath+" with a link to the page that an agent should open next.")
	if s.firstLink.at != nil {
		llms = holds("an onward link", s.firstLink.at)
	} else if s.llms != nil {
		llms = lacks(weburl.Path(s.llms.URL)+" has no link", s.llms, "Link "+weburl.Path(s.llms.URL)+" to the page that an agent should open next.")
	}
	return verdict{text.unless(s.homeUnread), sitemap.unless(s.sitemapUnread), llms.unless(s.llmsUnread)}
}

func judgeL1(s *survey) verdict {
	if len(s.Manifests) == 0 {
		return verdict{lacks("no JSON manifest was read", s.place(manifestPath),
			"Publish "+manifestPath+` with "routes", "limits", "unsupported_actions" and a "diagnostics" URL.`).unless(s.Err)}
	}
	routes := s.unseen("no manifest lists a route or page", `List what agents may read under "routes" in the manifest.`)
	if s.routeList.Exists() {
		routes = holds("routes", s.routeList)
	}
	v := verdict{
		routes,
		s.cued(cueLimits, "capability limits", `Say what agents may not do under "limits" in the manifest.`),
		s.noOpStatement(),
		s.cued(cueDiagnostics, "a diagnostics route", `Give the URL of a health or status route as "diagnostics" in the manifest.`),
	}
	if s.writeAuthority.Exists() {
		v = append(v, lacks("discovery is said to grant the right to write", s.writeAuthority,
			"Require consent or a credential for writes, and set publicDiscoveryGrantsWriteAuthority to false."))
	}
	return v
}

// onWrites judges a level that concerns only a site with writes.
func onWrites(judge func(*survey, []*record) verdict) func(*survey) verdict {
	return func(s *survey) verdict {
		if s.Truncated { // every write cannot be judged from some
			return verdict{proof{}.unless(s.Err)}
		}
		if writes := xslices.Filter(s.records, (*record).isWrite); len(writes) > 0 {
			return judge(s, writes)
		}
		if call := s.undeclaredWrite(); call.at != nil {
			return verdict{{
				state: StateUnknown, text: prose.Name(call.text) + " has no route record", at: call.at,
				fix: "Describe " + prose.Name(call.text) + `, and every other write, in a record under "routes" in the manifest.`,
			}}
		}
		return verdict{inapplicable("the site shows no writes").unless(cmp.Or(s.Err, s.proseUnread, s.api.unread))}
	}
}

func judgeL2(s *survey, writes []*record) verdict {
	unproved := xslices.Filter(writes, (*record).lacksWayOut)
	stuck := xslices.Filter(unproved, func(r *record) bool { return max(r.form.state, r.exit.state) < formUnopened })
	switch {
	case len(stuck) > 0 && stuck[0].exit.state == formBroken:
		r := stuck[0]
		return verdict{lacks(fmt.Sprintf("the fallback for %v leads nowhere: %s", r, r.exit.reason), r.place(fieldPostBlocked),
			"Publish that page, or name one where a person can help.")}
	case len(stuck) > 0:
		return verdict{lacks("no form or review fallback for "+some(stuck), stuck[0].place(fieldBrowserForm),
			fmt.Sprintf(`Name a page with an HTML form for %v in "browser_form_equivalent", or a review page in "post_blocked_fallback".`, stuck[0]))}
	case len(unproved) > 0 && s.local:
		return verdict{inapplicable("a file does not show the site's forms")}
	case len(unproved) > 0:
		r := unproved[0]
		return verdict{proof{
			state: StateUnknown, text: "no form or fallback was opened for " + some(unproved) + ": " + cmp.Or(r.exit.reason, r.form.reason),
			at:  r.place(fieldBrowserForm),
			fix: fmt.Sprintf(`Serve a form or a review page for %v at a plain path of its own on this site, and name it in the record.`, r),
		}.unless(cmp.Or(r.form.err, r.exit.err))}
	}
	return verdict{holds("a form or review fallback for "+every(writes, "write"), nil)}
}

func judgeL3(s *survey, writes []*record) verdict {
	posts := xslices.Filter(writes, func(r *record) bool { return r.postsJSON() || r.postsUntyped() })
	var v verdict
	if untrue := xslices.Filter(writes, func(r *record) bool { return r.contradictions != nil }); len(untrue) > 0 {
		v = verdict{lacks("the OpenAPI description contradicts "+some(untrue), untrue[0].Node, "Make each record say what the API does.")}
	}
	if len(posts) == 0 {
		return append(v, inapplicable("no write is a JSON POST").unless(s.Err))
	}
	if typed := allGive(posts, fieldContentType, "POST"); typed.state != StateMet {
		v = append(v, typed)
	}
	for _, f := range [...]*field{fieldRequiredFields, fieldResultURL} {
		v = append(v, allGive(posts, f, "JSON POST"))
	}
	if kept := xslices.Filter(posts, (*record).leavesResult); len(kept) > 0 {
		v = append(v, allGive(kept, fieldReadbackURL, "JSON POST"))
	}
	errors := s.cued(cueErrors, "an error format", `Name the format of errors, such as "application/problem+json", under "errors" in the manifest.`)
	if errors.state != StateMet && s.api.errorSchema.Exists() {
		errors = holds("an error format", s.api.errorSchema)
	}
	return append(v, errors.unless(s.api.unread))
}

func judgeL4(s *survey, writes []*record) verdict {
	owned := xslices.Filter(writes, (*record).involvesCredential)
	if len(owned) == 0 {
		return verdict{inapplicable("no write takes or issues a credential").unless(s.Err)}
	}
	return verdict{
		allGive(owned, fieldCredentialPath, "credentialed write"),
		s.cued(cueCredential, "a way to send the credential", `Say how the token is sent under "authorization" in the manifest.`),
		s.cued(cueIdempotency, "an idempotency rule", `Say how to repeat a write safely under "idempotency" in the manifest.`),
		s.cued(cueAudit, "an audit rule", `Say which writes are logged under "audit" in the manifest.`),
		s.cued(cueExpiry, "an expiry rule", `Say when a token stops working under "expiry" in the manifest.`),
		s.cued(cueSecrecy, "a secrecy rule", `Say where a token must never appear under "secrets" in the manifest.`),
	}
}

func judgeL5(s *survey, writes []*record) verdict {
	kept := xslices.Filter(writes, (*record).leavesResult)
	if len(kept) == 0 {
		return verdict{inapplicable("no write leaves a result to read back").unless(s.Err)}
	}
	v := verdict{allGive(kept, fieldReadbackURL, "create or update")}
	humanOnly := indexOf(s.records, func(r *record) bool { return r.humanOnly })
	unsafe := xslices.Filter(kept, func(r *record) bool {
		link := r.link(fieldReadbackURL)
		closed, _ := humanOnly.Find(s.Site.Address(link))
		return link != "" && (closed != nil || s.changesOnGet(s.Site.Address(link)))
	})
	if len(unsafe) > 0 {
		v = append(v, lacks("the readback of "+some(unsafe)+" changes state or is closed to agents", unsafe[0].place(fieldReadbackURL),
			fmt.Sprintf("Read %v back through a public route that changes nothing.", unsafe[0])))
	}
	return v
}

func judgeL6(s *survey) verdict {
	if !s.cues[cueHandoff].Exists() {
		return verdict{inapplicable("the site shows no handoff").byKeyword().unless(s.Err)}
	}
	describe := func(c *cue, what, key string) proof {
		return s.cued(c, what, fmt.Sprintf("Add %q to the manifest's description of a handoff.", key))
	}
	blocked := describe(cueBlocker, "what a blocked agent does", "blocker")
	if noOp := s.noOpStatement(); blocked.state != StateMet && noOp.state == StateMet {
		blocked = noOp
	}
	return verdict{
		holds("a handoff", s.cues[cueHandoff]).byKeyword(),
		describe(cueHistory, "a task history", "task_history"),
		describe(cueOwner, "an owner", "owner"),
		describe(cueRole, "a role", "role"),
		describe(cueFinalReport, "a final report", "final_report"),
		describe(cueEvidence, "public evidence", "evidence"),
		blocked,
	}
}

func judgeL7(s *survey) verdict {
	if !s.cues[cueNegotiation].Exists() {
		return verdict{inapplicable("the site shows no negotiation").byKeyword().unless(s.Err)}
	}
	browser := s.unseen("no record names a browser form", `Name a page with an HTML form in a record's "browser_form_equivalent".`)
	if i := slices.IndexFunc(s.records, func(r *record) bool { return r.form.state != formUndeclared && r.form.state != formBroken }); i >= 0 {
		browser = holds("a browser fallback", s.records[i].place(fieldBrowserForm))
	}
	v := verdict{holds("negotiation", s.cues[cueNegotiation]).byKeyword(), browser}
	if posts := xslices.Filter(s.records, (*record).isPost); len(posts) > 0 {
		v = append(v, allGive(posts, fieldPostBlocked, "POST"))
	}
	return append(v, s.cued(cueNoOp, noOpSubject, noOpFix))
}

const (
	noOpSubject = "an answer for unsupported actions"
	noOpFix     = `Tell agents when to stop and ask a person under "unsupported_actions" in the manifest.`
)

func (s *survey) noOpStatement() proof {
	p := s.cued(cueNoOp, noOpSubject, noOpFix)
	if p.state != StateMet && s.noOp.at != nil {
		return holds(noOpSubject, s.noOp.at).byKeyword()
	}
	return p.unless(s.proseUnread)
}

const noSignOf = "no sign of "

// cued is the verdict of a keyword test.
func (s *survey) cued(c *cue, what, fix string) proof {
	if at := s.cues[c]; at.Exists() {
		return holds(what, at).byKeyword()
	}
	return s.unseen(noSignOf+what, fix).byKeyword()
}

// unseen is the verdict on something that no manifest shows.
func (s *survey) unseen(text, fix string) proof {
	return lacks(text, s.mainManifest(), fix).unless(s.Err)
}

func allGive(records []*record, f *field, noun string) proof {
	silent := xslices.Filter(records, func(r *record) bool { return !r.gives(f) })
	if len(silent) == 0 {
		return holds(f.String()+" for "+every(records, noun), nil)
	}
	return lacks("no "+f.String()+" for "+some(silent), silent[0].place(f), fmt.Sprintf("For %v, set %q to %s.", silent[0], f, f.holds))
}

// some names the first of several records.
func some(records []*record) string {
	if len(records) == 1 {
		return records[0].String()
	}
	return fmt.Sprintf("%v and %d more", records[0], len(records)-1)
}

func every(records []*record, noun string) string {
	if len(records) == 1 {
		return records[0].String()
	}
	return "every " + noun
}
