package agentaccess_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check/checktest"
	agentaccess "github.com/agentready/agentready/checks/agent-access/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/internal/formats/agents"
)

const (
	pass, warn, fail, unread = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail, evidence.StatusError

	closed = "User-agent: *\nDisallow: /\n"
	five   = "User-agent: ChatGPT-User\nUser-agent: Claude-User\nUser-agent: Perplexity-User\nUser-agent: Claude-SearchBot\nUser-agent: PerplexityBot\n"
	six    = five + "User-agent: OAI-SearchBot\n"
)

type routes = fetchtest.Routes

// article has head on its second line.
func article(head string, header ...string) fetchtest.Reply {
	reply := fetchtest.HTML("<!doctype html>\n" + head + "<h1>Tides</h1>")
	reply.Header = answer(0, header...).Header
	return reply
}

func answer(status int, header ...string) fetchtest.Reply {
	reply := fetchtest.Reply{Status: status, Header: http.Header{}}
	for pair := range slices.Chunk(header, 2) {
		reply.Header.Add(pair[0], pair[1])
	}
	return reply
}

// site has a home page and three pages in its sitemap, with changes laid over them.
func site(changes routes) routes {
	all, list := routes{}, ""
	for _, path := range []string{"/", "/docs/a", "/docs/b", "/docs/c"} {
		all[path], list = article(""), list+checktest.Origin+path+"\n"
	}
	all["/sitemap.xml"] = fetchtest.Text(list)
	maps.Copy(all, changes)
	return all
}

func ruled(text string) routes { return site(routes{"/robots.txt": fetchtest.Text(text)}) }

func unlisted(text string) routes {
	return routes{"/": article(""), "/robots.txt": fetchtest.Text(text)}
}

func row(name string, r routes, status evidence.Status, want ...string) checktest.Case {
	return checktest.Case{Name: name, Routes: r, Status: status, Want: want}
}

func with(opt checktest.Option, c checktest.Case) checktest.Case {
	c.Options = append(c.Options, opt)
	return c
}

// onlyIf gives reply to the requests that when picks, and a page to the rest.
func onlyIf(reply fetchtest.Reply, when func(fetch.Request) bool) fetchtest.Reply {
	return fetchtest.Reply{Answer: func(req fetch.Request) fetchtest.Reply {
		if when(req) {
			return reply
		}
		return article("")
	}}
}

func crawlCases() []checktest.Case {
	underDocs := checktest.WithOrigin(checktest.Origin + "/docs/")
	return []checktest.Case{
		row("no robots.txt", site(nil), pass),
		row("robots.txt is withheld", site(routes{"/robots.txt": answer(401)}), pass),
		row("training is refused", ruled("User-agent: GPTBot\nUser-agent: Google-Extended\nDisallow: /"), pass, "training-refused :3"),
		row("private paths", ruled("User-agent: *\nDisallow: /admin\nDisallow: /docs/a"), pass),
		row("by invitation", ruled(closed+six+"Allow: /"), pass, "other-agents-refused :2"),
		row("a landing page", unlisted(closed+"Allow: /$"), pass),
		row("the shared opt-out", ruled("User-agent: __usage_ai-training\nDisallow: /"), pass, "training-refused :2"),
		row("Applebot follows Googlebot", ruled("User-agent: Googlebot\nDisallow: /"), pass, "other-agents-refused :2"),

		row("everyone is refused", ruled(closed), fail, "agents-shut-out :2"),
		row("the six are", ruled(six+"Disallow: /"), fail, "agents-shut-out :7"),
		row("only training is let in", ruled(closed+"User-agent: GPTBot\nAllow: /"), fail, "agents-shut-out :2"),
		row("only files are open", unlisted(closed+"Allow: /sitemap.xml\nAllow: /.well-known/"), fail, "agents-shut-out :2"),
		row("only the home page is", ruled(closed+"Allow: /$"), fail, "agents-shut-out :2"),
		with(underDocs, row("the base is closed", ruled("User-agent: *\nDisallow: /docs/"), fail, "agents-shut-out :2")),
		with(underDocs, row("only the base is open", ruled(closed+"Allow: /docs/"), pass)),

		row("five are refused", ruled(five+"Disallow: /"), warn, "agent-refused :6"),
		row("two by two lines", ruled("User-agent: claude-user\nDisallow: /\nUser-agent: PerplexityBot\nDisallow: /*"), warn, "agent-refused :2", "agent-refused :4"),
		row("one is refused a listed page", ruled("User-agent: OAI-SearchBot\nDisallow: /docs/b"), warn, "agent-refused :2"),
		row("all are refused the listed pages", ruled("User-agent: *\nDisallow: /docs/"), warn, "agent-refused :2"),
		row("all are refused the home page", ruled(closed+"Allow: /docs/"), warn, "agent-refused :2"),
		row("a folder is open, and nothing listed", unlisted(closed+"Allow: /docs/"), warn, "agent-refused :2"),

		row("groups contradict", ruled("User-agent: GPTBot\nUser-agent: CCBot\nDisallow: /\nUser-agent: CCBot\nUser-agent: GPTBot\nAllow: /"), warn, "contradictory-rules :6"),
		row("a managed file opens a closed site", ruled("User-agent: *\nAllow: /\n"+closed), warn, "contradictory-rules :4"),
		row("an empty Disallow is overruled", ruled("User-agent: GPTBot\nDisallow: /\nUser-agent: GPTBot\nDisallow:"), warn, "contradictory-rules :4"),
		row("groups add up", ruled("User-agent: *\nDisallow:\nAllow: /\nUser-agent: *\nDisallow: /admin\nUser-agent: Unknown\nAllow: /\nDisallow: /"), pass),

		row("code may answer robots.txt", site(routes{"/robots.txt": {Err: &fetch.Error{Cause: fetch.CauseDynamic}}}), evidence.StatusPass, "robots-txt-unseen"),
		row("robots.txt is down", site(routes{"/robots.txt": answer(503)}), unread, "robots-txt-down", "unreadable"),
		row("all is down", routes{"*": answer(503)}, unread, "unreadable"),
	}
}

