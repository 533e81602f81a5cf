package main

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/report"
)

//go:embed demo
var demoFiles embed.FS

// newcomer is an invented site that is left for the visitor to add.
const newcomer = "florist.example"

// inventedWeb is the demo's only fetcher: its sites by host, and no way out.
type inventedWeb map[string]*fetchtest.Site

func (web inventedWeb) Fetch(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	if u, err := url.Parse(req.URL); err == nil && web[u.Host] != nil {
		return web[u.Host].Fetch(ctx, req)
	}
	why := errors.New("the demo uses no network; try " + newcomer + ", or start with -data FILE to scan real sites")
	return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseOffline, Err: why}
}

// demo scans a few invented sites as they change from week to week.
func demo(ctx context.Context) (*dashboard, error) {
	web := inventedWeb{newcomer: shop(newcomer, noGuides)}
	scanner, err := agentready.New(agentready.WithFetcher(web))
	if err != nil {
		return nil, err
	}
	var lines bytes.Buffer
	for _, story := range stories {
		for week, edits := range story.weeks {
			web[story.host] = shop(story.host, edits...)
			r, err := scanner.Scan(ctx, story.host)
			if err != nil {
				return nil, err
			}
			r.StartedAt = r.StartedAt.Add(-time.Duration(len(story.weeks)-1-week) * 7 * 24 * time.Hour)
			if err := render(&lines, report.JSON, report.WriterOptions{}, r); err != nil {
				return nil, err
			}
		}
	}
	file, err := os.CreateTemp("", "agentready-demo-*.jsonl")
	if err != nil {
		return nil, err
	}
	_, err = lines.WriteTo(file)
	reports, unread := openStore(file.Name())
	const notice = "These sites are invented, and the demo uses no network. Start with -data FILE to scan your own."
	return &dashboard{scanner: scanner, store: reports, example: newcomer, notice: notice}, errors.Join(err, unread, file.Close())
}

// stories say how each site differed from a sound one in each week.
var stories = []struct {
	host  string
	weeks [][]edit
}{
	{"books.example", [][]edit{{shell, noGuides}, {shell}, {deadLinks}, {}, {}}},
	{"tickets.example", [][]edit{{noGuides}, {}, {api}, {api, flows, typo}, {api, flows}}},
	{"studio.example", [][]edit{{}, {}, {outage}, {shell}, {shell}}},
	{"gazette.example", [][]edit{{noGuides}, {noGuides}, {noGuides}, {noGuides}, {noGuides, shutOut}}},
	{"garden.example", [][]edit{{api}, {api}, {api}, {api}, {deadLinks}}},
	{"bakery.example", [][]edit{{noGuides}, {noGuides}, {noGuides}}},
	{"ferries.example", [][]edit{{noGuides}, {noGuides}, {}, {}, {outage}}},
}

// shop returns a sound site, with edits.
func shop(host string, edits ...edit) *fetchtest.Site {
	routes := fetchtest.Routes{
		"/":            fetchtest.HTML(demoFile("index.html")),
		"/catalogue":   fetchtest.HTML(demoFile("catalogue.html")),
		"/help":        fetchtest.HTML(demoFile("help.html")),
		"/robots.txt":  fetchtest.Text(demoFile("robots.txt")),
		"/llms.txt":    fetchtest.Text(demoFile("llms.txt")),
		"/sitemap.xml": {ContentType: "application/xml", Body: demoFile("sitemap.xml")},
	}
	for _, apply := range edits {
		apply(routes)
	}
	replace(routes, "shop.example", host)
	return fetchtest.New(routes)
}

// An edit is a change to an invented site.
type edit func(fetchtest.Routes)

func api(r fetchtest.Routes) { r["/openapi.json"] = fetchtest.JSON(demoFile("openapi.json")) }

func flows(r fetchtest.Routes) {
	r["/.well-known/agents.json"] = fetchtest.JSON(demoFile("agents.json"))
	r["/.well-known/uaix-agent-access.json"] = fetchtest.JSON(demoFile("access.json"))
}

func typo(r fetchtest.Routes) { replace(r, `"getProduct"}`, `"getProdukt"}`) }

func shutOut(r fetchtest.Routes) { r["/robots.txt"] = fetchtest.Text(demoFile("robots-closed.txt")) }

func deadLinks(r fetchtest.Routes) { delete(r, "/catalogue") }

func shell(r fetchtest.Routes) {
	for _, path := range []string{"/", "/catalogue", "/help"} {
		r[path] = fetchtest.HTML(demoFile("shell.html"))
	}
}

// noGuides leaves robots.txt naming a sitemap that is gone.
func noGuides(r fetchtest.Routes) {
	delete(r, "/llms.txt")
	delete(r, "/sitemap.xml")
}

func outage(r fetchtest.Routes) {
	clear(r)
	r["*"] = fetchtest.Reply{Answer: func(req fetch.Request) fetchtest.Reply {
		return fetchtest.Reply{Err: &fetch.Error{URL: req.URL, Cause: fetch.CauseRefused, Err: errors.New("connection refused")}}
	}}
}

func replace(routes fetchtest.Routes, from, to string) {
	for path, reply := range routes {
		reply.Body = strings.ReplaceAll(reply.Body, from, to)
		routes[path] = reply
	}
}

func demoFile(name string) string {
	body, err := demoFiles.ReadFile("demo/" + name)
	if err != nil {
		panic(err) // the files are embedded
	}
	return string(body)
}
