// Bench measures agentready side by side with the libraries and the plain code
// that it is compared with. It is a module of its own, so that those libraries
// stay out of the library's go.mod. It runs on Linux, and sends traffic only to
// a loopback server that it starts.
//
//	go run . json [-source FILE]                   a large JSON description
//	go run . yaml [-source FILE -contract FILE]    a large YAML description
//	go run . tangled                               operations that reach most schemas
//	go run . rate [-sites N -source FILE]          many sites, one check
//	go run . suite [-sites N]                      many sites, the default suite
//	go run . process AGENTREADY AFDOCS             two commands on one site
//	go run . folder [-sites N]                     every link of a folder of N pages
//	go run . latency                               the default suite on a slow site
//	go run . memory [-sites N]                     N targets against a tenth as many
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
)

type options struct {
	source, contract string
	sites, runs      int
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: bench json|yaml|tangled|rate|suite|process|folder|latency|memory [flags]")
	}
	var opts options
	flags := flag.NewFlagSet(os.Args[1], flag.ExitOnError)
	flags.StringVar(&opts.source, "source", "", "an OpenAPI `FILE` to use in place of the built-in one")
	flags.StringVar(&opts.contract, "contract", "", "an agents.json `FILE` for that source")
	flags.IntVar(&opts.sites, "sites", 0, "the number of sites")
	flags.IntVar(&opts.runs, "runs", 7, "the runs of each side; the median is shown")
	_ = flags.Parse(os.Args[2:]) // it exits on an error
	if err := dispatch(os.Args[1], opts, flags.Args()); err != nil {
		log.Fatal(err)
	}
}

func dispatch(command string, opts options, args []string) error {
	switch command {
	case "json", "yaml", "tangled":
		return compareDocuments(command, opts)
	case "rate":
		return compareRates(opts)
	case "suite":
		return compareSuite(opts)
	case "process":
		return compareProcesses(opts, args)
	case "folder":
		return compareFolder(opts)
	case "latency":
		return measureLatency(opts)
	case "memory":
		return compareMemory(opts)
	case "side":
		return runSide(args)
	case "serve":
		return serve(args[0], args[1])
	}
	return fmt.Errorf("unknown measurement %q", command)
}
