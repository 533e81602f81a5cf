package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/netip"
	"os"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/report"
)

const concurrency = 16

func compareRates(opts options) error {
	sites := cmp.Or(opts.sites, 10_000)
	return withServer(0, opts.source, func(port string) error {
		medians, err := measure(opts.runs, []string{"scan-sites", port, strconv.Itoa(sites)}, []string{"net/http", port, strconv.Itoa(sites)})
		if err == nil {
			printRate(sites, medians)
		}
		return err
	})
}

func printRate(sites int, medians []sample) {
	fmt.Printf("%.0f sites a second, %.0f%% of the bare client's rate\n", float64(sites)/medians[0].Time.Seconds(), 100*medians[1].Time.Seconds()/medians[0].Time.Seconds())
}

func compareMemory(opts options) error {
	sites := cmp.Or(opts.sites, 100_000)
	return withServer(0, plainSite, func(port string) error {
		medians, err := measure(1, []string{"scan-suite", port, strconv.Itoa(sites / 10)}, []string{"scan-suite", port, strconv.Itoa(sites)})
		if err == nil {
			fmt.Printf("%.2fx the peak memory\n", medians[1].PeakMiB/medians[0].PeakMiB)
		}
		return err
	})
}

// origins yields the sites that args, a port and a count, stand for.
func origins(args []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		count, _ := strconv.Atoi(args[1]) // written by this program
		for i := range count {
			if !yield("http://site" + strconv.Itoa(i) + ".test:" + args[0]) {
				return
			}
		}
	}
}

// loopback resolves every name to this machine, so the address guard does its
// usual work and nothing leaves.
type loopback struct{}

func (loopback) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}, nil
}

func scanSites(args []string) (string, error) {
	return scan(args, false, agentready.WithOnly("agents-json@1"))
}
func scanSuite(args []string) (string, error) { return scan(args, true) }

func newScanner(opts ...agentready.Option) (*agentready.Scanner, error) {
	web, err := fetch.NewHTTP(fetch.HTTPOptions{Resolver: loopback{}, Allow: []string{"127.0.0.1"}})
	if err != nil {
		return nil, err
	}
	return agentready.New(append(opts, agentready.WithFetcher(web), agentready.WithBatch(agentready.Batch{Concurrency: concurrency}))...)
}

// scan scans the sites, and may write their reports as JSON too.
func scan(args []string, write bool, opts ...agentready.Option) (string, error) {
	scanner, err := newScanner(opts...)
	if err != nil {
		return "", err
	}
	out, err := report.NewWriter(io.Discard, report.JSON, report.WriterOptions{})
	if err != nil {
		return "", err
	}
	sites, requests, mostOpen := 0, 0, 0
	for rep, err := range scanner.ScanAll(context.Background(), origins(args)) {
		if err != nil || rep.Incomplete {
			return "", fmt.Errorf("a scan failed: %w", cmp.Or(err, errors.New(fmt.Sprint(rep))))
		}
		if write {
			if err := out.Write(rep); err != nil {
				return "", err
			}
		}
		if sites, requests = sites+1, requests+len(rep.Requests); sites%1000 == 1 {
			open, _ := os.ReadDir("/proc/self/fd") // none is a count too
			mostOpen = max(mostOpen, len(open))
		}
	}
	return fmt.Sprintf("%d sites, %d requests, at most %d open files seen", sites, requests, mostOpen), nil
}

// requestSites makes the requests of scanSites with a bare client. A small
// pool of idle connections makes it faster than the default one would.
func requestSites(args []string) (string, error) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConns: 2 * concurrency, DialContext: dialPort(args[0])}}
	var requests, failures atomic.Int64
	found := func(url string) bool {
		requests.Add(1)
		resp, err := client.Get(url)
		if err == nil {
			defer resp.Body.Close()
			_, err = io.ReadAll(resp.Body)
		}
		if err != nil {
			failures.Add(1)
		}
		return err == nil && resp.StatusCode == http.StatusOK
	}
	eachOrigin(args, func(origin string) {
		if found(origin + contractPath) {
			found(origin + "/openapi.yaml")
		} else {
			found(origin + "/agents.json")
		}
	})
	if failures.Load() > 0 {
		return "", fmt.Errorf("%d requests failed", failures.Load())
	}
	return fmt.Sprint(requests.Load(), " requests"), nil
}

// eachOrigin visits the sites, as many at once as a scanner does.
func eachOrigin(args []string, visit func(origin string)) {
	queue := make(chan string)
	var workers sync.WaitGroup
	for range concurrency {
		workers.Go(func() {
			for origin := range queue {
				visit(origin)
			}
		})
	}
	for origin := range origins(args) {
		queue <- origin
	}
	close(queue)
	workers.Wait()
}
