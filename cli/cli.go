// Package cli is the agentready command. With it, a program of a few lines is an
// agentready that has checks of its own:
//
//	func main() { cli.Main(securityTxt{}, statusPage{}) }
//
// It uses only the public API of the library.
package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/checks"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/settings"
)

// The exit statuses.
const (
	exitHeld       = 0
	exitFailed     = 1
	exitUsage      = 2
	exitUnassessed = 3
)

// Main runs the command with the arguments and streams of the process, and
// exits. It ends on SIGINT or SIGTERM, and sets a soft memory limit unless
// GOMEMLIMIT does.
//
// The given checks join the built-in ones, as [Command.Registry] describes.
func Main(own ...check.Check) {
	c := console{in: os.Stdin, out: os.Stdout, err: os.Stderr, registry: settings.Registry(nil), ownsProcess: true}
	if err := c.registry.Register(own...); err != nil {
		c.warn("%v", err)
		os.Exit(exitUsage)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop()                      // a second signal ends the program at once
		time.Sleep(3 * time.Second) // only a blocked write takes so long
		os.Exit(exitUnassessed)
	})
	os.Exit(run(ctx, c, os.Args[1:]))
}

// A Command is the agentready command, to be run inside another program or a test.
type Command struct {
	// Registry holds its checks. The default is [checks.Registry]. Those that
	// are not built in join every suite, and are known to each subcommand and to
	// the settings file.
	Registry *check.Registry
	// A nil Stdin is empty, and what is written to a nil stream is discarded.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run runs one command line, such as {"scan", "example.com"}, and returns its
// exit status: 0 if the gate held, 1 if it did not, 2 for wrong usage or
// unreadable input, and 3 if a target could not be assessed or ctx ended.
//
// A read of Stdin that is blocked when ctx ends is left behind.
func (c Command) Run(ctx context.Context, args []string) int {
	return run(ctx, console{
		in: cmp.Or[io.Reader](c.Stdin, strings.NewReader("")), out: cmp.Or(c.Stdout, io.Discard), err: cmp.Or(c.Stderr, io.Discard),
		registry: settings.Registry(c.Registry),
	}, args)
}

// A subcommand returns its exit status, or an error that ends it with exitUsage.
type subcommand struct {
	name, arguments, purpose string
	run                      func(ctx context.Context, c console, flags flagSet, args []string) (int, error)
}

var subcommands = []subcommand{
	{"scan", "[flags] SITE...", "scan sites; example.com means https://example.com", scan},
	{"view", "[flags] URL", "print a page as an agent's model gets it", viewPage},
	{"validate", "[flags] PATH...", "validate files, folders, or - for standard input", validate},
	{"fix", "[flags] --dir DIR SITE | PATH...", "print the certain fixes as a patch, or --write them", fixFiles},
	{"draft", "agents-json|uaix [flags] OPENAPI", "write a first contract or manifest from an OpenAPI description", writeDraft},
	{"mcp", "[flags]", "serve scan, view, validate, explain and fix to a coding agent", serveMCP},
	{"checks", "[flags]", "list the checks", listChecks},
	{"explain", "CHECK[/RULE]", "describe a check or one of its rules", explain},
	{"diff", "[flags] OLD NEW", "compare two files of stored reports", diff},
	{"render", "[flags] REPORTS...", "write stored reports in another format", render},
	{"version", "", "print the version", printVersion},
}

func writeUsage(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "agentready tells whether AI agents can really use a website.\n\nUsage:\n")
	for _, sub := range subcommands {
		fmt.Fprintf(table, "  agentready %s %s\t%s\n", sub.name, sub.arguments, sub.purpose)
	}
	fmt.Fprint(table, `
Run "agentready COMMAND --help" for a command's flags.

Exit status: 0 the gate held; 1 it did not; 2 wrong usage or unreadable input;
3 a target could not be assessed and nothing failed.
`)
	return table.Flush()
}

