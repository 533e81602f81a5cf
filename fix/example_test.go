package fix_test

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"testing/fstest"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fix"
	"github.com/agentready/agentready/report"
)

func ExampleBuild() {
	build := fstest.MapFS{"index.html": {Data: []byte(`<!doctype html><title>Bakery</title>
		<meta name="description" content="Bread, from six."><h1>Welcome</h1>`)}}

	plan, err := fix.Build(context.Background(), build, func(ctx context.Context, draft fs.FS) (*report.Report, fetch.Fetcher, error) {
		host := fetch.FS(draft)
		r, err := agentready.Scan(ctx, "bakery.example", agentready.WithFetcher(host), agentready.WithOnly("llms-txt"))
		return r, host, err
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range plan.Changes {
		patch, err := change.Patch("public/" + change.Name)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s", patch)
	}
	// Output:
	// diff --git a/public/llms.txt b/public/llms.txt
	// new file mode 100644
	// --- /dev/null
	// +++ b/public/llms.txt
	// @@ -0,0 +1,7 @@
	// +# Bakery
	// +
	// +> Bread, from six.
	// +
	// +## Pages
	// +
	// +- [Home](https://bakery.example/)
}