func answerCases() []checktest.Case {
	challenge := answer(403, "Cf-Mitigated", "challenge")
	offer := base64.StdEncoding.EncodeToString([]byte(`{"x402Version": 2, "accepts": [{}]}`))
	dotFiles := site(nil)
	dotFiles["*"] = fetchtest.Reply{Answer: func(req fetch.Request) fetchtest.Reply {
		if strings.Contains(req.URL, "/.") {
			return answer(403)
		}
		return answer(404)
	}}
	return []checktest.Case{
		row("the home page is challenged", site(routes{"/": challenge}), warn, "challenged"),
		row("listed pages are", site(routes{"/docs/a": challenge, "/docs/b": challenge}), warn, "challenged"),
		row("everything is", routes{"*": challenge}, unread, "challenged", "unreadable"),
		row("a page is, once", site(routes{"/docs/a": onlyIf(challenge, func(req fetch.Request) bool { return req.Repeat == 0 })}), pass),
		row("the home page is refused", site(routes{"/": answer(403)}), unread, "unreadable"),
		row("there is no home page", nil, pass),
		row("a page needs a sign-in", site(routes{"/docs/a": answer(401)}), pass),
		row("a price", site(routes{"/": answer(402, "Crawler-Price", "USD 0.01")}), pass, "priced"),
		row("x402", site(routes{"/docs/a": answer(402, "Payment-Required", offer)}), pass, "priced"),
		row("a payment scheme", site(routes{"/docs/a": answer(402, "WWW-Authenticate", `Payment id="a"`)}), pass, "priced"),
		row("no price", site(routes{"/": answer(402, "Payment-Required", "yes")}), warn, "unpriced-402"),
		row("dot files are denied", dotFiles, pass, "well-known-closed"),
		row("a bucket", site(routes{"*": answer(403)}), pass),
	}
}

