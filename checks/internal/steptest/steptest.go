// Package steptest runs a test inside a step of a scan, for the packages that
// only work there.
package steptest

import (
	"context"
	"testing"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
)

// WithReader calls test with a schema reader, and with the root of document,
// which the reader knows. Document may be nil.
func WithReader(t testing.TB, document []byte, test func(*schema.Reader, tree.Node)) {
	t.Helper()
	site := fetch.Func(func(_ context.Context, req fetch.Request) (*fetch.Response, error) {
		if req.URL != checktest.Origin+"/document" {
			return &fetch.Response{Status: 404}, nil
		}
		return &fetch.Response{Status: 200, Body: document}, nil
	})
	got := checktest.Run(t, step(func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
		r := schema.NewReader(ctx, target)
		if document == nil {
			test(r, tree.Node{})
			return nil
		}
		doc, err := target.Get(ctx, check.Resource{URL: "/document", Large: true})
		if err != nil {
			return err
		}
		root, err := doc.Tree(ctx)
		if r.Add(doc); err == nil {
			test(r, root)
		}
		return err
	}), site)
	if got.Status != evidence.StatusPass {
		t.Fatalf("the step did not finish: %+v", got.Findings())
	}
}

type step func(context.Context, *check.Target, *check.Outcome) error

func (step) Meta() check.Meta      { return check.Meta{ID: "test", Version: "1.0.0"} }
func (s step) Steps() []check.Step { return []check.Step{{ID: "test", Weight: 1, Run: s}} }
