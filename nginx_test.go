package agentready_test

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/report"
)

const nginxConfig = `daemon off;
master_process off;
pid nginx.pid;
events {}
http {
	log_format path '$request_uri';
	access_log access.log path;
	client_body_temp_path work; proxy_temp_path work; fastcgi_temp_path work; uwsgi_temp_path work; scgi_temp_path work;
	limit_req_zone $server_addr zone=requests:1m rate=10r/s;
	limit_conn_zone $server_addr zone=connections:1m;
	proxy_cache_path cache keys_zone=answers:1m;
	server {
		listen %s %s;
		ssl_certificate certificate.pem;
		ssl_certificate_key key.pem;
		%s
		location / { proxy_pass %s; }
	}
}`

const http2, http1 = "ssl http2", "ssl"

// A front is nginx, before the mill.
type front struct {
	origin, folder string
	client         *http.Client
	stop           func()
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close() //nolint:errcheck // it only finds a free port
	return listener.Addr().String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// certify writes a certificate for loopback and its key, and returns a client that trusts it.
func certify(t *testing.T, folder string) *http.Client {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	public := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	must(t, os.WriteFile(filepath.Join(folder, "certificate.pem"), public, 0o600))
	must(t, os.WriteFile(filepath.Join(folder, "key.pem"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), 0o600))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(public)
	return &http.Client{Transport: &http.Transport{ForceAttemptHTTP2: true, TLSClientConfig: &tls.Config{RootCAs: roots}}}
}

func behindNginx(t *testing.T, protocol, rules string, changes fetchtest.Routes) *front {
	t.Helper()
	found, _ := exec.LookPath("nginx")
	program := cmp.Or(found, "/usr/sbin/nginx")
	if _, err := os.Stat(program); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs nginx")
	}
	address := freeAddress(t)
	f := &front{origin: "https://" + address, folder: t.TempDir()}
	f.client = certify(t, f.folder)
	site := fetchtest.New(millRoutes(f.origin, changes))
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(10 * time.Millisecond) // so that requests overlap
		resp, _ := site.Fetch(r.Context(), fetch.Request{URL: f.origin + r.URL.Path, Accept: r.Header.Get("Accept"), NoRedirect: true})
		for name, values := range resp.Header {
			w.Header()[name] = values
		}
		w.WriteHeader(resp.Status)
		_, _ = w.Write(resp.Body)
	}))
	t.Cleanup(origin.Close)

	must(t, os.WriteFile(filepath.Join(f.folder, "nginx.conf"), fmt.Appendf(nil, nginxConfig, address, protocol, rules, origin.URL), 0o600))
	server := exec.Command(program, "-p", f.folder, "-c", "nginx.conf", "-e", "error.log")
	must(t, server.Start())
	f.stop = func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	}
	t.Cleanup(f.stop)
	for range 500 {
		if _, err := os.Stat(filepath.Join(f.folder, "nginx.pid")); err == nil {
			return f
		}
		time.Sleep(20 * time.Millisecond)
	}
	said, _ := os.ReadFile(filepath.Join(f.folder, "error.log"))
	t.Fatalf("nginx did not start: %s", said)
	return nil
}

func (f *front) scan(t *testing.T, target string) *report.Report {
	t.Helper()
	web, err := fetch.NewHTTP(fetch.HTTPOptions{Client: f.client, Allow: []string{target}})
	must(t, err)
	rep, err := agentready.Scan(t.Context(), target, agentready.WithFetcher(web))
	must(t, err)
	return rep
}

// wantAllListed fails the test if nginx logged a request that the report does not count.
func (f *front) wantAllListed(t *testing.T, rep *report.Report) {
	t.Helper()
	f.stop()
	log, err := os.ReadFile(filepath.Join(f.folder, "access.log"))
	must(t, err)
	listed := map[string]int{}
	for _, r := range rep.Requests {
		listed[strings.TrimPrefix(r.URL, f.origin)] += 1 + r.Retries
	}
	for path := range strings.FieldsSeq(string(log)) {
		if listed[path]--; listed[path] == -1 {
			t.Errorf("nginx logged %s more often than the report lists it", path)
		}
	}
}

