package internal

import (
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
	"github.com/agentready/agentready/fetch/weburl"
)

// judgePaths reports whether d describes anything, and whether the rest of it is
// worth judging.
func judgePaths(d *description, out *check.Outcome) (describes, judged bool) {
	paths, webhooks := d.Root.Get("paths"), d.Root.Get("webhooks")
	optional := d.AtLeast(1) && (webhooks.IsSet() || d.Root.Get("components").IsSet())
	switch {
	case paths.IsSet() && paths.Kind() != tree.Object:
		out.Report(ruleNoPaths, paths, "paths is %s, not an object", schema.Article(paths.Kind()))
		return false, false
	case !paths.IsSet() && !optional:
		out.Report(ruleNoPaths, paths, "the description has no paths")
		return false, false
	case len(d.Entries())+len(d.Gaps)+webhooks.Len() == 0:
		out.Report(ruleNoOperations, paths, "the description has no operation for an agent to call")
		return false, d.validator != nil
	}
	for path, item := range paths.Members() {
		switch {
		case !d.reader.Spend(0):
			return true, true
		case strings.HasPrefix(path, "x-"):
		case !strings.HasPrefix(path, "/"):
			out.Report(ruleInvalidPart.WithFix(startPathWithSlash), item.Key(), "the path %q does not start with /", path)
		case item.IsSet() && item.Kind() != tree.Object:
			out.Report(ruleInvalidPart.WithFix("Make it an object that maps methods to operations."), item, "the path %q is %s, not an object", path, schema.Article(item.Kind()))
		}
	}
	return true, true
}

const startPathWithSlash = "Start it with a slash, and put the host in servers."

func judgeInfo(d *description, out *check.Outcome) {
	info := d.Root.Get("info")
	if info.Kind() != tree.Object {
		out.Report(ruleNoInfo, info, "the description has no info object")
		return
	}
	for _, member := range [...]string{"title", "version"} {
		if value := info.Get(member); !value.IsSet() || strings.TrimSpace(value.Scalar()) == "" {
			out.Report(ruleInvalidPart.WithFix("Give the API's %s in info.%[1]s.", member), value, "info has no %s", member)
		}
	}
}

func judgeServers(d *description, target *check.Target, out *check.Outcome) {
	var local []tree.Node
	servers := d.Root.Get("servers")
	count := servers.Len()
	if host := d.Root.Get("host"); d.Swagger() {
		if count = 1; weburl.IsLocal("http://" + host.Text()) {
			local = append(local, host)
		}
	} else if servers.IsSet() && servers.Kind() != tree.Array {
		out.Report(ruleInvalidPart.WithFix(`Write it as [{"url": "…"}].`), servers, "servers is %s, not an array", schema.Article(servers.Kind()))
	}
	for _, server := range servers.Items() {
		if !d.reader.Spend(1) {
			return
		}
		if url := server.Get("url"); url.Kind() != tree.String {
			out.Report(ruleInvalidPart.WithFix(`Write it as {"url": "…"}.`), server, "a server has no url")
		} else if weburl.IsLocal(withDefaults(server, ruleInvalidPart, out)) {
			local = append(local, url)
		}
	}
	if len(local) > 0 && len(local) >= count && !target.Local() && !weburl.IsLocal(target.URL()) {
		out.Report(ruleLocalServer, local[0], "agents cannot reach %s, and the description names no other server", local[0].Text())
	}
}

// withDefaults returns a server's URL with its variables filled in, or "". It
// raises undefined for a variable that has no value.
func withDefaults(server tree.Node, undefined check.Rule, out *check.Outcome) string {
	url, variables := server.Get("url"), server.Get("variables")
	const longest = 2048
	var b strings.Builder
	for rest := url.Text(); b.Len() < longest && len(rest) < longest; {
		literal, opened, _ := strings.Cut(rest, "{")
		variable, after, closed := strings.Cut(opened, "}")
		if b.WriteString(literal); !closed {
			return b.String()
		}
		value := variables.Get(variable).Get("default")
		if !value.IsSet() {
			out.Report(undefined.WithFix("Give it a default under the server's variables."), url, "the server's variable {%s} has no value", variable)
			break
		}
		b.WriteString(prose.Clip(value.Scalar(), longest))
		rest = after
	}
	return ""
}

func judgeRepeats(d *description, out *check.Outcome) {
	room := 5000 // far more than a report keeps
	for again := range d.Root.Repeats() {
		if room--; room < 0 || !d.reader.Spend(0) {
			return
		}
		out.Report(d.invalid.WithFix("Merge the two, or remove one."), again, "%q is given twice, and most parsers keep only the last", again.Text())
	}
}
