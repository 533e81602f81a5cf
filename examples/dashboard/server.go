package main

import (
	"bytes"
	"embed"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/report"
)

//go:embed pages.html style.css
var assets embed.FS

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(assets, "pages.html"))
})

type dashboard struct {
	scanner *agentready.Scanner
	store   *store
}

func (d *dashboard) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { d.showSites(w, http.StatusOK, form{}) })
	mux.HandleFunc("POST /sites", d.addSite)
	mux.HandleFunc("GET /site", d.showSite)
	mux.HandleFunc("GET /reports/{id}", d.showReport(report.HTML, "text/html; charset=utf-8"))
	mux.HandleFunc("GET /reports/{id}/json", d.showReport(report.JSON, "application/json"))
	mux.Handle("GET /style.css", http.FileServerFS(assets))
	return localOnly(http.NewCrossOriginProtection().Handler(mux))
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

func (d *dashboard) showSites(w http.ResponseWriter, status int, typed form) {
	showPage(w, status, "sites", sitesOf(d.store.histories(), typed))
}

func (d *dashboard) addSite(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, 4<<10)
	target := r.PostFormValue("site")
	// A site that is down gives a report. An error means that target is no site.
	rep, err := d.scanner.Scan(r.Context(), target)
	if err != nil {
		d.showSites(w, http.StatusBadRequest, form{target, err.Error()})
		return
	}
	if err := d.store.add(rep); err != nil {
		d.showSites(w, http.StatusInternalServerError, form{target, "The report was not saved: " + err.Error()})
		return
	}
	http.Redirect(w, r, "/site?target="+url.QueryEscape(rep.Target), http.StatusSeeOther)
}

func (d *dashboard) showSite(w http.ResponseWriter, r *http.Request) {
	h, ok := d.store.histories()[r.FormValue("target")]
	if !ok {
		http.NotFound(w, r)
		return
	}
	showPage(w, http.StatusOK, "site", h)
}

func (d *dashboard) showReport(format report.Format, contentType string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, err := strconv.Atoi(r.PathValue("id"))
		s, ok := d.store.get(id)
		if err != nil || !ok {
			http.NotFound(w, r)
			return
		}
		respond(w, http.StatusOK, contentType, func(body io.Writer) error { return render(body, format, s.Report) })
	}
}

func showPage(w http.ResponseWriter, status int, name string, view any) {
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'")
	respond(w, status, "text/html; charset=utf-8", func(body io.Writer) error { return pages().ExecuteTemplate(body, name, view) })
}

// respond sends all that write makes, or its error.
func respond(w http.ResponseWriter, status int, contentType string, write func(io.Writer) error) {
	var body bytes.Buffer
	if err := write(&body); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // it fails only if the browser has gone
}

func render(w io.Writer, format report.Format, r *report.Report) error {
	out, err := report.NewWriter(w, format, report.WriterOptions{})
	if err != nil {
		return err
	}
	if err := out.Write(r); err != nil {
		return err
	}
	return out.Close()
}
