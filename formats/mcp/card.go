package mcp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/fetch/weburl"
)

// A Card describes an MCP server. Its path does not predict its shape: it may
// follow the Server Card extension, an earlier draft, the registry's server.json,
// a client's configuration, or none of them.
type Card struct {
	// Doc is the card's document, or the catalog's if the card is inline.
	Doc  *check.Document
	Root tree.Node
	// Listed is set when a catalog lists it.
	Listed bool
	// Endpoints are the addresses that it gives, usable or not.
	Endpoints []Endpoint
	// Installable is set when it names a package or a command to run locally.
	Installable bool

	links []tree.Node // the addresses that name another card
}

// A Transport is a way to talk to a server.
type Transport string

// The transports. A card that names none has the empty one.
const (
	TransportStreamableHTTP Transport = "streamable-http"
	TransportSSE            Transport = "sse"   // HTTP with server-sent events, of revision 2024-11-05
	TransportStdio          Transport = "stdio" // a local program, which has no endpoint
	TransportOther          Transport = "other" // a name that MCP does not define
)

func transportNamed(name string) Transport {
	switch name = strings.NewReplacer("+", "", "/", "", " ", "").Replace(prose.Fold(name)); {
	case name == "":
		return ""
	case strings.Contains(name, "stream"), strings.Contains(name, "jsonrpc"),
		slices.Contains([]string{"http", "https", "httppost", "httpjson", "mcp", "mcphttp", "remote", "url"}, name):
		return TransportStreamableHTTP
	case strings.HasPrefix(name, "sse"), strings.HasSuffix(name, "sse"), name == "serversentevents":
		return TransportSSE
	case name == "stdio", name == "local":
		return TransportStdio
	}
	return TransportOther
}

// The members of a card that matter, by their folded names.
var (
	addressMembers = []string{"serverurl", "endpoint", "endpointurl", "mcpurl", "mcpendpoint", "mcpserverurl", "remoteurl"}
	// A holder describes one or more ways to connect.
	holderMembers  = []string{"remotes", "remote", "transport", "transports", "server", "servers", "mcpserver", "mcpservers", "endpoints", "connection", "mcp"}
	installMembers = []string{"packages", "package", "command", "install", "installation"}
	otherMembers   = []string{"name", "serverinfo", "capabilities", "tools", "protocolversion", "url"}
)

// isCard reports whether root has any member that a card has.
func isCard(root tree.Node) bool {
	known := slices.Concat(addressMembers, holderMembers, installMembers, otherMembers)
	return slices.ContainsFunc(slices.Collect(root.Names()), func(name string) bool { return slices.Contains(known, prose.Fold(name)) })
}

const (
	maxNesting   = 4
	maxAddresses = 100
)

// A hint is what the values around an address say of it.
type hint struct {
	// named is the value, or the member's name, that gives the transport.
	named tree.Node
	keyed bool
}

// read gathers what the card says of how to connect.
func (c *Card) read() {
	root := c.Root
	h := hintOf(root, hint{}, "transport", "transportType")
	c.members(root, h, 0)
	// A url at the top is as often the site's home page as the endpoint.
	address := root.Get("url")
	if len(c.Endpoints)+len(c.links) == 0 && (h.named.Exists() && !isPage(address.Text()) || mentionsMCP(address.Text())) {
		c.add(address, h)
	}
}

// members reads the members of an object that give or hold addresses.
func (c *Card) members(object tree.Node, h hint, depth int) {
	for name, value := range object.Members() {
		switch name = prose.Fold(name); {
		case slices.Contains(installMembers, name):
			c.Installable = c.Installable || value.Len() > 0 || value.Text() != ""
		case slices.Contains(addressMembers, name), depth > 0 && (name == "url" || name == "uri"):
			if value.Kind() == tree.String {
				c.add(value, h)
			} else {
				c.holder(value, h, depth+1, false)
			}
		case slices.Contains(holderMembers, name):
			c.holder(value, h, depth+1, strings.HasSuffix(name, "servers"))
		}
	}
}

