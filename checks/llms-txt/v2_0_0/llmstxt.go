// Package llmstxt is version 2.0.0 of the llms-txt check. It finds llms.txt from
// the site's base upwards or through a link on the home page, reads it as
// Markdown, and judges its title and links.
//
// Only the H1 is required, so a summary and links are merely advised. A steady
// sample of the links is opened, and a dead one is reported at its line.
package llmstxt

import (
	"bytes"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/llms-txt/internal"
)

// ID is the check's id.
const ID = internal.ID

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check. It also validates a local llms.txt, and opens nothing then.
func New(Options) check.Check {
	meta := internal.Meta("2.0.0", "Navigation")
	meta.Lists, meta.Files = 1, []string{"llms.txt"}
	return recognizer{check.New(meta, func() []check.Step {
		r := &internal.Run{}
		return []check.Step{
			{ID: internal.StepDiscover, Title: "Find llms.txt", Weight: 0.15, Run: r.Discover},
			{ID: internal.StepOutline, Title: "Validate its title and outline", Weight: 0.15, Run: r.ValidateOutline},
			{ID: internal.StepLinks, Title: "Validate its links", Weight: 0.2, Run: r.ValidateLinks},
			{ID: internal.StepOpen, Title: "Open a sample of its links", Weight: 0.5, Run: r.OpenLinks},
		}
	})}
}

type recognizer struct{ check.Check }

// Recognize tells the file from other Markdown by its usual shape: a title, a
// blockquote straight after it, and a list of links.
func (recognizer) Recognize(text []byte) bool {
	title, rest, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	return bytes.HasPrefix(title, []byte("# ")) && bytes.HasPrefix(bytes.TrimSpace(rest), []byte(">")) &&
		bytes.Contains(rest, []byte("\n- [")) && !bytes.Contains(rest, []byte("\n```"))
}
