package a2a

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// An iface is one address with its binding, as a card gives it.
type iface struct {
	node, address, bindingAt, version tree.Node
	// binding is in upper case.
	binding string
	// legacy is set for the members of 0.2 and 0.3.
	legacy bool
}

// interfaces returns those of A2A 1.0 first.
func interfaces(card tree.Node) (all []iface) {
	add := func(n tree.Node, binding string, version tree.Node) {
		at, legacy := n.Get(binding), binding != "protocolBinding"
		all = append(all, iface{n, n.Get("url"), at, version, strings.ToUpper(at.Text()), legacy})
	}
	for _, n := range card.Get("supportedInterfaces").Items() {
		add(n, "protocolBinding", n.Get("protocolVersion"))
	}
	if card.Get("url").IsSet() {
		if add(card, "preferredTransport", card.Get("protocolVersion")); !card.Get("preferredTransport").IsSet() {
			all[len(all)-1].binding = bindingJSONRPC
		}
	}
	for _, n := range card.Get("additionalInterfaces").Items() {
		add(n, "transport", card.Get("protocolVersion"))
	}
	return all
}

// A flaw is what keeps some SDKs from an interface.
type flaw struct {
	at        tree.Node
	said, fix string
	// edit, if set, is the string that belongs at the place.
	edit string
}

func (f flaw) report(out *check.Outcome, rule check.Rule, refusing sdks) {
	if rule = rule.WithFix("%s", f.fix); f.edit != "" {
		rule = rule.WithEdit(f.at, `"`+f.edit+`"`)
	}
	out.Report(rule, f.at, "%s%s", f.said, refusing.refusal())
}

// flaw returns the first flaw of i. A binding of the author's own is none.
func (i iface) flaw() (flaw, bool) {
	const choices = `"JSONRPC", "HTTP+JSON" or "GRPC"`
	member, mistake := "protocolBinding", "transport"
	if i.legacy {
		member, mistake = mistake, member
	}
	spelt, meant := i.bindingAt.Text(), meantBinding(i.bindingAt.Text())
	switch other := i.node.Get(mistake); {
	case i.address.Text() == "":
		return flaw{at: i.address, said: "the interface has no url", fix: `Add "url": the address at which the agent takes requests.`}, true
	case spelt == "" && i.bindingAt.Exists():
		return flaw{at: i.bindingAt, said: i.bindingAt.Key().Text() + " names no binding", fix: "Write " + choices + "."}, true
	case spelt == "" && i.node == i.node.Root():
		return flaw{at: i.address, said: "the card has no preferredTransport beside its url", fix: `Add "preferredTransport": "JSONRPC".`}, true
	case spelt == "" && meantBinding(other.Text()) != "":
		return flaw{other.Key(), fmt.Sprintf("the interface has %s in place of %s", mistake, member), fmt.Sprintf("Rename it to %q.", member), member}, true
	case spelt == "":
		return flaw{at: i.node, said: "the interface has no " + member, fix: fmt.Sprintf("Add %q: %s. Remove an entry that is for another protocol.", member, choices)}, true
	case meant == "":
		return flaw{}, false
	case meant != spelt:
		return flaw{i.bindingAt, fmt.Sprintf("the binding is spelt %q", prose.Name(spelt)), fmt.Sprintf("Write %q.", meant), meant}, true
	case !i.legacy && !i.version.IsSet():
		return flaw{at: i.node, said: "the interface has no protocolVersion", fix: `Add "protocolVersion": "1.0".`}, true
	case !i.legacy && i.major() != "v0" && i.major() != "v1":
		said := fmt.Sprintf("the protocolVersion %q is no version of A2A", prose.Name(i.version.Scalar()))
		return flaw{at: i.version, said: said, fix: `Write the version of A2A that the endpoint speaks, as a string such as "1.0".`}, true
	}
	return flaw{}, false
}

// meantBinding returns the standard binding that a name stands for, or "".
func meantBinding(name string) string {
	return spellings[strings.NewReplacer("+", "", "/", "").Replace(prose.Fold(name))]
}

var spellings = map[string]string{
	"jsonrpc": bindingJSONRPC, "jsonrpc2": bindingJSONRPC, "jsonrpc2.0": bindingJSONRPC,
	"httpjson": bindingREST, "rest": bindingREST, "grpc": bindingGRPC,
}

