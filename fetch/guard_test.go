package fetch

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestIsPublic(t *testing.T) {
	const inside = `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 100.100.100.200 127.0.0.1 127.255.0.1 169.254.169.254 168.63.129.16 172.16.0.1
		172.31.255.255 192.0.0.192 192.0.2.1 192.88.99.1 192.168.0.1 198.18.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
		:: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b::a9fe:a9fe 64:ff9b:1::1 100::1
		2001::1 2001:db8::1 2002:7f00:1:: 2002:c0a8:101::1 3fff::1 fc00::1 fd00:ec2::254 fe80::1 fec0::1 ff02::1 2606:4700::1%eth0`
	const outside = `1.1.1.1 100.63.255.255 100.128.0.0 172.15.0.1 172.32.0.1 198.20.0.1 223.255.255.1
		2606:4700::1111 2001:4860::1 ::ffff:1.1.1.1 64:ff9b::1.1.1.1 2002:101:101::1`
	for addrs, want := range map[string]bool{inside: false, outside: true} {
		for addr := range strings.FieldsSeq(addrs) {
			if got := isPublic(netip.MustParseAddr(addr)); got != want {
				t.Errorf("isPublic(%s) = %v", addr, got)
			}
		}
	}
}

// A fakeNetwork resolves names from a table, and connects every dial to one
// loopback server, so no test reaches the address that it names.
type fakeNetwork struct {
	server *httptest.Server

	mu      sync.Mutex
	answers map[string][]string // successive answers for a name; the last repeats
	dialed  []string
}

func newFakeNetwork(t *testing.T, handler http.HandlerFunc) *fakeNetwork {
	n := &fakeNetwork{server: httptest.NewServer(handler), answers: map[string][]string{
		"public.test": {"1.1.1.1"}, "inside.test": {"10.0.0.7"}, "mixed.test": {"1.1.1.1 10.0.0.7"},
		"rebind.test": {"1.1.1.1", "169.254.169.254"}, "xn--bcher-kva.test": {"2606:4700::1 1.0.0.1"},
	}}
	t.Cleanup(n.server.Close)
	return n
}

func (n *fakeNetwork) LookupNetIP(_ context.Context, _, host string) (addrs []netip.Addr, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	answers := n.answers[host]
	if answers == nil {
		return nil, &net.DNSError{Name: host, IsNotFound: true}
	}
	if len(answers) > 1 {
		n.answers[host] = answers[1:]
	}
	for addr := range strings.FieldsSeq(answers[0]) {
		addrs = append(addrs, netip.MustParseAddr(addr))
	}
	return addrs, nil
}

func (n *fakeNetwork) transport() *http.Transport {
	return &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		n.mu.Lock()
		n.dialed = append(n.dialed, address)
		n.mu.Unlock()
		return new(net.Dialer).DialContext(ctx, network, n.server.Listener.Addr().String())
	}}
}

type opaque struct{ http.RoundTripper }

func TestGuard(t *testing.T) {
	wrapped := func(inner http.RoundTripper) http.RoundTripper { return opaque{inner} }
	for _, c := range []struct {
		name, url string
		opts      HTTPOptions
		through   string // "proxy" or "opaque"
		cause     Cause
		dialed    string
	}{
		{name: "public", url: "http://public.test/", dialed: "1.1.1.1:80"},
		{name: "international name", url: "http://Bücher.test/", dialed: "1.0.0.1:80"},
		{name: "inside name", url: "http://inside.test/", cause: CauseBlocked},
		{name: "one inside address among several", url: "http://mixed.test/", cause: CauseBlocked},
		{name: "literal", url: "http://169.254.169.254/", cause: CauseBlocked},
		{name: "mapped literal", url: "http://[::ffff:7f00:1]:8080/", cause: CauseBlocked},
		{name: "full-width literal", url: "http://１２７.０.０.１/", cause: CauseBlocked},
		{name: "no such name", url: "http://nowhere.test/", cause: CauseDNS},
		{name: "redirect inside", url: "http://public.test/?to=http://inside.test/", cause: CauseBlocked, dialed: "1.1.1.1:80"},
		{name: "rebinding", url: "http://rebind.test/?to=/again", cause: CauseBlocked, dialed: "1.1.1.1:80"},
		{name: "wrapped", url: "http://rebind.test/", opts: HTTPOptions{Wrap: wrapped}, dialed: "1.1.1.1:80"},
		{name: "allowed name", url: "http://inside.test:81/", opts: HTTPOptions{Allow: []string{"Inside.test"}}, dialed: "inside.test:81"},
		{name: "allowed origin", url: "http://inside.test/", opts: HTTPOptions{Allow: []string{"http://inside.test"}}, dialed: "inside.test:80"},
		{name: "another port", url: "http://inside.test:81/", opts: HTTPOptions{Allow: []string{"inside.test:80"}}, cause: CauseBlocked},
		{name: "allowed range", url: "http://inside.test/", opts: HTTPOptions{Allow: []string{"10.0.0.0/24"}}, dialed: "10.0.0.7:80"},
		{name: "another address", url: "http://inside.test/", opts: HTTPOptions{Allow: []string{"10.0.0.8"}}, cause: CauseBlocked},
		{name: "everything", url: "http://inside.test/", opts: HTTPOptions{AllowPrivate: true}, dialed: "inside.test:80"},
		{name: "public by proxy", url: "http://public.test/", through: "proxy", dialed: "10.9.9.9:3128"},
		{name: "inside by proxy", url: "http://inside.test/", through: "proxy", cause: CauseBlocked},
		{name: "public by opaque transport", url: "http://public.test/", through: "opaque", dialed: "public.test:80"},
		{name: "inside by opaque transport", url: "http://inside.test/", through: "opaque", cause: CauseBlocked},
	} {
		t.Run(c.name, func(t *testing.T) {
			n := newFakeNetwork(t, func(w http.ResponseWriter, r *http.Request) {
				if to := r.URL.Query().Get("to"); to != "" {
					http.Redirect(w, r, to, http.StatusFound)
				}
			})
			transport := n.transport()
			c.opts.Resolver, c.opts.Client = n, &http.Client{Transport: transport}
			switch c.through {
			case "proxy":
				transport.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: "10.9.9.9:3128"})
			case "opaque":
				c.opts.Client.Transport = opaque{transport}
			}
			h, err := NewHTTP(c.opts)
			if err != nil {
				t.Fatal(err)
			}
			var cause Cause
			if _, err = h.Fetch(t.Context(), Request{URL: c.url}); err != nil {
				failed, _ := errors.AsType[*Error](err)
				cause = failed.Cause
			}
			if cause != c.cause || !slices.Equal(n.dialed, strings.Fields(c.dialed)) {
				t.Errorf("cause %q (%v) after dialing %q, want %q after %q", cause, err, n.dialed, c.cause, c.dialed)
			}
		})
	}
}

func TestDefaultTransportIsGuardedAndHasNoProxy(t *testing.T) {
	h, err := NewHTTP(HTTPOptions{})
	if err != nil || h.own == nil || h.own.Proxy != nil || h.guard.trusts("localhost", "80") || h.guard.permits(netip.IPv6Loopback()) {
		t.Fatalf("NewHTTP = %+v, %v", h, err)
	}
}

func TestMalformedAllow(t *testing.T) {
	for _, entry := range []string{"", "10.0.0.0/99", "a b", "host:port", "http://"} {
		if _, err := NewHTTP(HTTPOptions{Allow: []string{entry}}); err == nil {
			t.Errorf("%q was accepted", entry)
		}
	}
}
