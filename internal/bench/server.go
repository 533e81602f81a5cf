package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"time"
)

// The demo site's files, by path. Every site has them, except that only one
// site in ten has its agents.json. Source, if not empty, is a file to serve in
// place of its OpenAPI description.
func demoFiles(source string) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, path := range []string{"/index.html", "/robots.txt", "/sitemap.xml", "/llms.txt", "/openapi.yaml", contractPath} {
		body, err := os.ReadFile("../../testdata/demo" + path)
		if err != nil {
			return nil, err
		}
		files[strings.TrimSuffix(path, "index.html")] = body
	}
	var err error
	if source != "" {
		files["/openapi.yaml"], err = os.ReadFile(source)
	}
	return files, err
}

const contractPath = "/.well-known/agents.json"

// plainSite, as the source, serves the bakery in place of the demo site.
const plainSite = "plain"

// serve answers for every site after a delay, until its standard input closes.
func serve(delayText, source string) error {
	delay, err := time.ParseDuration(delayText)
	if err != nil {
		return err
	}
	files := bakery(5)
	if source != plainSite {
		if files, err = demoFiles(source); err != nil {
			return err
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	go http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { //nolint:errcheck // it ends with the process
		time.Sleep(delay)
		body, ok := files[r.URL.Path]
		if !ok || r.URL.Path == contractPath && !strings.Contains(r.Host, "0.test") {
			http.NotFound(w, r)
			return
		}
		if r.URL.Path == contractPath {
			w.Header().Set("Content-Type", "application/json")
		}
		_, _ = io.WriteString(w, strings.ReplaceAll(string(body), placeholder, "http://"+r.Host))
	}))
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

// withServer runs use while a server, in a process of its own, listens on port.
func withServer(delay time.Duration, source string, use func(port string) error) error {
	cmd := self("serve", delay.String(), source)
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer cmd.Wait() //nolint:errcheck // it has served its purpose
	defer in.Close()
	port, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		return err
	}
	return use(strings.TrimSpace(port))
}
