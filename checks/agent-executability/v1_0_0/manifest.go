package executability

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/actions"
	"github.com/agentready/agentready/internal/formats/route"
)

// A mention is an address, or a call, at a place in a document.
type mention struct {
	text string
	at   check.Locator
}

// A manifestReader adds what the manifests say to a survey.
type manifestReader struct {
	*survey
	// recordAt holds nil for a page.
	recordAt map[tree.Node]*record
}

func (s *survey) readManifests(ctx context.Context) {
	m := manifestReader{s, map[tree.Node]*record{}}
	for _, declared := range s.Records {
		if ctx.Err() != nil {
			return
		}
		r := newRecord(declared)
		s.records, m.recordAt[r.Node] = append(s.records, r), r
	}
	for _, page := range s.Pages {
		m.recordAt[page.Node] = nil
	}
	for _, root := range s.Manifests {
		m.value(ctx, root, scope{})
	}
	s.records = distinct(s.records)
}

// A scope is what the members around a value say about it.
type scope struct {
	record *record
	// Each is set beneath a member whose name speaks of it.
	diagnostics, routes, byDefault, levels bool
	// claim is set in the description of a level, which repeats the matrix's
	// words and so shows nothing.
	claim bool
}

func (m *manifestReader) value(ctx context.Context, n tree.Node, in scope) {
	switch kind := n.Kind(); {
	case ctx.Err() != nil:
	case kind == tree.String:
		m.text(n, in)
	case kind == tree.Array:
		for _, item := range n.Items() {
			m.value(ctx, item, in)
		}
	case kind == tree.Object:
		m.object(ctx, n, in)
	}
}

func (m *manifestReader) object(ctx context.Context, n tree.Node, in scope) {
	if r, listed := m.recordAt[n]; r != nil {
		in.record, in.claim = r, false
		m.cues.look(r.Route, tree.Node{}, inRoute, r.At)
		m.cues.look(r.text(fieldGetSafety), tree.Node{}, inSafety, r.fields[fieldGetSafety])
		if r.Reads {
			m.listsRoutes(n)
		}
		if r.Get("default").Bool() {
			m.noteDefault(r.Address, mention{r.Route, n})
		}
	} else if listed {
		m.listsRoutes(n)
	} else if level, ok := levelNamed(cmp.Or(n.Get("level").Text(), n.Get("Level").Text())); ok && in.levels {
		m.claimed[level] = true
		in.claim = true
	}
	for name, value := range n.Members() {
		if key := prose.Fold(name); !strings.Contains(key, "example") || route.First(name) != "" {
			m.value(ctx, value, m.member(key, value, in))
		}
	}
}

// member notes what a folded name says, and returns the scope of its value.
func (m *manifestReader) member(key string, value tree.Node, in scope) scope {
	if says(value) {
		m.look(value.Key().Text(), value, inKey, value.Key(), in)
	}
	if key == "publicdiscoverygrantswriteauthority" && value.Bool() && !m.writeAuthority.Exists() {
		m.writeAuthority = value
	}
	in.diagnostics = in.diagnostics || containsAny(key, "diagnostic", "readiness", "health")
	in.routes = in.routes || strings.HasSuffix(key, "routes") || strings.HasSuffix(key, "pages") || strings.HasSuffix(key, "endpoints")
	in.byDefault = in.byDefault || strings.HasPrefix(key, "default")
	in.levels = in.record == nil && (in.levels || containsAny(key, "level", "ladder"))
	return in
}

// says reports whether a value has words, a URL or a structure. A number or true tells an agent nothing.
func says(value tree.Node) bool {
	text := strings.ToLower(prose.Name(value.Text()))
	hasWords := strings.ContainsFunc(text, unicode.IsLetter) && text != "true" && text != "yes"
	return actions.IsGiven(value) && (value.Kind() >= tree.Array || hasWords)
}

func (m *manifestReader) text(n tree.Node, in scope) {
	text, where := n.Text(), inValue
	if strings.HasPrefix(text, "uai.") {
		text, where = strings.ReplaceAll(text, ".", ""), inValue|inProfile
	}
	m.look(text, tree.Node{}, where, n, in)
	if level, ok := levelNamed(text); ok && in.levels {
		m.claimed[level] = true
	}
	if !strings.Contains(text, "/") {
		return
	}
	_, call := writeCall(text)
	if call != "" {
		m.noteWrite(mention{call, n})
	}
	for _, token := range route.All(text) {
		a := m.Site.Address(token)
		m.noteAddress(a, token)
		if in.diagnostics {
			m.cues[cueDiagnostics] = cmp.Or(m.cues[cueDiagnostics], n)
		}
		if in.byDefault {
			m.noteDefault(a, mention{token, n})
		}
		if in.routes && call == "" && (in.record == nil || !in.record.Writes) {
			m.listsRoutes(n)
		}
	}
}

// look takes a record's review URL for no statement of its own, as that must be alive.
func (m *manifestReader) look(text string, value tree.Node, where source, at tree.Node, in scope) {
	if !in.claim && m.cues.look(text, value, where, at) && in.record != nil && at != in.record.fields[fieldHumanReviewURL].Key() {
		in.record.noOp = true
	}
}

func (s *survey) listsRoutes(at tree.Node) { s.routeList = cmp.Or(s.routeList, at) }

// A cue is something that a level asks for and the matrix has no field for. It
// is recognised by keyword.
type cue struct {
	// These are matched against folded text: parts in the given sources, and phrase in any string.
	in     source
	parts  []string
	phrase string
}

// A source is a kind of text in a manifest that keywords are looked for in.
type source uint8

