// Package apicatalog is version 1.0.0 of the api-catalog check. It finds the site's
// API catalog (RFC 9727) and those nested in it, in either layout, and opens a
// sample of the descriptions and manuals that they list. It never requests an
// API's endpoint.
package apicatalog

import (
	"bytes"
	"context"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/formats/apicatalog"
)

// ID is the check's id.
const ID = "api-catalog"

const (
	stepDiscover = "discover-catalog"
	stepValidate = "validate-catalog"
	stepLinks    = "open-links"
	stepServing  = "check-headers"
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check. It also validates a local catalog.
func New(Options) check.Check {
	return recognizer{check.New(check.Meta{
		ID: ID, Version: "1.0.0", Title: "API catalog",
		Summary:  "A client can read the site's catalog of APIs, and its links lead to their descriptions and manuals.",
		Spec:     "RFC 9727; RFC 9264; RFC 8631",
		Category: "Actions", Maturity: "Emerging",
		Paths: []string{apicatalog.Path}, Files: []string{"api-catalog", "api-catalog.json"}, Lists: 1,
		Rules: rules(),
	}, func() []check.Step {
		r := new(run)
		return []check.Step{
			{ID: stepDiscover, Title: "Find the API catalog", Weight: 0.1, Run: r.discover},
			{ID: stepValidate, Title: "Validate the catalog", Weight: 0.5, Run: r.validate},
			{ID: stepLinks, Title: "Open its descriptions and manuals", Weight: 0.3, Run: r.openLinks},
			{ID: stepServing, Title: "Check how it is served", Weight: 0.1, Run: r.checkHeaders},
		}
	})}
}

type recognizer struct{ check.Check }

// Recognize takes a JSON object with a linkset.
func (recognizer) Recognize(text []byte) bool {
	if !bytes.Contains(text, []byte(`"linkset"`)) {
		return false
	}
	root, err := tree.ParseJSON(context.Background(), text, tree.Options{})
	return err == nil && isLinkset(root)
}

func isLinkset(root tree.Node) bool { return root.Get("linkset").Kind() == tree.Array }

// A run is the state that the steps share.
type run struct {
	catalogs []*catalog
}