func directiveCases() []checktest.Case {
	meta := func(name, content string) fetchtest.Reply {
		return article(fmt.Sprintf("<meta name=%q content=%q>", name, content))
	}
	header := func(value string) fetchtest.Reply { return article("", "X-Robots-Tag", value) }
	twin := fetchtest.Reply{ContentType: "text/markdown", Header: http.Header{"X-Robots-Tag": {"noindex"}}}
	return []checktest.Case{
		row("noindex on two pages", site(routes{"/": meta("ROBOTS", "follow NoIndex"), "/docs/a": meta("robots", "none")}), warn, "noindex :2"),
		row("in a header, for Googlebot", site(routes{"/docs/a": header("otherbot: nofollow, googlebot: nofollow, noindex")}), warn, "noindex"),
		row("after a date", site(routes{"/": header("unavailable_after: Friday, 25 Jun 2100 15:00:00 PST, noindex")}), warn, "noindex"),
		row("for a search agent", site(routes{"/": meta("OAI-SearchBot", "noindex")}), warn, "noindex :2"),
		row("for a training agent", site(routes{"/": meta("CCBot", "noindex")}), pass, "limited-use :2"),
		row("for other crawlers", site(routes{"/": header("yandex: nofollow, noindex"), "/docs/a": meta("googlebot-news", "noindex"), "/docs/b": meta("description", "noindex")}), pass),
		row("harmless values", site(routes{"/": meta("robots", "index, max-snippet:-1, max-image-preview: none")}), pass),
		row("limits", site(routes{"/": meta("robots", "max-snippet: 0, noarchive")}), pass, "limited-use :2", "limited-use :2"),
		row("a twin", routes{"/": article(""), "/llms.txt": fetchtest.Text("# T\n[a](a.md)"), "/a.md": twin}, pass),
		row("a page for models only", routes{"/": article(""), "/llms.txt": fetchtest.Text("# T\n[a](a)"), "/a": header("noindex")}, pass, "limited-use"),
		row("a stub that redirects", site(routes{"/": fetchtest.HTML(`<meta name=robots content=noindex><meta http-equiv=refresh content="0; url=/en/">`)}), pass),
		row("a sign-in page", site(routes{"/docs/a": fetchtest.Redirect("/login"), "/login": header("noindex")}), pass),
	}
}

func nameCases() []checktest.Case {
	probe := checktest.WithProbe()
	edge := func(reply fetchtest.Reply) routes {
		return site(routes{"/": article("").When("User-Agent", "Claude", reply)})
	}
	home := func(when func(fetch.Request) bool) routes { return site(routes{"/": onlyIf(answer(403), when)}) }
	disallowed := edge(answer(403))
	disallowed["/robots.txt"] = fetchtest.Text("User-agent: Claude-User\nUser-agent: Claude-SearchBot\nDisallow: /")
	return []checktest.Case{
		row("not probing", edge(answer(403)), pass),
		with(probe, row("all are served", site(nil), pass)),
		with(probe, row("names are refused", edge(answer(403)), warn, "name-refused")),
		with(probe, row("the connection is closed", edge(fetchtest.Reply{Err: &fetch.Error{Cause: fetch.CauseDropped}}), warn, "name-refused")),
		with(probe, row("by an edge that verifies", edge(answer(403, "Server", "cloudflare")), pass, "name-unverified")),
		with(probe, row("names are charged", edge(answer(402, "Crawler-Price", "USD 1")), pass, "priced")),
		with(probe, row("robots.txt refuses them too", disallowed, warn, "agent-refused :3")),
		with(probe, row("only once", home(func(req fetch.Request) bool { return req.UserAgent != "" && req.Repeat == 0 }), pass)),
		with(probe, row("plain requests too, by then", home(func(req fetch.Request) bool { return req.UserAgent != "" || req.Repeat > 0 }), pass)),
	}
}

func TestRules(t *testing.T) {
	checktest.Cases(t, agentaccess.New(agentaccess.Options{}), slices.Concat(crawlCases(), answerCases(), directiveCases(), nameCases()))
}

func accessOf(t *testing.T, r routes, more ...string) []evidence.AgentAccess {
	t.Helper()
	got := checktest.Run(t, agentaccess.New(agentaccess.Options{Agents: more}), fetchtest.New(r))
	access, _ := evidence.As[evidence.Access](got.Step("crawl-rules").Evidence)
	return access.Agents
}

