package agentready

import "github.com/agentready/agentready/fetch/weburl"

// A domainQueue holds back the targets whose domain has its fill of scans.
type domainQueue struct {
	perDomain int
	domains   map[string]*domainLoad // only those with a scan running
	waiting   int
}

type domainLoad struct {
	running int
	sites   []string
}

type domainTarget struct{ domain, site string }

func newDomainQueue(perDomain int) *domainQueue {
	return &domainQueue{perDomain: perDomain, domains: map[string]*domainLoad{}}
}

// add reports whether site may start now. If not, it is kept.
func (q *domainQueue) add(site string) (domainTarget, bool) {
	domain := weburl.Site(site)
	load := q.domains[domain]
	if load == nil {
		load = new(domainLoad)
		q.domains[domain] = load
	}
	if load.running >= q.perDomain {
		load.sites = append(load.sites, site)
		q.waiting++
		return domainTarget{}, false
	}
	load.running++
	return domainTarget{domain, site}, true
}

// finish ends a scan on domain, and returns the target that takes its place.
func (q *domainQueue) finish(domain string) (domainTarget, bool) {
	load := q.domains[domain]
	if len(load.sites) > 0 {
		site := load.sites[0]
		load.sites = load.sites[1:]
		q.waiting--
		return domainTarget{domain, site}, true
	}
	if load.running--; load.running == 0 {
		delete(q.domains, domain)
	}
	return domainTarget{}, false
}
