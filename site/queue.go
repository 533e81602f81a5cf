package site

import (
	"context"
	"iter"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/page"
)

const (
	// examined is the least links of a list that are held against robots.txt.
	examined = 1000
	// ahead is how many links are being opened at a time.
	ahead = 16
	// keptPages is how many answers from the web the scan keeps, for checks that read them again.
	keptPages = 48
)

// A node is one URL. Each hop of a redirect has its own, so that none is asked for twice.
type node struct {
	Link
	to *node // where it redirects or forwards to
	// hops counts the redirects that led here, and depth the links.
	hops, depth int
	queued      bool
	linked      bool  // links lead to it from home
	lastOn      *Page // so that a page which has it twice counts once
	byRefresh   bool
}

// A walker opens links. It opens several at once, and takes their answers in the
// order of its queue, so that nothing turns on timing.
type walker struct {
	*Gate
	nodes, earlier map[string]*node
	queue          []*node
	keep           int    // how many more answers the scan is to keep
	spent          error  // the limit that has ended all opening
	preview        string // an origin that stands for the scanned one
	// meet, if set, is given each answer that has a body.
	meet func(context.Context, *node, visit)
}

func newWalker(g *Gate) *walker { return &walker{Gate: g, nodes: map[string]*node{}} }

func (w *walker) node(url string) *node {
	n := w.nodes[url]
	if n != nil {
		return n
	}
	if n = w.earlier[url]; n == nil || !n.queued {
		n = &node{Link: Link{URL: url, Verdict: NotOpened}}
	}
	w.nodes[url] = n
	return n
}

// local returns url as the scanned site serves it. A folder stands for its host with
// and without "www.", under either scheme.
func (w *walker) local(url string) string {
	origin, path := split(url)
	if origin != w.origin && (origin == w.preview || w.target.Folder() != nil && withoutScheme(origin) == withoutScheme(w.origin)) {
		return w.origin + path
	}
	return url
}

// open queues n, unless it is refused.
func (w *walker) open(ctx context.Context, n *node) {
	if n.queued {
		return
	}
	refuses := w.Refuses
	if n.hops > 0 {
		refuses = w.refusesHop
	}
	if n.Refusal, n.Rule = refuses(ctx, n.URL); n.Refusal == "" {
		n.queued, w.queue = true, append(w.queue, n)
	}
}

// choose queues a sample of the links of a list that may be opened.
func (w *walker) choose(ctx context.Context, list iter.Seq[Link], sample int) (entries []entry, listed int) {
	entries, listed = rank(ctx, w.within(list), max(sample, examined))
	for i := 0; i < len(entries) && ctx.Err() == nil; i++ {
		n := w.node(entries[i].url)
		switch origin, _ := split(n.URL); {
		case sample > 0:
			if w.open(ctx, n); n.queued {
				sample--
			}
		case !n.queued && origin == w.origin: // on another, that would take its robots.txt
			n.Refusal, n.Rule = w.Refuses(ctx, n.URL)
		}
		entries[i].node = n
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return e.node == nil }), listed
}

// within leaves out the links to other sites, unless they may be opened.
func (w *walker) within(list iter.Seq[Link]) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		last, owned := "", false
		for link := range list {
			link.URL = w.local(link.URL)
			if origin, _ := split(link.URL); origin != last {
				last, owned = origin, w.target.Probing() || w.owns(origin)
			}
			if owned && !yield(link) {
				return
			}
		}
	}
}

// drain opens all that is queued, and all that this leads to.
func (w *walker) drain(ctx context.Context) {
	var answers []chan visit // for the start of the queue
	for ; len(w.queue) > 0; w.queue, answers = w.queue[1:], answers[1:] {
		for len(answers) < min(ahead, len(w.queue)) {
			answer, url := make(chan visit, 1), w.queue[len(answers)].URL
			keep := w.keep > 0 && w.target.Folder() == nil
			if answers, w.keep = append(answers, answer), w.keep-1; w.spent != nil {
				answer <- visit{verdict: NotOpened, err: w.spent}
			} else {
				go func() { answer <- w.visit(ctx, url, keep) }()
			}
		}
		w.take(ctx, w.queue[0], <-answers[0])
	}
}

func (w *walker) take(ctx context.Context, n *node, v visit) {
	n.Verdict, n.Err, n.Wall, n.byRefresh = v.verdict, v.err, v.wall, v.page != nil
	switch {
	case v.verdict == NotOpened && v.err == nil:
		n.Refusal = RefusedQuery
	case v.verdict == NotOpened:
		n.Refusal, w.spent = RefusedLimit, v.err
	case v.next != "" && n.hops < w.target.Limits().Redirects:
		if n.to = w.node(w.local(v.next)); !n.to.queued {
			n.to.hops, n.to.depth, n.to.linked = n.hops+1, n.depth, n.linked || n.to.linked
			w.open(ctx, n.to)
		}
	case v.next != "":
		n.to = n
	case v.verdict == Alive:
		n.At = nil // a large site's places would fill the memory
	}
	if v.doc == nil {
		return
	}
	if n.MediaType = v.doc.MediaType(); w.meet != nil {
		w.meet(ctx, n, v)
	}
}

// settle returns n with the verdict of the end of its redirects.
func (w *walker) settle(ctx context.Context, n *node) Link {
	link, end := n.Link, n
	for hops := 0; end.to != nil; hops, end = hops+1, end.to {
		if hops == w.target.Limits().Redirects {
			link.Verdict, link.Err = Dead, &fetch.Error{URL: n.URL, Cause: fetch.CauseRedirect, Err: fetch.ErrRedirectLoop}
			return link
		}
	}
	link = end.Link
	link.URL, link.At, link.From, link.OnHome = n.URL, n.At, n.From, n.OnHome
	switch {
	case end == n || SamePage(n.URL, end.URL):
	case end.Verdict == NotOpened && page.NamesSignIn(end.URL):
		link.Verdict, link.Wall, link.Refusal, link.Err = Walled, page.WallSignIn, "", wallError(n.URL, page.WallSignIn)
	case end.Verdict == Alive && !n.byRefresh && !w.isHome(n.URL) && w.takesTheLost(ctx, end.URL):
		link.Verdict, link.Page, link.Err = Dead, nil, &check.AbsentError{URL: n.URL, Reason: evidence.LookupCatchAll}
	}
	link.IsPage = link.Page != nil || link.Verdict == NotOpened && MayBePage(end.URL) && w.isOwnPage(end.URL)
	return link
}

// isOwnPage reports whether a page at url would be one of the site's.
func (w *walker) isOwnPage(url string) bool { return w.owns(url) && w.isBelowBase(url) }

func (w *walker) isHome(url string) bool {
	return SamePage(url, w.homeURL) || SamePage(url, w.target.Home())
}

// report says what became of the entries of a list.
func (w *walker) report(ctx context.Context, entries []entry, listed int) Survey {
	slices.SortFunc(entries, func(a, b entry) int { return a.index - b.index })
	s := Survey{Listed: listed, Links: make([]Link, len(entries))}
	for i, e := range entries {
		s.Links[i] = w.settle(ctx, e.node)
		s.Links[i].URL, s.Links[i].At = e.url, e.at
	}
	return s
}

func (w *walker) survey(ctx context.Context, list iter.Seq[Link]) Survey {
	entries, listed := w.choose(ctx, list, w.target.Sample())
	w.drain(ctx)
	return w.report(ctx, entries, listed)
}
