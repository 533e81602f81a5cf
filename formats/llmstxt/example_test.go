package llmstxt_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentready/agentready/formats/llmstxt"
)

func Example() {
	file, err := llmstxt.Parse(context.Background(), []byte("# Tides\n\n> Tide tables.\n\n## Pages\n\n- [Ports](/ports.md): all of them\n"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Headings[0].Text, "-", file.Summary)
	for _, link := range file.Links {
		fmt.Println(link.Name, link.URL)
	}
	// Output:
	// Tides - Tide tables.
	// Ports /ports.md
}
