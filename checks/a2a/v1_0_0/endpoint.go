package a2a

import (
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/mcp"
)

// maxAsked is the most addresses that are requested.
const maxAsked = 4

// reach judges each interface that some SDK can use.
func (c *card) reach(ctx context.Context, target *check.Target, out *check.Outcome) error {
	usable := slices.DeleteFunc(slices.Clone(c.interfaces), func(i iface) bool { return i.takers() == 0 })
	usable = usable[:min(len(usable), maxListed)]
	// A card that another site serves could aim the probe at anyone.
	record := Endpoints{Probed: target.Probing() && !target.Local() && weburl.Site(c.doc.URL) == weburl.Site(target.URL())}
	sightings := make([]sighting, len(usable))
	asked, alive := map[string]bool{}, false
	for n, i := range usable {
		address := i.address.Text()
		sightings[n].state = StateNotAsked
		if i.binding != bindingGRPC && (asked[address] || len(asked) < maxAsked) {
			if resolved, ok := c.resolve(target, out, i, !asked[address]); ok {
				sightings[n] = see(ctx, target, resolved, i, record.Probed)
			}
			asked[address] = true
		}
		alive = alive || sightings[n].state != StateDead
		record.Interfaces = append(record.Interfaces, Interface{prose.Name(address), i.binding, prose.Name(i.version.Text()), sightings[n].state})
	}
	out.Record(record)

	rules := map[State]check.Rule{StateDead: ruleDead, StateSuspect: ruleSuspect, StatePrivate: rulePrivate, StateUnproved: ruleUnproved}
	if alive {
		rules[StateDead] = ruleOneDead
	}
	if record.Probed {
		rules[StateSuspect] = ruleSuspect.WithFix("Give the address of an A2A server, and have it answer for an unknown task with the error -32001.")
		rules[StateUnproved] = ruleUnproved.WithFix("")
	}
	reported := map[string]bool{} // a card for two versions gives one address twice
	for n, seen := range sightings {
		address := usable[n].address
		if rule, ok := rules[seen.state]; ok && !reported[address.Text()+rule.ID] {
			reported[address.Text()+rule.ID] = true
			out.Report(rule, address, "%s %s", address.Text(), seen.said)
			out.Incomplete(seen.err)
		}
	}
	if slices.ContainsFunc(sightings, func(s sighting) bool { return s.state == StateLive }) {
		out.Conclude("an A2A agent answers, with %s", prose.Count(c.root.Get("skills").Len(), "skill"))
	}
	return context.Cause(ctx)
}

// resolve returns the URL at which to ask for an interface. The first time that
// it meets an address, it reports what is wrong with the address itself.
func (c *card) resolve(target *check.Target, out *check.Outcome, i iface, first bool) (string, bool) {
	written := i.address.Text()
	report := func(rule check.Rule, said string) {
		if first {
			out.Report(rule, i.address, "%q %s", written, said)
		}
	}
	u, err := weburl.Parse(written)
	if err != nil && strings.HasPrefix(written, "/") {
		if u, err = weburl.Resolve(c.doc.URL, written); err == nil {
			report(ruleAddress.WithFix("Write %q.", u.String()), "is relative, and no SDK resolves it")
			return u.String(), true
		}
	}
	switch {
	case err != nil:
		report(ruleAddress, "is not an absolute http or https URL")
		return "", false
	case u.Scheme == "http" && !weburl.IsLocal(written) && !weburl.SameOrigin(written, target.URL()):
		report(ruleAddress.WithFix("Write %q.", "https"+strings.TrimPrefix(u.String(), "http")), "is plain HTTP, so messages and credentials travel in the clear")
	}
	return u.String(), true
}

func see(ctx context.Context, target *check.Target, address string, i iface, probing bool) sighting {
	if weburl.IsLocal(address) && !weburl.IsLocal(target.URL()) {
		return saw(StatePrivate, "is not a public address")
	}
	var seen sighting
	if probing {
		seen = lookUp(ctx, target, address, i)
	} else {
		seen = glance(ctx, target, address)
	}
	if seen.state == StateLive || seen.state == StatePrivate || target.Local() || !isMCP(ctx, target, address) {
		return seen
	}
	if seen.state == StateDead || probing && seen.state == StateSuspect {
		return saw(StateDead, "is the site's MCP endpoint, and %s", seen.said)
	}
	return saw(StateSuspect, "is the site's MCP endpoint, and MCP is another protocol")
}

func isMCP(ctx context.Context, target *check.Target, address string) bool {
	return slices.ContainsFunc(mcp.Find(ctx, target).Endpoints, func(e mcp.Endpoint) bool { return e.URL == address && e.Transport != "" })
}
