package fleet_test

import (
	"context"
	"log"
	"os"
	"slices"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fleet"
)

func Example() {
	scanAll := func(ctx context.Context, sites []string) error {
		f, err := fleet.Open(ctx, os.Getenv("DATABASE_URL"))
		if err != nil {
			return err
		}
		defer f.Close()
		scanner, err := agentready.New() // with any checks, of your own too
		if err != nil {
			return err
		}
		if _, err := f.Enqueue(ctx, "december", slices.Values(sites)); err != nil {
			return err
		}
		if err := f.Work(ctx, "december", scanner, fleet.WorkOptions{UntilDone: true}); err != nil {
			return err
		}
		_, err = f.Export(ctx, "december", os.Stdout)
		return err
	}
	if err := scanAll(context.Background(), []string{"example.com", "example.org"}); err != nil {
		log.Fatal(err)
	}
}
