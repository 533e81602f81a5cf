package mcp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/mcp"
)

// initializeShape is what both TypeScript clients demand of the result.
func initializeShape() shape.Shape {
	text, anything := shape.String(), shape.Map(shape.Any())
	// An encoder that has one type for both writes an empty object as a list.
	loose := shape.Either(anything, shape.List(shape.Any())).Called("an object")
	feature := shape.Object(shape.Optional("listChanged", shape.Bool()), shape.Optional("subscribe", shape.Bool()))
	return shape.Object(
		shape.Required("protocolVersion", shape.Enum(mcp.HandshakeRevision, "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07")),
		shape.Required("capabilities", shape.Object(
			shape.Optional("tools", feature), shape.Optional("resources", feature), shape.Optional("prompts", feature),
			shape.Optional("logging", loose), shape.Optional("completions", loose), shape.Optional("experimental", anything),
		)),
		shape.Required("serverInfo", shape.Object(
			shape.Required("name", text), shape.Required("version", text),
			shape.Optional("title", text), shape.Optional("description", text), shape.Optional("websiteUrl", text), shape.Optional("icons", iconsShape()),
		)),
		shape.Optional("instructions", text),
	).Raising(ruleHandshake)
}

// probe tries the handshake that clients open with, then the stateless revision,
// and lists the tools in the first that works.
func (v *visit) probe(ctx context.Context, target *check.Target) {
	session := v.named.Session(target)
	defer session.Close(ctx)
	opening, err := session.Initialize(ctx)
	if byGET := *v; v.settles(opening, err) {
		if v.State == StateUnverified && (byGET.State == StateSuspect || byGET.oldSSE) {
			*v = byGET
		}
		return
	}
	faults := handshakeFaults(ctx, session, opening)
	if len(faults) > 0 && faults[0].rule.ID == ruleNoReply.ID && !v.oldSSE {
		v.set(StateLive, "a POST opens an event stream")
		v.faults = faults
		return
	}
	stateless := v.named.Session(target)
	discovery, err := stateless.Discover(ctx) // a server of the earlier era may do anything with it
	for _, revision := range discovery.Message.Get("result").Get("supportedVersions").Items() {
		v.speaks(revision.Text())
	}
	switch {
	case len(faults) == 0:
		result := opening.Message.Get("result")
		v.speaks(result.Get("protocolVersion").Text())
		v.connect(ctx, session, result, result.Get("serverInfo"))
		v.tools.eras.handshake = true
		for _, name := range []string{"logging", "completions"} {
			if result.Get("capabilities").Get(name).Kind() == tree.Array {
				v.faults = append(v.faults, fault{ruleHandshakeSomeClients.WithFix("Write %q: {}.", name), "the capability " + name + " is a list, so version 2 of the TypeScript client gives up"})
			}
		}
	case slices.Contains(v.Revisions, mcp.StatelessRevision):
		result := discovery.Message.Get("result")
		v.connect(ctx, stateless, result, result.Get("_meta").Get("io.modelcontextprotocol/serverInfo"))
		v.faults = []fault{{ruleOneEra, "only revision " + mcp.StatelessRevision + " works, and most clients still open with initialize: " + faults[0].message}}
	case v.oldSSE: // it takes POSTs elsewhere
	case asksForKey(opening):
		v.set(StateSignIn, "initialize gets %s", describe(opening))
	case opening.Message.Get("error").IsSet() && v.settles(discovery, err): // it may speak only the later era
	case opening.Message.Exists():
		v.set(StateBroken, "%s", faults[0].message)
		v.faults = faults
	default:
		v.judgeNonAnswer(opening)
	}
}

// maxRevisions is the most revisions in evidence.
const maxRevisions = 12

func (v *visit) speaks(revision string) {
	revision = prose.Name(revision)
	if i, known := slices.BinarySearch(v.Revisions, revision); !known && revision != "" && len(v.Revisions) < maxRevisions {
		v.Revisions = slices.Insert(v.Revisions, i, revision)
	}
}

func (v *visit) connect(ctx context.Context, session *mcp.Session, result, server tree.Node) {
	v.set(StateConnected, "a client can connect")
	v.Transport, v.oldSSE, v.Server = mcp.TransportStreamableHTTP, false, prose.Name(server.Get("name").Text())
	has := func(capability string) bool { return result.Get("capabilities").Get(capability).IsSet() }
	v.tools = &toolList{declared: has("tools"), others: has("resources") || has("prompts")}
	v.tools.err = v.tools.read(ctx, session)
	v.tools.eras.stateless = slices.Contains(v.Revisions, mcp.StatelessRevision)
}

