package main

import (
	"bytes"
	"embed"
	"html/template"
	"io"
	"net/http"
	"strconv"
	"sync"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
)

//go:embed pages
var pageFiles embed.FS

var pages = sync.OnceValue(func() *template.Template {
	words := template.FuncMap{"phrase": phrase, "count": count}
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

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func showError(w http.ResponseWriter, status int, message string) {
	showPage(w, status, "error", struct{ Title, Message string }{http.StatusText(status), message})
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
	w.Header().Set("Cache-Control", "no-store") // so that going back shows the latest scans
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // it fails only if the browser has gone
}

func render(w io.Writer, format report.Format, opts report.WriterOptions, r *report.Report) error {
	out, err := report.NewWriter(w, format, opts)
	if err != nil {
		return err
	}
	if err := out.Write(r); err != nil {
		return err
	}
	return out.Close()
}
