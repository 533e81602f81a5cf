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
	"bytes"
	"cmp"
	"context"
	"embed"
	"flag"
	"fmt"
	"html/template"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/report"
)

type dashboard struct {
	scanner *agentready.Scanner
	store   *store
	example string // a site to suggest in the form
	notice  string
	clicks  clicks
}

func (d *dashboard) handler() http.Handler {
	mux := http.NewServeMux()
	route := func(method, path string, handler http.HandlerFunc) {
		mux.Handle(method+" "+path, handler)
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Allow", method)
			showError(w, http.StatusMethodNotAllowed, "This address takes only "+method+" requests.")
		})
	}
	route("GET", "/{$}", func(w http.ResponseWriter, r *http.Request) { d.showSites(w, r, http.StatusOK, form{}) })
	route("POST", "/sites", d.addSite)
	route("GET", "/site", d.showSite)
	route("GET", "/reports/{id}", d.showReport(report.HTML, "text/html; charset=utf-8"))
	route("GET", "/reports/{id}/json", d.showReport(report.JSON, "application/json"))
	route("GET", "/style.css", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, pageFiles, "pages/style.css") })
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		showError(w, http.StatusNotFound, "There is no page at this address.")
	})

	sameOrigin := http.NewCrossOriginProtection()
	sameOrigin.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		showError(w, http.StatusForbidden, "Only the dashboard's own pages may start a scan.")
	}))
	return localOnly(sameOrigin.Handler(mux))
}

// localOnly refuses other host names, by which a web page could reach loopback
// through DNS rebinding, and keeps other pages from framing these.
func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if host := strings.ToLower((&url.URL{Host: r.Host}).Hostname()); host != "127.0.0.1" && host != "localhost" {
			http.Error(w, "This dashboard answers only as 127.0.0.1 or localhost.", http.StatusForbidden)
			return
		}
		w.Header().Set("X-Frame-Options", "DENY")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next.ServeHTTP(w, r)
	})
}

// A form is what was typed into the form that starts a scan, and what was wrong with it.
type form struct{ Site, Problem, Example string }

func (d *dashboard) showSites(w http.ResponseWriter, r *http.Request, status int, typed form) {
	now, chosen := d.store.current(), choice{r.URL.Query()}
	var t table
	v, err := now.overview()
	if err == nil {
		t, err = now.table(v, chosen)
	}
	typed.Example = d.example
	showPage(w, status, "sites", struct {
		Form   form
		Notice string
		Choice choice
		Table  table
		*overview
	}{typed, cmp.Or(now.notice, d.notice), chosen, t, v}, err)
}

func (d *dashboard) addSite(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, 4<<10)
	if err := r.ParseForm(); err != nil {
		d.showSites(w, r, http.StatusBadRequest, form{Problem: "The form could not be read: " + err.Error()})
		return
	}
	typed := r.PostFormValue("site")
	site, status, err := d.add(r.Context(), typed)
	if err != nil {
		d.showSites(w, r, status, form{Site: typed, Problem: err.Error()})
		return
	}
	http.Redirect(w, r, siteURL(site), http.StatusSeeOther)
}

func (d *dashboard) showSite(w http.ResponseWriter, r *http.Request) {
	now := d.store.current()
	h, ok := now.histories[r.FormValue("target")]
	if !ok || !weburl.IsAbsolute(h.Latest.Site) {
		showError(w, http.StatusNotFound, "There is no report of this site.")
		return
	}
	page, err := now.sitePage(h)
	showPage(w, http.StatusOK, "site", page, err)
}

func (d *dashboard) showReport(format report.Format, contentType string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		now := d.store.current()
		id, err := strconv.Atoi(r.PathValue("id"))
		if err != nil || id < 0 || id >= len(now.Entries) {
			showError(w, http.StatusNotFound, "There is no report with this number.")
			return
		}
		e, opts := now.Entries[id], report.WriterOptions{BackURL: "/"}
		if weburl.IsAbsolute(e.Site) {
			opts.BackURL = siteURL(e.Site)
		}
		stored, err := now.Report(e)
		respond(w, http.StatusOK, contentType, err, func(body io.Writer) error { return render(body, format, opts, stored) })
	}
}

//go:embed pages
var pageFiles embed.FS

var pages = sync.OnceValue(func() *template.Template {
	words := template.FuncMap{
		"phrase": phrase, "count": prose.Count, "day": day, "name": nameOf, "siteURL": siteURL, "reportURL": reportURL,
		"points": points, "chart": chartOf, "worstFirst": func() []evidence.Status { return worstFirst },
	}
	return template.Must(template.New("").Funcs(words).ParseFS(pageFiles, "pages/*.html"))
})

// phrase returns a status in words, which go wherever its colour does.
func phrase(s evidence.Status) string {
	switch s {
	case evidence.StatusError:
		return "could not look"
	case evidence.StatusNotApplicable:
		return "not offered"
	}
	return string(s)
}

func showError(w http.ResponseWriter, status int, message string) {
	showPage(w, status, "error", struct{ Title, Message string }{http.StatusText(status), message}, nil)
}

func showPage(w http.ResponseWriter, status int, name string, view any, err error) {
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'")
	respond(w, status, "text/html; charset=utf-8", err, func(body io.Writer) error { return pages().ExecuteTemplate(body, name, view) })
}

// respond sends all that write makes, unless that fails or err is set.
func respond(w http.ResponseWriter, status int, contentType string, err error, write func(io.Writer) error) {
	var body bytes.Buffer
	if err == nil {
		err = write(&body)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", contentType)
	if status == http.StatusOK { // going back then shows the latest scans, and a refused form as it was
		w.Header().Set("Cache-Control", "no-store")
	}
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // it fails only if the browser has gone
}

func render(w io.Writer, format report.Format, opts report.WriterOptions, r *report.Report) error {
	out, err := report.NewWriter(w, format, opts)
	if err != nil {
		return err
	}
	return cmp.Or(out.Write(r), out.Close())
}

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
