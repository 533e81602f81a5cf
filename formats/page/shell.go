package page

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"
)

const (
	// littleText is the number of characters of content from which a page is
	// never a shell or a redirect.
	littleText = 100
	// maxPlaceholder is the most characters of a notice that a page is loading.
	maxPlaceholder = 60
	// maxRedirector is the most bytes of a script that only redirects.
	maxRedirector = 2 << 10
	// searchedText is the size of content past which no more signs are sought.
	// It is generous, since menus are part of it until they end.
	searchedText = 4 << 10
)

// signs gathers what tells a shell or a redirect from a short page.
type signs struct {
	scripted bool
	programs []Span // the inline scripts
	refresh  Meta
	fallback bool // whether refresh is in a noscript element

	objects int // images, frames and controls, which are content without text
	headed  bool

	mount        region
	mountObjects int // the most objects that leave it empty
	emptyMount   bool
}

func (s *signs) open(t *tag, x *text) {
	if !t.selfClosing {
		s.mount.descend(t)
	}
	if len(x.content) > searchedText || x.aside.isOpen() || x.noscript.isOpen() {
		return
	}
	switch t.kind {
	case atom.Img, atom.Video, atom.Audio, atom.Iframe, atom.Frame, atom.Object, atom.Embed, atom.Form:
		s.objects++
	case atom.H1, atom.H2, atom.H3:
		s.headed = true
	}
	if t.selfClosing || s.mount.isOpen() || !isMount(t) {
		return
	}
	s.mount.begin(t, len(x.content))
	if s.mountObjects = s.objects; t.kind != atom.Main {
		s.mountObjects++ // a logo or a spinner
	}
}

func (s *signs) close(t *tag, x *text) {
	if s.mount.endsAt(t) && s.objects <= s.mountObjects {
		if inside := x.from(s.mount.start); len(inside) < littleText*utf8.UTFMax && len(x.content) <= searchedText {
			s.emptyMount = s.emptyMount || isPlaceholder(string(inside), x.title)
		}
	}
}

// isMount reports whether t is where frameworks draw a whole application, as
// opposed to a widget such as fb-root or cookie-banner.
func isMount(t *tag) bool {
	switch t.kind {
	case atom.Main:
		return true
	case 0:
		return bytes.HasSuffix(t.name, []byte("-app")) || string(t.name) == "app-root" || string(t.name) == "app" || string(t.name) == "router-view"
	case atom.Div, atom.Section, atom.Picture:
		switch id, _ := t.lookup("id"); string(id) {
		case "root", "app", "application", "app-root", "react-root", "react-app", "q-app", "svelte", "__next", "__nuxt", "___gatsby", "__docusaurus", "splash":
			return true
		}
		return t.has("ng-view") || t.has("ui-view")
	}
	return false
}

// waiting matches the usual words for "loading" and "please wait".
var waiting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(\.\.\.|…)$|javascript|please wait|^\PL*(loading|chargement|cargando|carregando|caricamento|laden|lädt|laddar|ładowanie|yükleniyor|загрузка|завантаження)\PL*$|` +
		`wird geladen|読み込み中|加载中|正在加载|載入中|로딩 ?중|جار[يٍ]? التحميل|लोड हो रहा`)
})

// isPlaceholder reports whether s says nothing but the page's title, or that
// it is loading.
func isPlaceholder(s, title string) bool {
	s = strings.TrimSpace(strings.Replace(s, title, "", 1))
	return !strings.ContainsFunc(s, unicode.IsLetter) || utf8.RuneCountInString(s) <= maxPlaceholder && waiting().MatchString(s)
}

func (s *signs) finish(p *Page, x *text, source []byte) {
	if len(p.Content) >= littleText*utf8.UTFMax || utf8.RuneCountInString(p.Content) >= littleText {
		return
	}
	application := s.scripted && (s.emptyMount || x.plea && !s.headed)
	if !s.fallback || !application {
		p.Redirect = refreshTarget(s.refresh)
	}
	if p.Redirect == nil && !s.emptyMount {
		p.Redirect = scriptTarget(source, s.programs)
	}
	blank := p.Content == "" && s.objects == 0 && !x.menus
	loading := p.Content != "" && s.objects <= 1 && isPlaceholder(p.Content, "")
	p.shell = p.Redirect == nil && (application || s.scripted && (blank || loading))
}

// refreshTarget reads a value such as "0; url='/next'". Without a URL it only reloads.
func refreshTarget(refresh Meta) *Link {
	target := strings.TrimLeft(refresh.Content, "0123456789.;, \t\n")
	if name, value, ok := strings.Cut(target, "="); ok && strings.EqualFold(strings.TrimSpace(name), "url") {
		target = value
	}
	if target = strings.Trim(target, ` '"`); target == "" {
		return nil
	}
	return &Link{Href: target, Offset: refresh.Offset}
}

// navigation matches a change of location, and its target if that is a plain string.
var navigation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\blocation(?:(?:\.href|\.pathname)?\s*=|\.(?:replace|assign)\s*\()\s*(?:["']([^"'\\\n]+)["']\s*(?:[;)}\n]|$)|[^=\s])`)
})

func scriptTarget(source []byte, programs []Span) *Link {
	for _, program := range programs {
		if program.End-program.Start > maxRedirector {
			continue
		}
		code := source[program.Start:program.End]
		if match := navigation().FindSubmatchIndex(code); match != nil {
			return &Link{Href: string(navigation().Expand(nil, []byte("$1"), code, match)), Offset: program.Start + match[0]}
		}
	}
	return nil
}
