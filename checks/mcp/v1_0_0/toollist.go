package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/mcp"
	"github.com/agentready/agentready/internal/formats/schema"
)

const (
	// maxPages is the most pages of tools that are read.
	maxPages = 50
	// idlePages is how many pages may bring no new tool before the list is taken to be endless.
	idlePages = 20
	// manyTools is the most that VS Code and OpenAI's API take in one request.
	manyTools = 128
)

// A toolList is what a server answered to tools/list.
type toolList struct {
	eras eras
	// declared says that it has the capability, and others that it has resources or prompts.
	declared, others bool
	// pages holds the result of each request.
	pages []tree.Node
	// fault is what ended the list early, or else err is.
	fault *fault
	err   error
}

// eras says which of the two a server speaks. The list is of the first if it speaks both.
type eras struct{ handshake, stateless bool }

var errSignIn = errors.New("the list needs sign-in")

func listTools(ctx context.Context, session *mcp.Session, capabilities tree.Node) *toolList {
	list := &toolList{
		declared: capabilities.Get("tools").IsSet(),
		others:   capabilities.Get("resources").IsSet() || capabilities.Get("prompts").IsSet(),
	}
	asked, names, idle := map[string]bool{}, map[string]bool{}, 0
	for cursor := (*string)(nil); list.declared; {
		before := *list
		page, ok := list.read(session.Tools(ctx, cursor))
		known := len(names)
		for _, tool := range page.Get("tools").Items() {
			names[tool.Get("name").Text()] = true
		}
		if cursor != nil && *cursor == "" && len(names) == known { // the server meant the end by it
			return &before
		} else if !ok {
			break
		}
		list.pages = append(list.pages, page)
		if len(names) == known {
			idle++
		}
		next := page.Get("nextCursor")
		switch cursor = new(next.Text()); {
		case next.Kind() != tree.String, *cursor == "" && asked[""]:
			return list
		case asked[*cursor]:
			list.fault = &fault{ruleEndlessList, fmt.Sprintf("page %d of the tools gives a nextCursor that came before, so the list never ends", len(list.pages))}
			return list
		case idle == idlePages:
			list.fault = &fault{ruleEndlessList, fmt.Sprintf("the list of tools goes on after %d pages with no new tool", idle)}
			return list
		case len(list.pages) == maxPages:
			list.err = &fetch.Error{Cause: fetch.CauseLimit, Err: fmt.Errorf("only %d pages of tools are read", maxPages)}
			return list
		}
		asked[*cursor] = true
	}
	return list
}

// read returns the result in a reply, or notes why there is none.
func (l *toolList) read(reply mcp.Reply, err error) (_ tree.Node, ok bool) {
	if l.err = err; err == nil {
		l.err = refusal(reply)
	}
	if l.err == nil && (reply.Status == http.StatusUnauthorized || reply.Status == http.StatusPaymentRequired || asksForKey(reply)) {
		l.err = errSignIn
	}
	if l.err != nil {
		return tree.Node{}, false
	}
	if f, bad := envelopeFault(ruleToolList, "tools/list", reply); bad {
		l.fault = &f
		return tree.Node{}, false
	}
	return reply.Message.Get("result"), true
}

var pageShape = sync.OnceValue(func() shape.Shape {
	return shape.Object(shape.Required("tools", shape.List(shape.Any())), shape.Optional("nextCursor", shape.String())).Raising(ruleToolList)
})

// statelessPageShape is what that era adds, and the TypeScript client demands.
var statelessPageShape = sync.OnceValue(func() shape.Shape {
	return shape.Object(
		shape.Required("resultType", shape.Enum("complete")), shape.Required("ttlMs", shape.Whole(0)), shape.Required("cacheScope", shape.Enum("public", "private")),
	).Raising(ruleToolSomeClients)
})

func (r *run) validateTools(ctx context.Context, target *check.Target, out *check.Outcome) error {
	if !r.some(func(v *visit) bool { return v.tools != nil && len(v.tools.pages) > 0 }) {
		out.NotApplicable()
	}
	var seen Tools
	schemas := schema.NewReader(ctx, target)
	var cut error // a list that passed a limit gets no verdict
	for _, v := range r.visits {
		if v.tools == nil {
			continue
		}
		if judgeList(ctx, out, v, schemas, &seen); fetch.CauseOf(v.tools.err) == fetch.CauseLimit {
			cut = v.tools.err
		}
	}
	if seen.ToolCount > 0 {
		out.Record(seen)
		out.Conclude("%s listed", prose.Count(seen.ToolCount, "tool"))
	}
	return cmp.Or(ctx.Err(), cut, schemas.Err())
}

func judgeList(ctx context.Context, out *check.Outcome, v *visit, schemas *schema.Reader, seen *Tools) {
	list, before := v.tools, seen.ToolCount
	j := toolJudge{out: out, endpoint: v.URL, eras: list.eras, shape: list.eras.toolShape(), names: map[string]bool{}, schemas: schemas}
	for _, page := range list.pages {
		for defect := range pageShape().Defects(ctx, page) {
			j.report(defect.Rule, defect.At, "in the answer to tools/list, %s", prose.Sentence(defect.Message))
		}
		for defect := range statelessPageShape().Defects(ctx, page) {
			if !list.eras.handshake {
				j.report(defect.Rule, defect.At, "in the answer to tools/list, %s, so the TypeScript client rejects the list", prose.Sentence(defect.Message))
			}
		}
		for _, tool := range page.Get("tools").Items() {
			name := tool.Get("name").Text()
			if ctx.Err() != nil || j.names[name] && list.fault != nil { // an endless list repeats itself
				continue
			}
			status := j.judge(ctx, tool)
			if seen.ToolCount++; len(seen.Tools) < maxTools {
				seen.Tools = append(seen.Tools, Tool{Endpoint: v.URL, Name: prose.Name(name), Description: prose.Clip(tool.Get("description").Text(), 120), Status: status})
			}
		}
	}
	switch at := (evidence.Location{Resource: v.URL}); {
	case list.fault != nil:
		out.Report(list.fault.rule, at, "%s", prose.Sentence(list.fault.message))
	case list.err != nil:
		out.Incomplete(list.err)
		out.Report(ruleNotVerified, at, "the tools were not all read: %s", reason(list.err))
	case seen.ToolCount-before > manyTools:
		out.Report(ruleManyTools, at, "the server lists %d tools, and VS Code and OpenAI's API are reported to take %d", seen.ToolCount-before, manyTools)
	case !list.declared && !list.others:
		out.Report(ruleNoTools, at, "the server declares no tools, resources or prompts, so clients ask for none")
	case seen.ToolCount == before && !list.others && j.worst == "":
		out.Report(ruleNoTools, at, "the list of tools is empty")
	}
}
