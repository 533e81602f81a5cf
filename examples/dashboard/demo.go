package main

import (
	"context"
	"embed"
	"io/fs"
	"net/url"
	"strings"
	"time"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

//go:embed demo
var demoFiles embed.FS

// An edit is a change to an invented site.
type edit func(fetchtest.Routes)

// demo scans a few invented sites as they change from week to week. It returns
// the reports, and a fetcher that goes on serving those sites and leaves all
// others to web.
func demo(ctx context.Context, web fetch.Fetcher) (*store, fetch.Fetcher, error) {
	sites := map[string]*fetchtest.Site{}
	fetcher := fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
		if u, err := url.Parse(req.URL); err == nil && sites[u.Host] != nil {
			return sites[u.Host].Fetch(ctx, req)
		}
		return web.Fetch(ctx, req)
	})
	scanner, err := agentready.New(agentready.WithFetcher(fetcher))
	if err != nil {
		return nil, nil, err
	}
	reports := new(store)
	for host, weeks := range stories() {
		routes := fetchtest.Routes{}
		for week, edits := range weeks {
			for _, apply := range edits {
				apply(routes)
			}
			replace("shop.example", host)(routes)
			sites[host] = fetchtest.New(routes)
			r, err := scanner.Scan(ctx, host)
			if err != nil {
				return nil, nil, err
			}
			r.StartedAt = r.StartedAt.Add(-time.Duration(len(weeks)-1-week) * 7 * 24 * time.Hour)
			reports.scans = append(reports.scans, scan{len(reports.scans), r})
		}
	}
	return reports, fetcher, nil
}

// stories says what each site did in each week.
func stories() map[string][][]edit {
	var (
		home     = publish("/", "index.html", fetchtest.HTML)
		robots   = publish("/robots.txt", "robots.txt", fetchtest.Text)
		llms     = publish("/llms.txt", "llms.txt", fetchtest.Text)
		sitemap  = publish("/sitemap.xml", "sitemap.xml", typed("application/xml"))
		api      = publish("/openapi.json", "openapi.json", typed("application/json"))
		agents   = publish("/.well-known/agents.json", "agents.json", typed("application/json"))
		manifest = publish("/.well-known/uaix-agent-access.json", "access.json", typed("application/json"))
		typo     = replace(`"sourceId": "shop", "operationId": "getProduct"`, `"sourceId": "shop", "operationId": "getProdukt"`)
		untitled = replace("# The shop", "The shop")
		outage   = func(routes fetchtest.Routes) { clear(routes); routes["*"] = fetchtest.Reply{Status: 503} }
	)
	return map[string][][]edit{
		"books.example":    {{home, robots}, {sitemap}, {llms}, {api}, {agents, typo}, {agents, manifest}},
		"garden.example":   {{home, robots, sitemap, llms}, {}, {api, agents}, {}, {}, {typo, untitled}},
		"hardware.example": {{home, robots, sitemap}, {api}, {}, {}, {agents, typo}, {llms}},
		"bakery.example":   {{home}, {}, {robots, sitemap}, {}, {llms}, {}},
		"records.example":  {{home}, {}, {}, {}, {}, {robots}},
		"tickets.example":  {{home, robots, sitemap}, {}, {llms}, {}, {}, {outage}},
	}
}

func publish(path, file string, reply func(string) fetchtest.Reply) edit {
	body, err := fs.ReadFile(demoFiles, "demo/"+file)
	if err != nil {
		panic(err) // the files are embedded
	}
	return func(routes fetchtest.Routes) { routes[path] = reply(string(body)) }
}

func typed(contentType string) func(string) fetchtest.Reply {
	return func(body string) fetchtest.Reply { return fetchtest.Reply{ContentType: contentType, Body: body} }
}

func replace(from, to string) edit {
	return func(routes fetchtest.Routes) {
		for path, reply := range routes {
			reply.Body = strings.ReplaceAll(reply.Body, from, to)
			routes[path] = reply
		}
	}
}
