// Dashboard is a small readiness dashboard built on agentready's public API: a
// table of sites by checks, each site's score over time, and every report with
// its evidence.
//
//	go run ./examples/dashboard                      # invented sites, no network
//	go run ./examples/dashboard -data reports.jsonl  # your own
//
// The data file is what "agentready scan --format json" writes, and sites that
// are added on the page are appended to it. There is no login, so the program
// listens on loopback only.
package main

import (
	"context"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch"
)

func main() {
	port := flag.Int("port", 8080, "port to listen on, or 0 for any that is free")
	data := flag.String("data", "", "`file` of reports to show and add to (default: demo data, in memory)")
	if flag.Parse(); flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*port, *data); err != nil {
		fmt.Fprintln(os.Stderr, "dashboard:", err)
		os.Exit(1)
	}
}

func run(port int, data string) error {
	d, err := open(context.Background(), data)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return fmt.Errorf("%w; choose another with -port", err)
	}
	fmt.Printf("Open http://%s\n", listener.Addr())
	server := &http.Server{Handler: d.handler(), ReadHeaderTimeout: 10 * time.Second}
	return server.Serve(listener)
}

// open returns the dashboard of a data file, or of the demo if there is none.
func open(ctx context.Context, data string) (*dashboard, error) {
	// With no options this fetcher refuses private addresses, so nobody can use
	// the form to look into the network that the dashboard runs in.
	web, err := fetch.NewHTTP(fetch.HTTPOptions{})
	if err != nil {
		return nil, err
	}
	var fetcher fetch.Fetcher = web
	var reports *store
	if data == "" {
		reports, fetcher, err = demo(ctx, web)
	} else {
		reports, err = openStore(data)
	}
	if err != nil {
		return nil, err
	}
	scanner, err := agentready.New(agentready.WithFetcher(fetcher))
	return &dashboard{scanner: scanner, store: reports}, err
}
