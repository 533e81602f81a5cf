package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/xslices"
)

// A Resolver looks up host names. [*net.Resolver] is one.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// A guard decides which addresses may be connected to.
type guard struct {
	everything bool
	hosts      map[hostPort]bool // an empty port stands for every port
	ranges     []netip.Prefix
	resolver   Resolver
}

type hostPort struct{ host, port string }

func portOf(u *url.URL) string {
	if u.Scheme == "https" {
		return cmp.Or(u.Port(), "443")
	}
	return cmp.Or(u.Port(), "80")
}

func newGuard(opts HTTPOptions) (*guard, error) {
	g := &guard{everything: opts.AllowPrivate, hosts: map[hostPort]bool{}, resolver: opts.Resolver}
	if g.resolver == nil {
		g.resolver = net.DefaultResolver
	}
	for _, entry := range opts.Allow {
		if err := g.allow(entry); err != nil {
			return nil, fmt.Errorf("fetch: cannot allow %q: %w", entry, err)
		}
	}
	return g, nil
}

func (g *guard) allow(entry string) error {
	if weburl.IsAbsolute(entry) {
		u, err := weburl.Parse(entry)
		if err == nil {
			g.hosts[hostPort{u.Hostname(), portOf(u)}] = true
		}
		return err
	}
	if addr, err := netip.ParseAddr(entry); err == nil {
		entry = netip.PrefixFrom(addr.Unmap(), addr.Unmap().BitLen()).String()
	}
	if strings.Contains(entry, "/") {
		prefix, err := netip.ParsePrefix(entry)
		g.ranges = append(g.ranges, prefix)
		return err
	}
	host, port, err := net.SplitHostPort(entry)
	if err != nil {
		host, port = entry, ""
	} else if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return fmt.Errorf("%q is not a port number", port)
	}
	host, err = weburl.Host(host)
	g.hosts[hostPort{host, port}] = true
	return err
}

// trusts reports whether host and port are permitted whatever they resolve to.
func (g *guard) trusts(host, port string) bool {
	return g.everything || g.hosts[hostPort{host, port}] || g.hosts[hostPort{host, ""}]
}

func (g *guard) permits(addr netip.Addr) bool {
	return isPublic(addr) || slices.ContainsFunc(g.ranges, func(p netip.Prefix) bool { return p.Contains(addr.Unmap()) })
}

// resolve returns the addresses of host, or an error if any is not permitted.
func (g *guard) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	addr, err := netip.ParseAddr(host)
	addrs := []netip.Addr{addr}
	if err != nil {
		if addrs, err = g.resolver.LookupNetIP(ctx, "ip", host); err != nil {
			return nil, err
		}
	}
	if len(addrs) == 0 {
		return nil, &net.DNSError{Name: host, Err: "no addresses", IsNotFound: true}
	}
	if slices.ContainsFunc(addrs, func(a netip.Addr) bool { return !g.permits(a) }) {
		// The address stays out of the words: a stranger may read the report.
		return nil, &Error{Cause: CauseBlocked, Err: errors.New(host + " is not a public address")}
	}
	return addrs, nil
}

const (
	dialTimeout    = 30 * time.Second // net/http lets a dial outlive its request
	attemptTimeout = 4 * time.Second  // for one address, when there are more to try
)

// wrap returns a dial function that connects only to addresses it has judged.
// It passes dial the address, not the name, so a second lookup cannot differ.
func (g *guard) wrap(dial dialFunc) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, dialTimeout)
		defer cancel()
		host, port, err := net.SplitHostPort(address)
		if err != nil {
			return nil, err
		}
		if ctx.Value(toProxy{}) != nil {
			conn, err := dial(ctx, network, address)
			if err != nil && !outOfFiles(err) {
				return nil, proxyFault(ctx, "could not be reached")
			}
			return conn, err
		}
		if g.trusts(host, port) {
			return dial(ctx, network, address)
		}
		addrs, err := g.resolve(ctx, host)
		if err != nil {
			return nil, err
		}
		// IPv4 first: a machine with a dead IPv6 route is the commoner case.
		addrs = slices.SortedStableFunc(slices.Values(addrs), func(a, b netip.Addr) int {
			return cmp.Compare(a.Unmap().BitLen(), b.Unmap().BitLen())
		})
		var first error
		for i, addr := range addrs {
			attempt, cancel := ctx, func() {}
			if i < len(addrs)-1 {
				attempt, cancel = context.WithTimeout(ctx, attemptTimeout)
			}
			conn, err := dial(attempt, network, net.JoinHostPort(addr.Unmap().String(), port))
			cancel()
			if err == nil {
				return conn, nil
			}
			first = cmp.Or(first, err)
		}
		return nil, first
	}
}

// specialRanges are the IANA special-purpose blocks that netip has no test for.
var specialRanges = sync.OnceValue(func() []netip.Prefix {
	return xslices.Map([]string{
		"0.0.0.0/8",        // this network
		"100.64.0.0/10",    // shared by carriers
		"168.63.129.16/32", // Azure's host agent: public in form, inside in fact
		"192.0.0.0/24",     // protocol assignments
		"192.0.2.0/24",     // documentation
		"192.88.99.0/24",   // 6to4 relays
		"198.18.0.0/15",    // benchmarking
		"198.51.100.0/24",  // documentation
		"203.0.113.0/24",   // documentation
		"240.0.0.0/4",      // reserved
		"2001::/23",        // protocol assignments, with Teredo
		"2001:db8::/32",    // documentation
		"3fff::/20",        // documentation
	}, netip.MustParsePrefix)
})

// isPublic reports whether addr is an ordinary address on the internet. An IPv6
// address that carries an IPv4 one is judged by what it carries.
func isPublic(addr netip.Addr) bool {
	if addr.Zone() != "" {
		return false
	}
	addr = carried(addr)
	if addr.Is6() && addr.As16()[0]&0xe0 != 0x20 { // only 2000::/3 is allocated
		return false
	}
	return addr.IsGlobalUnicast() && !addr.IsPrivate() &&
		!slices.ContainsFunc(specialRanges(), func(p netip.Prefix) bool { return p.Contains(addr) })
}

// carried returns the IPv4 address in a mapped, NAT64 or 6to4 one, or else addr.
func carried(addr netip.Addr) netip.Addr {
	b := addr.As16()
	switch {
	case !addr.Is6():
		return addr
	case [12]byte(b[:12]) == [12]byte{0x00, 0x64, 0xff, 0x9b}:
		return netip.AddrFrom4([4]byte(b[12:]))
	case b[0] == 0x20 && b[1] == 0x02:
		return netip.AddrFrom4([4]byte(b[2:6]))
	}
	return addr.Unmap()
}
