// Package speed measures agentready beside the libraries and the plain code that it
// is compared with. Each benchmark runs both sides in turn, and reports their ratio.
package speed

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"
	"golang.org/x/sync/errgroup"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/internal/synthetic"
	"github.com/agentready/agentready/report"
)

// These are the defaults of a Scanner.
const sitesAtOnce, perHost = 16, 8

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// beside reports the time of ours, and how many times that of theirs it is.
func beside(b *testing.B, ours, theirs func()) {
	var took [2]time.Duration
	for b.Loop() {
		for i, side := range []func(){ours, theirs} {
			runtime.GC()
			start := time.Now()
			side()
			took[i] += time.Since(start)
		}
	}
	b.ReportMetric(float64(took[0])/float64(b.N), "ns/op")
	b.ReportMetric(float64(took[0])/float64(took[1]), "x-their-time")
}

func whole(r *report.Report, err error) *report.Report {
	if must(r, err).Incomplete {
		panic("the scan of " + r.Target + " is incomplete")
	}
	return r
}

// loopback resolves every name to this machine, so the address guard does its
// usual work and nothing leaves.
type loopback struct{}

func (loopback) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}, nil
}

// bakeries serves sites that answer after a delay.
func bakeries(b *testing.B, count int, delay time.Duration) (server *httptest.Server, sites []string, web fetch.Fetcher) {
	files := bakery(5)
	server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if time.Sleep(delay); files[r.URL.Path] == nil {
			http.NotFound(w, r)
			return
		}
		_, _ = w.Write(bytes.ReplaceAll(files[r.URL.Path], []byte(placeholder), []byte("http://"+r.Host)))
	}))
	b.Cleanup(server.Close)
	for i := range count {
		sites = append(sites, strings.Replace(server.URL, "127.0.0.1", fmt.Sprintf("site%d.test", i), 1))
	}
	return server, sites, must(fetch.NewHTTP(fetch.HTTPOptions{Resolver: loopback{}, Allow: []string{"127.0.0.1"}}))
}

// besideABareClient scans such sites, beside net/http making the same requests.
func besideABareClient(b *testing.B, count int, delay time.Duration) {
	server, sites, web := bakeries(b, count, delay)
	scanner := must(agentready.New(agentready.WithFetcher(web)))
	requests := whole(scanner.Scan(b.Context(), sites[0])).Requests
	beside(b, func() {
		out := must(report.NewWriter(io.Discard, report.JSON, report.WriterOptions{}))
		for r, err := range scanner.ScanAll(b.Context(), slices.Values(sites)) {
			must(0, out.Write(whole(r, err)))
		}
	}, func() {
		each(sites, sitesAtOnce, func(string) {
			transport := &http.Transport{MaxIdleConnsPerHost: perHost}
			defer transport.CloseIdleConnections()
			each(requests, perHost, func(r evidence.Request) {
				req := must(http.NewRequest(r.Method, server.URL+must(url.Parse(r.URL)).RequestURI(), nil))
				resp, err := transport.RoundTrip(req)
				if err != nil {
					panic(err)
				}
				defer resp.Body.Close()
				must(io.ReadAll(resp.Body))
			})
		})
	})
	b.ReportMetric(float64(len(requests)), "requests/site")
}

func each[T any](all []T, atOnce int, visit func(T)) {
	var workers errgroup.Group
	workers.SetLimit(atOnce)
	for _, one := range all {
		workers.Go(func() error { visit(one); return nil })
	}
	_ = workers.Wait()
}

func BenchmarkManySites(b *testing.B) { besideABareClient(b, 500, 0) }

func BenchmarkSlowSite(b *testing.B) { besideABareClient(b, 1, 50*time.Millisecond) }

func BenchmarkFolder(b *testing.B) {
	dir, names := b.TempDir(), []string(nil)
	for path, body := range bakery(10_000) {
		if path == "/" {
			path = "/index.html"
		}
		name := filepath.Join(dir, path)
		names = append(names, must(name, cmp.Or(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, body, 0o600))))
	}
	folder := agentready.WithFetcher(fetch.FS(os.DirFS(dir)))
	beside(b, func() {
		whole(agentready.Scan(b.Context(), placeholder, folder, agentready.WithSample(check.SampleAll)))
	}, func() {
		for _, name := range names {
			must(os.ReadFile(name))
		}
	})
}

// checking returns the whole agents-json check of a flow of ten operations of source.
func checking(b *testing.B, source []byte) func() {
	var operations []string
	for i := range 10 {
		operations = append(operations, synthetic.OperationID(i*30))
	}
	site := fetchtest.Routes{
		"/.well-known/agents.json": fetchtest.JSON(string(synthetic.Contract("/source", operations))),
		"/source":                  fetchtest.Text(string(source)),
	}
	return func() {
		whole(agentready.Scan(b.Context(), "a.example", agentready.WithOnly("agents-json"), agentready.WithFetcher(fetchtest.New(site))))
	}
}

func BenchmarkLargeJSON(b *testing.B) {
	source := synthetic.API{Operations: 1200, Schemas: 2000, Properties: 24}.JSON()
	beside(b, checking(b, source), func() { must(openapi3.NewLoader().LoadFromData(source)) })
	b.ReportMetric(float64(len(source))/1e6, "MB")
}

func BenchmarkLargeYAML(b *testing.B) {
	var doc any
	must(0, json.Unmarshal(synthetic.API{Operations: 300, Schemas: 700, Properties: 20}.JSON(), &doc))
	source := must(yaml.Marshal(doc))
	beside(b, checking(b, source), func() { must(0, yaml.Unmarshal(source, new(yaml.Node))) })
	b.ReportMetric(float64(len(source))/1e6, "MB")
}

// besideSkipping reads 1,000 stored reports, beside jsontext passing over the same values.
func besideSkipping(b *testing.B, read func(stored *bytes.Reader)) {
	files := fstest.MapFS{}
	for path, body := range bakery(5) {
		files[cmp.Or(path[1:], "index.html")] = &fstest.MapFile{Data: body}
	}
	line := append(must(json.Marshal(whole(agentready.Scan(b.Context(), placeholder, agentready.WithFetcher(fetch.FS(files)))))), '\n')
	stored := bytes.Repeat(line, 1000)
	beside(b, func() { read(bytes.NewReader(stored)) }, func() {
		for in := jsontext.NewDecoder(bytes.NewReader(stored)); in.PeekKind() != 0; {
			must(0, in.SkipValue())
		}
	})
	b.ReportMetric(float64(len(stored))/1e6, "MB")
}

func BenchmarkReadStored(b *testing.B) {
	besideSkipping(b, func(stored *bytes.Reader) {
		for r, err := range report.Read(stored) {
			must(r, err)
		}
	})
}

func BenchmarkSummaryOfStored(b *testing.B) {
	besideSkipping(b, func(stored *bytes.Reader) {
		must(must(report.NewWriter(io.Discard, report.Text, report.WriterOptions{Summary: true})).Copy(stored))
	})
}

// This is what diff does with each of its files.
func BenchmarkIndexAndReadStored(b *testing.B) {
	besideSkipping(b, func(stored *bytes.Reader) {
		archive := must(report.Index(stored, nil))
		for _, e := range archive.Entries {
			must(archive.WithoutRequests(e))
		}
	})
}