func run(ctx context.Context, c console, args []string) int {
	if len(args) == 0 {
		_ = writeUsage(c.err) // there is nowhere to report that
		return exitUsage
	}
	status, err := dispatch(ctx, c, args[0], args[1:])
	switch {
	case errors.Is(err, flag.ErrHelp):
		return exitHeld
	case err != nil && ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx))):
		c.warn("interrupted")
		return exitUnassessed
	case err != nil:
		c.warn("%v", err)
		return exitUsage
	}
	return status
}

func dispatch(ctx context.Context, c console, command string, args []string) (int, error) {
	var names []string
	for _, sub := range subcommands {
		if names = append(names, sub.name); command == sub.name {
			return sub.run(ctx, c, newFlagSet(sub.name, sub.arguments), args)
		}
	}
	switch command {
	case "--version":
		return dispatch(ctx, c, "version", args)
	case "help", "--help", "-help", "-h":
		if len(args) > 0 && !strings.Contains(args[0], "help") {
			return dispatch(ctx, c, args[0], []string{"--help"})
		}
		return exitHeld, writeUsage(c.out)
	}
	if strings.ContainsAny(command, ".:") {
		return 0, fmt.Errorf(`unknown command %q; to scan a site, run "agentready scan SITE"`, command)
	}
	return 0, fmt.Errorf("unknown command %q. %s", command, new(prose.Speller).Hint(command, slices.Values(names), `Run "agentready help".`))
}

func printVersion(_ context.Context, c console, flags flagSet, args []string) (int, error) {
	if _, err := flags.between(c, args, 0, 0, "it takes no arguments"); err != nil {
		return 0, err
	}
	suite := checks.SuiteV2()
	_, err := fmt.Fprintf(c.out, "agentready %s (suite %s %s, report format %d, %s %s/%s)\n",
		buildVersion(), suite.Name, suite.Version, report.FormatVersion, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return exitHeld, err
}

// buildVersion returns the tag or pseudo-version that the go command records, unless
// it built outside version control or was told not to look.
func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// A flagSet takes flags before, between and after the arguments, and fails with
// one line.
type flagSet struct {
	*flag.FlagSet
	synopsis string
}

func newFlagSet(name, arguments string) flagSet {
	set := flag.NewFlagSet(name, flag.ContinueOnError)
	set.SetOutput(io.Discard)
	return flagSet{set, strings.TrimSpace("agentready " + name + " " + arguments)}
}

// parse returns the arguments that are not flags.
func (s flagSet) parse(c console, args []string) ([]string, error) {
	var rest []string
	for {
		switch err := s.Parse(args); {
		case errors.Is(err, flag.ErrHelp):
			s.help(c.out)
			return nil, err
		case err != nil:
			words := strings.NewReplacer("flag provided but not defined: -", "unknown flag --", "flag -", "--", ": -", ": --")
			return nil, fmt.Errorf(`%s; run "agentready %s --help"`, words.Replace(err.Error()), s.Name())
		}
		if taken := len(args) - s.NArg(); s.NArg() == 0 || taken > 0 && args[taken-1] == "--" {
			return append(rest, s.Args()...), nil
		}
		rest, args = append(rest, s.Arg(0)), s.Args()[1:]
	}
}

// has reports whether the flag was given.
func (s flagSet) has(name string) (given bool) {
	s.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	return given
}

// between is parse for a command that takes from least to most arguments. Why is for any other number.
func (s flagSet) between(c console, args []string, least, most int, why string) ([]string, error) {
	rest, err := s.parse(c, args)
	if err == nil && (len(rest) < least || len(rest) > most) {
		return nil, s.misused(why)
	}
	return rest, err
}

// misused returns the error for a wrong number of arguments.
func (s flagSet) misused(why string) error { return fmt.Errorf("%s; usage: %s", why, s.synopsis) }

func (s flagSet) help(w io.Writer) {
	fmt.Fprintf(w, "Usage: %s\n\n", s.synopsis)
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	s.VisitAll(func(f *flag.Flag) {
		if value, text := flag.UnquoteUsage(f); text != "" { // one without is taken, and has no effect
			fmt.Fprintf(table, "  --%s %s\t%s\n", f.Name, value, text)
		}
	})
	_ = table.Flush() // help that cannot be written cannot be reported either
}
