package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentready/agentready/evidence"
)

const perHost = 8

// requestsOf returns what the default suite asks of one site.
func requestsOf(port string) ([]evidence.Request, error) {
	scanner, err := newScanner()
	if err != nil {
		return nil, err
	}
	rep, err := scanner.Scan(context.Background(), "http://site.test:"+port)
	if err != nil {
		return nil, err
	}
	return rep.Requests, nil
}

func compareSuite(opts options) error {
	sites := cmp.Or(opts.sites, 1000)
	return withServer(0, plainSite, func(port string) error {
		requests, err := requestsOf(port)
		if err != nil {
			return err
		}
		list, _ := json.Marshal(requests) // strings and numbers always encode
		count := strconv.Itoa(sites)
		medians, err := measure(opts.runs, []string{"scan-suite", port, count}, []string{"same-requests", port, count, string(list)})
		if err == nil {
			printRate(sites, medians)
		}
		return err
	})
}

func measureLatency(opts options) error {
	const trip = 50 * time.Millisecond
	return withServer(trip, plainSite, func(port string) error {
		requests, err := requestsOf(port)
		if err != nil {
			return err
		}
		medians, err := measure(opts.runs, []string{"scan-suite", port, "1"})
		if err == nil {
			fmt.Printf("%.1f round trips, against %.1f for %d requests\n", float64(medians[0].Time)/float64(trip), float64(len(requests))/perHost, len(requests))
		}
		return err
	})
}

// repeatRequests makes the requests in args[2] of each site with a bare client,
// on 8 connections that it keeps alive.
func repeatRequests(args []string) (string, error) {
	var requests []evidence.Request
	if err := json.Unmarshal([]byte(args[2]), &requests); err != nil {
		return "", err
	}
	var made, failures atomic.Int64
	eachOrigin(args, func(origin string) {
		transport := &http.Transport{MaxConnsPerHost: perHost, MaxIdleConnsPerHost: perHost, DialContext: dialPort(args[0])}
		defer transport.CloseIdleConnections()
		var next atomic.Int64
		var connections sync.WaitGroup
		for range perHost {
			connections.Go(func() {
				for i := next.Add(1) - 1; i < int64(len(requests)); i = next.Add(1) - 1 {
					if made.Add(1); repeat(transport, origin, requests[i]) != nil {
						failures.Add(1)
					}
				}
			})
		}
		connections.Wait()
	})
	if failures.Load() > 0 {
		return "", fmt.Errorf("%d requests failed", failures.Load())
	}
	return fmt.Sprint(made.Load(), " requests"), nil
}

func repeat(transport *http.Transport, origin string, r evidence.Request) error {
	u, err := url.Parse(r.URL)
	if err != nil {
		return err
	}
	req, err := http.NewRequest(r.Method, origin+u.RequestURI(), nil)
	if err != nil {
		return err
	}
	req.Header.Set("Accept", cmp.Or(r.Accept, "*/*"))
	resp, err := (&http.Client{Transport: transport}).Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	_, err = io.ReadAll(resp.Body)
	return err
}

func dialPort(port string) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, "127.0.0.1:"+port)
	}
}
