// Command agentready-fleet scans a list of sites on many machines, through one
// PostgreSQL database.
//
// Run "agentready-fleet help" for its commands and flags.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"syscall"
	"time"

	"github.com/agentready/agentready/cli"
	"github.com/agentready/agentready/fleet"
)

// The exit statuses are those of agentready.
const (
	exitOK         = 0
	exitUsage      = 2
	exitUnfinished = 3
)

const usage = `agentready-fleet scans a list of sites on many machines.

Usage:
  agentready-fleet enqueue --run NAME --input FILE   add the sites of a list to a run
  agentready-fleet work --run NAME [--until-done]    scan them; takes the flags of "agentready scan"
  agentready-fleet status --run NAME                 say how far the run is
  agentready-fleet retry --run NAME                  queue again what could not be assessed
  agentready-fleet export --run NAME                 write its reports, one a line

The database is $DATABASE_URL or --database.
Run "agentready-fleet COMMAND --help" for a command's flags.

Exit status: 0 done; 2 wrong usage, unreadable input or no database;
3 interrupted, a line names no site, or a site could not be scanned.
`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop()                      // a second signal ends the program at once
		time.Sleep(8 * time.Second) // only a blocked write or a silent database takes so long
		os.Exit(exitUnfinished)
	})
	c := &command{in: os.Stdin, out: os.Stdout, err: redactor{os.Stderr}}
	os.Exit(c.execute(ctx, os.Args[1:]))
}

// A command is one command line at work.
type command struct {
	in       io.Reader
	out, err io.Writer

	flags         *flag.FlagSet
	run, database string
	fleet         *fleet.Fleet // after open

	// These flags are of enqueue, and of work.
	input                   string
	keepPaths               bool
	scan                    cli.ScannerFlags
	untilDone, trustNetwork bool
}

// errUnfinished ends a command that has already said what it could not do.
var errUnfinished = errors.New("not all is done")

func (c *command) warn(format string, args ...any) {
	fmt.Fprintf(c.err, "agentready-fleet: "+format+"\n", args...)
}

func (c *command) execute(ctx context.Context, args []string) int {
	if len(args) == 0 {
		fmt.Fprint(c.err, usage)
		return exitUsage
	}
	switch err := c.dispatch(ctx, args[0], args[1:]); {
	case err == nil, errors.Is(err, flag.ErrHelp):
		return exitOK
	case errors.Is(err, errUnfinished):
		return exitUnfinished
	case ctx.Err() != nil:
		c.warn("interrupted")
		return exitUnfinished
	default:
		c.warn("%v", err)
		return exitUsage
	}
}

func (c *command) dispatch(ctx context.Context, name string, args []string) error {
	c.flags = flag.NewFlagSet(name, flag.ContinueOnError)
	c.flags.SetOutput(io.Discard)
	c.flags.StringVar(&c.run, "run", "", "the run's `NAME`")
	c.flags.StringVar(&c.database, "database", "", "the PostgreSQL database at `URL` (default: $DATABASE_URL)")
	switch name {
	case "enqueue":
		c.flags.StringVar(&c.input, "input", "", "read the sites from `FILE`, or - for standard input")
		c.flags.BoolVar(&c.keepPaths, "keep-paths", false, "scan each listed URL under its path, not its whole origin")
	case "work":
		c.scan.Register(c.flags)
		c.flags.BoolVar(&c.untilDone, "until-done", false, "end when the run is done, instead of waiting for more sites")
		c.flags.BoolVar(&c.trustNetwork, "trust-network", false, "store sites as unreachable even while no other site answers")
	case "help", "--help", "-help", "-h":
		if len(args) > 0 && args[0] != "--help" {
			return c.dispatch(ctx, args[0], []string{"--help"})
		}
		_, err := fmt.Fprint(c.out, usage)
		return err
	}
	do, known := map[string]func(context.Context) error{
		"enqueue": c.enqueue, "work": c.work, "status": c.status, "retry": c.retry, "export": c.export,
	}[name]
	if !known {
		return fmt.Errorf("unknown command %q: use enqueue, work, status, retry or export", name)
	}
	if err := c.open(ctx, args); err != nil {
		return err
	}
	defer c.fleet.Close()
	return do(ctx)
}

// open reads the flags, and opens the database.
func (c *command) open(ctx context.Context, args []string) error {
	err := c.flags.Parse(args)
	c.database = cmp.Or(c.database, os.Getenv("DATABASE_URL"))
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(c.out, "Usage: agentready-fleet %s [flags]\n\n", c.flags.Name())
		c.flags.VisitAll(func(f *flag.Flag) {
			value, purpose := flag.UnquoteUsage(f)
			fmt.Fprintf(c.out, "  --%-18s %s\n", f.Name+" "+value, purpose)
		})
		return err
	case err != nil:
		return fmt.Errorf("%w; see agentready-fleet %s --help", err, c.flags.Name())
	case c.flags.NArg() > 0:
		return fmt.Errorf("%s takes only flags, not %q", c.flags.Name(), c.flags.Arg(0))
	case c.run == "":
		return errors.New("name the run with --run")
	case c.database == "":
		return errors.New("name the database with DATABASE_URL or --database")
	}
	c.fleet, err = fleet.Open(ctx, c.database)
	return err
}

// A redactor masks the passwords in each write, as a message may quote a
// database that was typed in the wrong place.
type redactor struct{ w io.Writer }

var password = regexp.MustCompile(`(://[^:/\s]*:)[^\n]*(@)|(password\s*=\s*)(?:'(?:\\.|[^'])*'|[^\s&]+)`)

func (r redactor) Write(p []byte) (int, error) {
	_, err := r.w.Write(password.ReplaceAll(p, []byte("${1}${3}xxxxx${2}")))
	return len(p), err
}
