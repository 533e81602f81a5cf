package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/agentready/agentready/cli"
)

func TestBesideAScanOfTheCommand(t *testing.T) {
	asked, answer := make(chan struct{}), make(chan struct{})
	tell, release := sync.OnceFunc(func() { close(asked) }), sync.OnceFunc(func() { close(answer) })
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tell()
		<-answer
		http.NotFound(w, r)
	}))
	defer site.Close()
	defer release()

	data := fileOf(t, "")
	server := serve(t, data, new(fakeWeb))
	post(t, server, "a.example", http.StatusOK)
	ended := make(chan int, 1)
	go func() {
		command := cli.Command{Stdout: io.Discard, Stderr: t.Output()}
		ended <- command.Run(t.Context(), []string{"scan", "--format", "json", "--output", data, "--resume", site.URL})
	}()
	select {
	case <-asked:
	case status := <-ended:
		t.Fatalf("the command ended with status %d", status)
	}
	wantIn(t, post(t, server, "b.example", http.StatusConflict), "a scan is writing", `value="b.example"`)

	release()
	<-ended
	get(t, server+siteURL(site.URL), http.StatusOK)
	post(t, server, "b.example", http.StatusOK)
	wantStored(t, data, "a.example", site.URL, "b.example")
}
