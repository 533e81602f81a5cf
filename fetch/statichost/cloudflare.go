package statichost

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/lazy"
)

const (
	workerFile = "_worker.js"
	routesFile = "_routes.json"

	maxPlainRules   = 2000
	maxPatternRules = 100
	maxHeaderBlocks = 100
	maxLine         = 2000
)

var (
	errLongLine  = fmt.Errorf("Cloudflare drops a line of more than %d characters", maxLine) //nolint:staticcheck // it starts with a name
	errIndexLoop = errors.New("the rule would loop, since Cloudflare strips index.html from a path, so it is dropped")
)

// pagesIgnores matches the files that Pages never uploads.
var pagesIgnores = lazy.Regexp(`(^(_routes\.json|functions|\.wrangler)|(^|/)(node_modules|\.git|\.DS_Store))(/|$)`)

func (s *Site) loadCloudflare() {
	w := readWrangler(s.project)
	ignored := func(name string) bool { return pagesIgnores().MatchString(name) }
	if w.isWorker {
		ignored = s.readIgnores(s.read(".assetsignore", s.build))
	}
	s.hides = func(name string) bool {
		top, _, _ := strings.Cut(name, "/")
		return slices.Contains([]string{redirectsFile, headersFile, workerFile, ".assetsignore", ".git"}, top) || ignored(name)
	}
	switch w.htmlHandling {
	case "none":
		s.find = s.exact
	case "force-trailing-slash", "drop-trailing-slash":
		s.find = func(p string) answer { return s.findRespelt(p, w.htmlHandling == "force-trailing-slash") }
	default:
		s.find = s.findOnCloudflare
	}
	s.missing = func(p string) answer {
		a := s.nearestErrorPage(p)
		if home := s.exact("/index.html"); home.given() && (w.notFound == "single-page-application" || !w.isWorker && a.file.name == "") {
			return home
		}
		return a
	}
	s.readCloudflareRedirects(w, s.missing("/").status == http.StatusOK)
	s.readHeaders(s.cloudflareBlock)
	if w.hasScript || s.build.has(workerFile) {
		s.routeWorker()
	} else {
		s.routeByName("functions")
	}
}

func (s *Site) findOnCloudflare(p string) answer {
	const status = http.StatusPermanentRedirect
	a := s.findTolerant(p, status)
	clean, isHTML := strings.CutSuffix(p, ".html")
	switch bare := strings.TrimSuffix(p, "/"); {
	case path.Base(bare) == "index" && (a.status != http.StatusOK || a.file.name == strings.TrimPrefix(p, "/")+".html"):
		return s.moved(path.Dir(bare)+"/", status)
	case a.status != http.StatusOK || !isHTML:
	case path.Base(clean) == "index":
		return s.moved(path.Dir(clean)+"/", status)
	case !s.exact(clean).given():
		return s.moved(clean, status)
	}
	return a
}

// findRespelt serves each page at one path, with or without a final slash, and redirects its other spellings.
func (s *Site) findRespelt(p string, slashed bool) answer {
	a := s.findAny(p)
	if own := cmp.Or(cleanURL("/"+a.file.name, slashed), "/"); strings.HasSuffix(a.file.name, ".html") && own != p {
		return s.moved(own, http.StatusTemporaryRedirect)
	}
	return a
}

func (s *Site) nearestErrorPage(p string) answer {
	for dir := path.Dir("/" + p); dir != "/"; dir = path.Dir(dir) {
		if a := s.exact(dir + "/404.html"); a.given() {
			return answer{status: http.StatusNotFound, file: a.file}
		}
	}
	return s.errorPage(p)
}

func (s *Site) readCloudflareRedirects(w wrangler, isApp bool) {
	lines, plain, patterns := map[string]int{}, 0, 0
	for at, line := range s.read(redirectsFile, s.build).lines() {
		words := fields(line)
		r, err := s.cloudflareRule(words, w.htmlHandling != "none")
		if utf8.RuneCountInString(line) > maxLine {
			err = errLongLine
		} else if first := lines[words[0]]; err == nil && first > 0 {
			err = fmt.Errorf("line %d already has a rule for this path", first)
		}
		if errors.Is(err, errIndexLoop) && (isApp && words[0] == "/*" && words[1] == "/index.html" || words[0]+"index.html" == words[1]) {
			continue // the host does that unasked
		} else if err != nil {
			s.refuse(at, err)
			continue
		}
		if patterns > 0 || strings.ContainsAny(words[0], "*:") {
			patterns++
		} else {
			plain++
		}
		switch {
		case patterns > maxPatternRules:
			s.report(KindBadRule, at, "Cloudflare reads only %d rules from the first pattern on, so this one and the rest are dropped; put plain rules first", maxPatternRules)
			return
		case patterns == 0 && plain == maxPlainRules+1:
			s.report(KindBadRule, at, "Cloudflare reads only %d plain rules, so those from here on are dropped", maxPlainRules)
		case patterns > 0 || plain <= maxPlainRules:
			r.at, lines[words[0]] = at, at.line
			s.rules = append(s.rules, r)
		}
	}
}

