package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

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

// noArguments parses the flags of a command that takes nothing else.
func (s flagSet) noArguments(c console, args []string) error {
	rest, err := s.parse(c, args)
	if err == nil && len(rest) > 0 {
		return s.misused("it takes no arguments")
	}
	return err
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
