package a2a

import (
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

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
	switch last := len(names) - 1; last {
	case -1:
		return ""
	case 0:
		return ", so the " + names[0] + " SDK refuses the card"
	default:
		return ", so the " + strings.Join(names[:last], ", ") + " and " + names[last] + " SDKs refuse the card"
	}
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