// judgeNonAnswer judges a reply to initialize that is not JSON-RPC.
func (v *visit) judgeNonAnswer(reply mcp.Reply) {
	to, err := weburl.Resolve(reply.URL, reply.Header.Get("Location"))
	switch s := reply.Status; {
	case s/100 != 3 || err != nil:
		v.set(StateDead, "initialize gets %s", describe(reply))
	case s == http.StatusTemporaryRedirect || s == http.StatusPermanentRedirect:
		v.set(StateUnverified, "a POST is redirected to another origin")
		v.movedTo = to.String()
	default:
		v.set(StateBroken, "a POST gets %s", status(reply))
		v.faults = []fault{{
			ruleHandshake.WithFix("If the server is at %q, give that in the card, or redirect with 308.", to.String()),
			fmt.Sprintf("initialize gets %s, which clients do not follow with a POST", status(reply)),
		}}
	}
}

// handshakeFaults judges the reply to initialize and, if it is sound, ends the handshake.
func handshakeFaults(ctx context.Context, session *mcp.Session, reply mcp.Reply) []fault {
	if f, bad := errors.AsType[fault](envelopeFault(ruleHandshake, "initialize", reply)); bad {
		return []fault{f}
	}
	var faults []fault
	for defect := range initializeShape().Defects(ctx, reply.Message.Get("result")) {
		faults = append(faults, fault{ruleHandshake.WithFix("%s", prose.Sentence(defect.Rule.Fix)), "in the answer to initialize, " + defect.Message})
	}
	if len(faults) > 0 {
		return faults
	}
	// If it is lost or refused for now, the list of tools meets the same trouble.
	if done, err := session.Initialized(ctx); err == nil && done.Status/100 != 2 && refusal(done) == nil && done.Status != http.StatusUnauthorized {
		return []fault{{ruleHandshake.WithFix("Answer a notification, which has no id, with 202 and no body."), "notifications/initialized gets " + status(done)}}
	}
	return nil
}

// envelopeFault returns the fault that keeps a client from taking a result out of a reply.
func envelopeFault(rule check.Rule, method string, reply mcp.Reply) error {
	message := reply.Message
	switch {
	case !message.Exists() && reply.MediaType == streamType && reply.Status == http.StatusOK:
		return fault{ruleNoReply, method + " opens a stream on which no whole response comes in time"}
	case !message.Get("result").IsSet() || reply.Status/100 != 2:
		return fault{rule, method + " gets " + describe(reply)}
	case reply.MediaType != jsonType && reply.MediaType != streamType:
		return fault{rule.WithFix("Send Content-Type: application/json."), fmt.Sprintf("the answer to %s is labelled %q, which clients refuse", method, prose.Name(reply.MediaType))}
	case message.Get("jsonrpc").Text() != "2.0":
		return fault{rule.WithFix(`Add "jsonrpc": "2.0" to each response.`), "the answer to " + method + " is not JSON-RPC 2.0"}
	case message.Get("id").Scalar() != strconv.Itoa(reply.ID):
		return fault{rule.WithFix("Repeat the request's id in its response."), "the answer to " + method + " has another id than the request, so clients go on waiting"}
	}
	for name := range message.Names() {
		if name != "jsonrpc" && name != "id" && name != "result" {
			return fault{rule.WithFix("Leave %q out.", name), fmt.Sprintf("the answer to %s has %q beside its result, which the TypeScript clients refuse", method, prose.Name(name))}
		}
	}
	return nil
}

// asksForKey reports whether a reply refuses for want of credentials, as some
// servers do with 400 or a JSON-RPC error, and not with 401.
func asksForKey(reply mcp.Reply) bool {
	if !reply.Message.Get("error").IsSet() && (reply.Status != http.StatusBadRequest || isWebPage(reply)) {
		return false
	}
	text := prose.Fold(string(reply.Body))
	return slices.ContainsFunc([]string{"authoriz", "authenticat", "apikey", "api key", "credential"}, func(word string) bool { return strings.Contains(text, word) })
}

// describe says what came in place of a result.
func describe(reply mcp.Reply) string {
	switch failure := reply.Message.Get("error"); {
	case failure.Get("code").Exists():
		return fmt.Sprintf("error %s, %q", prose.Name(failure.Get("code").Scalar()), prose.Name(failure.Get("message").Text()))
	case reply.Status/100 != 2:
		return status(reply)
	case isWebPage(reply):
		return "a web page"
	}
	return status(reply) + " without a JSON-RPC result"
}
