package agentreadytest_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/agentreadytest"
)

// A spy keeps the errors of a test.
type spy struct {
	testing.TB
	said string
}

func (s *spy) Errorf(format string, args ...any) { s.said += fmt.Sprintf(format, args...) }

// ferries serves the demo site, less some paths.
func ferries(gone ...string) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(os.DirFS("../testdata/demo")))
	mux.HandleFunc("/timetable", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "../testdata/demo/timetable.html") })
	for _, path := range append(gone, "/.well-known/") {
		mux.Handle(path, http.NotFoundHandler())
	}
	return mux
}

func TestHandler(t *testing.T) {
	failing := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	for name, tt := range map[string]struct {
		handler http.Handler
		says    string
	}{
		"sound":          {ferries(), ""},
		"no description": {ferries("/openapi.yaml"), "openapi"},
		"all is 500":     {failing, "500"},
	} {
		t.Run(name, func(t *testing.T) {
			s := &spy{TB: t}
			r := agentreadytest.HandlerAt(s, "https://ferries.example", tt.handler, agentready.WithRequired("openapi"))
			if r == nil || (s.said == "") != (tt.says == "") || !strings.Contains(s.said, tt.says) {
				t.Errorf("it said %q, want %q", s.said, tt.says)
			}
		})
	}
}

func TestNoOtherSiteIsAsked(t *testing.T) {
	away := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host != "example.com" {
			t.Errorf("the handler was asked for %s", r.Host)
		}
		http.Redirect(w, r, "https://elsewhere.example/", http.StatusFound)
	})
	s := &spy{TB: t}
	if agentreadytest.Handler(s, away); s.said == "" {
		t.Error("a site that was not seen passed")
	}
}
