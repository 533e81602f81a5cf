package page

import (
	"slices"
	"unicode/utf8"

	"github.com/agentready/agentready/internal/lazy"
)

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
