// Package draft writes a first agents.json or UAIX manifest from an OpenAPI
// description. A draft says what the description says and invents nothing; its notes
// name what a person must still add.
package draft

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/driver"
	"github.com/agentready/agentready/internal/formats/openapi"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/localfile"
	"github.com/agentready/agentready/internal/secret"
	"github.com/agentready/agentready/internal/xslices"
)

// Options says what to draft from.
type Options struct {
	// FS holds the description, which is called Name, and the files that it refers to.
	FS   fs.FS
	Name string
	// Source is the URL at which the description is published. A contract needs it.
	Source string
	// Operations holds the operationIds to draft. The default is every operation.
	Operations []string
}

// A Draft is a document to publish, once a person has seen to its notes.
type Draft struct {
	JSON  []byte
	Notes []string
}

// A drafter has one description at hand.
type drafter struct {
	*openapi.API
	Options
	limits  check.Limits
	schemas *schema.Reader
	chosen  []*openapi.Entry
	gaps    []string            // in the order met
	lacking map[string][]string // for each gap, the things that have it
}

// lacks notes a gap, which is a sentence that the names of things can follow.
func (d *drafter) lacks(gap string, things ...string) {
	if d.lacking[gap] == nil {
		d.gaps = append(d.gaps, gap)
	}
	d.lacking[gap] = append(d.lacking[gap], things...)
}

// write reads the description as a check does, within the same limits and offline.
func write[T any](ctx context.Context, opts Options, compose func(*drafter) (T, error)) (*Draft, error) {
	if check.Secrets("", opts.Source) != nil {
		return nil, errors.New("the source holds a credential, which a draft would publish")
	}
	d := &drafter{Options: opts, lacking: map[string][]string{}}
	var document T
	failure := fmt.Errorf("%s could not be drafted", opts.Name) // unless the step ends well
	step := check.Step{ID: "draft", Run: func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
		if failure = d.open(ctx, target); failure == nil {
			document, failure = compose(d)
			failure = cmp.Or(context.Cause(ctx), d.schemas.Err(), failure)
		}
		return nil
	}}
	reader := check.New(check.Meta{ID: "draft", Version: "1.0.0"}, func() []check.Step { return []check.Step{step} })
	job := driver.Job{Target: opts.Name, Fetcher: localfile.Fetcher(opts.FS, ".", new(fetch.Mux))}
	if _, err := check.Run(ctx, job, check.Limits{}, reader); cmp.Or(err, failure) != nil {
		return nil, cmp.Or(err, failure)
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		return nil, err
	}
	result := &Draft{JSON: text.Bytes()}
	if limit := d.limits.DocumentBytes; int64(text.Len()) > limit {
		result.Notes = []string{"choose fewer operations, as a scan reads no more than " + prose.Bytes(limit)}
	}
	for _, gap := range d.gaps {
		result.Notes = append(result.Notes, secret.Redact(gap+": "+prose.List(d.lacking[gap])))
	}
	return result, nil
}

func (d *drafter) open(ctx context.Context, target *check.Target) (err error) {
	d.limits, d.schemas = target.Limits(), schema.NewReader(ctx, target)
	if d.API, err = openapi.Get(ctx, target, d.schemas, target.URL()); err != nil {
		return fmt.Errorf("cannot read %s as OpenAPI: %w", d.Name, err)
	}
	d.chosen = xslices.Filter(d.Entries(), func(e *openapi.Entry) bool { return d.Operations == nil || slices.Contains(d.Operations, e.ID) })
	for _, id := range d.Operations {
		if d.ByID(id) == nil {
			return fmt.Errorf("%s has no operation %q. %s", d.Name, id, new(prose.Speller).Hint(id, d.IDs, "Give its id."))
		}
	}
	for _, gap := range d.Gaps {
		d.lacks("these paths could not be read", gap.At.Pointer())
	}
	if d.chosen == nil {
		return fmt.Errorf("%s describes no operation", d.Name)
	}
	return nil
}

// operation returns the model of an entry, and notes one that is not whole.
func (d *drafter) operation(entry *openapi.Entry) *openapi.Operation {
	op := d.Operation(entry)
	if op.Opaque || len(op.Problems) > 0 {
		d.lacks("validate the description, as parts of these could not be read", entry.Name())
	}
	return op
}
