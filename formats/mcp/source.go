package mcp

import (
	"context"
	"errors"
	"net/http"
	"path"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
)

func resource(ctx context.Context, url string) check.Resource {
	return check.Resource{URL: url, Partial: true, Plausible: func(doc *check.Document) bool {
		root, err := doc.JSON(ctx)
		return err == nil && (root.Get("entries").Exists() || isPlainlyCard(root))
	}}
}

// get fetches and parses s. It leaves the result empty if that succeeds.
func (f *finder) get(ctx context.Context, s *Source) {
	s.Doc, s.Err = f.target.Get(ctx, resource(ctx, s.URL))
	switch {
	case s.Link != nil && f.codeMayAnswer(ctx, s):
		s.Result, s.Err = Unreadable, &fetch.Error{URL: s.URL, Cause: fetch.CauseDynamic, Err: errors.New("the folder has no such file, but code may answer")}
	case errors.Is(s.Err, check.ErrAbsent):
		s.Result = Absent
	case refusesGET(s.Err), s.Err == nil && s.Doc.MediaType() == streamType:
		s.Result, s.Err = Server, nil
	case s.Err != nil:
		s.Result = Unreadable
	case s.Doc.Partial:
		passed := &fetch.LimitError{Limit: "DocumentBytes", Max: prose.Bytes(f.target.Limits().DocumentBytes)}
		s.Result, s.Err = Unreadable, &fetch.Error{URL: s.URL, Cause: fetch.CauseLimit, Err: passed}
	default:
		s.Root, s.Err = s.Doc.JSON(ctx)
		if _, malformed := errors.AsType[*tree.SyntaxError](s.Err); malformed {
			s.Result = Malformed
		} else if s.Err != nil {
			s.Result = Unreadable
		}
	}
}

// refusesGET reports whether err is a status with which endpoints answer a GET.
func refusesGET(err error) bool {
	failure, ok := errors.AsType[*fetch.Error](err)
	return ok && failure.Cause == fetch.CauseStatus &&
		slices.Contains([]int{http.StatusBadRequest, http.StatusMethodNotAllowed, http.StatusNotAcceptable}, failure.Status)
}

// codeMayAnswer reports whether s is missing from a folder, and is named like a route.
func (f *finder) codeMayAnswer(ctx context.Context, s *Source) bool {
	if check.LookupOf(s.Err) != evidence.LookupNotFound || path.Ext(s.URL) != "" {
		return false
	}
	resp, err := f.target.Fetch(ctx, fetch.Request{URL: s.URL, Partial: true})
	return err == nil && resp.Static
}