func (s *Site) cloudflareRule(words []string, stripsHTML bool) (r rule, err error) {
	if len(words) < 2 || len(words) > 3 {
		return r, errors.New(`the line is not "from to" or "from to status"`)
	}
	from, to := "/"+strings.TrimPrefix(words[0], "/"), words[1]
	if r.status, r.force = http.StatusFound, true; len(words) == 3 {
		r.status, _ = strconv.Atoi(words[2]) // 0 is refused below
	}
	toIndex := strings.HasSuffix(strings.TrimSuffix(to, ".html"), "/index")
	switch external := weburl.IsAbsolute(to); {
	case !slices.Contains([]int{200, 301, 302, 303, 307, 308}, r.status):
		return r, fmt.Errorf("the status %.20q is not 200, 301, 302, 303, 307 or 308", words[2])
	case weburl.IsAbsolute(words[0]):
		return r, errors.New("a rule may start only from a path, not from a URL with a host")
	case strings.Count(from, "*") > 1:
		return r, errors.New("a rule may have only one *")
	case !strings.HasPrefix(to, "/") && !strings.HasPrefix(to, "https://"):
		return r, errors.New(`the destination does not start with "/" or "https://"`)
	case external && r.status == http.StatusOK:
		return r, errors.New("status 200 needs a path on this site, not a URL")
	case !external && toIndex && (strings.HasSuffix(from, "/*") || stripsHTML && strings.HasSuffix(from, "/")):
		return r, errIndexLoop
	}
	r.source, r.to = s.rebase(from, to)
	r.pattern, err = splatPattern(r.source, "[^/]+")
	return r, err
}

func (s *Site) cloudflareBlock(line string) (sel selector, err error) {
	switch {
	case len(s.headers) == maxHeaderBlocks:
		return sel, fmt.Errorf("only %d blocks are read, so this one is dropped", maxHeaderBlocks)
	case strings.Count(line, "*") > 1 || strings.HasPrefix(line, "http://"):
		return sel, errors.New("a block's path may have only one *, and its URL must be https")
	}
	origin, from := cutOrigin(line)
	sel.source, _ = s.rebase(from, "")
	sel.conditions = s.atOrigin(origin)
	sel.pattern, err = splatPattern(sel.source, "[^/]+")
	return sel, err
}

// routeWorker lets a Worker answer what _routes.json gives it, or else anything.
func (s *Site) routeWorker() {
	var routes struct{ Include, Exclude []string }
	text, err := s.build.text(routesFile)
	if err != nil || json.Unmarshal([]byte(text), &routes) != nil {
		routes.Include, routes.Exclude = []string{"/*"}, nil
	}
	var except []codePath
	for _, route := range routes.Exclude[:min(len(routes.Exclude), maxPatternRules)] {
		if !strings.ContainsAny(strings.TrimSuffix(route, "*"), "*:([{") { // codeAt would take in too much
			except = append(except, codeAt(route, ""))
		}
	}
	for _, route := range routes.Include[:min(len(routes.Include), maxPatternRules)] {
		c := guardAt(route, "the Worker")
		c.except = except
		s.code = append(s.code, c)
	}
}

// A wrangler is what Cloudflare's project file says of a folder.
type wrangler struct {
	hasFolder bool
	// isWorker means static assets of a Worker, which share the rules of Pages.
	isWorker, hasScript    bool
	notFound, htmlHandling string
}

// wranglerKey finds a key in TOML and in JSON with comments alike.
var wranglerKey = lazy.Regexp(`(?:^|[\s{,\[."])(pages_build_output_dir|assets|main|not_found_handling|html_handling)"?\s*[=:\].]\s*["']?([\w-]*)`)

func readWrangler(project folder) (w wrangler) {
	var text string
	for _, name := range []string{"wrangler.jsonc", "wrangler.json", "wrangler.toml"} {
		found, _ := project.text(name) // without it, the defaults of Pages hold
		text = cmp.Or(text, found)
	}
	values := map[string]string{}
	for _, line := range (ruleFile{text: text}).lines() {
		for _, m := range wranglerKey().FindAllStringSubmatch(line, -1) {
			if !strings.HasPrefix(line, "//") {
				values[m[1]] = m[2]
			}
		}
	}
	_, isPages := values["pages_build_output_dir"]
	_, hasMain := values["main"]
	_, w.isWorker = values["assets"]
	w.hasFolder, w.hasScript = isPages || w.isWorker, w.isWorker && hasMain
	w.notFound, w.htmlHandling = values["not_found_handling"], values["html_handling"]
	return w
}
