package a2a

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/mcp"
	"github.com/agentready/agentready/internal/xslices"
)

// maxAsked is the most addresses that are requested.
const maxAsked = 4

// reach judges each interface that some SDK can use.
func (c *card) reach(ctx context.Context, target *check.Target, out *check.Outcome) error {
	usable := xslices.Take(xslices.Filter(c.interfaces, func(i iface) bool { return i.takers() != 0 }), maxListed)
	// A card that another site serves could aim the probe at anyone.
	record := Endpoints{Probed: target.Probing() && target.Owns(ctx, c.doc.URL)}
	sightings := make([]sighting, len(usable))
	asked, alive := map[string]bool{}, false
	for n, i := range usable {
		address := i.address.Text()
		sightings[n].state = StateNotAsked
		if i.binding != bindingGRPC && (asked[address] || len(asked) < maxAsked) {
			findings := out
			if asked[address] { // its faults are reported once
				findings = new(check.Outcome)
			}
			if resolved, ok := c.resolve(target, findings, i); ok {
				sightings[n] = see(ctx, target, resolved, i, record.Probed)
			}
			asked[address] = true
		}
		alive = alive || sightings[n].state != StateDead
		record.Interfaces = append(record.Interfaces, Interface{prose.Name(address), i.binding, prose.Name(i.version.Text()), sightings[n].state})
	}
	out.Record(record)

	ruleOf := map[State]check.Rule{StateDead: ruleDead, StateSuspect: ruleSuspect, StatePrivate: rulePrivate, StateUnproved: ruleUnproved}
	if alive {
		ruleOf[StateDead] = ruleOneDead
	}
	if record.Probed {
		ruleOf[StateSuspect] = ruleSuspect.WithFix("Give the address of an A2A server, and have it answer for an unknown task with the error -32001.")
		ruleOf[StateUnproved] = ruleUnproved.WithFix("")
	}
	reported := map[string]bool{} // a card for two versions gives one address twice
	for n, seen := range sightings {
		address := usable[n].address
		if rule, ok := ruleOf[seen.state]; ok && !reported[address.Text()+rule.ID] {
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

// resolve returns the URL at which to ask for an interface, and reports what is wrong with the address itself.
func (c *card) resolve(target *check.Target, out *check.Outcome, i iface) (string, bool) {
	written := i.address.Text()
	u, err := weburl.Parse(written)
	if err != nil && strings.HasPrefix(written, "/") {
		if u, err = weburl.Resolve(c.doc.URL, written); err == nil {
			out.Report(ruleAddress.WithFix("Write %q.", u.String()), i.address, "%q is relative, and no SDK resolves it", written)
			return u.String(), true
		}
	}
	switch {
	case err != nil:
		out.Report(ruleAddress, i.address, "%q is not an absolute http or https URL", written)
		return "", false
	case u.Scheme == "http" && !weburl.IsLocal(written) && !weburl.SameOrigin(written, target.URL()):
		out.Report(ruleAddress.WithFix("Write %q.", "https"+strings.TrimPrefix(u.String(), "http")), i.address,
			"%q is plain HTTP, so messages and credentials travel in the clear", written)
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

const (
	// noSuchTask is fixed, so that the same site gives the same report.
	noSuchTask = "00000000-0000-4000-8000-000000000000"
	// maxAnswer is how much of an endpoint's answer is read.
	maxAnswer = 64 << 10

	codeTaskNotFound   = -32001
	codeOtherVersion   = -32009 // the last of A2A's own codes
	codeMethodNotFound = -32601
)

// A sighting is what a request showed of an endpoint.
type sighting struct {
	state State
	// said completes a sentence whose subject is the address.
	said string
	// err is why the endpoint could not be seen, if that is the case.
	err error
}

func saw(state State, format string, args ...any) sighting {
	return sighting{state: state, said: fmt.Sprintf(format, args...)}
}

// ask makes a request. If the answer says the same whatever was asked, there is a
// sighting and no response.
func ask(ctx context.Context, target *check.Target, req fetch.Request) (*fetch.Response, sighting) {
	req.Accept, req.Partial, req.MaxBytes = "application/json", true, maxAnswer
	resp, err := target.Fetch(ctx, req)
	switch cause := fetch.CauseOf(err); {
	case err == nil:
	case fetch.Unseen(err):
		return nil, saw(StateUnproved, "cannot be seen from here")
	case cause == fetch.CauseBlocked:
		return nil, saw(StatePrivate, "is not a public address")
	case fetch.Dead(err):
		return nil, saw(StateDead, "cannot be reached (%v)", err)
	default:
		return nil, sighting{StateUnproved, fmt.Sprintf("could not be asked (%v)", err), err}
	}
	status := &fetch.Error{URL: resp.URL, Cause: fetch.CauseStatus, Status: resp.Status, Err: fmt.Errorf("the server answered %d", resp.Status)}
	switch code, _ := rpcReply(resp); {
	case resp.Static && (resp.Status != http.StatusOK || resp.URL != target.Home()):
		return nil, saw(StateUnproved, "is not answered by the files of a folder")
	case code == codeTaskNotFound:
		return nil, saw(StateLive, "answers as an A2A agent")
	case check.Challenger(resp) != "", resp.Status == http.StatusForbidden:
		return nil, saw(StateUnproved, "turned the scan away with %d", resp.Status)
	case resp.Status == http.StatusUnauthorized, resp.Status == http.StatusPaymentRequired:
		return nil, saw(StateLikely, "asks for credentials or payment (%d)", resp.Status)
	case resp.Status == http.StatusGone:
		return nil, saw(StateDead, "answers 410, Gone")
	case fetch.Transient(status) && resp.Status != http.StatusNotImplemented:
		return nil, sighting{StateUnproved, fmt.Sprintf("answers %d", resp.Status), status}
	}
	return resp, sighting{}
}

// rpcReply reports whether resp is a JSON-RPC reply, and its error code if it has one.
func rpcReply(resp *fetch.Response) (code int, ok bool) {
	var reply struct {
		JSONRPC string
		Result  json.RawMessage
		Error   *struct{ Code int }
	}
	if json.Unmarshal(resp.Body, &reply) != nil || reply.JSONRPC != "2.0" {
		return 0, false
	}
	if reply.Error != nil {
		return reply.Error.Code, true
	}
	return 0, reply.Result != nil
}

func isPage(resp *fetch.Response) bool {
	return (&check.Document{Header: resp.Header, Body: resp.Body}).IsHTML()
}

// glance tells what a GET can: little, as a live JavaScript server answers 404.
func glance(ctx context.Context, target *check.Target, address string) sighting {
	resp, seen := ask(ctx, target, fetch.Request{URL: address})
	if resp == nil {
		return seen
	}
	switch _, isRPC := rpcReply(resp); {
	case isRPC:
		return saw(StateLikely, "answers in JSON-RPC")
	case resp.Status == http.StatusMethodNotAllowed:
		return saw(StateLikely, "answers a GET with 405")
	case resp.Status == http.StatusOK && isPage(resp):
		return saw(StateSuspect, "is a web page")
	}
	return saw(StateUnproved, "answers a GET with %d, as a working agent may too", resp.Status)
}

// A dialect is how one version of A2A asks for a task.
type dialect struct {
	version, method, path string
	header                http.Header
}

// lookUp asks for a task that does not exist, which changes nothing.
func lookUp(ctx context.Context, target *check.Target, address string, i iface) sighting {
	offered := dialect{"1.0", "GetTask", "/tasks/", http.Header{"A2a-Version": {"1.0"}}}
	other := dialect{"0.3", "tasks/get", "/v1/tasks/", nil} // which is what no header means
	if i.legacy || i.major() == "v0" {
		offered, other = other, offered
	}
	send := lookUpRPC
	if i.binding == bindingREST {
		send = lookUpREST
	}
	tenant := i.node.Get("tenant").Text()
	seen, retry := send(ctx, target, address, tenant, offered)
	if retry {
		if again, _ := send(ctx, target, address, tenant, other); again.state == StateLive {
			return saw(StateDead, "speaks A2A %s, and the card offers it as %s", other.version, offered.version)
		}
	}
	return seen
}

// lookUpRPC also reports whether another version might be understood.
func lookUpRPC(ctx context.Context, target *check.Target, address, tenant string, d dialect) (_ sighting, retry bool) {
	params := map[string]string{"id": noSuchTask}
	if tenant != "" && d.version != "0.3" {
		params["tenant"] = tenant
	}
	encoded, _ := json.Marshal(params) // strings always can be
	resp, seen := ask(ctx, target, fetch.Request{
		URL: address, Method: http.MethodPost, Header: d.header,
		Body:          fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, d.method, encoded),
		AllowRedirect: func(to string) bool { return weburl.SameOrigin(to, address) },
	})
	if resp == nil {
		return seen, false
	}
	switch code, isRPC := rpcReply(resp); {
	case resp.Static:
		return saw(StateSuspect, "is a web page"), false
	case resp.Status/100 == 3:
		return saw(StateUnproved, "redirects a POST with %d", resp.Status), false
	case !isRPC && isPage(resp):
		return saw(StateDead, "answers %s with a web page (%d)", d.method, resp.Status), false
	case !isRPC:
		return saw(StateDead, "answers %s with %d, and not in JSON-RPC", d.method, resp.Status), false
	case code == codeOtherVersion:
		return saw(StateDead, "refuses A2A %s", d.version), true
	case code == codeMethodNotFound: // an agent that only takes messages does so too
		return saw(StateSuspect, "does not know %s, which every A2A %s agent must", d.method, d.version), true
	case resp.Status == http.StatusOK, resp.Status == http.StatusNotFound, code > codeOtherVersion && code < codeTaskNotFound:
		return saw(StateLikely, "answers %s in JSON-RPC, though not that the task is unknown", d.method), false
	default:
		return saw(StateDead, "refuses %s with %d and the error %d, which is not A2A's", d.method, resp.Status, code), true
	}
}

func lookUpREST(ctx context.Context, target *check.Target, base, tenant string, d dialect) (_ sighting, retry bool) {
	if base = strings.TrimSuffix(base, "/"); tenant != "" {
		base += "/" + url.PathEscape(tenant)
	}

	resp, seen := ask(ctx, target, fetch.Request{
		URL: base + d.path + noSuchTask, Header: d.header,
		AllowRedirect: func(to string) bool { return weburl.SameOrigin(to, base) },
	})
	if resp == nil {
		return seen, false
	}
	// A router's own 404 may repeat the path, but has no other word of tasks.
	words := bytes.ToLower(bytes.ReplaceAll(resp.Body, []byte("/tasks"), nil))
	if json.Valid(resp.Body) && (bytes.Contains(words, []byte("task")) || bytes.Contains(words, []byte("-32001"))) {
		return saw(StateLive, "answers as an A2A agent"), false
	}
	return saw(StateDead, "answers GET %s{id} with %d, and not as an A2A agent", d.path, resp.Status), true
}
