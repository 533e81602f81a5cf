// Package cli is the agentready command. It uses only the public API of the
// library.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"unicode"
)

// The exit statuses.
const (
	exitHeld       = 0
	exitFailed     = 1
	exitUsage      = 2
	exitUnassessed = 3
)

const usage = `agentready tells whether AI agents can really use a website.

Usage:
  agentready scan [flags] ORIGIN...     scan sites; example.com means https://example.com
  agentready validate [flags] PATH...   validate agents.json and .agf.yaml files, folders, or - for standard input
  agentready checks                     list the checks
  agentready explain CHECK[/RULE]       describe a check or one of its rules
  agentready diff [flags] OLD NEW       compare two files of stored reports
  agentready render [flags] REPORTS...  write stored reports in another format
  agentready version

Run "agentready COMMAND --help" for a command's flags.

Exit status: 0 the gate held; 1 it did not; 2 wrong usage or unreadable input;
3 a target could not be assessed and nothing failed.
`

// A console is the command's streams and environment.
type console struct {
	in       io.Reader
	out, err io.Writer
	getenv   func(string) string
}

// Main runs the command with the arguments of the process, and exits.
func Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt ends the program at once
	os.Exit(run(ctx, console{os.Stdin, os.Stdout, os.Stderr, os.Getenv}, os.Args[1:]))
}

func run(ctx context.Context, c console, args []string) int {
	if len(args) == 0 {
		fmt.Fprint(c.err, usage)
		return exitUsage
	}
	status, err := dispatch(ctx, c, args[0], args[1:])
	switch {
	case errors.Is(err, flag.ErrHelp):
		return exitHeld
	case err != nil:
		c.warn("%v", err)
		return exitUsage
	}
	return status
}

func dispatch(ctx context.Context, c console, command string, args []string) (int, error) {
	switch command {
	case "scan":
		return scan(ctx, c, args)
	case "validate":
		return validate(ctx, c, args)
	case "diff":
		return diff(c, args)
	case "render":
		return exitHeld, render(c, args)
	case "checks":
		return exitHeld, listChecks(c, args)
	case "explain":
		return exitHeld, explain(c, args)
	case "version", "--version":
		return exitHeld, printVersion(c, args)
	case "help", "--help", "-help", "-h":
		if len(args) > 0 && !strings.Contains(args[0], "help") {
			return dispatch(ctx, c, args[0], []string{"--help"})
		}
		_, err := fmt.Fprint(c.out, usage)
		return exitHeld, err
	}
	if strings.ContainsAny(command, ".:") {
		return 0, fmt.Errorf(`unknown command %q; to scan a site, run "agentready scan ORIGIN"`, command)
	}
	return 0, fmt.Errorf(`unknown command %q; run "agentready help"`, command)
}

// warn writes one line to standard error. File names and list entries may hold
// anything, so what is not printable is escaped.
func (c console) warn(format string, args ...any) {
	var line strings.Builder
	for _, r := range fmt.Sprintf(format, args...) {
		if unicode.IsPrint(r) {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	fmt.Fprintln(c.err, "agentready:", line.String())
}

// isTerminal reports whether w is a terminal that can move its cursor.
func (c console) isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	if !ok || c.getenv("TERM") == "dumb" {
		return false
	}
	info, err := f.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// open returns a named file, or standard input for "-".
func (c console) open(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(c.in), nil
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return nil, errors.Join(fmt.Errorf("%s is a folder, not a file", name), f.Close())
	}
	return f, nil
}
