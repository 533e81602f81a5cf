package fetch_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"github.com/agentready/agentready/fetch"
)

func TestHandler(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f := fetch.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/abort":
			panic(http.ErrAbortHandler)
		case "/hang":
			cancel()
			<-r.Context().Done()
		default:
			fmt.Fprint(w, r.Host, " ", r.TLS != nil)
		}
	}))
	for url, want := range map[string]string{"https://shop.example/": "shop.example true", "http://shop.example:81/": "shop.example:81 false"} {
		if resp, err := f.Fetch(ctx, fetch.Request{URL: url}); err != nil || string(resp.Body) != want {
			t.Errorf("%s: %+v, %v; want %s", url, resp, err, want)
		}
	}
	for _, path := range []string{"/abort", "/hang"} {
		if resp, err := f.Fetch(ctx, fetch.Request{URL: "https://shop.example" + path}); err == nil {
			t.Errorf("%s: %+v, want an error", path, resp)
		}
	}
}
