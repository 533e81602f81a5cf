package fetch

import (
	"net/netip"
	"slices"
	"sync"
)

// specialRanges are the IANA special-purpose blocks that netip has no test for.
var specialRanges = sync.OnceValue(func() []netip.Prefix {
	var ranges []netip.Prefix
	for _, block := range []string{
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
	} {
		ranges = append(ranges, netip.MustParsePrefix(block))
	}
	return ranges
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
