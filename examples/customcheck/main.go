// Customcheck is an agentready command with a check of its own, for
// security.txt. The check joins the default suite.
//
//	go run ./examples/customcheck scan example.com
//	go run ./examples/customcheck explain security-txt
package main

import "github.com/agentready/agentready/cli"

func main() { cli.Main(securityTxt{}) }
