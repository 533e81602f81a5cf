package agentformat

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/agentready/agentready/check"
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
		reports := new(sync.Map)
		for _, name := range parentsFirst(ctx, fsys, names) {
			if l := (ledger{name: name, reports: reports}); l.reportOn(name) == "" && !yield(context.WithValue(ctx, ledgerKey{}, l), name) {
				return
			}
		}
	}
}

// Affected returns the changed names, and then the agents among all that lead to one of
// them, through any number of sub-agents. A change may break those, too.
func Affected(ctx context.Context, fsys fs.FS, changed, all []string) []string {
	_, parents := references(ctx, fsys, all)
	affected, met := slices.Clone(changed), map[string]bool{}
	for _, name := range changed {
		met[name] = true
	}
	for i := 0; i < len(affected); i++ {
		for _, parent := range parents[affected[i]] {
			if !met[parent] {
				met[parent], affected = true, append(affected, parent)
			}
		}
	}
	return affected
}

// A ledger knows which files of a folder have been judged. The zero one knows of none.
type ledger struct {
	name    string    // of the file whose turn it is
	prefix  string    // what its report puts before a name
	reports *sync.Map // for each name that is judged, the target of its report
}

type ledgerKey struct{}

func ledgerOf(ctx context.Context, target string) ledger {
	l, _ := ctx.Value(ledgerKey{}).(ledger)
	l.prefix, l.reports = strings.TrimSuffix(target, l.name), cmp.Or(l.reports, new(sync.Map))
	return l
}

// reportOn returns the target of the report that has judged a file, or "".
func (l ledger) reportOn(file string) string {
	entry, _ := l.reports.Load(strings.TrimPrefix(file, l.prefix))
	target, _ := entry.(string)
	return target
}

// enter notes that the report on the first of files has judged all that it could read.
func (l ledger) enter(files []*file) {
	for _, f := range files {
		if !f.unread() {
			l.reports.LoadOrStore(strings.TrimPrefix(f.path, l.prefix), files[0].path)
		}
	}
}

// parentsFirst returns the names that no other refers to, and then the rest, each
// before those that it leads to unless they are on one cycle. It only chooses an
// order, so a file that it cannot read may as well refer to nothing.
func parentsFirst(ctx context.Context, fsys fs.FS, names []string) []string {
	children, parents := references(ctx, fsys, names)
	isChild := func(name string) bool { return parents[name] != nil }

	var rest []string
	var visit func(name string)
	visit = func(name string) {
		if sources, unvisited := children[name]; unvisited {
			delete(children, name)
			for _, child := range sources {
				visit(child)
			}
			if isChild(name) {
				rest = append(rest, name)
			}
		}
	}
	for _, name := range names {
		visit(name)
	}
	slices.Reverse(rest)
	return append(slices.DeleteFunc(slices.Clone(names), isChild), rest...)
}

// references returns the sub-agent files that each of the named files refers to, and the reverse.
func references(ctx context.Context, fsys fs.FS, names []string) (children, parents map[string][]string) {
	const largest = 4 << 20
	children, parents = map[string][]string{}, map[string][]string{}
	for _, name := range names {
		children[name] = nil
		doc := &check.Document{URL: name}
		if resp, err := fetch.FS(fsys).Fetch(ctx, fetch.Request{URL: name, MaxBytes: largest}); err == nil {
			doc.Body = resp.Body
		}
		if !bytes.Contains(doc.Text(), []byte("local_agents")) {
			continue
		}
		root, _ := doc.Tree(ctx)
		for _, entry := range root.Find("/action_space/local_agents").Items() {
			if child, ok := (&subAgent{entry: entry}).resolve(doc); ok {
				children[name], parents[child] = append(children[name], child), append(parents[child], name)
			}
		}
	}
	return children, parents
}
