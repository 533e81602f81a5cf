package mcp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/mcp"
	"github.com/agentready/agentready/internal/xslices"
)

// maxVisits is the most endpoints that are tried.
const maxVisits = 5

func (r *run) reachEndpoints(ctx context.Context, target *check.Target, out *check.Outcome) error {
	usable := xslices.Filter(r.listing.Endpoints, isUsable)
	if len(usable) > maxVisits {
		out.Report(ruleNotVerified, usable[maxVisits].At, "only the first %d endpoints were tried", maxVisits)
	}
	var seen Endpoints
	for _, e := range xslices.Take(usable, maxVisits) {
		v := knock(ctx, target, e)
		if target.Probing() && e.Own && v.worthProbing() {
			v.probe(ctx, target)
		}
		r.visits, seen.Endpoints = append(r.visits, v), append(seen.Endpoints, v.Endpoint)
	}
	out.Record(seen)
	if !r.some(func(v *visit) bool { return v.State != StateUnverified }) {
		if i := slices.IndexFunc(r.visits, func(v *visit) bool { return fetch.Transient(v.err) }); i >= 0 {
			return r.visits[i].err
		}
		out.NotApplicable()
	}
	for _, v := range r.visits {
		r.judgeVisit(target, out, v)
	}
	r.conclude(out)
	return nil
}

func (r *run) some(is func(*visit) bool) bool { return slices.ContainsFunc(r.visits, is) }

// worthProbing reports whether a POST could reach what the GET did.
func (v *visit) worthProbing() bool {
	cause := fetch.CauseOf(v.err)
	return v.named.Obstacle == "" && v.State != StateDead && v.State != StatePrivate && !fetch.Unseen(v.err) && cause != fetch.CauseSecret
}

func (r *run) judgeVisit(target *check.Target, out *check.Outcome, v *visit) {
	at := v.named.At
	switch {
	case v.State == StatePrivate:
		out.Report(rulePrivateEndpoint, at, "%s was not tried: %s", v.URL, v.Detail)
	case v.State == StateDead && r.some((*visit).answers):
		out.Report(ruleDeadSpare.WithLink(v.URL), at, "no MCP server is at %s: %s", v.URL, v.Detail)
	case v.State == StateDead:
		out.Report(ruleDead.WithLink(v.URL), at, "no MCP server is at %s: %s", v.URL, v.Detail)
	case v.State == StateSuspect && target.Probing():
		out.Report(ruleSuspect.WithFix("If there is no server, remove the card; if there is, have it answer GET with 405."), at, "%s may be no MCP server: %s", v.URL, v.Detail)
	case v.State == StateSuspect:
		out.Report(ruleSuspect, at, "%s may be no MCP server: %s", v.URL, v.Detail)
	case v.movedTo != "":
		out.Report(ruleRedirect.WithFix("Give %q in the card.", v.movedTo), at, "%s redirects to another origin, where the TypeScript clients do not follow", v.URL)
	case v.State == StateUnverified:
		out.Incomplete(v.err)
		out.Report(ruleNotVerified, at, "%s was not verified: %s", v.URL, v.Detail)
	case target.Probing() && !v.named.Own:
		out.Report(ruleNotVerified, at, "%s was not probed, as only another site's document names it", v.URL)
	case target.Probing() && v.oldSSE && !r.some(func(other *visit) bool { return other.answers() && !other.oldSSE }):
		out.Report(ruleOneEra.WithFix("Serve streamable HTTP too, and list it first."), at, "%s speaks only the old SSE transport, which is deprecated and which some clients lack", v.URL)
	}
	for _, f := range v.faults {
		out.Report(f.rule, at, "%s: %s", v.URL, prose.Sentence(f.message))
	}
}

func (r *run) conclude(out *check.Outcome) {
	answering := xslices.Filter(r.visits, (*visit).answers)
	switch {
	case len(answering) == 0 && r.some(func(v *visit) bool { return v.State == StateUnverified }):
		out.Conclude("%s declared, not verified", prose.Count(len(r.visits), "endpoint"))
	case len(answering) == 0:
		out.Conclude("no server was reached")
	case len(r.visits) > 1:
		out.Conclude("%d of %d endpoints answer", len(answering), len(r.visits))
	case answering[0].State == StateLive && len(answering[0].faults) > 0:
		out.Conclude("the server does not finish the handshake")
	case answering[0].State == StateSignIn:
		out.Conclude("the server answers, and asks for sign-in")
	default:
		out.Conclude("the server answers over %s", cmp.Or(answering[0].Transport, mcp.TransportStreamableHTTP))
	}
}

const (
	jsonType   = "application/json"
	streamType = "text/event-stream"
)

// A visit is what was learnt of one endpoint.
type visit struct {
	Endpoint
	named mcp.Endpoint
	// err is why it is unverified, if a request is.
	err error
	// oldSSE is set when its stream opens as the old transport's does.
	oldSSE bool
	// movedTo is the address on another origin that it redirects to.
	movedTo string
	// faults are those of the handshake.
	faults []fault
	// tools is nil unless a handshake succeeded.
	tools *toolList
}

// A fault is a finding that waits for its step.
type fault struct {
	rule    check.Rule
	message string
}

func (f fault) Error() string { return f.message }

func (v *visit) set(state State, format string, args ...any) {
	v.State, v.Detail, v.err, v.faults = state, fmt.Sprintf(format, args...), nil, nil
}

func (v *visit) answers() bool {
	return v.State == StateConnected || v.State == StateLive || v.State == StateSignIn
}