func TestEvidence(t *testing.T) {
	if all := accessOf(t, site(nil)); len(all) != len(agents.Known()) || slices.ContainsFunc(all, func(a evidence.AgentAccess) bool { return !a.Allowed }) {
		t.Errorf("without robots.txt: %+v", all)
	}
	got := accessOf(t, ruled("User-agent: ChatGPT-User\nUser-agent: TideBot\nDisallow: /\nUser-agent: Claude-User\nDisallow: /docs/a"), "TideBot")
	want := []evidence.AgentAccess{
		{Name: "ChatGPT-User", Operator: "OpenAI", Purpose: "user", Verdict: "refused", Rule: "Disallow: /", Line: 3, Note: "it does not always heed robots.txt"},
		{Name: "Claude-User", Operator: "Anthropic", Purpose: "user", Verdict: "partly", Allowed: true, Rule: "Disallow: /docs/a", Line: 5, Note: "may read 2 of 3 known pages"},
		{Name: "TideBot", Verdict: "refused", Rule: "Disallow: /", Line: 3},
	}
	if diff := cmp.Diff(want, slices.DeleteFunc(got, func(a evidence.AgentAccess) bool { return a.Line == 0 })); diff != "" {
		t.Error(diff)
	}
}

func TestRefusingTrainingNeverCosts(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 30 {
		text := ""
		for _, a := range agents.Known() {
			if a.Purpose == evidence.PurposeTraining && random.IntN(2) == 0 {
				text += "User-agent: " + a.Token + "\nDisallow: " + []string{"/", "/*", "/docs/", "/docs/a"}[random.IntN(4)] + "\n"
			}
		}
		if got := checktest.Run(t, agentaccess.New(agentaccess.Options{}), fetchtest.New(ruled(text))); got.Status != evidence.StatusPass {
			t.Errorf("%s: %v", text, got.Findings())
		}
	}
}

func TestProbingTakesSixRequests(t *testing.T) {
	count := func(opts ...checktest.Option) int {
		return len(checktest.Run(t, agentaccess.New(agentaccess.Options{}), fetchtest.New(site(nil)), opts...).Requests)
	}
	if more := count(checktest.WithProbe()) - count(); more != 6 {
		t.Errorf("probing took %d requests", more)
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(closed+"Allow: /$\n"+six+"Disallow: /docs/a\nAllow: /docs/a", "googlebot: noindex, max-snippet: 0")
	f.Fuzz(func(t *testing.T, rules, directives string) {
		r := ruled(rules)
		r["/"] = article("", "X-Robots-Tag", directives)
		if all := accessOf(t, r); len(all) != 0 && len(all) != len(agents.Known()) {
			t.Errorf("%d agents", len(all))
		}
	})
}

func TestVerdictsComeFromThePages(t *testing.T) {
	menu := fetchtest.HTML("<!doctype html><h1>Tides</h1><a href=/ports>Ports</a> <a href=/basket>Basket</a>")
	rules := fetchtest.Text
	for name, c := range map[string]struct {
		routes fetchtest.Routes
		want   evidence.Verdict
	}{
		"a basket that all are refused": {fetchtest.Routes{"/": menu, "/robots.txt": rules("User-agent: *\nDisallow: /basket")}, evidence.VerdictAllowed},
		"a linked page":                 {fetchtest.Routes{"/": menu, "/ports": menu, "/basket": menu, "/robots.txt": rules("User-agent: GPTBot\nDisallow: /ports")}, evidence.VerdictPartly},
		"a dead link":                   {fetchtest.Routes{"/": menu, "/basket": menu, "/robots.txt": rules("User-agent: GPTBot\nDisallow: /ports")}, evidence.VerdictAllowed},
		"the server refuses all":        {fetchtest.Routes{"/": {Status: http.StatusForbidden}}, evidence.VerdictUnknown},
		"the rules of the host that home moves to": {fetchtest.Routes{
			"https://example.com/": fetchtest.Redirect("https://www.example.com/"), "https://www.example.com/": menu,
			"https://www.example.com/robots.txt": rules("User-agent: GPTBot\nDisallow: /"),
		}, evidence.VerdictRefused},
		"the files of an API host": {fetchtest.Routes{
			"/openapi.json": fetchtest.JSON(`{"openapi": "3.1.0"}`), "/robots.txt": rules("User-agent: GPTBot\nDisallow: /\nAllow: /openapi.json"),
		}, evidence.VerdictAllowed},
	} {
		all := accessOf(t, c.routes)
		if got := all[slices.IndexFunc(all, func(a evidence.AgentAccess) bool { return a.Name == "GPTBot" })]; got.Verdict != c.want {
			t.Errorf("%s: %+v, want %s", name, got, c.want)
		}
	}
}
