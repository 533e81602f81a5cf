package shape_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
)

func Example() {
	var (
		ruleUnusable = check.Rule{ID: "unusable", Severity: evidence.SeverityFail, Fix: "Follow the format."}
		ruleForm     = check.Rule{ID: "form", Severity: evidence.SeverityInfo}
	)
	card := shape.Object(
		shape.Required("name", shape.String().NonEmpty()),
		shape.Required("transport", shape.Enum("JSONRPC", "GRPC")),
		shape.Optional("tags", shape.List(shape.String()).Raising(ruleForm)),
	).Raising(ruleUnusable)

	ctx := context.Background()
	root, err := tree.ParseJSON(ctx, []byte(`{"Name": "Pies", "transport": "JSON-RPC", "tags": "food", "x-own": 1}`), tree.Options{})
	if err != nil {
		log.Fatal(err)
	}
	// A step would call card.Check(ctx, out, root).
	for d := range card.Defects(ctx, root) {
		fmt.Printf("%s: %s. %s\n", d.Rule.ID, d.Message, d.Rule.Fix)
	}
	// Output:
	// unusable: the document has no name, but has the unknown member "Name". Rename "Name" to "name".
	// unusable: transport is "JSON-RPC", not JSONRPC or GRPC. Did you mean "JSONRPC"?
	// form: tags is the string "food", not a list. Put it in a list, between [ and ].
}
