package ucp

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/jwk"
	"github.com/agentready/agentready/fetch/weburl"
)

// maxSchemas is the most schemas that are requested.
const maxSchemas = 4

// An entry is a service, a capability or a payment handler.
type entry struct {
	role       Role
	name, node tree.Node
}

// entries reads a registry in the layout of any release, so that a wrong one is only one defect.
func entries(role Role, registry tree.Node) (all []entry) {
	for _, n := range registry.Items() {
		all = append(all, entry{role, n.Get("name"), n})
	}
	for _, value := range registry.Members() {
		if value.Kind() == tree.Object {
			all = append(all, entry{role, value.Key(), value})
		}
		for _, n := range value.Items() {
			all = append(all, entry{role, value.Key(), n})
		}
	}
	return all
}

func (e entry) endpoints() []tree.Node {
	all := []tree.Node{e.node.Get("endpoint"), e.node.Find("/rest/endpoint"), e.node.Find("/mcp/endpoint"), e.node.Find("/a2a/endpoint")}
	return slices.DeleteFunc(all, func(n tree.Node) bool { return e.role != RoleService || !n.IsSet() })
}

func (p *profile) judge(ctx context.Context, target *check.Target, out *check.Outcome) error {
	ucp := p.Root.Get("ucp")
	all := slices.Concat(entries(RoleService, ucp.Get("services")), entries(RoleCapability, ucp.Get("capabilities")),
		entries(RolePaymentHandler, ucp.Get("payment_handlers")))
	record := describe(p.version, all)
	out.Record(record)
	rule := ruleShape
	if p.version > august {
		rule = ruleNewerShape
	}
	if err := shapeOf(min(p.version, august), record.Buyer).Raising(rule).Check(ctx, out, ucp); err != nil {
		return err
	}
	p.judgeRole(out, record, all)
	p.judgeKeys(out)

	declared, schemas := map[string]bool{}, map[string]bool{}
	for _, e := range all {
		declared[e.name.Text()] = declared[e.name.Text()] || e.role == RoleCapability
	}
	for _, e := range all {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		for _, endpoint := range e.endpoints() {
			judgeEndpoint(target, out, endpoint)
		}
		if !reverseDomain().MatchString(e.name.Text()) {
			if e.name.Exists() && e.name.Key().Text() != "name" { // which the shape covers
				out.Report(rule.WithFix(`Name it after the domain that defines it, such as "dev.ucp.shopping".`), e.name, "%q is not a reverse-domain name", e.name.Text())
			}
			continue
		}
		judgeParents(out, e, declared)
		schema := e.node.Get("schema")
		if p.judgeAuthority(out, e) && len(schemas) < maxSchemas && !schemas[schema.Text()] && mayOpen(target, schema.Text()) {
			schemas[schema.Text()] = true
			if _, err := target.Visit(ctx, check.Resource{URL: schema.Text()}); errors.Is(err, check.ErrAbsent) {
				out.Report(ruleDeadSchema.WithLink(schema.Text()), schema, "the schema of %s is not there: %v", e.name.Text(), err)
			}
		}
	}
	return nil
}

func mayOpen(target *check.Target, url string) bool {
	return weburl.SameOrigin(url, target.URL()) || target.Probing() && weburl.IsAbsolute(url) && !weburl.IsLocal(url)
}

// judgeRole says whose profile it is, and whether it offers anything.
func (p *profile) judgeRole(out *check.Outcome, record Profile, all []entry) {
	services := p.Root.Get("ucp").Get("services")
	switch {
	case record.Buyer && slices.ContainsFunc(all, func(e entry) bool { return e.role == RoleService && !e.node.Get("spec").Exists() }):
		out.Report(ruleNothing.WithFix(`Give each service its "endpoint". A buying agent's profile needs "spec" and "schema" there instead.`), services, "no service has an endpoint, so nothing can be bought here")
	case record.Buyer:
		out.Report(ruleBuyer, services, "no service has an endpoint, so this is the profile of a buying agent, not of a shop")
		out.Conclude("the profile of a buying agent, UCP %s", p.version)
	case record.ServiceCount > 0:
		out.Conclude("a shop on UCP %s, with %s", p.version, prose.Count(record.ServiceCount, "service"))
	case services.Kind() == tree.Object:
		out.Report(ruleNothing, services, "the profile offers no service")
	}
}

