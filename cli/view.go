package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/view"
	"github.com/agentready/agentready/score"
)

// viewFlags are those of scan that say where a page comes from.
var viewFlags = []string{"dir", "host", "map", "offline", "replay", "header", "timeout", "allow-private", "user-agent"}

func viewPage(ctx context.Context, c console, flags flagSet, args []string) (int, error) {
	all := newFlagSet("scan", "")
	s := &scanCommand{setup: newSetup(c, all)}
	s.register(all)
	s.registerRecordings(all)
	for _, name := range viewFlags {
		flags.Var(all.Lookup(name).Value, name, all.Lookup(name).Usage)
	}
	flags.Lookup("replay").Usage = "ask no site, and show what was recorded in `FILE`"
	client := flags.String("as", "", "show what `CLIENT` gives its model: claude-code (default) or opencode")
	format := flags.String("format", "text", "write `FORMAT`: text (default) or json")
	urls, err := flags.between(c, args, 1, 1, "it takes one URL")
	switch {
	case err != nil:
		return 0, err

	case *format != "text" && *format != "json":
		return 0, fmt.Errorf("unknown format %q; there are: text, json", *format)
	}
	profile, err := view.Named(*client)
	if err != nil {
		return 0, fmt.Errorf("--as: %w", err)
	}
	v, err := s.view(ctx, profile, urls[0])
	if errors.Is(err, errNoPage) {
		c.warn("%v", err)
		return exitUnassessed, nil
	} else if err != nil {
		return 0, err
	}
	for _, remark := range remarksOn(v, profile) {
		c.warn("%s", remark)
	}
	if *format == "json" {
		return exitHeld, json.NewEncoder(c.out).Encode(viewed{v.URL, profile.Name, v.Text, v.Cut != nil})
	}
	_, err = fmt.Fprintln(c.out, v.Text)
	return exitHeld, err
}

// viewed is the JSON form of a view.
type viewed struct {
	URL    string `json:"url"`
	Client string `json:"client"`
	Text   string `json:"text"`
	Cut    bool   `json:"cut"`
}

var errNoPage = errors.New("no page to show")

// view gets a page through a scan of its origin, whose one check only looks.
func (s *scanCommand) view(ctx context.Context, profile view.Profile, typed string) (v view.View, err error) {
	defer s.mounts.close()
	origin, err := agentready.Origin(typed)
	if err != nil {
		return v, err
	}
	site, address := origin, origin+"/"
	if _, rest, ok := strings.Cut(strings.Replace(typed, "://", "", 1), "/"); ok {
		address += rest
	}
	if s.folderSite != "" && strings.HasPrefix(address+"/", s.folderSite) {
		site = s.folderSite
	}
	s.sites.typed = []string{typed}
	if err := s.takeCredentials(); err != nil {
		return v, err
	}
	defer func() { err = s.closeRecordings(err) }()
	if s.replay.path != "" {
		if err := s.openReplay(ctx); err != nil {
			return v, fmt.Errorf("--replay: %w", err)
		}
		s.options = append(s.options, agentready.WithReplay(s.replay.reader))
		for recorded := range s.replay.reader.Sites() { // one may lie under a path
			if weburl.SameOrigin(recorded, origin) && (site == origin || strings.HasPrefix(address, recorded)) {
				site = recorded
			}
		}
	}
	missed := errors.New("the time ran out")
	look := check.Step{ID: "look", Weight: 1, Run: func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
		v, missed = profile.Get(ctx, target, address)
		return nil
	}}
	s.sites.typed, s.options = []string{site}, append(s.options,
		agentready.WithSuite(score.Suite{Name: "view", Version: "1.0.0"}),
		agentready.WithCheck(check.New(check.Meta{ID: "view", Version: "1.0.0"}, func() []check.Step { return []check.Step{look} })))
	scanner, err := s.prepare()
	if err == nil {
		_, err = scanner.Scan(ctx, site)
	}
	if err == nil && missed != nil {
		err = fmt.Errorf("%w: %w", errNoPage, missed)
	}
	return v, err
}

// remarksOn says what the model does not get.
func remarksOn(v view.View, profile view.Profile) (remarks []string) {
	if v.NotAsked != nil {
		remarks = append(remarks, fmt.Sprintf("this is the HTML, as asking for Markdown failed: %v", v.NotAsked))
	}
	if len(v.Dropped) > 0 {
		remarks = append(remarks, fmt.Sprintf("%s drops these elements: %s", profile.Client, strings.Join(v.Dropped, ", ")))
	}
	if v.Cut != nil {
		remarks = append(remarks, fmt.Sprintf("%s cuts the page after %s", profile.Client, v.Cut.Limit))
	}
	if v.Text == "" {
		remarks = append(remarks, "the model gets no text")
	}
	return remarks
}