// knock learns what one GET can tell of e.
func knock(ctx context.Context, target *check.Target, e mcp.Endpoint) *visit {
	v := &visit{Endpoint: Endpoint{URL: e.URL, Transport: e.Transport}, named: e}
	switch e.Obstacle {
	case mcp.ObstaclePrivate:
		v.set(StatePrivate, "it is not a public address")
	case mcp.ObstacleTemplate:
		v.set(StateUnverified, "its address has variables")
	case mcp.ObstacleRelative:
		v.set(StateUnverified, "a local file does not tell its host")
	default:
		reply, err := e.Knock(ctx, target)
		if err == nil && reply.Static {
			why := "a folder cannot show what a server answers"
			if reply.Status == http.StatusOK && isWebPage(reply) {
				why = "the folder has a web page there, so it is an MCP server only if code answers in front of that"
			}
			err = &fetch.Error{URL: e.URL, Cause: fetch.CauseDynamic, Err: errors.New(why)}
		}
		if !v.settles(reply, err) {
			v.judgeGET(ctx, target, reply)
		}
	}
	return v
}

// settles sets the state from an answer that means the same whatever was asked,
// and reports whether it was one.
func (v *visit) settles(reply mcp.Reply, err error) bool {
	if err == nil && refusesHost(reply) {
		v.set(StateBroken, "it answers %s to its own host name", status(reply))
		v.faults = []fault{{ruleHostRefused, "its guard against DNS rebinding refuses the Host header that every client sends"}}
		return true
	} else if err == nil {
		err = refusal(reply)
	}
	switch {
	case err == nil && (reply.Status == http.StatusUnauthorized || reply.Status == http.StatusPaymentRequired):
		v.set(StateSignIn, "it answers %s", status(reply))
	case err == nil && reply.Status == http.StatusGone:
		v.set(StateDead, "it answers %s", status(reply))
	case err == nil:
		return false
	case fetch.CauseOf(err) == fetch.CauseBlocked:
		v.set(StatePrivate, "it leads to an address that is not public")
	case fetch.Dead(err):
		v.set(StateDead, "%s", reason(err))
	default:
		v.set(StateUnverified, "%s", reason(err))
		v.err = err
	}
	return true
}

// refusesHost knows the words of the official SDKs.
func refusesHost(reply mcp.Reply) bool {
	return reply.Status/100 == 4 && len(reply.Body) < 1<<10 && bytes.Contains(bytes.ToLower(reply.Body), []byte("invalid host"))
}

// refusal returns an error for an answer that proves nothing.
func refusal(reply mcp.Reply) error {
	if vendor := check.Challenger(reply.Response); vendor != "" {
		return &fetch.Error{URL: reply.URL, Cause: fetch.CauseChallenge, Status: reply.Status, Err: errors.New(vendor + " answers with a bot challenge")}
	}
	if s := reply.Status; s == http.StatusForbidden || s == http.StatusRequestTimeout || s == http.StatusTooManyRequests || s >= 500 && s != http.StatusNotImplemented {
		return &fetch.Error{URL: reply.URL, Cause: fetch.CauseStatus, Status: s, Err: errors.New("it answers " + status(reply))}
	}
	return nil
}

func (v *visit) judgeGET(ctx context.Context, target *check.Target, reply mcp.Reply) {
	body := bytes.ToLower(reply.Body)
	says := func(word string) bool { return reply.MediaType != "text/html" && bytes.Contains(body, []byte(word)) }
	// Only an answer that any path might get is compared with a made-up one's.
	particular := func() bool {
		other, err := target.MadeUp(ctx, check.Resource{URL: reply.URL, Accept: jsonType, Partial: true})
		return err != nil || other.Status != reply.Status || other.MediaType() != reply.MediaType
	}
	switch s := reply.Status; {
	case reply.OldSSE:
		v.oldSSE, v.Transport = true, mcp.TransportSSE
		v.set(StateLive, "a GET opens the stream of the old SSE transport")
	case reply.MediaType == streamType && s == http.StatusOK:
		v.set(StateLive, "a GET opens an event stream")
	case reply.Message.Get("jsonrpc").Exists():
		v.set(StateLive, "a GET gets a JSON-RPC answer")
	case (s == http.StatusBadRequest || s == http.StatusNotAcceptable) && (says("session") || says("event-stream")):
		v.set(StateLive, "a GET is asked for a session or a stream")
	case s == http.StatusNotFound:
		v.set(StateSuspect, "a GET gets %s", status(reply))
	case s/100 == 2 && isWebPage(reply):
		v.set(StateSuspect, "a GET gets a web page")
	case (s == http.StatusMethodNotAllowed || s/100 == 2 && says("mcp")) && particular():
		v.set(StateLive, "a GET gets %s, unlike a made-up path", status(reply))
	default:
		v.set(StateUnverified, "a GET gets %s, which does not show an MCP server", status(reply))
	}
	if v.answers() && !weburl.SameOrigin(reply.URL, v.URL) {
		v.movedTo = reply.URL
	}
}

func isWebPage(reply mcp.Reply) bool {
	return (&check.Document{Header: reply.Header, Body: reply.Body}).IsHTML()
}

func status(reply mcp.Reply) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", reply.Status, http.StatusText(reply.Status)))
}

// reason returns what err says, less the URL.
func reason(err error) string {
	if failure, ok := errors.AsType[*fetch.Error](err); ok && failure.Err != nil {
		return failure.Err.Error()
	}
	return err.Error()
}