func judgeEndpoint(target *check.Target, out *check.Outcome, at tree.Node) {
	switch url := at.Text(); {
	case !isURL(url): // which the shape covers
	case weburl.IsLocal(url):
		if !weburl.IsLocal(target.URL()) {
			out.Report(rulePrivateAddress, at, "%s is not a public address", url)
		}
	case !weburl.IsHTTPS(url):
		_, rest, _ := strings.Cut(url, ":")
		out.Report(ruleInsecure.WithFix("Write %q.", "https:"+rest), at, "%s is not HTTPS, so buying agents refuse it", url)
	}
}

// judgeParents wants one of the capabilities that e extends to be declared.
func judgeParents(out *check.Outcome, e entry, declared map[string]bool) {
	extends := e.node.Get("extends")
	var parents []string
	for n := range extends.Walk() {
		if reverseDomain().MatchString(n.Text()) {
			parents = append(parents, n.Text())
		}
	}
	if len(parents) > 0 && !slices.ContainsFunc(parents, func(name string) bool { return declared[name] }) {
		out.Report(ruleOrphan, extends, "%s extends %s, which the profile does not declare, so agents drop it", e.name.Text(), prose.List(parents))
	}
}

// judgeAuthority reports whether e's documents lie on the domain that its name claims.
func (p *profile) judgeAuthority(out *check.Outcome, e entry) bool {
	members := []string{"schema"}
	if p.version < august {
		if members = append(members, "spec"); e.role != RoleCapability {
			return true
		}
	}
	name := e.name.Text()
	for _, member := range members {
		at := e.node.Get(member)
		u, err := weburl.Parse(at.Text())
		if err != nil || weburl.IsLocal(at.Text()) || strings.HasPrefix(name+".", reverse(u.Hostname())+".") {
			continue
		}
		labels := strings.SplitN(name, ".", 3)
		rule := ruleForeignSchema.WithFix("Give its URL on %s.%s, or name it after the host that serves it: %s.*.", labels[1], labels[0], reverse(u.Hostname()))
		out.Report(rule, at, "the %s of %s is on %s, which does not own that name, so agents drop the entry", member, name, u.Hostname())
		return false
	}
	return true
}

func reverse(domain string) string {
	labels := strings.Split(domain, ".")
	slices.Reverse(labels)
	return strings.Join(labels, ".")
}

func (p *profile) judgeKeys(out *check.Outcome) {
	name, other := "signing_keys", "keys"
	if p.version >= august {
		name, other = other, name
	}
	keys, ucp := p.Root.Get(name), p.Root.Get("ucp")
	for _, misplaced := range []tree.Node{p.Root.Get(other), ucp.Get(name), ucp.Get(other)} {
		if misplaced.Index(0).Exists() && !keys.Exists() {
			out.Report(ruleBadKey.WithFix(`List them in %q, beside "ucp".`, name), misplaced.Key(), "agents of %s do not look for keys here", p.version)
		}
	}
	if keys.Exists() && keys.Kind() != tree.Array {
		out.Report(ruleBadKey.WithFix("Make it an array of keys."), keys, "%s is not an array", name)
	}
	for _, key := range keys.Items() {
		public, err := jwk.Parse(key)
		if bad, ok := errors.AsType[*jwk.Error](err); ok {
			out.Report(ruleBadKey, bad, "the key is malformed: %s", bad.Reason)
		} else if key.Get("kid").Text() == "" {
			out.Report(ruleBadKey.WithFix(`Add a kid, such as its thumbprint: "kid": %q.`, public.Thumbprint), key, "the key has no kid, by which signatures name it")
		}
	}
}