func TestWhatNginxSeesIsCounted(t *testing.T) {
	for name, c := range map[string]struct {
		protocol, rules string
		sound           bool
	}{
		"no rule":                      {http2, "", true},
		"reset streams":                {http2, `location ~ /\. { return 444; }`, false},
		"closed connections":           {http1, `location ~ /\. { return 444; }`, false},
		"one request for a connection": {http2, "keepalive_timeout 0;", true},
		"three for a connection":       {http2, "keepalive_requests 3;", true},
		"two streams":                  {http2, "http2_max_concurrent_streams 2;", true},
		"a rate limit":                 {http2, "limit_req zone=requests burst=20 nodelay;", true},
		"a limit on connections":       {http2, "limit_conn connections 5;", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := behindNginx(t, c.protocol, c.rules, nil)
			rep := f.scan(t, f.origin)
			if c.sound && (rep.Status != evidence.StatusPass || rep.Incomplete) {
				t.Errorf("a sound site gets:\n%s", digest(rep))
			}
			for _, r := range rep.Requests {
				if reset := !c.sound && strings.Contains(r.URL, "/."); r.Retries > 2 || reset != strings.Contains(r.Error, "dropped") {
					t.Errorf("%s: %d retries, and the error %q", r.URL, r.Retries, r.Error)
				}
			}
			f.wantAllListed(t, rep)
		})
	}
}

func TestACacheKeepsTheHTML(t *testing.T) {
	markdown := fetchtest.Reply{ContentType: "text/markdown", Body: "# Tide Mill\n\nThe tide mill grinds wheat, rye and spelt."}
	negotiating := fetchtest.Routes{}
	for _, path := range []string{"/", "/flour", "/visits"} {
		negotiating[path] = millPage(path, "").When("Accept", "text/markdown", markdown)
	}
	for _, uses := range []int{1, 2} {
		rules := fmt.Sprintf("proxy_cache answers; proxy_cache_key $uri; proxy_cache_valid 200 1h; proxy_cache_min_uses %d;", uses)
		f := behindNginx(t, http2, rules, negotiating)
		f.scan(t, f.origin)
		for path := range negotiating {
			resp, err := f.client.Get(f.origin + path)
			must(t, err)
			if body, _ := io.ReadAll(resp.Body); !strings.HasPrefix(string(body), "<!doctype") {
				t.Errorf("a cache that stores on use %d gives visitors of %s %q", uses, path, body)
			}
			resp.Body.Close()
		}
	}
}

func TestAdviceFitsWhatTheServerSays(t *testing.T) {
	for _, c := range []struct{ scheme, rules, advice string }{
		{"https", "ssl_verify_client on; ssl_client_certificate certificate.pem;", "they have none"},
		{"http", "", "Use https://"},
		{"https", "return 500;", "error log"},
		{"https", "return 401;", "--header"},
	} {
		f := behindNginx(t, http2, c.rules, nil)
		rep := f.scan(t, c.scheme+strings.TrimPrefix(f.origin, "https"))
		content := rep.Check("page-content")
		if got := content.Steps[0].Findings[0].Fix; !strings.Contains(got, c.advice) {
			t.Errorf("%s with %q: the advice is %q", c.scheme, c.rules, got)
		}
	}
}

func TestMarkdownWithoutVaryIsAskedForOnce(t *testing.T) {
	for vary, most := range map[string]int{"": 1, "Accept": 3} {
		markdown := fetchtest.Reply{ContentType: "text/markdown", Header: http.Header{"Vary": {vary}}, Body: "# Tide Mill"}
		negotiating := fetchtest.Routes{}
		for _, path := range []string{"/", "/flour", "/visits"} {
			negotiating[path] = millPage(path, "").When("Accept", "text/markdown", markdown)
		}
		rep, err := agentready.Scan(t.Context(), mill, agentready.WithFetcher(millSite(negotiating)))
		must(t, err)
		asked := map[string]bool{}
		for _, r := range rep.Requests {
			if strings.Contains(r.Accept, "markdown") {
				asked[r.URL] = true
			}
		}
		if len(asked) != most {
			t.Errorf("with Vary %q, Markdown was asked of %v", vary, asked)
		}
	}
}
