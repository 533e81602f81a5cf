package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/agentready/agentready/draft"
)

func writeDraft(ctx context.Context, c console, flags flagSet, args []string) (int, error) {
	v := &validateCommand{setup: &setup{console: c}}
	defer v.mounts.close()
	var opts draft.Options
	registerRoot(flags, &v.root)
	flags.StringVar(&opts.Source, "source", "", "the `URL` at which the description is published; agents-json needs it")
	flags.Func("operations", "draft only the operationIds in `LIST`", func(list string) error {
		opts.Operations = append(opts.Operations, strings.Split(strings.ReplaceAll(list, ", ", ","), ",")...)
		return nil
	})
	rest, err := flags.parse(c, args)
	if err != nil {
		return 0, err
	}
	kinds := map[string]func(context.Context, draft.Options) (*draft.Draft, error){"agents-json": draft.AgentsJSON, "uaix": draft.UAIX}
	switch {
	case len(rest) != 2 || kinds[rest[0]] == nil:
		return 0, flags.misused("name a kind of draft, and an OpenAPI description")
	case rest[0] == "agents-json" && opts.Source == "":
		return 0, flags.misused("a contract names its description by URL, so give that with --source")
	case rest[1] != "-" && !isRegular(rest[1]):
		return 0, fmt.Errorf("%s is not a file; save the description, or give it on standard input as -", rest[1])
	}
	c.limitHeap(heapOfOne)
	found, err := v.find(ctx, nil, rest[1])
	if err != nil {
		return 0, err
	}
	opts.FS, opts.Name = found.fsys, found.names[0]
	d, err := kinds[rest[0]](ctx, opts)
	if err != nil {
		return 0, err
	}
	_, err = c.out.Write(d.JSON)
	for _, note := range d.Notes {
		c.warn("still to do: %s", note)
	}
	return exitHeld, err
}
