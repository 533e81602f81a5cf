package page

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// A Form is a form element.
type Form struct {
	// Action is as written. Method is in upper case, and GET by default.
	Action, Method string
	// Controls are its input, select, textarea and button elements, with those that
	// join it through their form attribute.
	Controls []Control
	// Inputs are the names of those that have one.
	Inputs []string
	// Captcha is set if it has such a widget.
	Captcha bool
	// Tool is set if the form has a toolname or tooldescription attribute.
	Tool   *Tool
	Offset int
}

// A Control is a field or a button.
type Control struct {
	// Name is its name attribute. Type is that of an input, in lower case, or else the element's name.
	Name, Type string
	// Labelled is set if it has an accessible name, by a label, ARIA, a title, a
	// placeholder, or what a button holds.
	Labelled bool
	// Hidden is set if it is out of sight or reach by its type or an attribute, or lies under such an element.
	Hidden   bool
	Required bool
	Offset   int

	id, owner string // it belongs to the form whose id is owner, or else to the one around it
	around    int
	words     string // of a button
	aside     bool   // it is in a header, a menu or a dialog
}

// IsButton reports whether c is pressed, not filled in.
func (c Control) IsButton() bool {
	return slices.Contains([]string{"button", "submit", "reset", "image"}, c.Type)
}

// A Tool is what a form declares to agents in a browser, by WebMCP.
type Tool struct{ Name, Description string }

// forms gathers forms and their controls, which may come in any order.
type forms struct {
	all      []Form
	byID     map[string]int
	controls []Control
	labelled map[string]bool // the ids that labels are for
	inside   bool
	captcha  bool // anywhere on the page
	headline int  // the offset of the last h1

	hidden, label, button region
	buttonAt              int // in controls
	buttonText            int // in text.content
}

func (f *forms) open(t *tag, offset int, x *text) {
	if !t.isVoid() {
		if f.hidden.descend(t); !f.hidden.isOpen() && t.hides() {
			f.hidden.begin(t, 0)
		}
	}
	if f.button.isOpen() && hasName(t, "alt") {
		f.controls[f.buttonAt].Labelled = true
	}
	switch t.kind {
	case atom.H1:
		f.headline = offset
	case atom.Form:
		f.addForm(t, offset)
	case atom.Label:
		if f.label.begin(t, 0); f.labelled == nil {
			f.labelled = map[string]bool{}
		}
		f.labelled[t.get("for")] = true
	case atom.Input, atom.Select, atom.Textarea, atom.Button:
		f.addControl(t, offset, x)
	case atom.Div:
		if t.mayMention("data-sitekey") && t.has("data-sitekey") {
			if f.captcha = true; f.inside {
				f.all[len(f.all)-1].Captcha = true
			}
		}
	}
}

func hasName(t *tag, by string) bool {
	return cmp.Or(t.get("aria-label"), t.get("aria-labelledby"), t.get("title"), t.get(by)) != ""
}

func (f *forms) addForm(t *tag, offset int) {
	if f.inside || len(f.all) == maxElements { // browsers ignore a form inside a form
		return
	}
	if f.byID == nil {
		f.byID = map[string]int{}
	}
	id := t.get("id")
	if _, taken := f.byID[id]; !taken {
		f.byID[id] = len(f.all)
	}
	form := Form{Action: t.get("action"), Method: strings.ToUpper(cmp.Or(t.get("method"), "GET")), Offset: offset}
	if t.has("toolname") || t.has("tooldescription") {
		form.Tool = &Tool{Name: t.get("toolname"), Description: t.get("tooldescription")}
	}
	f.all, f.inside = append(f.all, form), true
}

func (f *forms) addControl(t *tag, offset int, x *text) {
	if len(f.controls) == maxElements {
		return
	}
	c := Control{
		Name: t.get("name"), Type: t.kind.String(), Required: t.has("required") && !t.has("disabled"), Offset: offset,
		id: t.get("id"), owner: t.get("form"), around: -1, aside: x.aside.isOpen() || x.header.isOpen(),
	}
	if f.inside {
		c.around = len(f.all) - 1
	}
	namedBy := "placeholder"
	if t.kind == atom.Input {
		c.Type = strings.ToLower(cmp.Or(t.get("type"), "text"))
	}
	switch c.Type {
	case "image":
		namedBy = "alt"
	case "submit", "reset", "button":
		namedBy, c.words = "value", t.get("value")
	}
	c.Labelled = f.label.isOpen() || hasName(t, namedBy) && (t.kind != atom.Button || hasName(t, "title")) || c.Type == "submit" || c.Type == "reset"
	c.Hidden = f.hidden.isOpen() || t.hides() || c.Type == "hidden" || t.get("tabindex") == "-1"
	if f.controls = append(f.controls, c); t.kind == atom.Button && !t.selfClosing {
		f.button.begin(t, x.length)
		f.buttonAt, f.buttonText = len(f.controls)-1, len(x.content)
	}
}

func (f *forms) close(t *tag, x *text) {
	f.inside = f.inside && t.kind != atom.Form
	f.hidden.endsAt(t)
	f.label.endsAt(t)
	if f.button.endsAt(t) && x.length > f.button.start {
		words := x.from(f.buttonText)
		f.controls[f.buttonAt].Labelled, f.controls[f.buttonAt].words = true, string(words[:min(len(words), maxPlaceholder)])
	}
}

func (f *forms) finish() []Form {
	for _, c := range f.controls {
		i, ok := c.around, c.around >= 0
		if c.owner != "" {
			i, ok = f.byID[c.owner]
		}
		if !ok {
			continue
		}
		c.Labelled = c.Labelled || c.id != "" && f.labelled[c.id]
		if f.all[i].Controls = append(f.all[i].Controls, c); c.Name != "" {
			f.all[i].Inputs = append(f.all[i].Inputs, c.Name)
		}
	}
	return f.all
}
