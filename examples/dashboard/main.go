// Dashboard is a small readiness dashboard built on agentready's public API: a
// table of sites by the questions that a scan answers, what changed on each
// site, and every report with its evidence.
//
//	go run ./examples/dashboard                      # invented sites, no network
//	go run ./examples/dashboard -data reports.jsonl  # your own
//
// The data file is what "agentready scan --format json" writes, and sites that
// are added on the page are appended to it. There is no login, so the program
// listens on loopback only. See README.md.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/agentready/agentready"
)

func main() {
	port := flag.Int("port", 8080, "port to listen on, or 0 for any that is free")
	data := flag.String("data", "", "`file` of reports to show and add to (default: demo data, in a temporary file)")
	if flag.Parse(); flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*port, *data); err != nil {
		fmt.Fprintln(os.Stderr, "dashboard:", err)
		os.Exit(1)
	}
}

func run(port int, data string, opts ...agentready.Option) error {
	d, err := open(data, opts...)
	if err != nil {
		return err
	}
	if notice := cmp.Or(d.store.current().notice, d.notice); notice != "" {
		fmt.Fprintln(os.Stderr, "dashboard:", notice)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return fmt.Errorf("%w; choose another with -port", err)
	}
	fmt.Printf("Open http://%s\n", listener.Addr())
	server := &http.Server{Handler: d.handler(), ReadHeaderTimeout: 10 * time.Second}
	return server.Serve(listener)
}

// open returns the dashboard of a data file, or the demo if there is none.
func open(data string, opts ...agentready.Option) (*dashboard, error) {
	if data == "" {
		return demo(context.Background())
	}
	reports, err := openStore(data)
	if err != nil {
		return nil, err
	}
	// The default fetcher refuses private addresses, so nobody can use the form
	// to look into the network that the dashboard runs in.
	scanner, err := agentready.New(opts...)
	if err != nil {
		return nil, err
	}
	return &dashboard{scanner: scanner, store: reports, example: "example.com"}, nil
}