// judgeInterfaces settles which SDKs the card is meant for, and which of them
// find an interface in it.
func (c *card) judgeInterfaces(out *check.Outcome) {
	var takers sdks
	for _, i := range c.interfaces {
		takers |= i.takers()
		c.meantFor |= i.readers()
	}
	// Beside working 1.0 interfaces, a bare url is the agent's home page.
	if takers&currentSDKs != 0 && !c.root.Get("protocolVersion").IsSet() && !c.root.Get("preferredTransport").IsSet() {
		c.meantFor = currentSDKs
	}
	c.interfaces = slices.DeleteFunc(c.interfaces, func(i iface) bool { return i.readers()&c.meantFor == 0 })
	for _, i := range c.interfaces {
		f, flawed := i.flaw()
		refusing := i.readers() &^ takers
		if i.bindingAt.Kind() != tree.String && (i.bindingAt.IsSet() || i.node != c.root) {
			refusing |= i.readers() &^ (go03 | go2) // the rest stumble on it, whatever else there is
		}
		switch {
		case flawed && takers == 0:
			c.reported[f.at] = true
			f.report(out, ruleNoInterface, 0)
		case flawed && refusing != 0:
			c.reported[f.at] = true
			c.refuse(refusing, f.said)
			f.report(out, ruleInterface, refusing)
		case flawed:
			f.report(out, ruleSpareInterface, 0)
		case i.takers() == 0:
			rule := ruleSpareInterface
			if takers == 0 && strings.Contains(i.binding, ":") {
				rule = ruleCustomBinding
			} else if takers == 0 {
				rule = ruleNoInterface
			}
			out.Report(rule, i.bindingAt, "no official SDK has the binding %q", i.bindingAt.Text())
		}
	}
	if len(c.interfaces) == 0 {
		c.reported[c.root.Get("supportedInterfaces")] = true
		out.Report(ruleNoInterface, c.root.Get("supportedInterfaces"), "the card gives no address, in supportedInterfaces or in url")
	}
	c.usable = takers != 0
	c.refuse(^takers&c.meantFor, "it can use none of the interfaces")
	c.refuse(^takers&legacySDKs, "the card is for A2A 1.0 only")
	c.refuse(^takers&currentSDKs, "the card is for A2A 0.3 or earlier")
}

// sdks is a set of the official client libraries.
type sdks uint8

const (
	js03 sdks = 1 << iota
	go03
	python03
	js1
	go2

	legacySDKs  = js03 | go03 | python03 // these read url, and the rest supportedInterfaces
	currentSDKs = js1 | go2
	// typedSDKs decode a card into types, and refuse it whole for one wrong value.
	typedSDKs = go03 | python03 | go2
)

var sdkNames = [...]string{"JavaScript 0.3", "Go 0.3", "Python 0.3", "JavaScript 1", "Go 2"}

// refusal returns the clause that ends a finding, or "" for the empty set.
func (s sdks) refusal() string {
	var names []string
	for i, name := range sdkNames {
		if s&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	switch len(names) {
	case 0:
		return ""
	case 1:
		return ", so the " + names[0] + " SDK refuses the card"
	}
	return ", so the " + prose.Join(names, "and") + " SDKs refuse the card"
}

const (
	bindingJSONRPC = "JSONRPC"
	bindingREST    = "HTTP+JSON"
	bindingGRPC    = "GRPC"
)

var bindings = []string{bindingJSONRPC, bindingREST, bindingGRPC}

// readers returns the SDKs that look at the members in which i is given.
func (i iface) readers() sdks {
	if i.legacy {
		return legacySDKs
	}
	return currentSDKs
}

// takers returns the SDKs that can build a client for i.
func (i iface) takers() sdks {
	takers, spelt := i.readers(), i.bindingAt.Text()
	if i.address.Text() == "" || !slices.Contains(bindings, i.binding) {
		return 0
	}
	switch {
	case spelt == "":
		takers &^= go03 // the others default to JSON-RPC
	case spelt != i.binding:
		takers &= js03 | js1 // only these ignore case
	}
	if i.binding == bindingREST {
		takers &^= go03
	}
	if i.major() != "v1" {
		takers &^= go2
	}
	return takers
}

// major returns "v0" or "v1" for a version of A2A.
func (i iface) major() string { return semver.Major("v" + strings.TrimPrefix(i.version.Text(), "v")) }