const (
	inKey     source = 1 << iota // the name of a member whose value says something
	inValue                      // a string
	inProfile                    // a profile id, such as "uai.agent.handoff.v1"
	inRoute                      // a record's address
	inSafety                     // a record's get_safety
)

var (
	cueLimits      = &cue{in: inKey, parts: []string{"boundar", "limit"}}
	cueNoOp        = &cue{in: inKey, parts: []string{"noop", "unsupported", "humanreview"}, phrase: "humanreviewrequired"}
	cueDiagnostics = &cue{in: inSafety, parts: []string{"diagnostic"}}
	cueErrors      = &cue{in: inKey, parts: []string{"error"}, phrase: "application/problem+json"}
	cueIdempotency = &cue{in: inKey | inValue, parts: []string{"idempoten"}}
	cueAudit       = &cue{in: inKey | inValue, parts: []string{"audit"}}
	cueExpiry      = &cue{in: inKey | inValue, parts: []string{"expir"}}
	cueCredential  = &cue{in: inKey | inValue, parts: []string{"bearer", "authorization", "token"}}
	cueSecrecy     = &cue{in: inKey | inValue, parts: []string{"secret", "redact"}}
	cueHandoff     = &cue{in: inKey | inRoute | inProfile, parts: []string{"handoff"}}
	cueHistory     = &cue{in: inKey | inProfile, parts: []string{"history"}}
	cueOwner       = &cue{in: inKey | inProfile, parts: []string{"owner"}}
	cueRole        = &cue{in: inKey | inProfile, parts: []string{"role"}}
	cueFinalReport = &cue{in: inKey | inProfile, parts: []string{"finalreport"}}
	cueEvidence    = &cue{in: inKey | inProfile, parts: []string{"evidence"}}
	cueBlocker     = &cue{in: inKey, parts: []string{"blocker"}}
	cueNegotiation = &cue{in: inKey | inRoute | inProfile, parts: []string{"negotiat"}}

	allCues = []*cue{
		cueLimits, cueNoOp, cueDiagnostics, cueErrors, cueIdempotency, cueAudit, cueExpiry, cueCredential, cueSecrecy,
		cueHandoff, cueHistory, cueOwner, cueRole, cueFinalReport, cueEvidence, cueBlocker, cueNegotiation,
	}
)

// sightings holds the first place at which each cue was seen.
type sightings map[*cue]tree.Node

// look notes the cues in a text, which is the name of value if that exists, and
// reports whether it is a no-op statement.
func (s sightings) look(text string, value tree.Node, in source, at tree.Node) (noOp bool) {
	folded := prose.Fold(text)
	for _, c := range allCues {
		named := c.in&in != 0 && containsAny(folded, c.parts...) || c.phrase != "" && in&inValue != 0 && strings.Contains(folded, c.phrase)
		noOp = noOp || named && c == cueNoOp
		deniable := c.in&inValue != 0 // prose may name a thing only to say that there is none
		if named && !s[c].Exists() && (!deniable || !denies(text, c) && !disowns(value.Text(), c)) {
			s[c] = at
		}
	}
	return noOp
}

// reach is how many words may stand between a keyword and what denies it.
const reach = 6

// denies reports whether text has one of a cue's keywords, and only ever to say
// that there is no such thing: "no idempotency or audit log", "tokens never
// expire", "auditing is not supported". A prohibition, such as "never log a
// secret" or "no secrets in URLs", is a rule and no denial.
func denies(text string, c *cue) bool {
	mentioned := false
	for clause := range strings.FieldsFuncSeq(strings.ReplaceAll(text, "n't", " not"), func(r rune) bool { return strings.ContainsRune(".;!?", r) }) {
		words := prose.Words(clause)
		for i, word := range words {
			if !containsAny(word, c.parts...) {
				continue
			}
			if !endsInNegation(words[max(i-reach, 0):i], c) && !startsWithDenial(words[i+1:min(i+1+reach, len(words))]) {
				return false
			}
			mentioned = true
		}
	}
	return mentioned
}

// disowns reports whether the value of a member that is named after a cue says
// that there is no such thing.
func disowns(value string, c *cue) bool {
	words := prose.Words(prose.Name(value))
	return len(words) == 1 && (words[0] == "no" || words[0] == "never" && c != cueSecrecy) ||
		startsWithDenial(words) || denies(value, c)
}

func endsInNegation(words []string, c *cue) bool {
	for _, word := range slices.Backward(words) {
		if c == cueSecrecy && word != "be" && word != "kept" && word != "a" {
			return word == "not" || word == "never" || word == "non"
		}
		if !isFiller(word) {
			return slices.Contains([]string{"no", "not", "never", "non", "neither"}, word)
		}
	}
	return false
}

func startsWithDenial(words []string) bool {
	for len(words) > 0 && isFiller(words[0]) {
		words = words[1:]
	}
	if len(words) > 1 && (words[0] == "not" || words[0] == "never") {
		return slices.Contains([]string{"supported", "available", "offered", "implemented", "provided", "kept", "enforced"}, words[1])
	}
	return len(words) > 0 && slices.Contains([]string{"none", "unsupported", "unavailable", "disabled"}, words[0])
}

// isFiller reports whether a denial carries past word.
func isFiller(word string) bool {
	return containsAny(word, "idempoten", "audit", "expir") || slices.Contains([]string{
		"a", "an", "any", "or", "nor", "is", "are", "be", "key", "keys", "log", "logs", "logging", "trail", "token",
		"have", "keep", "kept", "offer", "provide", "support", "use",
	}, word)
}
