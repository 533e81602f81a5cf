// Command agentready tells whether AI agents can really use a website.
//
// Run "agentready help" for its commands and flags.
package main

import "github.com/agentready/agentready/cli"

func main() { cli.Main() }
