package page

import (
	"cmp"
	"strings"
)

// A Form is a form element.
type Form struct {
	// Action is as written. Method is in upper case, and GET by default.
	Action, Method string
	// Inputs are the names of its input, select, textarea and button elements,
	// with those that join it through their form attribute.
	Inputs []string
	// Tool is set if the form has a toolname or tooldescription attribute.
	Tool   *Tool
	Offset int
}

// A Tool is what a form declares to agents in a browser, by WebMCP.
type Tool struct {
	Name, Description string
	// Unnamed are the offsets of the form's required controls that have no name.
	Unnamed []int
}

// forms gathers forms and their controls, which may come in any order.
type forms struct {
	all      []Form
	byID     map[string]int
	controls []control
	inside   bool
}

// A control belongs to the form with the id in owner, or else to the one around it.
type control struct {
	name, owner    string
	around, offset int
}

func (f *forms) open(t *tag, offset int) {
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

func (f *forms) addControl(t *tag, offset int) {
	c := control{t.get("name"), t.get("form"), len(f.all) - 1, offset}
	if (f.inside || c.owner != "") && (c.name != "" || t.has("required") && !t.has("disabled")) {
		f.controls = keep(f.controls, c)
	}
}

func (f *forms) finish() []Form {
	for _, c := range f.controls {
		i, ok := c.around, true
		if c.owner != "" {
			i, ok = f.byID[c.owner]
		}
		if !ok {
			continue
		}
		if form := &f.all[i]; c.name != "" {
			form.Inputs = append(form.Inputs, c.name)
		} else if form.Tool != nil {
			form.Tool.Unnamed = append(form.Tool.Unnamed, c.offset)
		}
	}
	return f.all
}
