package page

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/agentready/agentready/internal/lazy"
)

const (
	// littleText is the number of characters of content from which a page is
	// never a shell or a redirect.
	littleText = 100
	// maxPlaceholder is the most characters of a notice that a page is loading.
	maxPlaceholder = 60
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

	objects  int // images, frames and forms, which are content without text
	headings int
	spinners int

	mount   region
	atMount struct{ objects, headings, spinners int }
	// emptyMount is set by an element that only frameworks have, and emptyMain by
	// one that any page may.
	emptyMount, emptyMain bool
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
		s.headings++
	}
	if !t.selfClosing && !s.mount.isOpen() && isMount(t) {
		s.mount.begin(t, len(x.content))
		s.atMount.objects, s.atMount.headings, s.atMount.spinners = s.objects, s.headings, s.spinners
	}
	if isSpinner(t) {
		s.spinners++
	}
}

func (s *signs) close(t *tag, x *text) {
	if !s.mount.endsAt(t) || len(x.content) > searchedText {
		return
	}
	inside := bytes.TrimSpace(x.from(s.mount.start))
	objects, headed := s.objects-s.atMount.objects, s.headings > s.atMount.headings
	if t.kind == atom.Main {
		s.emptyMain = s.emptyMain || objects == 0 && isPlaceholder(inside, headed)
		return
	}
	splash := !headed && (string(inside) == x.title || s.spinners > s.atMount.spinners && utf8.RuneCount(inside) <= maxPlaceholder)
	s.emptyMount = s.emptyMount || objects <= 1 && (splash || isPlaceholder(inside, headed)) // the object is a logo
}

// isMount reports whether t is where frameworks draw a whole application, as
// opposed to a widget such as fb-root or cookie-banner.
func isMount(t *tag) bool {
	switch t.kind {
	case atom.Main:
		return true
	case 0:
		return bytes.HasSuffix(t.name, []byte("-app")) || string(t.name) == "app-root" || string(t.name) == "app" || string(t.name) == "router-view"
	case atom.Div, atom.Section:
		switch id, _ := t.lookup("id"); string(id) {
		case "root", "app", "application", "app-root", "react-root", "react-app", "q-app", "svelte", "__next", "__nuxt", "___gatsby", "__docusaurus":
			return true
		}
		return t.has("ng-view") || t.has("ui-view")
	}
	return false
}

// isSpinner reports whether t is named as what is shown while a page loads.
func isSpinner(t *tag) bool {
	return slices.ContainsFunc([]string{"spinner", "loading", "splash", "skeleton"}, func(word string) bool {
		return t.mayMention(word) && (t.holds("id", word) || t.holds("class", word))
	})
}

// waiting matches the usual words for "loading", and a request for JavaScript.
var waiting = lazy.Regexp(`(?i)^\PL*(loading( (the|your) .*| app\w*)?|chargement|cargando|carregando|caricamento|laden|lädt|laddar|ładowanie|yükleniyor|загрузка|завантаження)\PL*$|` +
	`please wait|wird geladen|読み込み中|加载中|正在加载|載入中|로딩 ?중|جار[يٍ]? التحميل|लोड हो रहा|` +
	`(enable|turn on|requires|a[ck]tiv\w+|without) javascript|javascript (is )?(required|disabled|aktivieren)`)

// isPlaceholder reports whether s says nothing, or only that the page is loading.
// Outside a heading, so does a phrase in any language that trails off.
func isPlaceholder(s []byte, headed bool) bool {
	trailsOff := bytes.HasSuffix(s, []byte("...")) || bytes.HasSuffix(s, []byte("…"))
	return utf8.RuneCount(s) <= maxPlaceholder && (!bytes.ContainsFunc(s, unicode.IsLetter) || trailsOff && !headed || waiting().Match(s))
}

