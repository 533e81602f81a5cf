package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/mcp"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/xslices"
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
	// err is what ended the list early. It is a fault if the server is to blame.
	err error
}

// eras says which of the two a server speaks. The list is of the first if it speaks both.
type eras struct{ handshake, stateless bool }

// read asks for the pages until they end, and returns why they did so early.
func (l *toolList) read(ctx context.Context, session *mcp.Session) error {
	asked, names, idle := map[string]bool{}, map[string]bool{}, 0
	for cursor := (*string)(nil); l.declared; {
		reply, err := session.Tools(ctx, cursor)
		if err == nil {
			err = cmp.Or(refusal(reply), pageFault(reply))
		}
		page, known := reply.Message.Get("result"), len(names)
		for _, tool := range page.Get("tools").Items() {
			names[tool.Get("name").Text()] = true
		}
		switch {
		case cursor != nil && *cursor == "" && (err != nil || len(names) == known):
			return nil //nolint:nilerr // the server meant the end by the empty cursor
		case err != nil:
			return err
		case len(names) == known:
			idle++
		}
		l.pages = append(l.pages, page)

		next := page.Get("nextCursor")
		switch cursor = new(next.Text()); {
		case next.Kind() != tree.String, *cursor == "" && asked[""]:
			return nil
		case asked[*cursor]:
			const said = "page %d of the tools gives a nextCursor that came before, so the list never ends"
			return fault{ruleEndlessList, fmt.Sprintf(said, len(l.pages))}
		case idle == idlePages:
			return fault{ruleEndlessList, fmt.Sprintf("the list of tools goes on after %d pages with no new tool", idle)}
		case len(l.pages) == maxPages:
			return &fetch.Error{Cause: fetch.CauseLimit, Err: fmt.Errorf("only %d pages of tools are read", maxPages)}
		}
		asked[*cursor] = true
	}
	return nil
}

// pageFault says why a reply gives no page.
func pageFault(reply mcp.Reply) error {
	if reply.Status == http.StatusUnauthorized || reply.Status == http.StatusPaymentRequired || asksForKey(reply) {
		return errors.New("the list needs sign-in")
	}
	return envelopeFault(ruleToolList, "tools/list", reply)
}

// judgePage holds one result of tools/list to what the TypeScript clients demand. The stateless era adds to that.
func (j *toolJudge) judgePage(ctx context.Context, page tree.Node) {
	common := shape.Object(shape.Required("tools", shape.List(shape.Any())), shape.Optional("nextCursor", shape.String()))
	stateless := shape.Object(
		shape.Required("resultType", shape.Enum("complete")), shape.Required("ttlMs", shape.Whole(0)),
		shape.Required("cacheScope", shape.Enum("public", "private")),
	)
	if !j.eras.handshake {
		stateless = stateless.Raising(ruleToolSomeClients).Noting("the TypeScript client rejects the list")
	}
	for _, s := range []shape.Shape{common.Raising(ruleToolList), stateless} {
		for defect := range s.Defects(ctx, page) {
			j.report(defect.Rule, defect.At, "in the answer to tools/list, %s", prose.Sentence(defect.Message))
		}
	}
}

func (r *run) validateTools(ctx context.Context, target *check.Target, out *check.Outcome) error {
	connected := xslices.Filter(r.visits, func(v *visit) bool { return v.tools != nil })
	if !slices.ContainsFunc(connected, func(v *visit) bool { return len(v.tools.pages) > 0 }) {
		out.NotApplicable()
	}
	var seen Tools
	schemas := schema.NewReader(ctx, target)
	var cut error // a list that passed a limit gets no verdict
	for _, v := range connected {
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
	broken, isBroken := errors.AsType[fault](list.err)
	j := toolJudge{out: out, endpoint: v.URL, eras: list.eras, shape: list.eras.toolShape(), names: map[string]bool{}, schemas: schemas}
	for _, page := range list.pages {
		j.judgePage(ctx, page)
		for _, tool := range page.Get("tools").Items() {
			name := tool.Get("name").Text()
			if ctx.Err() != nil || j.names[name] && isBroken { // an endless list repeats itself
				continue
			}
			status := j.judge(ctx, tool)
			if seen.ToolCount++; len(seen.Tools) < maxTools {
				seen.Tools = append(seen.Tools, Tool{Endpoint: v.URL, Name: prose.Name(name), Description: prose.Clip(tool.Get("description").Text(), 120), Status: status})
			}
		}
	}
	switch at := (evidence.Location{Resource: v.URL}); {
	case isBroken:
		out.Report(broken.rule, at, "%s", prose.Sentence(broken.message))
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
