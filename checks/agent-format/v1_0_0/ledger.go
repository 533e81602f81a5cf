package agentformat

import (
	"cmp"
	"context"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
)

// Pending is for validating the files of a folder so that each is judged once. It
// yields the names in fsys that need a report of their own, each with the context
// to validate it under before taking the next.
//
// An agent comes before its sub-agents, and a file is left out once a report has
// judged it, so a chain of agents takes linear time. A sub-agent with several
// parents is judged in the first one's report. Files of other formats keep their order.
func Pending(ctx context.Context, fsys fs.FS, names []string) iter.Seq2[context.Context, string] {
	return func(yield func(context.Context, string) bool) {
		l := &ledger{reports: map[string]string{}}
		within := context.WithValue(ctx, ledgerKey{}, l)
		for _, name := range parentsFirst(ctx, fsys, names) {
			if l.turnTo(name) && !yield(within, name) {
				return
			}
		}
	}
}

// A ledger knows which files of a folder have been judged. A nil one knows of none.
type ledger struct {
	mu      sync.Mutex
	current string            // the name that was yielded last
	prefix  string            // what reports put before a name
	reports map[string]string // for each path that is judged, the target of its report
}

type ledgerKey struct{}

// turnTo makes name the current file, and reports whether it is still to be judged.
func (l *ledger) turnTo(name string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.current = name
	return l.reports[l.prefix+name] == ""
}

// reportOn returns the target of the report that has judged a file, or "".
func (l *ledger) reportOn(file string) string {
	if l == nil {
		return ""
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.reports[file]
}

// enter notes that the report on the first of files has judged all that it could read.
func (l *ledger) enter(files []*file) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.prefix = strings.TrimSuffix(files[0].path, l.current)
	for _, f := range files {
		if !f.unread() {
			l.reports[f.path] = cmp.Or(l.reports[f.path], files[0].path)
		}
	}
}

// parentsFirst returns the names that no other refers to, and then the rest, each
// before those that it leads to unless they are on one cycle. It only chooses an
// order, so a file that it cannot read may as well refer to nothing.
func parentsFirst(ctx context.Context, fsys fs.FS, names []string) []string {
	children, isChild := map[string][]string{}, map[string]bool{}
	for _, name := range names {
		children[name] = sourcesOf(ctx, fsys, name)
		for _, child := range children[name] {
			isChild[child] = true
		}
	}
	var rest []string
	var visit func(name string)
	visit = func(name string) {
		if sources, unvisited := children[name]; unvisited {
			delete(children, name)
			for _, child := range sources {
				visit(child)
			}
			if isChild[name] {
				rest = append(rest, name)
			}
		}
	}
	for _, name := range names {
		visit(name)
	}
	slices.Reverse(rest)
	return append(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return isChild[name] }), rest...)
}

// sourcesOf returns the names of the sub-agent files that a file refers to.
func sourcesOf(ctx context.Context, fsys fs.FS, name string) (sources []string) {
	const largest = 4 << 20
	resp, err := fetch.FS(fsys).Fetch(ctx, fetch.Request{URL: name, MaxBytes: largest})
	if err != nil {
		return nil
	}
	root, _ := tree.ParseYAML(ctx, resp.Body, tree.Options{})
	for _, entry := range root.Find("/action_space/local_agents").Items() {
		if source, ok := (&subAgent{entry: entry}).relativeSource(); ok {
			sources = append(sources, path.Join(path.Dir(name), source))
		}
	}
	return sources
}