func (s *signs) finish(p *Page, x *text, source []byte) {
	outside := len(p.Content) - x.fallback
	p.InNoscript = s.scripted && outside < littleText && outside < x.fallback
	if len(p.Content) >= littleText*utf8.UTFMax || utf8.RuneCountInString(p.Content) >= littleText {
		return
	}
	headed := s.headings > 0
	mounted := s.emptyMount || s.emptyMain && !headed
	application := s.scripted && (mounted || x.plea && !headed)
	if !s.fallback || !application {
		p.Redirect = refreshTarget(s.refresh)
	}
	if p.Redirect == nil && !mounted && (!headed || strings.Contains(strings.ToLower(p.Content), "redirect")) {
		p.Redirect = scriptTarget(source, s.programs)
	}
	blank := p.Content == "" && s.objects == 0 && !x.menus
	loading := (p.Content != "" || s.spinners > 0) && s.objects <= 1 && isPlaceholder([]byte(p.Content), headed)
	p.shell = p.Redirect == nil && (application || s.scripted && (blank || loading))
}

// A panel is the open tab or accordion panel, which a script may be left to fill.
type panel struct {
	region
	offset int
	filled bool // by something other than text
}

func (p *panel) open(t *tag, offset int, x *text) {
	switch p.descend(t); {
	case p.isOpen():
		p.filled = p.filled || t.kind != atom.Div && t.kind != atom.Span
	case x.aside.isOpen() || !t.mayMention("role"):
	case t.get("role") == "tabpanel", t.get("role") == "region" && t.has("hidden") && t.has("aria-labelledby"):
		p.begin(t, x.length)
		p.offset, p.filled = offset, false
	}
}

func (p *panel) endsEmpty(t *tag, x *text) bool {
	return p.endsAt(t) && !p.filled && x.length == p.start
}

// A Wall is what stands in the place of a page.
type Wall string

// The walls.
const (
	WallSignIn    Wall = "sign-in"
	WallConsent   Wall = "consent"
	WallChallenge Wall = "challenge"
)

// maxWall is the most characters that a wall has to say.
const maxWall = 600

var (
	proveHuman = lazy.Regexp(`(?i)human|robot|captcha|verif|security check|mensch`)
	agreement  = lazy.Regexp(`(?i)^\W*(i |alle |tout )?(accept|agree|allow|akzeptier|zustimm|acept|accett|aceit|akkoord)`)
	cookies    = lazy.Regexp(`(?i)cookies|consent|einwilligung`)
)

// wall tells a wall by how little it says beside what it asks for.
func (f *forms) wall(p *Page) Wall {
	if len(p.Content) > 3*maxWall*utf8.UTFMax {
		return ""
	}
	var password, fields, agree bool
	for _, c := range f.controls {
		if !c.Hidden && !c.aside {
			password, fields = password || c.Type == "password", fields || !c.IsButton() && c.Type != "checkbox"
			agree = agree || c.Offset > f.headline && agreement().MatchString(c.words) // a page begins after a banner
		}
	}
	switch length := utf8.RuneCountInString(p.Content); {
	case password && length <= maxWall:
		return WallSignIn
	case f.captcha && !fields && length <= maxWall && proveHuman().MatchString(p.Title+" "+p.Content):
		return WallChallenge
	case agree && !fields && length <= 3*maxWall && len(p.Anchors) <= 8 && cookies().MatchString(p.Content) && asksFirst(p):
		return WallConsent
	}
	return ""
}

// asksFirst tells a consent page, which starts with its request, from a short page that ends with a banner.
func asksFirst(p *Page) bool {
	return cookies().FindStringIndex(p.Content)[0] < littleText*2 && slices.ContainsFunc(p.Forms, func(form Form) bool {
		return slices.ContainsFunc(form.Controls, Control.IsButton)
	})
}

var errorWords = lazy.Regexp(`(?i)\b404\b|not (be )?found|(not|n.t) exist|nicht gefunden|introuvable|non trouvée|no encontrada|não encontrada|` +
	`non trovata|niet gevonden|nie znaleziono|bulunamadı|не найдена|見つかりません|未找到|不存在|找不到|찾을 수 없`)

// NamesAnError reports whether text says, in one of the commonest languages, that a page was not found.
func NamesAnError(text string) bool { return errorWords().MatchString(text) }

var signInPath = lazy.Regexp(`(?i)//[^/]+/([^?]*[/-])?(log[-_]?[io]n|sign[-_]?(in|up)|register|sso|o?auth2?|authorize)([/?.]|$)`)

// NamesSignIn reports whether the path of a URL is one at which sites ask for that.
func NamesSignIn(url string) bool { return signInPath().MatchString(url) }