// holder reads one way to connect, a list of them, or a map of them. The names
// in a map are transports, unless servers is set.
func (c *Card) holder(n tree.Node, h hint, depth int, servers bool) {
	switch {
	case depth > maxNesting:
	case weburl.IsAbsolute(n.Text()), strings.HasPrefix(n.Text(), "/"):
		c.add(n, h)
	case n.Kind() == tree.String:
		c.Installable = c.Installable || transportNamed(n.Text()) == TransportStdio
	case n.Kind() == tree.Array:
		for _, item := range n.Items() {
			c.holder(item, h, depth+1, false)
		}
	case n.Get("method").Exists() && !strings.EqualFold(n.Get("method").Text(), "POST") && !n.Get("type").Exists():
		// An operation of a REST API.
	default:
		h = hintOf(n, h, "transport", "transportType", "type")
		c.Installable = c.Installable || transportNamed(h.named.Text()) == TransportStdio
		if !servers || n.Get("url").Exists() {
			c.members(n, h, depth)
		}
		for name, value := range n.Members() {
			if t := transportNamed(name); servers && value.Kind() == tree.Object {
				c.holder(value, h, depth+1, false)
			} else if t != TransportOther && t != "" && name != "url" && !slices.Contains(holderMembers, name) {
				c.holder(value, hint{value.Key(), h.keyed}, depth+1, false)
			}
		}
	}
}

// hintOf returns h with what object adds. The first of names that is a string
// gives the transport.
func hintOf(object tree.Node, h hint, names ...string) hint {
	for _, name := range names {
		n := object.Get(name)
		if n.Kind() == tree.Object && !n.Get("url").Exists() && !n.Get("endpoint").Exists() {
			n = n.Get("type")
		}
		if n.Text() != "" && !weburl.IsAbsolute(n.Text()) {
			h.named = n
			break
		}
	}
	h.keyed = h.keyed || object.Get("headers").Len() > 0 || mentionsKey(object.Get("authentication")) || mentionsKey(object.Get("auth"))
	return h
}

func (c *Card) add(address tree.Node, h hint) {
	text := strings.TrimSpace(address.Text())
	transport := transportNamed(h.named.Text())
	switch {
	case text == "" || len(c.Endpoints)+len(c.links) >= maxAddresses:
	case transport == TransportStdio && address.Key().Text() == "url":
		c.Installable = true
	case strings.HasSuffix(text, ".json") || strings.HasSuffix(text, "/server-card"):
		c.links = append(c.links, address)
	default:
		if transport == TransportStdio { // said of the local package, not of this address
			transport, h.named = "", tree.Node{}
		}
		c.Endpoints = append(c.Endpoints, Endpoint{
			URL: text, At: address, Transport: transport, TransportAt: h.named, Keyed: h.keyed,
		})
	}
}

func mentionsMCP(address string) bool {
	address = strings.ToLower(address)
	return !strings.Contains(address, "github.com/") && strings.Contains(address, "mcp") || strings.HasSuffix(address, "/sse")
}

// isPage reports whether an address is a bare origin or a repository.
func isPage(address string) bool {
	u, err := weburl.Parse(address)
	return err == nil && (u.Path == "/" || u.Host == "github.com")
}

// mentionsKey reports whether a description of authentication speaks of a key
// or token that a person supplies.
func mentionsKey(auth tree.Node) bool {
	for n := range auth.Walk() {
		text := prose.Fold(cmp.Or(n.Text(), n.Key().Text()))
		if strings.Contains(text, "apikey") || strings.HasPrefix(text, "bearer") || text == "token" || text == "header" {
			return true
		}
	}
	return false
}

// Recognize reports whether text can only be an MCP card, or a catalog that lists
// one. A client's configuration, which has only mcpServers, is neither.
func Recognize(text []byte) bool { return wellknown.Recognizer("", isOrListsCard)(text) }

func isOrListsCard(root tree.Node) bool {
	isForCard := func(entry tree.Node) bool { return entryType(entry) == CardType }
	return isPlainlyCard(root) || isCatalog(root) && root.Get("entries").Any(isForCard)
}

func isPlainlyCard(root tree.Node) bool {
	schema := root.Get("$schema").Text()
	remote := root.Get("remotes").Index(0).Get("type").Text()
	return strings.Contains(schema, "modelcontextprotocol.io/") && strings.Contains(schema, "server") ||
		remote == string(TransportStreamableHTTP) || remote == string(TransportSSE) && root.Get("name").Exists() ||
		root.Get("serverInfo").Get("name").Exists() && (root.Get("transport").Exists() || root.Get("tools").Exists())
}
